"""A bound on the different terms of one note. tantivy holds them all at once, at about 140 bytes each."""

from collections.abc import Iterator
from itertools import filterfalse, islice

from notetui.text.analyzer import Analysis, windows

MOST_TERMS = 2_400_000
"""Counting a term once for each field that has it. `python -m benchmark --row big-notes` measures the memory."""
_FIELDS_OF_A_WORD, _FIELDS_OF_A_PART = 3, 2
_KEPT_FOR_LETTERS = 8
"""One part in so many is, so that the ids of a long log can't crowd out the words at its end."""
_LEFT_OUT = "_"
"""No query has this term. It holds a word's place, so that no phrase closes over the gap."""


class Allowance:
    def __init__(self, most: int) -> None:
        self._room = most
        self.is_spent = False
        """Whether any term was left out."""

    def fitted(self, analysis: Analysis) -> Analysis:
        """Words have the first claim, since they find the note. Parts and joints only refine a match."""
        terms, parts, words, joints, symbols, accented = analysis
        fields = _FIELDS_OF_A_WORD + (len(accented) > len(words) // 2)  # foreign words have one more
        most = self._room // fields
        words = self._once(words, fields)
        if self.is_spent:
            terms, accented = _within(terms, _first(terms, most)[0]), " ".join(_first(accented, most)[0])
        kept = self._taken(parts, _FIELDS_OF_A_PART)
        parts = _within(parts, kept) if self.is_spent else parts
        del kept
        return Analysis(terms, parts, words, self._once(joints, 1), self._once(symbols, 1), accented)

    def _once(self, terms: str, fields: int) -> str:
        return " ".join(self._taken(terms, fields))

    def _taken(self, terms: str, fields: int) -> dict[str, None]:
        kept, is_cut = _first(terms, self._room // fields)
        self._room -= len(kept) * fields
        self.is_spent |= is_cut
        return kept


def _first(terms: str, most: int) -> tuple[dict[str, None], bool]:
    """The first different ones, and whether there were more."""
    kept: dict[str, None] = {}
    is_cut = False
    for window in _split(terms):
        new = dict.fromkeys(filterfalse(kept.__contains__, window))
        kept.update(dict.fromkeys(islice(new, max(most - most // _KEPT_FOR_LETTERS - len(kept), 0))))
        letters = filter(str.isalpha, filterfalse(kept.__contains__, new))
        kept.update(dict.fromkeys(islice(letters, most - len(kept))))
        is_cut = is_cut or not new.keys() <= kept.keys()
    return kept, is_cut


def _within(terms: str, kept: dict[str, None]) -> str:
    return " ".join(" ".join([term if term in kept else _LEFT_OUT for term in window]) for window in _split(terms))


def _split(terms: str) -> Iterator[list[str]]:
    return map(str.split, windows(terms))
