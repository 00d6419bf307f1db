"""Handing a note to the editor. There is no shell, and a path is absolute, so it can't pass for an option."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from notetui import locations, operating_system
from notetui.errors import NotetuiError, reason
from notetui.folders import Folders
from notetui.note import Note
from notetui.text.display import printable, printable_lines

_VS_CODE = "code code-insiders codium cursor"
_AT_LINE = {
    "vi vim nvim gvim mvim view nano pico emacs emacsclient micro kak mg joe ne gedit less": ["+{line}", "{file}"],
    "hx helix subl zed zeditor zedit": ["{file}:{line}"],
    _VS_CODE: ["--goto", "{file}:{line}"],
    "notepad++": ["-n{line}", "{file}"],
}
# What some system forbids in a file's name, or what would end a wiki link to it.
_NOT_IN_A_NAME = re.compile(r'[/\\:*?"<>|#^\[\]\ufffd]')
_LONGEST_NAME = 200
"""In bytes."""
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "cmd", "powershell", "pwsh")


class Editor:
    def __init__(self, configured: str | None) -> None:
        self._configured = _words(configured, f"{locations.config_file()}: ui.editor") if configured else None
        self._copies: tempfile.TemporaryDirectory[str] | None = None

    def command(self, file: Path, note: Note | None, line: int) -> list[str]:
        """Without a note, the file is one for the editor to make."""
        file = self._copy(note) if note and not note.is_file_text else file
        if note and not file.exists():
            raise NotetuiError(f"{note.path} has been moved or deleted. The results will follow in a moment.")
        words = self._configured or _from_environment()
        program = Path(words[0]).stem.lower()
        if not any("{file}" in word for word in words):
            usual = next((form for names, form in _AT_LINE.items() if program in names.split()), ["{file}"])
            words = [*words, *(["{file}"] if any("{line}" in word for word in words) else usual)]
        if program in _VS_CODE.split() and str(file).removeprefix(file.drive).count(":") > 1:
            # Told to go to a line, it takes the 30 of `Call 10:30:15.md` for one, and opens another file.
            words = [word.partition(":{line}")[0] for word in words if word not in ("--goto", "-g")]
        if not shutil.which(words[0]):
            raise NotetuiError(f"There is no editor {words[0]!r}. Set $VISUAL, or ui.editor in the config.")
        values = {"{file}": str(file), "{line}": str(line)}
        return [re.sub(r"\{file\}|\{line\}", lambda found: values[found[0]], word) for word in words]

    def close(self) -> None:
        """Only now are the copies removed, as an editor with a window of its own returns before it reads."""
        if self._copies:
            self._copies.cleanup()

    def _copy(self, note: Note) -> Path:
        """A conversation or a PDF as readable text. It is read-only, since changes to it would be lost."""
        name = re.sub(r"\W+", "-", note.title).strip("-")[:40] or "note"
        try:
            self._copies = self._copies or tempfile.TemporaryDirectory(prefix="notetui-", ignore_cleanup_errors=True)
            file = Path(tempfile.mkdtemp(dir=self._copies.name)) / f"{name}.{'txt' if note.format == 'pdf' else 'md'}"
            file.write_text(printable_lines(note.text), encoding="utf-8")
            file.chmod(0o400)
        except OSError as error:
            raise NotetuiError(f"Can't write a readable copy ({reason(error)}). Check $TMPDIR.") from error
        return file


def new_file(folders: Folders, chosen: str, words: str) -> Path:
    """For a note named by the words: in the `chosen` folder of the notes, or else at the top of the first."""
    name = _NOT_IN_A_NAME.sub(" ", printable(words)).encode()[:_LONGEST_NAME].decode(errors="ignore")
    if not (name := " ".join(name.split()).strip(". ").removesuffix(".md")):
        raise NotetuiError("Type the new note's name first.")
    top = folders.top(chosen)
    root, folder = (folders.root(chosen), folders.file(chosen)) if top in dict(folders) else (folders.roots[0],) * 2
    file = (folder if folder.is_dir() else root) / f"{name}.md"
    if not file.resolve().is_relative_to(root.resolve()):
        raise NotetuiError(f"{file} leads out of the notes folder, through a link. Choose another name.")
    return file


def _from_environment() -> list[str]:
    for name in ("VISUAL", "EDITOR"):
        if named := os.environ.get(name, "").strip():
            return [named] if shutil.which(named) else _words(named, f"${name}")
    return [next(filter(shutil.which, ("nano", "vim", "notepad")), "vi")]


def _words(command: str, where: str) -> list[str]:
    try:
        program, *words = operating_system.command_words(command)
    except ValueError as error:
        raise NotetuiError(f'{where} is not a command: {command!r}. Write it like "vim +{{line}} {{file}}".') from error
    if Path(program).stem.lower() in _SHELLS and any("{file}" in word and word != "{file}" for word in words):
        raise NotetuiError(f'{where} would let a shell run a note\'s name. Pass {{file}} on its own, and use "$1".')
    return [str(locations.expanded(program)) if program.startswith("~") else program, *words]


def run_in_terminal(command: list[str]) -> str | None:
    """What went wrong, if anything. It doesn't raise, as an exception would leave the UI suspended."""
    # Ctrl+C is the editor's. A handler, unlike SIG_IGN, is not inherited.
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        runnable = operating_system.runnable(shutil.which(command[0]) or command[0], command[1:])
        status = subprocess.Popen(runnable).wait()  # `call` would kill the editor, and its edits, if we are killed
    except (OSError, ValueError) as error:
        return f"Can't run {command[0]} ({reason(error)}). Set $VISUAL, or ui.editor in the config."
    finally:
        signal.signal(signal.SIGINT, usual)
    return f"{Path(command[0]).name} ended with status {status}." if status else None
