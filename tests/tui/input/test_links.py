import pytest

from notetui.tui.system import desktop

FILLER = "Filler.\n\n" * 30
NOTES = {
    "Start.md": "# Start\n\nNeedle: [[Far#Deep end|far away]], [[Nowhere]], [the web](https://example.com/a), "
    f"[a sheet](a.xlsx), [below](#last-part) and [[Far#^mark|a block]].\n\n{FILLER}## Last part\n\n[[Far|at last]]",
    "Far.md": f"# Far\n\n{FILLER}## Deep end\n\nHere it is.\n\n{FILLER}A block. ^mark\n",
}


@pytest.fixture(scope="module")
def library(build, tmp_path_factory):
    return build(NOTES, model={"name": str(tmp_path_factory.mktemp("no-model"))})


async def test_tab_and_enter_follow_a_link_to_its_heading_and_escape_comes_back(ui, library, editor):
    async with ui("needle", library=library) as user:
        await user.press("ctrl+v", "tab")
        assert user.style_of("far away").reverse
        assert "Far#Deep end" in user.lines[-1]
        await user.press("enter")
        assert "Far.md:63 › Deep end" in user.screen
        await user.press("enter")
        assert editor() == ["+63", str(library.file("Far.md"))]
        await user.press("escape", "shift+tab")
        assert user.style_of("at last").reverse
        await user.press("escape", "enter")
        assert editor() == ["+3", str(library.file("Start.md"))]


async def test_a_click_follows_a_link_or_says_why_it_cannot(ui, library, monkeypatch):
    opened = []
    monkeypatch.setattr(desktop, "_hand_over", opened.append)
    async with ui("needle", library=library) as user:
        for label, said in {
            "Nowhere": "No note is called Nowhere",
            "a sheet": "not a note",
            "the web": "browser",
        }.items():
            await user.click(label, line=user.preview_top)
            assert said in user.lines[-1]
        assert opened == ["https://example.com/a"]
        await user.click("below", line=user.preview_top)
        assert "› Last part" in user.screen
        await user.click("‹ back")
        await user.click("a block", line=user.preview_top)
        assert "›A block." in user.screen
        await user.press("ctrl+l")
        assert "results › Far" in user.notice
        await user.press("escape")
        assert "›A block." in user.screen
        await user.press("escape")
        assert "─ Start.md" in user.screen


async def test_typing_leaves_the_linked_note(ui, library):
    async with ui("needle", library=library) as user:
        await user.click("far away", line=user.preview_top)
        await user.type(" ")
        assert "─ Start.md" in user.screen


async def test_a_link_back_to_the_note_whose_neighbours_show_lists_them_again(ui, make_library, no_model):
    library = make_library({"Hen.md": "Needle: [[Egg]]", "Egg.md": "From [[Hen|its mother]]"}, model=no_model)
    async with ui("needle", library=library) as user:
        await user.press("ctrl+l", "tab")
        await user.click("its mother", line=user.preview_top)
        await user.press("ctrl+l")
        assert "results › Hen › Hen" in user.notice


async def test_a_linked_note_follows_an_edit_and_goes_when_it_is_excluded(ui, make_library, no_model):
    library = make_library({"Hen.md": "Needle: [[Egg|her egg]]", "Egg.md": "Still warm."}, model=no_model)
    async with ui("needle", library=library, follow=True) as user:
        await user.click("her egg", line=user.preview_top)
        assert "Still warm." in user.screen
        library.file("Egg.md").write_text("Gone cold.")
        await user.sees("Gone cold.")
        library.file(".notetuiignore").write_text("Egg.md")
        await user.until(lambda: "Gone cold." not in user.screen)
        assert "─ Hen.md" in user.screen
