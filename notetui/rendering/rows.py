"""A row of the terminal, and fitting text into one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rich.cells import get_character_cell_size

from notetui.note import Span
from notetui.text.display import printable

TAB = "  "


class Styled(NamedTuple):
    start: int
    end: int
    ink: str
    link: str = ""
    """Where it leads."""


class InkedText(NamedTuple):
    """Characters that look alike."""

    text: str
    ink: str = ""
    """Names of inks, with spaces between."""
    at: int | None = None
    """Its offset in the document's text. A bullet, a rule or padding has none."""
    link: str = ""


class TextRow(NamedTuple):
    parts: Sequence[InkedText] = ()
    styles: Sequence[Styled] = ()
    """Of this row and its neighbours. They are applied only if the row is drawn."""

    @property
    def spans(self) -> list[Span]:
        """What it shows of the document's text: one span, or one for each cell of a table."""
        return [(part.at, part.at + len(part.text)) for part in self.parts if part.at is not None]

    def runs(self, marks: Sequence[Styled] = ()) -> Iterator[InkedText]:
        for part in self.parts:
            for run in [part] if part.at is None else _painted(part, [*self.styles, *marks]):
                yield run._replace(text=run.text.replace("\t", TAB).replace("\n", " "))


def _painted(run: InkedText, styles: Sequence[Styled]) -> Iterator[InkedText]:
    """The run, cut where the styles begin and end. Where they overlap, the later is on top."""
    start = run.at or 0
    end = start + len(run.text)
    styles = [each for each in styles if each.start < end and each.end > start]
    edges = sorted({start, end, *(edge for each in styles for edge in each[:2] if start < edge < end)})
    for left, right in pairwise(edges):
        over = [each for each in styles if each.start <= left < each.end]
        ink = " ".join(filter(None, (run.ink, *(each.ink for each in over))))
        yield InkedText(run.text[left - start : right - start], ink, left, next((e.link for e in over if e.link), ""))


def wrapped(text: str, span: Span, width: int, hanging: int = 0, ink: str = "") -> Iterator[list[InkedText]]:
    """Broken between words where it can be. Rows after the first are indented by `hanging`, if there is room."""
    at, end = span
    indent, earliest = 0, at + hanging
    while True:
        stop = _fitting(text, at, end, max(width - indent, 1))
        if stop < end and (gap := max(text.rfind(each, earliest, stop + 1) for each in " \n")) > at:
            stop = gap + 1
        words = text[at:stop]
        yield [InkedText(" " * indent), InkedText(words if stop == end else words.rstrip(" \n"), ink, at)]
        if stop >= end:
            return
        at, earliest, indent = stop, stop, hanging if hanging <= width // 2 else 0


def _fitting(text: str, start: int, end: int, width: int) -> int:
    """Where the characters that fit end. One always does."""
    ahead = text[start : min(start + width + 1, end)]
    if ahead.isascii() and "\t" not in ahead:
        return min(start + width, end)
    for at in range(start, end):
        if (width := width - _size(text[at])) < 0:
            return max(at, start + 1)
    return end


def width_of(text: str) -> int:
    return len(text) if text.isascii() and "\t" not in text else sum(map(_size, text))


def _size(character: str) -> int:
    if character == "\t":
        return len(TAB)
    return get_character_cell_size(printable(character))


def lines_in(text: str, span: Span) -> Iterator[Span]:
    at, end = span
    for line in text[at:end].split("\n"):
        yield at, at + len(line)
        at += len(line) + 1
