import re

import pytest

from notetui.library import Library
from notetui.settings import Settings


def titles(user):
    return re.findall(r"^[ ▌] *\d+ (\w[\w ]*?)  ", "\n".join(user.lines[3 : user.preview_top]), re.MULTILINE)


async def test_several_tags_are_ticked_from_a_list_with_counts(ui):
    async with ui() as user:
        await user.press("ctrl+f", "space")
        assert re.search(r"\[ \] log +20", user.screen)
        await user.type("foo pet ")
        assert "[x] pets" in user.screen
        assert "food" not in "".join(user.lines[2:6])
        await user.press("enter")
        assert "tags food,pets" in user.lines[1]
        assert titles(user) == ["Bread", "Hungry cat"]


async def test_a_tick_can_be_taken_back_but_not_by_enter(ui):
    async with ui() as user:
        await user.press("ctrl+f", *"food", "enter")
        await user.press("ctrl+f", "enter", "enter")
        assert titles(user) == ["Bread"]
        await user.press("ctrl+f", "down", "space", "escape", "escape")
        assert titles(user)[0] == "OAuth"


async def test_a_filter_means_what_the_typed_one_means_in_every_pane(ui):
    async with ui("token path:work/") as user:
        typed = [user.pane(index) for index in range(3)]
        await user.press("ctrl+w", "backspace", "ctrl+f", "right", *"work", "enter")
        assert [user.pane(index) for index in range(3)] == typed
        assert user.ranks(1) == [1, 2, 3]


async def test_kind_and_type_are_told_apart(ui):
    async with ui() as user:
        await user.press("ctrl+f", *["right"] * 6)
        assert "Kind (kind:)" in user.notice
        await user.press("left")
        assert "Type (type:)" in user.notice
        await user.type("deci", "enter")
        assert titles(user) == ["Queue"]
        await user.press("ctrl+f", *["tab"] * 6, *"obs", "enter")
        assert "type decision · kind observation" in user.lines[1]
        assert "Jobs live in Postgres" in user.selected


async def test_platform(ui):
    async with ui() as user:
        await user.press("ctrl+f", *["right"] * 7, "space", "enter")
        assert titles(user) == ["Hungry cat"]


async def test_dates_by_span_and_by_typed_range(ui):
    async with ui() as user:
        await user.press("ctrl+f", *["left"] * 4, "space")
        assert options(user) == {"any time": 26}
        await user.type("past week", "enter")
        assert "date after last-week" in user.lines[1]
        assert "Nothing matches these filters." in user.screen
        await user.press("ctrl+f", *["left"] * 4, *"2020-05..2021-01", "enter")
        assert "after 2020-05 before 2021-01" in user.lines[1]
        assert titles(user) == ["Bread", "Boiler"]
        await user.press("ctrl+f", *["left"] * 4, *"junk", "enter")
        assert "is not a date" in user.notice
        await user.press("ctrl+f", *["left"] * 4, "backspace", "ctrl+f")
        assert titles(user)[0] == "OAuth"


async def test_one_key_clears_the_filters_and_so_does_escape_after_the_query(ui):
    async with ui("bake") as user:
        choose = ("ctrl+f", *"food", "enter")
        await user.press(*choose, "ctrl+x")
        assert "food" not in user.lines[1]
        assert user.lines[0].startswith("❯ bake")
        await user.press(*choose, "escape")
        assert titles(user) == ["Bread"]
        await user.press("escape")
        assert "food" not in user.lines[1]


async def test_escape_ends_a_sort_too(ui):
    async with ui("dog") as user:
        await user.press("ctrl+o", "ctrl+o", "escape")
        assert user.selected.startswith("1 Day 01")
        await user.press("escape")
        assert (user.notice, titles(user)[0]) == ("", "OAuth")


async def test_the_switches_in_the_row_and_the_keys_that_leave_it(ui):
    async with ui() as user:
        await user.press("ctrl+f", "left", "left", *"oldest", "enter")
        assert "sort oldest" in user.lines[1]
        await user.press("pagedown")
        assert user.selected.startswith("8 Day 08")
        await user.press("ctrl+f", "left", "left", "backspace", "escape")
        assert "sort" not in user.lines[1]
        await user.press("ctrl+f", "left", *"dog")
        assert user.lines[0].startswith("❯ dog")


async def test_active_filters_stay_visible_however_many(ui):
    async with ui(size=(50, 24)) as user:
        for place, value in {6: "note", 5: "conv", 0: "pets", 1: "chats", 7: "claude", 8: "2020"}.items():
            await user.press("ctrl+f", *["right"] * place, *value, "enter")
        for shown in ("kind note", "type conversation", "tags pets", "folder chats/", "platform claude"):
            assert shown in "\n".join(user.lines[1:5])
        assert "date on 2020" in user.screen
        assert user.selected.startswith("1 Hungry cat")


async def test_a_day_and_the_last_change_can_be_chosen(ui):
    async with ui() as user:
        await user.press("ctrl+f", *["left"] * 4, *"2020-06", "enter")
        assert (user.notice, titles(user)) == (" date on 2020-06", ["Bread"])
        await user.press("ctrl+x", "ctrl+f", *["left"] * 3, *"2021-02-01", "enter")
        assert (user.notice, titles(user)) == (" changed 2021-02-01", ["OAuth", "Cookies"])


async def test_a_key_steps_through_the_folders(ui):
    async with ui() as user:
        seen = []
        for _ in range(5):
            await user.press("ctrl+@")
            seen.append((user.notice[1:14].strip(" ·"), titles(user)[0]))
        assert seen == [
            *(("folder chats/", "Hungry cat"), ("folder home/", "Bread"), ("folder log/", "Day 20")),
            *(("folder work/", "OAuth"), ("", "OAuth")),
        ]


