"""A text to read. Only the rows that are asked for are laid out, so its size doesn't matter."""

import re
import weakref
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from notetui.note import Note, Span
from notetui.rendering.rows import Styled, TextRow, width_of, wrapped

# An enormous block is laid out this many characters at a time.
_PIECE = 4000
_INDENT = re.compile(r"[ \t]*")
_LABEL = re.compile(r" *\S.*?(?=  )")
_KEPT_PIECES = 256


class RowPosition(NamedTuple):
    """Which row: of which piece, of which block."""

    block: int = 0
    piece: int = 0
    row: int = 0


class Document:
    """Blocks of one text, in order. Each line is one, unless a subclass says where they lie and how they look."""

    def __init__(self, text: str, note: Note | None = None) -> None:
        self.text, self.note = text, note
        # Without a cycle, a long note is freed as soon as the next is selected.
        own = weakref.proxy(self)
        self._pieces: Callable[[int], list[Span]] = lru_cache(_KEPT_PIECES)(
            lambda block: list(pieces(text, own._span(block), _PIECE))
        )
        self._rows: Callable[[int, int, int], list[TextRow]] = lru_cache(_KEPT_PIECES)(
            lambda block, piece, width: own._lay_out(block, own._pieces(block)[piece], width)
        )

    @property
    def block_count(self) -> int:
        return len(self.line_starts) - self.text.endswith("\n")

    def _span(self, block: int) -> Span:
        starts = self.line_starts
        return starts[block], starts[block + 1] - 1 if block + 1 < len(starts) else len(self.text)

    def _lay_out(self, block: int, piece: Span, width: int) -> list[TextRow]:
        """At least one row."""
        return [TextRow(parts) for parts in wrapped(self.text, piece, width, indentation(self.text, piece))]

    @property
    def links(self) -> Sequence[Styled]:
        """In order."""
        return ()

    @property
    def end(self) -> int:
        """Of the last block."""
        return self._span(self.block_count - 1)[1] if self.block_count else 0

    def heading_at(self, line: int) -> str | None:
        """The note's heading that a line is under."""
        index = bisect_right(self._section_lines, line)
        return self.note.sections[index - 1].heading if self.note and index else None

    @cached_property
    def _section_lines(self) -> list[int]:
        if not self.note:
            return []
        prose, starts = self.note.prose, [0, *(section.start for section in self.note.sections)]
        return list(accumulate((prose.count("\n", *span) for span in pairwise(starts)), initial=1))[1:]

    @cached_property
    def line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")[:-1]), initial=0))

    def line_at(self, offset: int) -> int:
        """The note's line that is shown there."""
        return bisect_right(self.line_starts, offset)

    def offset_of(self, line: int) -> int:
        return self.line_starts[min(line, len(self.line_starts)) - 1]

    def offset_at(self, place: RowPosition, width: int) -> int:
        """Of the first text in that row or below it."""
        rows = self._rows(place.block, place.piece, width)[place.row :]
        return next((start for row in rows for start, _ in row.spans), self._pieces(place.block)[place.piece][1])

    def place_of(self, offset: int, width: int) -> RowPosition:
        """The row that shows an offset. For one between blocks, the next block's first row of text."""
        if not self.block_count:
            return RowPosition()
        block = max(bisect_right(range(self.block_count), offset, key=lambda each: self._span(each)[0]) - 1, 0)
        block += offset > self._span(block)[1] and block + 1 < self.block_count
        piece = max(bisect_right(self._pieces(block), offset, key=lambda span: span[0]) - 1, 0)
        starts = [(at, n) for n, row in enumerate(self._rows(block, piece, width)) for at, _ in row.spans]
        return RowPosition(
            block, piece, max((each for each in starts if each[0] <= offset), default=min(starts, default=(0, 0)))[1]
        )

    def rows_from(self, place: RowPosition, width: int) -> Iterator[tuple[RowPosition, TextRow]]:
        """To the end."""
        block, piece, first = place
        while block < self.block_count:
            rows = self._rows(block, piece, width)
            for row in range(min(first, len(rows) - 1), len(rows)):
                yield RowPosition(block, piece, row), rows[row]
            block, piece, first = (block, piece + 1, 0) if piece + 1 < len(self._pieces(block)) else (block + 1, 0, 0)

    def back(self, place: RowPosition, count: int, width: int) -> RowPosition:
        """The place that is `count` rows above, or the first."""
        block, piece, row = place
        row -= count
        while row < 0 and (block or piece):
            block, piece = (block, piece - 1) if piece else (block - 1, len(self._pieces(block - 1)) - 1)
            row += len(self._rows(block, piece, width))
        return RowPosition(block, piece, max(row, 0))


def pieces(text: str, span: Span, most: int) -> Iterator[Span]:
    """Cut at a line's end, or failing that between words. The line feed or the space is in neither piece."""
    start, end = span
    while end - start > most:
        gap = next((at for each in "\n " if (at := text.rfind(each, start + 1, start + most)) > 0), None)
        yield start, gap or start + most
        start = gap + 1 if gap else start + most
    yield start, end


class HeadedText(Document):
    """Headed lists of lines. Two spaces part columns: the first stands out, and the last wraps within itself."""

    def __init__(self, *parts: tuple[str, list[str]]) -> None:
        lines: list[str] = []
        self._headings = set()
        for heading, body in parts:
            if heading and body:
                self._headings.add(len(lines))
                lines.append(heading)
            lines += [*(line.replace("\n", " ") for line in body), ""] if body else []
        super().__init__("\n".join(lines))

    def _lay_out(self, block: int, piece: Span, width: int) -> list[TextRow]:
        label, last = _LABEL.match(self.text, *piece), self.text.rfind("  ", *piece)
        styles = (
            [Styled(*piece, "heading")] if block in self._headings else [Styled(*label.span(), "bold")] if label else []
        )
        hanging = last + 2 - piece[0] if last > 0 else 2 * self.text.startswith("- ", piece[0])
        return [TextRow(parts, styles) for parts in wrapped(self.text, piece, width, hanging)]


def indentation(text: str, line: Span) -> int:
    found = _INDENT.match(text, *line)
    return width_of(found[0]) if found else 0
