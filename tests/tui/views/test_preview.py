import re

import pytest


async def test_the_preview_opens_at_the_match_and_marks_it(ui):
    async with ui("refresh") as user:
        assert "work/OAuth.md:12 › Tokens" in user.screen
        assert user.style_of("refresh token", user.preview_top).reverse
        assert not user.style_of("Rotate", user.preview_top).reverse


async def test_a_note_that_is_asked_for_by_its_name_opens_at_its_top(ui, make_library, no_model, editor, desktop):
    head = "".join(f"key{n}: value\n" for n in range(9))
    text = f"---\n{head}---\nA heron wades.\n\n```\nwade\n```\n\n" + "Filler.\n\n" * 20 + "The heron, a heron."
    async with ui("heron", library=make_library({"Heron.md": text}, model=no_model)) as user:
        assert user.preview[0] == " Heron"
        assert "A heron wades." in user.pane(2)
        await user.press("enter", "ctrl+e")
        assert (editor()[0], desktop) == ("+12", ["wade"])


async def test_stepping_through_matches_moves_where_the_editor_opens(ui, editor):
    async with ui("valve") as user:
        lines = {}
        for key in ("ctrl+n", "ctrl+n", "ctrl+b"):
            await user.press(key, "enter")
            lines[re.search(r"match (\d)/2", user.screen)[1]] = editor()[0]
            assert "the valve." in user.screen
        assert lines == {"1": "+68", "2": "+129"}


async def test_the_preview_scrolls_and_fills_the_screen(ui):
    async with ui("checklist open") as user:
        before = user.preview
        await user.press("shift+down", "shift+down", "shift+up")
        assert user.preview[:-3] == before[3:]
        await user.press("ctrl+v")
        assert "HYBRID" not in user.screen
        await user.press(*["pageup"] * 12)
        assert user.preview[0] == " Boiler"
        page = user.preview
        await user.press("down", "down", "up", "pagedown", "up")
        assert user.preview[0] == page[-1]
        await user.press("escape")
        assert user.selected.startswith("1 Boiler")


@pytest.mark.parametrize("gap", ["\n", " "], ids=["many lines", "one line"])
async def test_a_long_note_opens_at_its_match(ui, make_library, no_model, gap):
    half = f"some plain words of filler{gap}" * 2_000
    library = make_library({"Big.md": f"{half}the needle is here{gap}{half}a last needle{gap}"}, model=no_model)
    async with ui("needle", library=library) as user:
        assert "match 1/2" in user.screen
        assert user.style_of("needle", user.preview_top).reverse
        await user.press("ctrl+n")
        assert "match 2/2 ─ 100%" in user.screen


async def test_explain_follows_the_selection_beside_the_panes(ui):
    async with ui("refresh token", size=(200, 50)) as user:
        await user.press("f2")
        assert "Why: OAuth" in user.screen
        await user.press("down")
        assert "Why: Cookies" in user.screen
        await user.press("f2")
        assert "work/Cookies.md" in user.screen


async def test_explain_fills_a_small_window_with_the_library_s_account(ui, vault, explain):
    async with ui("refresh token") as user:
        await user.press("f2")
        why = explain(vault, user.app.state.panes.ask.request("hybrid"), "work/OAuth.md")
        assert user.preview[0].startswith(" It stands above “Cookies” mainly because")
        assert " ".join(" ".join(why.lines()[2:8]).split()) in " ".join(user.screen.split())
        await user.press("escape")
        assert user.selected.startswith("1 OAuth")


async def test_why_not_names_what_shut_a_note_out_and_follows_the_query(ui, editor):
    async with ui("bake tag:work") as user:
        await user.press("f3", *"brea", "enter")
        assert "Why not: Bread" in user.screen
        assert "tag:work" in "\n".join(user.preview)
        await user.press("ctrl+w")
        assert "Why not: Bread" in user.screen
        assert "tag:work" not in user.screen
        await user.press("enter")
        assert "HYBRID" in user.screen
    assert editor() is None


async def test_without_a_query_there_is_nothing_to_explain_or_judge(ui):
    async with ui() as user:
        for key in ("f2", "f3", "ctrl+g"):
            await user.press(key)
            assert "Type a query first." in user.lines[-1]


