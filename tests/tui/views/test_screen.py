import gc
import re

import pytest
from textual.strip import Strip

from notetui.tui.model.panes import Listing


@pytest.mark.parametrize("size", [(80, 24), (120, 35), (200, 50)])
async def test_snapshots_of_a_search(ui, size):
    async with ui("refresh token tag:auth", size=size) as user:
        user.matches_snapshot("search")
        await user.press("f9")
        user.matches_snapshot("wide")
        await user.press("f9", "f2")
        user.matches_snapshot("explain")


async def test_snapshots_of_the_other_screens(ui):
    async with ui() as user:
        user.matches_snapshot("recent")
        await user.type("refresh token tag:auth")
        await user.press("ctrl+g", "ctrl+s")
        user.matches_snapshot("judged")
        await user.press("ctrl+v")
        user.matches_snapshot("full-screen")
        await user.press("f3", *"work/")
        user.matches_snapshot("why-not")
        await user.press("escape", "ctrl+t")
        user.matches_snapshot("recall")
        await user.press("escape", "f1")
        user.matches_snapshot("help")
        await user.press("escape")
        await user.press("escape", "escape", "ctrl+f", "space", "down", "space")
        user.matches_snapshot("tags")
        await user.press("enter", "ctrl+x", "ctrl+p")
        user.matches_snapshot("palette")


async def test_snapshot_of_related_notes(ui):
    async with ui("refresh token tag:auth") as user:
        await user.press("ctrl+l")
        await user.sees("Backlinks")
        # The diary's days are so alike that a processor's last digits could reorder them.
        user.matches_snapshot("related", hiding=r"Day \d+|Walked the dog[^│]*|Rain\.[^│]*")


async def test_a_narrow_window_shows_one_pane_at_a_time(ui):
    async with ui("token", size=(60, 20)) as user:
        assert re.findall(r"(\w+) \d+ match", user.screen) == ["HYBRID"]
        await user.press("tab")
        assert re.findall(r"(\w+) \d+ match", user.screen) == ["TEXT"]


async def test_the_selected_hit_s_score_is_a_sum_that_fits_a_narrow_window(ui):
    async with ui("refresh token", size=(60, 20)) as user:
        (line,) = [line for line in user.lines if " = text" in line]
        total, *terms = map(float, re.findall(r"\d+\.\d+", re.sub(r"\(.*?\)", "", line)))
        assert sum(terms) == pytest.approx(total, abs=0.03)


async def test_resizing_keeps_the_selected_hit_at_any_size(ui):
    async with ui("dog") as user:
        await user.press("pagedown", "down", "down", "down")
        selected = user.selected.split()[:3]
        for size in [(200, 50), (120, 45), (160, 24), (50, 12), (8, 3), (80, 24)]:
            await user.resize(*size)
            assert size[0] < 10 or user.selected.split()[:3] == selected


async def test_nothing_breaks_in_a_tiny_window(ui):
    async with ui("dog", size=(6, 4)) as user:
        for key in ("ctrl+v", "pagedown", "f1", "f2", "ctrl+f", "space", "escape", "escape", "escape"):
            await user.press(key)
        await user.resize(80, 24)
        assert user.selected.startswith("1 Day")


async def test_the_mouse_selects_opens_and_scrolls(ui, editor):
    async with ui("valve token") as user:
        await user.click("Cookies")
        assert "Cookies" in user.selected
        await user.click("Text")
        assert "TEXT" in user.screen
        await user.click("Boiler", times=2)
        assert editor()[1].endswith("Boiler.md")
        fourth = user.preview[3]
        await user.wheel("Boiler.md", down=True)
        assert user.preview[0] == fourth
        await user.click("2 ", line=4)
        rank = int(user.selected.split()[0])
        await user.wheel("▌", down=False)
        assert int(user.selected.split()[0]) == rank - 1


async def test_the_mouse_works_the_filters_the_prompt_and_the_footer(ui):
    async with ui() as user:
        await user.click("filter", line=23)
        await user.click("tags")
        await user.wheel("] log", down=True)
        await user.wheel("] log", down=False)
        assert user.selected.startswith("[ ] log")
        await user.click("] food")
        await user.click("❯")
        assert "tags food" in user.lines[1]
        assert "[x]" not in user.screen
        await user.type("dog")
        await user.click("dog")
        await user.type("hot")
        assert user.lines[0].startswith("❯ hotdog")
        await user.press("ctrl+f")
        await user.click("date")
        await user.type("past year")
        await user.click("after:")
        assert "after last-year" in user.lines[1]
        await user.click("f1 help")
        assert "─ Help" in user.screen


async def test_searching_leaves_no_old_lines_to_the_garbage_collector(ui):
    def strips():
        return sum(isinstance(each, Strip) for each in gc.get_objects())

    async with ui("token") as user:
        gc.disable()
        try:
            before = strips()
            for word in ("dog", "bread", "valve", "token"):
                await user.press("ctrl+w", *word)
            assert strips() - before < 24
        finally:
            gc.enable()


async def test_only_the_searches_that_show_are_kept(ui):
    def listings():
        return {each for each in gc.get_objects() if isinstance(each, Listing)}

    earlier = listings()
    async with ui("token") as user:
        for word in ("dog", "bread", "valve", "rain", "cookie"):
            await user.press("ctrl+w", *word, "down")
        assert [each.ask.terms.query for each in listings() - earlier] == ["cookie"] * 3


def colours(user):
    styles = [segment.style for strip in user.app.screen._compositor.render_strips() for segment in strip]
    return {colour for style in styles for colour in (style.color, style.bgcolor) if colour and not colour.is_default}


async def test_by_default_only_the_terminal_s_own_colours_are_used_but_for_the_selection(ui):
    async with ui("token") as user:
        await user.press("ctrl+v")
        assert {colour.number for colour in colours(user)} <= {*range(1, 7), *range(9, 15)}
        await user.press("q")
        selected = user.style_of(user.selected)
        assert sum(selected.color.triplet) - sum(selected.bgcolor.triplet) > 300


@pytest.mark.parametrize("theme", ["light", "dark"])
async def test_a_theme_sets_the_colours(ui, theme):
    async with ui("token", config={"ui": {"theme": theme}}) as user:
        plain, selected = user.style_of("Queue"), user.style_of(user.selected)
        assert plain.bgcolor != selected.bgcolor
        for style in (plain, selected):
            assert (sum(style.bgcolor.triplet) - sum(style.color.triplet)) * (1 if theme == "light" else -1) > 300


async def test_without_colour_selection_and_matches_still_show(ui, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with ui("refresh token", config={"ui": {"theme": "nord"}}) as user:
        assert colours(user) == set()
        assert user.selected.startswith("1 OAuth")
        assert user.style_of("token on", user.preview_top).underline
