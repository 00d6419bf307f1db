"""What the preview shows: the selected or a linked note, its explanation, or an overlay such as the help."""

from notetui.note import Note
from notetui.rendering.document import Document
from notetui.tui.model.panes import Panes
from notetui.tui.model.replies import Explained, Loaded
from notetui.tui.model.viewport import Size, Viewport


class Preview:
    def __init__(self, *, source: bool = False) -> None:
        self.full = False
        self.source = source
        """Whether notes are shown as they are written."""
        self.explaining = False
        self.other: str | None = None
        """The note to explain in place of the selected one."""
        self.overlay: tuple[str, Viewport] | None = None
        """A titled text that covers everything else."""
        self.notes: list[Viewport] = []
        """The selected note, and then each that a link was followed to."""
        self.explained: Explained | None = None
        self._loaded: Loaded | None = None

    @property
    def note(self) -> Viewport | None:
        return self.notes[-1] if self.notes else None

    @property
    def visited(self) -> Note | None:
        """The note that shows, if a link led to it."""
        return self.notes[-1].document.note if len(self.notes) > 1 else None

    @property
    def viewport(self) -> Viewport | None:
        explanation = self.explained.viewport if self.explained else None
        return self.overlay[1] if self.overlay else explanation if self.explaining else self.note

    @property
    def fills_window(self) -> bool:
        return self.full or self.overlay is not None

    @property
    def is_being_read(self) -> bool:
        """Whether letters are the reader's keys. Under a "why not" they go on changing the query."""
        return self.fills_window and (self.other is None or self.overlay is not None)

    def show(self, title: str, document: Document) -> None:
        """Or closes it, if it is showing."""
        self.overlay = None if self.overlay and self.overlay[0] == title else (title, Viewport(document))

    def explain(self, other: str | None, *, full: bool) -> None:
        self.explaining, self.other, self.full, self.overlay = True, other, full, None
        del self.notes[1:]

    def visit(self, note: Note, line: int) -> None:
        self.notes.append(Viewport.at_line(note, line, source=self.source))

    def switch_source(self, size: Size) -> None:
        """Each note stays at its line."""
        self.source ^= True
        self.notes = [each.switched(size, source=self.source) for each in self.notes]

    def close(self) -> bool:
        """Goes one step back towards the selected note below the panes. False if there is none to take."""
        if self.overlay:
            self.overlay = None
        elif self.visited:
            self.notes.pop()
        elif self.explaining or self.full:
            self.explaining, self.other, self.full = False, None, False
        else:
            return False
        return True

    def has_note(self, panes: Panes) -> bool:
        loaded, hit = self._loaded, panes.hit
        return hit is None or (loaded is not None and (loaded.ask.terms, loaded.id) == (panes.ask.terms, hit.id))

    def keep_up_with(self, panes: Panes) -> None:
        """The last note stays until the next is loaded, so that the preview doesn't blink. Linked notes go at once."""
        if panes.listing and not panes.hit:
            self.notes, self._loaded = [], None
        elif not self.has_note(panes):
            del self.notes[1:]
        if self.note and not self.full:
            self.note.link = None

    def receive_note(self, reply: Loaded, panes: Panes) -> None:
        if not panes.hit or reply.id != panes.hit.id:
            return
        new, old = reply.viewport, self._loaded
        if reply.source != self.source:
            new = new.switched((0, 0), source=self.source)
        if old and (old.ask.terms, old.id) == (reply.ask.terms, reply.id):
            new.take_place_of(self.notes[0])
            self.notes[0] = new
        else:
            self.notes = [new]
        self._loaded = reply

    def receive_explanation(self, reply: Explained, panes: Panes) -> None:
        if reply.ask == panes.ask:
            if self.explained and self.explained.id == reply.id:
                reply.viewport.take_place_of(self.explained.viewport)
            self.explained = reply
