import re
import threading
import time

import pytest
from textual import events

from notetui.search.operators.confirming import ReadingLimit
from notetui.search.results import Request
from tests.tui.user import PATIENCE


async def test_an_empty_prompt_lists_the_notes_last_changed(ui):
    async with ui() as user:
        assert re.findall(r"\d (OAuth|Cookies|Queue|Bread) ", user.screen) == ["OAuth", "Cookies", "Queue", "Bread"]
        assert "NOTES 26 " in user.screen
        await user.press("tab", "down")
        assert user.selected.startswith("2 Cookies")
        assert "The browser keeps a cookie" in user.screen


async def test_three_panes_answer_a_half_typed_word(ui):
    async with ui() as user:
        await user.type("sourdough start")
        assert ["▸1 Bread" in user.pane(0), "▸1 Bread" in user.pane(1), "▌1 Bread" in user.pane(2)] == [True] * 3
        assert user.lines[:2] == ["❯ sourdough start", ""]
        assert re.search(r"\d\.\d\d = text \d\.\d\d .*\+ vector \d\.\d\d", user.screen)


async def test_a_hybrid_row_shows_its_shares_and_how_far_it_moved(ui):
    async with ui("sourdough loaf", size=(120, 24)) as user:
        assert re.search(r"Bread +\d\.\d\d █+▒+\+?$", user.selected)
        await user.press("ctrl+u", *"puppy strolling")
        assert re.search(r" ▒+ +new$", user.selected)


async def test_tab_goes_round_the_panes(ui):
    async with ui("token") as user:
        seen = []
        for key in ("tab", "tab", "tab", "shift+tab"):
            await user.press(key)
            seen += re.findall("TEXT|VECTOR|HYBRID", user.screen)
        assert seen == ["TEXT", "VECTOR", "HYBRID", "VECTOR"]


async def test_pages_count_on_and_show_their_edges(ui, vault):
    page = vault.page(Request("dog", "text", page=2, page_size=7, typing=True))
    async with ui("dog") as user:
        await user.press("tab", "pageup", "pagedown")
        assert "2/3" in user.pane(0)
        assert user.ranks(0) == user.ranks(2) == list(range(8, 15))
        edges = re.search(r"‹([\d.]+) +([\d.]+)›", user.pane(0)).groups()
        assert list(map(float, edges)) == pytest.approx([page.score_before, page.score_after], abs=0.06)
        await user.press("pagedown", "pagedown")
        assert user.ranks(0) == list(range(15, 21))
        await user.type("s")
        assert user.selected.startswith("1 ")


async def test_the_arrows_run_on_across_pages(ui):
    async with ui("dog") as user:
        await user.press("up", *["down"] * 7)
        assert user.selected.startswith("8 ")
        await user.press("up")
        assert user.selected.startswith("7 ")


async def test_a_shorter_ranking_says_where_it_ended(ui):
    async with ui("sourdough") as user:
        await user.press("pagedown")
        assert "Ends on page 1." in user.pane(0)
        assert "▸ none" in user.pane(0)
        await user.press("tab")
        assert user.selected.startswith("1 Bread")


async def test_a_pane_gives_the_rank_of_a_selected_note_that_is_on_another_page(ui):
    async with ui("walked rain dog", size=(80, 8)) as user:
        for _ in range(20):
            if found := re.search(r"▸ #(\d+)", user.pane(0)):
                break
            await user.press("down")
        assert user.ranks(0) != [int(found[1])]


async def test_keys_typed_in_one_burst_act_on_the_whole_query(ui, vault):
    async with ui(pick=True, settle=False) as user:
        user.hurry(*["backspace"] * 3, *"sourdough", "enter", typing="dog")
        await user.until(lambda: user.app.return_value)
    assert [hit.file for hit in user.app.return_value] == [str(vault.notes / "home/Bread.md")]


async def test_text_hits_do_not_wait_for_the_vector_side(ui, hold):
    release = hold(lambda request: request.mode != "text")
    async with ui() as user:
        user.hurry("down", typing="dog")
        await user.sees("▌1 Day")
        user.hurry(*" sourdough")
        await user.sees("▌1 Bread")
        await user.sees("Hybrid")
        assert "Bread" not in user.pane(2)
        release.set()
        await user.settle()
        assert "▌1 " in user.pane(2)


async def test_enter_takes_the_text_hit_that_the_user_sees_while_the_model_loads(ui, hold, vault):
    hold(lambda request: request.mode != "text")
    async with ui("sourdough", pick=True, settle=False) as user:
        await user.sees("▌1 Bread")
        user.press_much_later("enter")
        await user.until(lambda: user.app.return_value)
    assert [hit.file for hit in user.app.return_value] == [str(vault.notes / "home/Bread.md")]


async def test_a_stale_reply_is_never_shown(ui, hold):
    started, painted = threading.Event(), []
    release = hold(lambda request: request.query == "dog" and not started.set())
    async with ui(on_text_painted=lambda query, seconds: painted.append((query, seconds))) as user:
        user.hurry(typing="dog")
        await user.until(started.is_set)
        user.hurry("ctrl+u", *"bread")
        await user.sees("❯ bread")
        release.set()
        await user.settle()
        assert user.selected.startswith("1 Bread")
    assert [query for query, _ in painted if query] == ["bread"]


async def test_escape_gives_up_a_key_that_has_waited_long(ui, hold, editor):
    release = hold(lambda request: request.mode == "hybrid")
    async with ui() as user:
        user.hurry("enter", typing="bread")
        user.press_much_later("escape")
        await user.sees("▌1 Bread")
        release.set()
        await user.settle()
        assert user.lines[0].startswith("❯ bread")
    assert editor() is None