async def test_wandering_and_the_way_back(ui):
    async with ui("refresh token") as user:
        await user.press("tab", "ctrl+l")
        assert "results › OAuth" in user.notice
        assert "OAuth" not in user.pane(0)
        assert "1 Cookies" in user.pane(1)
        assert "1 Queue" in user.pane(2)
        await user.press("shift+tab", "ctrl+l")
        assert "results › OAuth › Queue" in user.notice
        await user.press("escape")
        assert "▌1 Queue" in user.pane(2)
        await user.press("escape")
        assert "▌1 OAuth" in user.pane(0)


async def test_the_reader_takes_a_pager_s_letters_and_any_other_goes_on_searching(ui):
    async with ui("valve") as user:
        await user.press("ctrl+v", "g")
        top = user.preview
        assert top[0] == " Boiler"
        await user.type("jjk")
        assert user.preview[0] == top[1]
        await user.type("G")
        assert "100%" in user.lines[2]
        await user.type("n")
        assert re.search("Boiler.md:(68|129) ", user.lines[2])
        await user.type("q")
        assert (user.lines[0], user.selected[:8]) == ("❯ valve", "1 Boiler")
        await user.press("ctrl+v", "s", "j")
        assert user.lines[0] == "❯ valvesj"


async def test_typing_ends_the_wandering(ui):
    async with ui("dog") as user:
        await user.press("ctrl+l", "pagedown", "ctrl+g")
        assert user.ranks(0)[0] == 8
        assert "Go back to the search first." in user.lines[-1]
        await user.press("ctrl+w", *"bread")
        assert "▌1 Bread" in user.pane(2)


HOSTILE = "[bold red]x[/] [/] [TODO] \x1b[2J\x1b]0;owned\x07 日本語 שלום \u202eevil 👩‍👩‍👧 e\u0301"


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_markup_escapes_and_other_scripts_stay_text(ui, make_library, no_model, size):
    name = HOSTILE.replace("/", "")
    library = make_library({f"{name}.md": f"# {HOSTILE}\n\nneedle {HOSTILE}\n\t#tag[/] [[{HOSTILE}]]"}, model=no_model)
    async with ui(library=library, size=size) as user:
        assert "[bold red]x[/] [/] [TODO] \ufffd[2J" in user.screen
        assert "日本語 שלום \ufffdevil" in user.screen
        steps = (
            " needle [/]",
            ["f3"],
            ["enter"],
            ["escape", "ctrl+y"],
            ["ctrl+s", "ctrl+t"],
            ["escape", "ctrl+l"],
            ["f8"],
        )
        for keys in steps:
            await user.press(*keys)
            assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", user.screen)
            for strip in user.app.screen._compositor.render_strips():
                assert sum(segment.cell_length for segment in strip) == size[0]


async def test_the_preview_has_no_markup_until_the_source_is_asked_for(ui, editor):
    async with ui("refresh") as user:
        assert " Rotate the refresh token on each use. See Cookies and Nowhere." in user.preview
        await user.press("f10")
        assert "  12 Rotate the refresh token on each use. See [[Cookies]] and [[Nowhere]]." in user.preview
        assert user.style_of("refresh token", user.preview_top).bold
        await user.press("ctrl+w", *"open valve")
        assert "  68 Open the valve." in user.preview
        await user.press("ctrl+b", "f10", "ctrl+v", "tab")
        assert "Boiler.md:129" in user.screen
        assert "no links" in user.lines[-1]
        await user.press("enter")
        assert editor()[0] == "+129"


async def test_related_notes_include_those_that_only_mention_it(ui, make_library, no_model):
    notes = {"Kestrel.md": "A bird.", "Linked.md": "See [[Kestrel]].", "Walk.md": "We saw a kestrel."}
    async with ui("bird", library=make_library(notes, model=no_model)) as user:
        await user.press("ctrl+l")
        assert re.findall(r"\d (\w+(?: unlinked)?)", "\n".join(user.pane(2).splitlines()[1:])) == [
            "Linked",
            "Walk unlinked",
        ]
