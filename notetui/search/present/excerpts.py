"""Spans of a text as one line that fits, with the matches marked."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from msgspec import Struct

from notetui.note import Span
from notetui.text.matcher import Highlight

_CONTEXT = 60
"""Characters that are kept for the words round the matches."""
_LONGEST_WORD = 30
_LONGEST_MATCH = 1000
_SPACE = re.compile(r"\s+")


class Snippet(Struct, gc=False):
    offset: int
    """Where the match is in the note's prose."""
    text: str
    highlights: list[Span]


class Place(Struct, frozen=True):
    """Where in a hit an operator matched."""

    text: str
    marks: list[Span]
    """What to highlight in it besides the query's words."""
    start: int
    """Where it begins in the note's prose."""
    is_prose: bool = True
    """If not, the text is a line as the file has it: front matter, or markup that a pattern matched."""


class Piece(Struct, gc=False):
    start: int
    end: int
    opening: str = ""
    closing: str = ""
    """Like `opening`, an ellipsis where a sentence was cut."""


def clipped(text: str, start: int, end: int, marks: Sequence[Highlight], width: int) -> Piece:
    """The span, or if it is too long, the whole words round the marks that have the most of the query."""
    if end - start <= width:
        return Piece(start, end)
    first, last = _densest(marks, width - _CONTEXT) if marks else (start, start)
    low = min(max(first - max(width - (last - first), 0) // 2, start), end - width)
    high = max(low + width, min(last, low + _LONGEST_MATCH))
    if low > start and (space := _SPACE.search(text, low - 1, min(low + _LONGEST_WORD, first))):
        low = space.end()
    if high < end and (space := _SPACE.search(text, high, min(high + _LONGEST_WORD, end))):
        high = space.start()
    elif end - high <= _LONGEST_WORD:
        high = end
    return Piece(low, high, "…" * (low > start), "…" * (high < end))


def _densest(marks: Sequence[Highlight], width: int) -> Span:
    best, found = 0.0, (marks[0].start, marks[0].end)
    for n, first in enumerate(marks):
        labels, weight, end = {first.label}, first.weight, first.end
        for mark in marks[n + 1 :]:
            if mark.end - first.start > width:
                break
            if mark.label not in labels:
                labels.add(mark.label)
                weight, end = weight + mark.weight, mark.end
        score = weight * (1 - 0.1 * min((end - first.start) / width, 1))
        if score > best + 1e-9:
            best, found = score, (first.start, end)
    return found


def on_one_line(text: str, pieces: Iterable[Piece], marks: Sequence[Highlight], offset: int) -> Snippet:
    """The pieces in turn, their white space closed up. The marks of each piece are in order."""
    shown, highlights = "", []
    for piece in pieces:
        at, end = piece.start, piece.end
        # Mostly there is nothing to close up.
        closed = str if (words := text[at:end]).isprintable() and "  " not in words else partial(_SPACE.sub, " ")
        shown += piece.opening
        for mark in marks:
            if at <= mark.start < end:
                shown += closed(text[at : mark.start])
                marked = closed(text[mark.start : (at := min(mark.end, end))])
                highlights.append((len(shown), len(shown) + len(marked.rstrip())))
                shown += marked
        shown += closed(text[at:end]) + piece.closing
    return Snippet(offset, shown, highlights)
