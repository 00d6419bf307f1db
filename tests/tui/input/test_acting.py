import pytest

from notetui.errors import NotetuiError
from notetui.folders import Folders
from notetui.tui.system.editor import new_file

FILLER = "Filler.\n\n" * 30
NOTES = {
    "Tunnels.md": "# Tunnels\n\nForward a **port** to\nthe bastion:\n\n"
    "```sh\nssh -L 80:db \\\n\t-N \x1b[201~host\n```\n\n"
    f"{FILLER}## Closing\n\nWhen done.\n\n### Forcibly\n\n```\nkill %1\n```\n\n{FILLER}",
    "a/Plan.md": "Paint the fence in spring.",
    "b/Plan.md": "Ship in spring, and in spring only.",
    "b/Seeds.md": "Notes.\n\nSow them in spring, when the soil is warm and the frost is over.",
}


@pytest.fixture(scope="module")
def library(build, tmp_path_factory):
    return build(NOTES, model={"name": str(tmp_path_factory.mktemp("no-model"))})


async def test_one_key_copies_the_block_at_the_match_and_again_the_next_code(ui, library, desktop):
    async with ui("bastion", library=library) as user:
        await user.press("ctrl+e")
        assert "▌Forward a port to" in user.preview
        await user.press("ctrl+e", "ctrl+e", "ctrl+e")
        assert desktop == ["Forward a port to\nthe bastion:", "ssh -L 80:db \\\n\t-N \ufffd[201~host", "kill %1"]
        assert "no more code" in user.lines[-1]
        await user.press("ctrl+u", *"kill", "home", "ctrl+e")
        assert len(desktop) == 3, "within the line, the key goes to its end"
        await user.press("f10", "ctrl+e")
        assert desktop[3:] == ["kill %1"]


async def test_the_outline_jumps_to_a_heading_where_the_editor_opens_and_whose_code_is_copied(
    ui, library, editor, desktop
):
    async with ui("bastion", library=library) as user:
        await user.press("ctrl+underscore")
        assert [line[2:].rsplit(None, 2)[0] for line in user.lines[3:6]] == ["Tunnels", "  Closing", "    Forcibly"]
        await user.type("forc", "enter", "enter")
        assert user.preview[0] == "›Forcibly"
        assert editor()[0] == "+75"
        await user.press("ctrl+e", "ctrl+v", "o")
        assert desktop == ["kill %1"]
        assert "Forcibly" in user.selected


async def test_marks_outlast_the_query_and_their_links_are_copied_together(ui, library, desktop):
    async with ui("bastion", library=library) as user:
        await user.press("shift+right", "ctrl+u", *"spring", "shift+right", "shift+right", "up", "shift+right")
        assert "2 marked" in user.lines[0]
        assert "1 ● Plan" in user.pane(2)
        await user.press("f6")
        assert desktop == ["[[Tunnels]]\n[[b/Plan]]"]
        assert "●" not in user.screen
        await user.press("shift+right", "escape", "escape")
        assert "marked" not in user.screen


async def test_a_pick_is_the_marked_hits_or_the_line_that_the_user_is_at(ui, library):
    async with ui("spring", library=library, pick=True) as user:
        user.hurry("shift+right", "down", "shift+right", "enter")
        await user.until(lambda: user.app.return_value)
    assert [(hit.path, hit.line) for hit in user.app.return_value] == [("b/Plan.md", 1), ("b/Seeds.md", 3)]
    async with ui("bastion", library=library, pick=True) as user:
        user.hurry("alt+o", *"clos", "enter", "enter")
        await user.until(lambda: user.app.return_value)
    assert [(hit.line, hit.snippet) for hit in user.app.return_value] == [(71, "Closing")]


async def test_when_nothing_answers_the_editor_is_opened_on_a_new_note(ui, library, editor):
    async with ui("Kestrel sightings -owl", library=library) as user:
        assert "alt+n new note" in user.lines[-1]
        await user.press("alt+n")
        assert editor() == ["+1", str(library.notes / "Kestrel sightings.md")]
        assert not (library.notes / "Kestrel sightings.md").exists()
        await user.press("ctrl+@", "alt+n")
        assert editor()[1] == str(library.notes / "a/Kestrel sightings.md")
        await user.press("escape", "alt+n")
        assert "name first" in user.lines[-1]


@pytest.mark.parametrize(
    ("words", "name"),
    [("../../etc/passwd", "etc passwd"), ("C:\\a", "C a"), (".env", "env"), ("a\0b.md", "a b"), ("é" * 300, "é" * 100)],
)
def test_a_new_note_s_name_stays_in_the_notes_folder(tmp_path, words, name):
    assert new_file(Folders(tmp_path), "", words) == tmp_path / f"{name}.md"
    assert new_file(Folders({"x": tmp_path / "x", "y": tmp_path}), "y/", words) == tmp_path / f"{name}.md"


def test_a_new_note_is_not_written_through_a_link_that_leads_out(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/out.md").symlink_to(tmp_path / "absent")
    for chosen, words in (("", "out"), ("../", "up")):
        with pytest.raises(NotetuiError, match="leads out"):
            new_file(Folders(tmp_path / "notes"), chosen, words)
