"""Arithmetic on stretches of a text."""

from collections.abc import Iterable
from io import StringIO

from notetui.note import Span

MASK = "\0"
"""Stands for a character that is not to be read as markup. No note's text holds it."""


def masked(text: str, spans: Iterable[Span]) -> str:
    """The text with these sorted, disjoint spans masked, so that offsets hold."""
    # A list of millions of short pieces would take many times the text's memory.
    result, at = StringIO(), 0
    for start, end in spans:
        result.write(text[at:start] + MASK * (end - start))
        at = end
    return result.getvalue() + text[at:] if at else text


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Sorted and disjoint, with none empty."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return tuple(result)
