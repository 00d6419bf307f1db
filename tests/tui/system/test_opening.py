import json
import stat
from pathlib import Path
from urllib.parse import unquote

import pytest

from notetui import operating_system
from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.tui.system import desktop
from notetui.tui.system.editor import Editor


async def test_enter_edits_at_the_line_and_comes_back_to_the_same_place(ui, vault, editor):
    async with ui("dog") as user:
        await user.press("pagedown", "down")
        before, day = user.lines[1:], user.selected.split()[2]
        await user.press("enter")
        assert editor() == ["+8", str(vault.notes / f"log/Day {day}.md")]
        assert user.lines[1:] == before


@pytest.mark.parametrize(
    ("setting", "arguments"),
    [
        ("nano", "+7 FILE"),
        ("emacsclient -t", "-t +7 FILE"),
        ("hx", "FILE:7"),
        ("zeditor", "FILE:7"),
        ("code --wait", "--wait --goto FILE:7"),
        ("unheard-of", "FILE"),
        ("kate --line {line} {file}", "--line 7 FILE"),
        ("kate -l{line}", "-l7 FILE"),
    ],
)
def test_each_editor_is_told_the_line_in_its_own_way(vault, program, monkeypatch, setting, arguments):
    program(setting.split()[0])
    monkeypatch.setenv("EDITOR", "second-choice")
    monkeypatch.setenv("VISUAL", setting)
    command = Editor(None).command(vault.file("home/Bread.md"), vault.note("home/Bread.md"), 7)
    assert " ".join(command[1:]) == arguments.replace("FILE", str(vault.notes / "home/Bread.md"))


def test_with_no_editor_named_one_is_found(vault, program):
    program("nano")
    assert Editor(None).command(vault.file("home/Bread.md"), vault.note("home/Bread.md"), 1)[0] == "nano"


@pytest.mark.parametrize("name", ["-c quit.md", "+!touch owned.md", "$(touch owned); {line} 'x\".md"])
async def test_a_file_name_is_one_argument_and_never_an_option(ui, make_library, no_model, program, name):
    arguments = program("mine")
    library = make_library({name: "needle"}, model=no_model)
    async with ui(library=library, config={"ui": {"editor": "mine {line} {file}"}}) as user:
        await user.press("enter")
    assert arguments() == ["1", str(library.notes / name)]
    assert arguments()[1].startswith("/")


@pytest.mark.parametrize("setting", ["vim 'unclosed", " ", "sh -c 'vim {file}'"])
def test_an_editor_setting_that_is_no_safe_command_is_named(setting):
    with pytest.raises(NotetuiError, match=r"config\.toml: ui\.editor"):
        Editor(setting)


async def test_a_conversation_opens_as_a_private_text_that_is_gone_after_quitting(ui, vault, editor):
    async with ui("vet") as user:
        await user.press("enter")
        line, file = editor()[0], Path(editor()[1])
        assert "Ring the vet" in file.read_text().splitlines()[int(line) - 1]
        assert not file.is_relative_to(vault.notes)
        assert [stat.S_IMODE(each.stat().st_mode) for each in (file, file.parent)] == [0o400, 0o700]
    assert not file.exists()


async def test_a_document_is_previewed_as_it_reads_and_opens_as_a_private_text(ui, make_library, no_model, editor):
    library = make_library(
        {"page.html": "<title>Page</title><h2>Part</h2><ul><li>a <b>needle</b></ul>"}, model=no_model
    )
    async with ui("needle", library=library) as user:
        assert " • a needle" in user.preview
        await user.press("enter")
        line, file = editor()[0], Path(editor()[1])
        assert "needle" in file.read_text().splitlines()[int(line) - 1]
        assert not file.is_relative_to(library.notes)


async def test_what_goes_wrong_is_said_and_the_ui_goes_on(ui, program, monkeypatch, tmp_path):
    program("failing", "exit 3")
    (tmp_path / "bin/no-program").touch(0o700)
    async with ui("vet") as user:
        for name, said in (("absent", "no editor 'absent'"), ("failing", "status 3"), ("no-program", "Can't run")):
            monkeypatch.setenv("EDITOR", name)
            await user.press("enter")
            assert said in user.lines[-1]
        await user.press("down")
        assert user.selected.startswith("2 ")