async def test_with_several_folders_each_hit_names_its_own_and_the_key_steps_through_them(
    ui, tmp_path, write, no_model
):
    folders = {
        name: write(tmp_path / name, {f"deep/{title}.md": "spring"}) for name, title in (("b", "One"), ("a", "Two"))
    }
    with Library(folders, tmp_path / "index", settings=Settings().changed({"model": no_model}, "test")) as library:
        library.sync(vectors=False)
        async with ui("spring", library=library, pick=True) as user:
            assert sorted(re.findall(r"\d (\w+ \w/)", user.pane(0))) == ["One b/", "Two a/"]
            await user.press("ctrl+right_square_bracket")
            assert (user.notice[:10], user.ranks(0)) == (" folder b/", [1])
            user.hurry("ctrl+@", "enter")
            await user.until(lambda: user.app.return_value)
    assert [hit.file for hit in user.app.return_value] == [str(folders["a"] / "deep/Two.md")]


BOOKS = {
    "Dune.md": '---\ntags: [book, space]\nrating: 9\nby: "[[Herbert]]"\n---\nSand and spice. See [[Maps/Arrakis]].',
    "Emma.md": "---\ntags: [book]\nrating: 10\n---\nA match is made. See [[Nowhere]].",
    "Maps/Arrakis.md": "---\ntags: [space, map]\n---\nSand everywhere.",
    "Jobs.md": "- [ ] Pay rent 📅 2020-03-01\n- [ ] Call Sam 📅 2020-01-01\n"
    "- [x] Done 📅 2020-01-01\n- [ ] Rest 📅 2999-01-01",
    **dict.fromkeys(("Copy.md", "Original.md"), "The same seven or more words stand in both of these two notes."),
}


@pytest.fixture(scope="module")
def books(build, tmp_path_factory):
    return build(BOOKS, model={"name": str(tmp_path_factory.mktemp("no-model"))})


def options(user):
    return {label.strip(): int(count) for label, count in re.findall(r"│[ ▌](?:\[.\] )?(.+?) +(\d+) │", user.screen)}


async def test_the_lists_begin_with_tags_count_within_the_query_and_leave_out_what_is_empty(ui, books):
    async with ui("sand", library=books) as user:
        await user.press("ctrl+f")
        assert user.lines[1].startswith(" tags  folder  links  property  state  kind  date")
        await user.press("space")
        assert options(user) == {"space": 2, "book": 1, "map": 1}
        await user.type("map", "enter", "ctrl+f", "space")
        assert options(user) == {"map": 1, "space": 2, "book": 1}, "another tick would let more in"
        await user.press("escape", "right", "space")
        assert options(user) == {"Maps/": 1}


async def test_links_are_a_list_and_complete(ui, books):
    async with ui("sand", library=books) as user:
        await user.press("ctrl+f", "right", "right", "space")
        assert options(user) == {"Arrakis": 1, "Herbert": 1}
        await user.press("enter")
        assert user.ranks(0) == [1]
        await user.press("ctrl+x", "ctrl+u", *"links:arr")
        assert user.lines[0].startswith("❯ links:arrakis")
        await user.press("ctrl+u", *"links:now", "tab")
        assert (user.lines[0][:15], titles(user)) == ("❯ links:Nowhere", ["Emma"])


async def test_a_property_is_chosen_by_its_values_or_by_a_comparison(ui, books):
    async with ui(library=books) as user:
        to_properties = ("ctrl+f", "right", "right", "right")
        await user.press(*to_properties, *"by", "enter")
        assert options(user) == {"(any)": 1, "Herbert": 1}
        await user.press("down", "enter")
        assert (user.notice, titles(user)) == (" property [by:Herbert]", ["Dune"])
        await user.press(*to_properties, "backspace", *"rat", "enter", *">9", "enter")
        assert titles(user) == ["Emma"]


async def test_sorted_by_a_property_each_row_shows_it(ui, books):
    async with ui("tag:book ", library=books) as user:
        await user.press("alt+s", *"rating desc", "enter")
        assert "sort rating, descending" in user.notice
        assert re.findall(r"\d (\w+) +(\d+)$", user.screen, re.MULTILINE) == [("Emma", "10"), ("Dune", "9")]
        await user.press("ctrl+o")
        assert "sort" not in user.notice


async def test_states_are_a_list_and_a_duplicate_names_its_twin(ui, books):
    async with ui(library=books) as user:
        await user.press("ctrl+f", *["right"] * 4, "space")
        assert options(user) == {"orphan": 3, "untagged": 3, "broken": 2, "duplicate": 2}
        await user.type("dup", "enter")
        assert re.search(r"▌1 Copy.*\n▌ +Nearly the same as Original", user.screen)


@pytest.mark.parametrize("keys", [["alt+t"], ["ctrl+f", "left", "enter"]])
async def test_overdue_tasks_are_three_keys_away_at_most(ui, books, keys):
    async with ui(library=books) as user:
        await user.press(*keys)
        assert re.findall(r"\[ \] (\w+).* (\S+)$", user.screen, re.MULTILINE)[:2] == [
            *(("Call", "2020-01-01"), ("Pay", "2020-03-01"))
        ]
        assert "TASKS 2 " in user.screen


async def test_without_due_dates_that_is_said(ui):
    async with ui() as user:
        await user.press("alt+t")
        assert "No task has a due date." in user.lines[-1]
