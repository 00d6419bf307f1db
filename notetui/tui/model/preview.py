"""What the preview shows: the selected or a linked note, its explanation, or an overlay such as the help."""

from notetui.note import Note
from notetui.rendering.document import Document
from notetui.tui.model.panes import Panes
from notetui.tui.model.viewport import Size, Viewport


class Preview:
    def __init__(self, *, source: bool = False) -> None:
        self.full = False
        self.source = source
        """Whether notes are shown as they are written."""
        self.explaining = False
        self.other: str | None = None
        """The note to explain in place of the selected one."""
        self.overlay: Viewport | None = None
        """A titled text that covers everything else."""
        self.notes: list[Viewport] = []
        """The selected note, and then each that a link was followed to."""
        self.explanation: Viewport | None = None

    @property
    def note(self) -> Viewport | None:
        return self.notes[-1] if self.notes else None

    @property
    def visited(self) -> Note | None:
        """The note that shows, if a link led to it."""
        return self.notes[-1].document.note if len(self.notes) > 1 else None

    @property
    def viewport(self) -> Viewport | None:
        return self.overlay or (self.explanation if self.explaining else self.note)

    @property
    def fills_window(self) -> bool:
        return self.full or self.overlay is not None

    @property
    def is_being_read(self) -> bool:
        """Whether letters are the reader's keys. Under a "why not" they go on changing the query."""
        return self.fills_window and (self.other is None or self.overlay is not None)

    def show(self, title: str, document: Document) -> None:
        """Or closes it, if it is showing."""
        self.overlay = None if self.overlay and self.overlay.title == title else Viewport(document, title=title)

    def explain(self, other: str | None, *, full: bool) -> None:
        self.explaining, self.other, self.full, self.overlay = True, other, full, None
        del self.notes[1:]

    def visit(self, note: Note, line: int) -> None:
        self.notes.append(Viewport.at_line(note, line, source=self.source))

    def revisit(self, note: Note | None, size: Size) -> None:
        """The linked note has changed, or is gone."""
        line = self.notes.pop().line(size)
        if note:
            self.visit(note, line)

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
        return panes.hit is None or (bool(self.notes) and self.notes[0].subject == (panes.ask.terms, panes.hit.id))

    def to_explain(self, panes: Panes) -> str | None:
        """A note's id."""
        selected = panes.hit.id if panes.hit else None
        return self.other or selected if self.explaining and not panes.ask.around else None

    def keep_up_with(self, panes: Panes) -> None:
        """The last note stays until the next is loaded, so that the preview doesn't blink. Linked notes go at once."""
        if panes.listing and not panes.hit:
            self.notes = []
        elif not self.has_note(panes):
            del self.notes[1:]
        if self.note and not self.full:
            self.note.link = None
        if not self.to_explain(panes):
            self.explanation = None

    def receive_note(self, new: Viewport) -> None:
        if new.is_source != self.source:
            new = new.switched((0, 0), source=self.source)
        if self.notes and self.notes[0].subject == new.subject:
            new.take_place_of(self.notes[0])
            self.notes[0] = new
        else:
            self.notes = [new]

    def receive_explanation(self, new: Viewport) -> None:
        if self.explanation and self.explanation.subject == new.subject:
            new.take_place_of(self.explanation)
        self.explanation = new