def test_a_copy_that_cannot_be_written_is_explained(vault, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(NotetuiError, match="TMPDIR"):
        Editor(None).command(vault.notes, vault.note("chats/conv_20200401_120000_cat.json"), 1)


async def test_a_deleted_note_is_not_made_again_by_the_editor(ui, make_library, no_model, editor):
    library = make_library({"Gone.md": "needle"}, model=no_model)
    async with ui(library=library) as user:
        (library.notes / "Gone.md").unlink()
        await user.press("enter")
        assert "moved or deleted" in user.lines[-1]
    assert editor() is None


async def test_copying_the_path_and_a_wiki_link(ui, vault, desktop):
    async with ui("sourdough") as user:
        await user.press("f6")
        assert user.app.clipboard == "[[Bread]]"
        assert desktop == ["[[Bread]]"]
        await user.press("ctrl+y")
        assert user.app.clipboard == str(vault.notes / "home/Bread.md")
        await user.press("escape", *"vet", "f6")
        assert "Copied [[Hungry cat]]" in user.lines[-1]


async def test_no_control_character_reaches_the_clipboard(ui, make_library, no_model, desktop):
    library = make_library({"a\x1b[201~\nb.md": "needle"}, model=no_model)
    async with ui(library=library) as user:
        await user.press("ctrl+y", "f6")
        assert desktop == [str(library.notes / "a\ufffd[201~ b.md"), "[[a\ufffd[201~ b]]"]
        assert user.app.clipboard == desktop[-1]
        assert "without its control characters" in user.lines[-1]


@pytest.mark.parametrize("setting", ["code", "codium -g {file}:{line}"])
def test_vs_code_is_told_no_line_where_it_would_take_a_part_of_the_name_for_one(vault, program, tmp_path, setting):
    program(setting.split()[0])
    for name, has_line in (("Call 10:30:15.md", False), ("Call: Sam.md", True)):
        (tmp_path / name).touch()
        command = Editor(setting).command(tmp_path / name, vault.note("home/Bread.md"), 7)
        assert (len(command), command[-1]) == (2 + has_line, f"{tmp_path / name}{':7' * has_line}")


def test_a_link_has_the_folder_where_the_name_is_shared(make_library):
    links = {"a/Plan.md": "[[a/Plan]]", "plan.md": "[[plan]]", "b/Floor Plan.md": "[[Floor Plan]]", "b/*.md": "[[*]]"}
    library = make_library(dict.fromkeys(links, "text"))
    assert desktop.wiki_links(library, list(map(library.note, links))) == list(links.values())


async def test_opening_in_obsidian(ui, vault, program, monkeypatch):
    openers = [program("xdg-open"), program("open")]
    async with ui("dog") as user:
        await user.press("f7")
        await user.until(lambda: any(each() for each in openers))
        (url,) = next(filter(None, (each() for each in openers)))
        assert " " not in url
        assert unquote(url) == f"obsidian://open?path={vault.notes}/log/Day {user.selected.split()[2]}.md"
        monkeypatch.setenv("PATH", "")
        await user.press("f7")
        assert "not installed" in user.lines[-1]


async def test_escape_cancels_a_pick(ui):
    async with ui(pick=True) as user:
        assert "enter pick" in user.lines[-1]
        user.hurry("escape")
        await user.until(lambda: user.app.return_code == 0)
    assert user.app.return_value is None


async def test_copied_is_said_only_when_a_program_took_the_text(ui, program, monkeypatch):
    monkeypatch.setattr("pyperclip.paste", lambda: "what was there before")
    ran = program("tmux")
    async with ui("sourdough") as user:
        await user.press("f6")
        assert ("Asked the terminal to copy" in user.lines[-1], ran()) == (True, None)
        monkeypatch.setenv("TMUX", "set")
        await user.press("f6")
        assert ("Copied" in user.lines[-1], ran()) == (True, ["load-buffer", "-w", "-"])


def test_obsidian_is_given_the_path_by_which_it_knows_the_vault(vault, tmp_path, write, monkeypatch):
    opened = []
    monkeypatch.setattr(operating_system, "open_address", opened.append)
    for name in ("named", "known"):
        (tmp_path / name).symlink_to(vault.notes)
    library, listed = Library(tmp_path / "named", vault.index), operating_system.obsidian_settings()
    desktop.open_in_obsidian(library, "home/Bread.md")
    write(listed.parent, {listed.name: json.dumps({"vaults": {"1": {"path": str(tmp_path / "known")}}})})
    desktop.open_in_obsidian(library, "home/Bread.md")
    assert list(map(unquote, opened)) == [
        f"obsidian://open?path={tmp_path}/{name}/home/Bread.md" for name in ("named", "known")
    ]


def test_only_web_and_mail_links_are_opened(monkeypatch):
    opened = []
    monkeypatch.setattr(operating_system, "open_address", opened.append)
    desktop.open_url("HTTPS://example.org/?a=1&b=2")
    with pytest.raises(NotetuiError, match="Only web and mail"):
        desktop.open_url("file:///bin/sh")
    assert opened == ["HTTPS://example.org/?a=1&b=2"]


@pytest.mark.parametrize("value", ["", "1"])
async def test_an_empty_no_color_means_colour(ui, monkeypatch, value):
    monkeypatch.setenv("NO_COLOR", value)
    async with ui(config={"ui": {"theme": "dark"}}) as user:
        assert (user.app.no_color, user.app.theme == "textual-dark") == (bool(value), not value)


async def test_where_the_ui_cannot_be_suspended_that_is_said(ui, monkeypatch):
    monkeypatch.setattr(operating_system, "can_suspend", lambda: False)
    async with ui() as user:
        await user.press("ctrl+z")
        assert "can't suspend" in user.lines[-1]
