"""The commands that hand a note, a link or the terminal to another program."""

from contextlib import nullcontext
from typing import Any

from textual.app import App

from notetui import operating_system
from notetui.errors import NotetuiError
from notetui.note import Inline, Note
from notetui.sources.links import note_of
from notetui.text.display import printable
from notetui.tui.model.state import State
from notetui.tui.system import desktop
from notetui.tui.system.editor import Editor, run_in_terminal


class Acting:
    def __init__(self, app: App[Any], state: State, editor: Editor) -> None:
        self._app, self._state, self._editor = app, state, editor

    def open(self) -> None:
        state, preview = self._state, self._state.preview
        if preview.overlay or (preview.other and preview.full):
            preview.close()  # the selection is out of sight
        elif preview.viewport and (link := preview.viewport.link):
            follow(state, link.link)
        elif (note := state.use_note()) and state.pick:
            self._app.exit(str(state.library.file(note.path)))
        elif note:
            command = self._editor.command(state.library.file(note.path), note, state.line)
            with nullcontext() if self._app.is_headless else self._app.suspend():
                failure = run_in_terminal(command)
            if failure:
                raise NotetuiError(failure)

    def obsidian(self) -> None:
        if note := self._state.use_note():
            desktop.open_in_obsidian(self._state.library, note.path)
            self._state.messages.say(f"Asked Obsidian to open {note.path}")

    def copy_path(self) -> None:
        if note := self._state.use_note():
            self._copy(str(self._state.library.file(note.path)))

    def copy_link(self) -> None:
        if note := self._state.use_note():
            self._copy(desktop.wiki_link(self._state.library, note))

    def _copy(self, text: str) -> None:
        """A control character that is pasted into a shell can run what follows it."""
        safe = printable(text)
        self._app.copy_to_clipboard(safe)
        verb = "Copied" if desktop.copy(safe) else "Asked the terminal to copy"
        self._app.refresh(layout=True)  # a clipboard program that fails writes on the screen
        self._state.messages.say(f"{verb} {safe}{', without its control characters' * (safe != text)}")

    def suspend(self) -> None:
        if not operating_system.can_suspend():
            raise NotetuiError("This system can't suspend a program. Open another terminal, or quit.")
        self._app.action_suspend_process()

    def quit(self) -> None:
        self._state.remember()
        self._app.exit()


def follow(state: State, target: str) -> None:
    """A note takes the preview's place, and an address goes to the browser."""
    origin = state.preview.note and state.preview.note.document.note
    name, heading = note_of(Inline("link", 0, 0, target)), target.partition("#")[2]
    if not origin:
        return
    if target.startswith("file:"):
        raise NotetuiError(f"{target.removeprefix('file:')} is a file, not a note.")
    if not name and not target.startswith("#"):
        desktop.open_url(f"https://{target}" if target.startswith("www.") else target)
        state.messages.say(f"Asked the browser to open {target}")
    elif note := state.library.linked(origin, name) if name else origin:
        state.panes.keep_selection()
        state.preview.visit(note, _line_of(note, heading))
    else:
        raise NotetuiError(f"No note is called {name}.")


def _line_of(note: Note, heading: str) -> int:
    """A link names a heading by its words, perhaps with dashes between them, or a block by its `^id`."""
    if heading.startswith("^"):
        return note.text.count("\n", 0, max(note.text.rfind(heading), 0)) + 1
    wanted = _letters(heading.rpartition("#")[2])
    return next((note.line_at(start) for start, words in note.sections if wanted and _letters(words) == wanted), 1)


def _letters(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.casefold()))
