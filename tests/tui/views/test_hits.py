import re

import pytest

from notetui.library import user_files

LONG = "How to tune the carburettor of an old motorbike"
NOTES = {
    "home/Plan.md": "Paint the fence in spring.",
    "work/Plan.md": "Ship the release in spring.",
    "Bike.md": f"# {LONG}\n\n{'Some words come first, ' * 4}then the pilot screw in spring.",
    "Jobs.md": "- [ ] Call Sam\n- [x] Call Ann",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, vectors=True)


async def test_the_active_pane_has_half_of_the_width_and_the_snippets_and_the_others_whole_titles(ui, library):
    async with ui("pilot screw", library=library, size=(120, 35)) as user:
        for active in (2, 0, 1):
            for pane in range(3):
                heading, title, below = user.pane(pane).splitlines()[:3]
                assert re.search(rf"1 {LONG[:15]}.* \d+\.\d", title)
                assert (len(heading) > 55, "the pilot screw" in below) == (pane == active,) * 2
                assert pane == active or "carburettor" in below
            await user.press("tab")


async def test_in_a_small_window_the_selected_hit_has_its_snippet_and_a_background(ui, library):
    async with ui("spring", library=library) as user:
        for row in (1, 2, 3):
            lines = user.pane(2).splitlines()
            assert [n for n, line in enumerate(lines) if "spring" in line] == [row + 1]
            backgrounds = [user.app.screen.get_style_at(70, y).bgcolor.is_default for y in range(3, 8)]
            assert [n for n, is_default in enumerate(backgrounds, 1) if not is_default] == [row, row + 1]
            await user.press("down")


async def test_filler_stands_dimmed_under_a_rule_and_is_not_counted(ui):
    async with ui("sourdough loaf") as user:
        heading, match, _, rule, filler = user.pane(2).splitlines()[:5]
        assert re.search("HYBRID 1 match ─+ page 1 ", heading)
        assert ("Bread" in match, "nearest others" in rule, "Vector 1 " in user.pane(1)) == (True, True, True)
        assert [user.app.screen.get_style_at(44, y).dim for y in (3, 6)] == [None, True], filler


async def test_the_rule_stands_after_the_last_match_on_whichever_page(ui):
    async with ui("dog") as user:
        await user.press("pagedown")
        assert "╌" not in user.pane(2)
        await user.press("pagedown", "pagedown")
        assert re.search(r"page 4 .*\n ╌ nearest others ╌+\n▌22 ", user.pane(2))


@pytest.mark.parametrize("size", [(80, 24), (120, 35)])
async def test_sorted_by_date_each_hit_shows_it_and_a_file_s_date_is_called_so(ui, library, size):
    async with ui("pilot screw", library=library, size=size) as user:
        await user.press("ctrl+o")
        assert re.search(r"How to tune.* file \d{4}-\d\d-\d\d", user.selected), user.screen
    async with ui("sourdough", size=size) as user:
        await user.press("ctrl+o")
        assert re.search(r"Bread[ home/]+2020-06-01", user.selected)


async def test_the_wide_pane_fills_a_large_window(ui):
    async with ui("dog", size=(200, 50)) as user:
        await user.press("f9")
        assert sum(not line[:117].strip() for line in user.lines[2:43]) == 0


@pytest.mark.parametrize("size", [(80, 24), (120, 35)])
async def test_only_titles_that_repeat_have_their_folder(ui, library, size):
    async with ui("spring", library=library, size=size) as user:
        assert sorted(re.findall(r"(\w+) (\w+)/", user.pane(0))) == [("Plan", "home"), ("Plan", "work")]


async def test_a_bar_on_a_later_page_is_to_the_first_page_s_scale(ui, library):
    async with ui("fence paint ship release screw", library=library, size=(100, 8)) as user:
        await user.press("f9")
        first = len(re.search("[█▒]+", user.selected)[0])
        await user.press("pagedown")
        assert len(re.search("[█▒]+", user.selected)[0]) < 5 <= first


async def test_the_wide_pane_has_the_other_rankings_as_columns_and_is_remembered(ui):
    async with ui("sourdough loaf") as user:
        await user.press("f9")
        assert re.search(r"Text ─ Vector ─ HYBRID .* text vector", user.lines[2])
        assert re.search(r"1 Bread .* #1 +#1 ", user.lines[3])
        assert "Feed the sourdough starter, then bake the loaf hot." in user.lines[4]
        assert re.search(r" – +#\d", user.lines[6])
        await user.click("Vector")
        assert re.search(r"VECTOR .* text hybrid", user.lines[2])
    async with ui("token") as user:
        assert "│" not in user.screen
        await user.press("f9")
        assert user.pane(1)
    assert user_files.preferences() == {"wide": False}


async def test_a_query_without_words_is_one_list_and_tasks_show_their_state(ui, library):
    async with ui("kind:task ", library=library) as user:
        assert "TASKS" in user.lines[2]
        assert sorted(re.findall(r"\d (\[.\] Call \w+)(?: ·|.*\n▌) +Jobs", user.screen)) == [
            "[ ] Call Sam",
            "[x] Call Ann",
        ]
        await user.type("sam")
        assert "▌1 [ ] Call Sam" in user.pane(2)


async def test_a_share_that_sinks_a_hit_shows_as_a_minus(ui, library):
    async with ui("painting wood", library=library, config={"folder_weights": {"home/": 0.5}}) as user:
        assert re.search(r"Plan.* [█▒]+-", user.pane(2))


async def test_idle_filters_and_plain_readings_stay_off_the_screen(ui):
    async with ui("refresh token") as user:
        assert [word for word in ("rank by", "kind", "rerank off", "vectors") if word in user.screen] == []
        await user.type(" -cookie ")
        assert "NOT cookie" in user.notice
