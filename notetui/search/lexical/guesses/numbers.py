"""Numbers, however they are padded, grouped, or joined to a unit or a name."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from notetui.search.lexical.alternatives import Alternative, in_a_row
from notetui.search.lexical.guesses import Asked
from notetui.store.text import TermTable
from notetui.text.languages import STOP_WORDS
from notetui.text.tokens import stem

_SAME = 0.9
_WIDEST_PADDING = 4
_LONG, _LONGEST, _LONGEST_GROUP, _MOST_GROUPINGS = 7, 24, 8, 3
_UNITS = frozenset(("am", "a", "in"))
"""Those that are stop words too."""
_TWO_PIECES = re.compile(r"([0-9]+)([a-z]+)|([a-z]+)([0-9]+)")


def numbers(words: Sequence[str], asked: Asked) -> Iterator[tuple[int, int, Alternative]]:
    if all(map(str.isalpha, words)):
        return
    for start, stop, others in (*_with_letters(words, is_padded=asked.is_short), *_regrouped(words, asked.notes)):
        if others != tuple(words[start:stop]) and _is_in_notes(others, asked.notes):
            yield start, stop, Alternative("number", others, _SAME)


def _with_letters(words: Sequence[str], *, is_padded: bool) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """`16GB` and `16 GB`; `adr7`, `adr 7` and `ADR-007`."""
    for start, word in enumerate(words):
        is_pair = not _TWO_PIECES.fullmatch(word) and start + 1 < len(words)
        if not (match := _TWO_PIECES.fullmatch("".join(words[start : start + 1 + is_pair]))):
            continue
        first, second = filter(None, match.groups())
        if is_pair and (first != word or first in STOP_WORDS or second in STOP_WORDS - _UNITS):
            continue
        widths = range(1, _WIDEST_PADDING + 1) if is_padded and second.isdigit() else ()
        for each in dict.fromkeys([second, *(second.lstrip("0").zfill(width) for width in widths)]):
            yield from ((start, start + 1 + is_pair, form) for form in ((first, each), (first + each,)))


def _regrouped(words: Sequence[str], notes: TermTable) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """`1200` and `1,200`; `02079460958` and `020 7946 0958`."""
    stop = 0
    for is_number, run in groupby(words, lambda word: word.isascii() and word.isdigit()):
        groups = tuple(run)
        start, stop, digits = stop, stop + len(groups), "".join(groups)
        if not is_number or not 3 < len(digits) <= _LONGEST:
            continue
        thousands = tuple(f"{int(digits):,}".split(",")) if digits[0] != "0" else (digits,)
        if len(digits) >= _LONG:
            found = {(digits,), *islice(_groupings((), digits, notes), _MOST_GROUPINGS)}
        else:
            found = {(digits,), thousands} if groups in ((digits,), thousands) else set()
        yield from ((start, stop, each) for each in sorted(found))


def _groupings(before: tuple[str, ...], digits: str, notes: TermTable) -> Iterator[tuple[str, ...]]:
    """The ways in which the notes go on from some groups through these digits. Only a first group is one digit."""
    if not digits:
        yield before
    for size in range(1 + bool(before), min(len(digits), _LONGEST_GROUP) + 1):
        if _is_in_notes(groups := (*before, digits[:size]), notes):
            yield from _groupings(groups, digits[size:], notes)


def _is_in_notes(words: tuple[str, ...], notes: TermTable) -> bool:
    are_words = all(notes.has("words", word) for word in words)
    return are_words and (len(words) == 1 or notes.count(in_a_row(list(map(stem, words)))) > 0)
