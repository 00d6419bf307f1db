import re

import pytest

from notetui.library.history import History
from notetui.library.judgements import Judgements


async def test_judging_goes_round_and_the_panes_show_ndcg(ui, vault):
    judgements = Judgements(vault.notes)
    async with ui("sourdough loaf") as user:
        await user.press("ctrl+g")
        assert judgements.of("sourdough loaf") == {"home/Bread.md": 1}
        assert user.screen.count("✓ Bread") == user.screen.count("nDCG 1.00") == 3
        await user.press("ctrl+g")
        assert judgements.of("sourdough loaf") == {"home/Bread.md": 0}
        assert "✗ Bread" in user.screen
        await user.press("ctrl+g")
        assert judgements.all() == {}
        assert "nDCG" not in user.screen


async def test_earlier_judgements_count_in_each_pane(ui, vault):
    Judgements(vault.notes).set("sourdough", "work/Queue.md", 1)
    Judgements(vault.notes).set("sourdough", "home/Bread.md", 1)
    async with ui("sourdough") as user:
        assert "nDCG 0.61" in user.pane(0)


async def test_a_search_is_remembered_when_used_or_left_and_can_be_recalled(ui, vault, editor):
    history = History(vault.notes, enabled=True)
    async with ui() as user:
        await user.type("bread", "enter", "enter", "escape")
        await user.type("quantum chromodynamics lagrangian")
        await user.press("ctrl+u", *"token")
        user.hurry("ctrl+q")
    assert [search.query for search in history.recent()] == ["token", "quantum chromodynamics lagrangian", "bread"]
    assert history.summary()["searches"] == 3
    assert history.summary()["found_nothing"] == ["quantum chromodynamics lagrangian"]
    async with ui() as user:
        await user.press("ctrl+t", "down", "delete")
        assert "quantum" not in user.screen
        await user.press("enter")
        assert user.lines[0].startswith("❯ bread")
        assert user.selected.startswith("1 Bread")


async def test_a_saved_search_keeps_its_filters_and_order(ui):
    async with ui("token") as user:
        await user.press("ctrl+o", "ctrl+o", "ctrl+f", *"auth", "enter", "ctrl+s")
    async with ui() as user:
        await user.press("ctrl+s")
        assert "nothing to save" in user.lines[-1]
        await user.press("ctrl+t")
        assert "tag:auth · oldest · ★ saved" in user.screen
        await user.press("enter")
        assert "tags auth" in user.lines[1]
        assert user.selected.startswith("1 Cookies")
        await user.press("ctrl+s", "ctrl+t")
        assert "★" not in user.screen


async def test_history_can_be_turned_off(ui, vault):
    async with ui("bread", config={"ui": {"history": False}}) as user:
        await user.press("escape", "ctrl+t")
        assert "history is off" in user.screen
        assert "No such search yet." in user.screen
    assert not History(vault.notes, enabled=True).file.exists()


async def test_unusable_user_data_is_reported_and_stops_nothing(ui, vault, editor):
    History(vault.notes, enabled=True).file.mkdir(parents=True)
    Judgements(vault.notes).file.write_text("{")
    async with ui("bread") as user:
        await user.press("enter")
        assert editor()
        assert "Can't save to" in user.lines[-1]
        await user.press("ctrl+t")
        assert "Can't read" in user.lines[-1]
        await user.press("escape", "ctrl+g", "f8")
        assert "is damaged" in " ".join(user.screen.split())


async def test_the_note_that_was_opened_for_a_query_rises_the_next_time(ui, editor):
    async with ui("walked dog") as user:
        await user.press("down", "down", "down")
        title = " ".join(user.selected.split()[1:3])
        await user.press("enter")
        assert user.selected.startswith(f"4 {title}"), "nothing moves under the user's hands"
        await user.press("escape", *"walked dog")
        assert user.selected.startswith(f"1 {title}")
        assert "habit" in user.screen


async def test_the_text_score_adds_up_with_a_habit(ui, editor):
    async with ui("oauth", size=(200, 50)) as user:
        await user.press("enter", "escape", *"oauth", "tab")
        [(total, terms)] = re.findall(r"([\d.]+) = (content[^│\n]*habit [\d.]+)", user.screen)
        assert sum(map(float, re.findall(r"\d[\d.]*", terms))) == pytest.approx(float(total), abs=0.3)