async def test_quitting_waits_for_no_search(ui, hold):
    release = hold(lambda request: True)
    async with ui("bread", settle=False) as user:
        user.hurry("enter", "ctrl+c")
        await user.until(lambda: user.app.return_code == 0)
    assert not release.is_set()


async def test_a_weak_answer_is_said_and_dimmed(ui):
    async with ui("quantum chromodynamics lagrangian") as user:
        assert "No note seems to answer" in user.notice
        assert "HYBRID 0 matches" in user.pane(2)
        assert "Nothing matches." in user.pane(0)
        assert user.style_of(user.pane(1).splitlines()[3][3:9]).dim
        await user.press("escape", *"sourdough starter")
        assert user.notice == ""
        assert not user.style_of("Bread").dim


async def test_a_wrong_query_shows_its_whole_error_until_it_is_mended(ui):
    async with ui("kind:person ") as user:
        assert "✗" in user.notice
        assert "type:person" in user.screen
        await user.press("enter", "down", "f2", "escape", "ctrl+w", *"bread")
        assert "✗" not in user.screen
        assert user.selected.startswith("1 Bread")


async def test_a_warning_is_shown_and_the_status_has_it_whole(ui, vault):
    (warning,) = vault.page(Request("sourdugh loaf", "text", typing=True)).warnings
    async with ui("sourdugh loaf") as user:
        assert user.notice == " taking sourdugh as sourdough"
        await user.press("f8")
        assert warning in " ".join(user.screen.split())


async def test_sorting_by_date(ui):
    async with ui("dog") as user:
        await user.press("tab", "ctrl+o")
        assert "sort newest" in user.lines[1]
        assert user.selected.startswith("1 Day 20")
        await user.press("ctrl+o")
        assert user.selected.startswith("1 Day 01")


async def test_the_rerank_follows_the_plain_order_and_keeps_the_selection(ui, hold):
    release = hold(lambda request: request.rerank)
    async with ui("refresh token") as user:
        user.hurry("ctrl+r", "down")
        await user.sees("reranking…")
        await user.sees("▌2 ")
        title = user.selected.split()[1]
        release.set()
        await user.settle()
        assert "rerank on" in user.lines[1]
        assert " reranked" in user.pane(2)
        assert user.selected.split()[1] == title
        await user.press("pagedown")
        assert user.ranks(2)[0] == 8
        await user.press("ctrl+r")
        assert "reranked" not in user.screen


async def test_escape_clears_the_query_and_never_quits(ui):
    async with ui("bread") as user:
        await user.press("escape", "escape")
        assert user.selected.startswith("1 OAuth")
        assert "ctrl+c quits" in user.lines[-1]


async def test_a_paste_is_typed_on_one_line_and_opens_nothing(ui, editor):
    async with ui() as user:
        user.app.post_message(events.Paste("sourdough\nloaf\n"))
        await user.settle()
        assert user.lines[0] == "❯ sourdough loaf"
    assert editor() is None


async def test_a_long_query_scrolls_to_its_cursor(ui):
    async with ui("bread " * 30 + "end") as user:
        assert user.lines[0].startswith("…")
        assert user.lines[0].endswith("end")
        await user.press("home")
        assert user.lines[0].startswith("❯ bread")


async def test_names_and_values_complete(ui):
    async with ui() as user:
        await user.type("tag", "right", "a")
        assert user.lines[0].startswith("❯ tag:auth")
        assert "auth 2" in user.notice
        await user.press("right")
        assert re.findall(r"\d (OAuth|Cookies|Queue)", user.screen) == ["OAuth", "Cookies"]
        await user.press("ctrl+u", *"[ty", "tab", "d", "tab")
        assert user.lines[0] == "❯ [type:decision]"
        assert user.selected.startswith("1 Queue")


async def test_a_bug_on_a_thread_is_not_swallowed(ui, hold):
    hold(lambda request: 1 / 0)
    with pytest.raises(RuntimeError, match="notetui-text failed"):
        async with ui(settle=False) as user:
            await user.until(lambda: user.app.return_code)


async def test_every_pane_page_and_preview_of_a_key_press_comes_from_one_search(ui, vault, monkeypatch):
    asked, search = [], vault.search
    monkeypatch.setattr(vault, "search", lambda request, *more: asked.append(request.query) or search(request, *more))
    async with ui("dog") as user:
        await user.press("pagedown", "down", "tab", "f2", "escape", "ctrl+o", "ctrl+n")
        assert asked == ["dog"]


async def test_a_slow_search_says_so_and_gives_way_to_the_next_key(ui, monkeypatch):
    check = ReadingLimit.check

    def slow(limit):
        monkeypatch.setattr(ReadingLimit, "check", check)
        for _ in range(PATIENCE * 200):
            check(limit)
            time.sleep(0.005)

    monkeypatch.setattr("notetui.tui.workers.scheduler._SLOW_SECONDS", 0)
    async with ui() as user:
        monkeypatch.setattr(ReadingLimit, "check", slow)
        user.app.post_message(events.Paste("/va(l)ve/ "))
        await user.sees("searching…")
        await user.press("ctrl+u", *"bread")
        assert user.selected.startswith("1 Bread")
        for half in ("/va(l", ")ve[", "/"):
            await user.press("ctrl+u", *half)
            assert "✗" not in user.screen


async def test_ctrl_d_and_ctrl_k_edit_within_the_prompt_and_scroll_at_its_end(ui):
    async with ui("valve") as user:
        before = user.preview
        await user.press("ctrl+d")
        assert user.preview[0] == before[3]
        await user.press("ctrl+k")
        assert user.preview == before
        await user.press("left", "ctrl+k")
        assert user.lines[0] == "❯ valv"
