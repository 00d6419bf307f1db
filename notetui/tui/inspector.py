"""What the reader shows: the selected note, its explanation, or a sheet such as the help."""

from collections.abc import Callable

from textual.message import Message

from notetui.library import Library
from notetui.tui import jobs
from notetui.tui.board import HYBRID, TEXT, Board
from notetui.tui.document import Document, sheet
from notetui.tui.lanes import Lane
from notetui.tui.messages import Explained, Loaded
from notetui.tui.reading import Reading

# An explanation costs more than a preview, so a held arrow key skips it.
_EXPLAIN_REST = 0.04


class Inspector:
    def __init__(self, library: Library, post: Callable[[Message], object]) -> None:
        self._library = library
        self.full = False
        self.explaining = False
        self.other: str | None = None
        """The note to explain in place of the selected one."""
        self.sheet: tuple[str, Reading] | None = None
        """A titled text that covers everything else."""
        self.loaded: Loaded | None = None
        self.note: Reading | None = None
        self.explained: Explained | None = None
        self._explanation: Reading | None = None
        self._previews, self._explanations = self.lanes = [Lane("preview", post), Lane("explain", post)]
        self._previewed: object = None
        self._asked_why: object = None

    @property
    def reading(self) -> Reading | None:
        return self.sheet[1] if self.sheet else self._explanation if self.explaining else self.note

    @property
    def fills_window(self) -> bool:
        return self.full or self.sheet is not None

    def show(self, title: str, document: Document) -> None:
        """Or closes it, if it is showing."""
        self.sheet = None if self.sheet and self.sheet[0] == title else (title, Reading(document))

    def explain(self, other: str | None, *, full: bool) -> None:
        self.explaining, self.other, self.full, self.sheet = True, other, full, None

    def close(self) -> bool:
        """Goes one step back towards the plain preview. False if there is none to take."""
        if self.sheet:
            self.sheet = None
        elif self.explaining or self.full:
            self.explaining, self.other, self.full = False, None, False
        else:
            return False
        return True

    def has_note(self, board: Board) -> bool:
        loaded, hit = self.loaded, board.hit
        return hit is None or (loaded is not None and (loaded.ask.search, loaded.id) == (board.ask.search, hit.id))

    def advance(self, board: Board) -> None:
        column, hit = board.column, board.hit
        if not column or not hit:
            self._previewed = None
            if column:
                self.note = self.loaded = None
        # A new column may be of a changed index, so the same hit is read again.
        elif (column, hit.id) != self._previewed:
            self._previewed = (column, hit.id)
            self._previews.submit(jobs.preview(self._library, column.ask, hit))
        pane = HYBRID if board.ask.kind == "rankings" else TEXT
        ranking, id = board.columns[pane], self.other or (hit and hit.id)
        if not id or board.ask.around or (pane == TEXT and not self.explaining):
            self._asked_why = self.explained = self._explanation = None
        elif ranking and board.answers(pane) and (ranking, id) != self._asked_why:
            self._asked_why = (ranking, id)
            job = jobs.explain(self._library, board.ask, id, reranked=ranking.reranked)
            self._explanations.submit(job, rest=_EXPLAIN_REST)

    def receive_note(self, reply: Loaded, board: Board) -> None:
        if not board.hit or reply.id != board.hit.id:
            return
        old, new = self.note, Reading(reply.document, reply.marks, reply.complete)
        if old and self.loaded and (self.loaded.ask.search, self.loaded.id) == (reply.ask.search, reply.id):
            if old.document.text != new.document.text:
                new.top = old.top
            elif old.document.anchor == new.document.anchor:
                new.top, new.stepped = old.top, old.stepped
                if old.complete and not new.complete:
                    new = old
        self.note, self.loaded = new, reply

    def receive_explanation(self, reply: Explained, board: Board) -> None:
        if reply.ask == board.ask and self._asked_why:
            same = self.explained is not None and self.explained.id == reply.id
            top = self._explanation.top if self._explanation and same else None
            self.explained, self._explanation = reply, Reading(sheet(("", reply.lines)), top=top)
