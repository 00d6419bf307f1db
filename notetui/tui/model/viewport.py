"""The part of a document that shows: how far it is scrolled, and which match or link is the current one."""

from bisect import bisect_left
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from notetui.note import Note, Span
from notetui.rendering.document import Document, RowPosition
from notetui.rendering.note import RenderedNote
from notetui.rendering.rows import Styled, TextRow

Size = tuple[int, int]
"""Columns and rows."""


class Shown(NamedTuple):
    place: RowPosition
    row: TextRow


class Viewport(Struct, eq=False):
    document: Document
    anchor: int = 0
    """The offset that it opened at."""
    marks: list[Span] = []
    complete: bool = True
    """Whether the marks cover the whole text yet."""
    top: RowPosition | None = None
    """Where the user scrolled to. Until then the focus is kept in view, at any size."""
    stepped: int | None = None
    """The offset of the match that the user went to."""
    link: Styled | None = None
    """The one that Enter would follow."""
    copied: Span | None = None
    """The block that was last copied."""
    title: str = ""
    """Of a text that is no note."""
    subject: object = None
    """What it was made for. The next that is made for the same keeps the user's place."""

    @classmethod
    def at_line(cls, note: Note, line: int, *, source: bool) -> "Viewport":
        """Its marks are still to be found."""
        document = document_of(note, source=source)
        return cls(document, document.offset_of(line), complete=False)

    def switched(self, size: Size, *, source: bool) -> "Viewport":
        """The same note at the same line, rendered or as its source."""
        if not self.document.note:
            return self
        other = Viewport.at_line(self.document.note, self.line(size), source=source)
        other.stepped, other.subject = None if self.stepped is None else other.anchor, self.subject
        return other

    @property
    def is_source(self) -> bool:
        return self.document.note is not None and not isinstance(self.document, RenderedNote)

    @property
    def gutter(self) -> int:
        """The columns before the text. The source has its lines' numbers there."""
        return max(len(str(self.document.block_count)), 3) + 2 if self.is_source else 1

    def text_width(self, size: Size) -> int:
        return max(size[0] - self.gutter - 1, 1)

    @property
    def focus(self) -> int:
        return self.anchor if self.stepped is None else self.stepped

    @property
    def is_at_opening(self) -> bool:
        """Whether it shows the top, and the user has gone to no match or heading."""
        return self.top == RowPosition() and self.stepped is None

    @property
    def match(self) -> int | None:
        """The index of the mark at the focus."""
        index = bisect_left(self.marks, self.focus + 1, key=lambda mark: mark[1])
        return index if index < len(self.marks) and self.marks[index][0] <= self.focus else None

    def line(self, size: Size) -> int:
        """The note's line that the user is at."""
        return self.document.line_at(self.offset(size))

    def offset(self, size: Size) -> int:
        """The focus, or once that has been scrolled away, the top."""
        if self.top is None or not (rows := self.rows(size)):
            return self.focus
        width = self.text_width(size)
        if rows[0].place <= self.document.place_of(self.focus, width) <= rows[-1].place:
            return self.focus
        return self.document.offset_at(rows[0].place, width)

    def rows(self, size: Size) -> list[Shown]:
        document, width, height = self.document, self.text_width(size), size[1]
        if height < 1:
            return []
        top = self._top_for(self.focus, size) if self.top is None else self.top
        rows = list(islice(document.rows_from(top, width), height))
        if rows and len(rows) < height:
            rows = list(islice(document.rows_from(document.back(rows[0][0], height - len(rows), width), width), height))
        return [Shown(*each) for each in rows]

    def _top_for(self, offset: int, size: Size) -> RowPosition:
        """The offset goes a third of the way down, unless it would show well enough with the note's title."""
        document, width, height = self.document, self.text_width(size), size[1]
        place = document.place_of(offset, width)
        return (
            RowPosition()
            if document.back(place, height * 2 // 3, width) == RowPosition()
            else document.back(place, height // 3, width)
        )

    def scroll(self, by: int, size: Size) -> None:
        if rows := self.rows(size):
            width, self.link = self.text_width(size), None
            below = list(islice(self.document.rows_from(rows[0].place, width), max(by, 0) + 1))
            self.top = below[-1][0] if by > 0 else self.document.back(rows[0].place, -by, width)

    def scroll_to_end(self, by: int, size: Size) -> None:
        """The last row, or for a negative `by` the first."""
        self.top, self.link = self.document.place_of(self.document.end * (by > 0), self.text_width(size)), None

    def go_to(self, line: int, size: Size) -> None:
        """It becomes the focus, and the first row."""
        self.stepped, self.link = self.document.offset_of(line), None
        self.top = self.document.place_of(self.stepped, self.text_width(size))

    def step(self, by: int) -> None:
        """To the next or previous match, round the ends."""
        if self.marks:
            following = bisect_left(self.marks, self.focus, key=lambda mark: mark[0])
            index = self.match + by if self.match is not None else following + min(by, 0)
            self.stepped, self.top, self.link = self.marks[index % len(self.marks)][0], None, None
            self.copied = None

    def step_link(self, by: int, size: Size) -> None:
        """To the next or previous link, round the ends. It begins with those in view."""
        if not (rows := self.rows(size)):
            return
        document, links, width = self.document, self.document.links, self.text_width(size)
        if self.link:
            index = links.index(self.link) + by
        else:
            edge = document.offset_at(rows[0].place, width) if by > 0 else last_offset(rows)
            index = bisect_left(links, edge, key=lambda link: link.start) + min(by, 0)
        self.link = links[index % len(links)]
        is_in_view = rows[0].place <= document.place_of(self.link.start, width) <= rows[-1].place
        self.top = rows[0].place if is_in_view else self._top_for(self.link.start, size)

    def take_place_of(self, old: "Viewport") -> None:
        """For a note that was read again."""
        if old.document.text != self.document.text:
            self.top = old.top and RowPosition(min(old.top.block, max(self.document.block_count - 1, 0)))
        elif old.anchor == self.anchor:
            self.top, self.stepped, self.copied = old.top, old.stepped, old.copied
            self.link = old.link if old.link and old.link in self.document.links else None
            self.marks = self.marks if self.complete else old.marks


def document_of(note: Note, *, source: bool) -> Document:
    return Document(note.text, note) if source else RenderedNote(note)


def last_offset(rows: list[Shown]) -> int:
    return max((end for _, row in rows for _, end in row.spans), default=0)
