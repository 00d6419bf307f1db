"""The commands that hand a note, or the terminal, to another program."""

from contextlib import nullcontext
from typing import Any

from textual.app import App

from notetui import operating_system
from notetui.errors import NotetuiError
from notetui.text.display import printable
from notetui.tui.input.links import follow
from notetui.tui.model.state import State
from notetui.tui.system import clipboard, opening


class Opening:
    def __init__(self, app: App[Any], state: State, editor: opening.Editor) -> None:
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
                failure = opening.run_in_terminal(command)
            if failure:
                raise NotetuiError(failure)

    def obsidian(self) -> None:
        if note := self._state.use_note():
            opening.open_in_obsidian(self._state.library, note.path)
            self._state.messages.say(f"Asked Obsidian to open {note.path}")

    def copy_path(self) -> None:
        if note := self._state.use_note():
            self._copy(str(self._state.library.file(note.path)))

    def copy_link(self) -> None:
        if note := self._state.use_note():
            self._copy(opening.wiki_link(self._state.library, note))

    def _copy(self, text: str) -> None:
        """A control character that is pasted into a shell can run what follows it."""
        safe = printable(text)
        self._app.copy_to_clipboard(safe)
        verb = "Copied" if clipboard.copy(safe) else "Asked the terminal to copy"
        self._app.refresh(layout=True)  # a clipboard program that fails writes on the screen
        self._state.messages.say(f"{verb} {safe}{', without its control characters' * (safe != text)}")

    def suspend(self) -> None:
        if not operating_system.can_suspend():
            raise NotetuiError("This system can't suspend a program. Open another terminal, or quit.")
        self._app.action_suspend_process()

    def quit(self) -> None:
        self._state.remember()
        self._app.exit()
