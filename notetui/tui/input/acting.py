"""The commands that hand a note, a link or the terminal to another program."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from textual.app import App

from notetui import operating_system
from notetui.errors import NotetuiError
from notetui.note import Inline
from notetui.query import parse
from notetui.rendering.note import block_at
from notetui.rendering.parts import under_heading
from notetui.search.results import Hit
from notetui.sources.links import note_of
from notetui.text.display import printable_lines
from notetui.tui.model import filters
from notetui.tui.model.state import State
from notetui.tui.system import desktop
from notetui.tui.system.editor import Editor, new_file, run_in_terminal


class Acting:
    def __init__(self, app: App[Any], state: State, editor: Editor) -> None:
        self._app, self._state, self._editor = app, state, editor

    def open(self) -> None:
        state, preview = self._state, self._state.preview
        if preview.overlay or (preview.other and preview.full):
            preview.close()  # the selection is out of sight
        elif preview.viewport and (link := preview.viewport.link):
            follow(state, link.link)
        elif state.pick:
            if hits := state.use_hits():
                self._app.exit(hits)
        elif note := state.use_note():
            self._run(self._editor.command(state.library.file(note.path), note, state.line))

    def new_note(self) -> None:
        state = self._state
        chosen = "".join(filters.values_of(state.terms.filters, "path")[:1])
        file = new_file(state.library.folders, chosen, parse(state.terms.query).meaning)
        state.remember()
        self._run(self._editor.command(file, None, 1))

    def _run(self, command: list[str]) -> None:
        with nullcontext() if self._app.is_headless else self._app.suspend():
            failure = run_in_terminal(command)
        if failure:
            raise NotetuiError(failure)

    def obsidian(self) -> None:
        if note := self._state.use_note():
            desktop.open_in_obsidian(self._state.library, note.path)
            self._state.messages.say(f"Asked Obsidian to open {note.path}")

    def copy_path(self) -> None:
        self._copy_of_hits("paths", lambda hits: [hit.file for hit in hits])

    def copy_link(self) -> None:
        library = self._state.library
        self._copy_of_hits("links", lambda hits: desktop.wiki_links(library, [library.note(hit.id) for hit in hits]))

    def _copy_of_hits(self, what: str, written: Callable[[list[Hit]], list[str]]) -> None:
        if lines := list(dict.fromkeys(written(self._state.use_hits()))):
            self._copy(lines, lines[0] if len(lines) == 1 else f"{len(lines):,} {what}")
            self._state.marked = {}

    def copy_block(self) -> None:
        state, viewport = self._state, self._state.preview.note
        if not viewport or not (note := state.use_note()):
            return
        document, size = viewport.document, state.layout.preview_size
        again = viewport.copied if viewport.copied and viewport.copied[0] == viewport.offset(size) else None
        line = document.line_at(again[1]) + 1 if again else 1 if viewport.is_at_opening else viewport.line(size)
        if not (block := block_at(note, line, code=bool(again))):
            raise NotetuiError("There is no more code in this note." if again else "There is no text here to copy.")
        lines, first = note.prose[block.start : block.end].strip("\n").split("\n"), note.line_at(block.start)
        start, last = document.offset_of(first), document.offset_of(note.line_at(block.end))
        viewport.stepped, viewport.top, viewport.copied = start, None, (start, last + 1)
        self._copy(lines, lines[0] if len(lines) == 1 else f"{len(lines):,} lines: {lines[0]}")

    def _copy(self, lines: list[str], what: str) -> None:
        """A control character that is pasted into a shell can run what follows it."""
        safe = printable_lines("\n".join(line.replace("\n", " ") for line in lines))
        self._app.copy_to_clipboard(safe)
        verb = "Copied" if desktop.copy(safe) else "Asked the terminal to copy"
        self._app.refresh(layout=True)  # a clipboard program that fails writes on the screen
        changed = ", without its control characters," * (safe != "\n".join(lines))
        self._state.messages.say(f"{verb}{changed} {what}")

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
        ranges = []
        with state.messages.reporting():  # without the heading, the note's top will do
            ranges = under_heading(note, heading) if heading else []
        state.preview.visit(note, ranges[0][0] if ranges else 1)
    else:
        raise NotetuiError(f"No note is called {name}.")
