"""A bound on the different terms of one note. tantivy holds them all at once, at about 140 bytes each."""

from itertools import filterfalse, islice

from notetui.text.analyzer import Analysis, forget, in_pieces

MOST_TERMS = 2_300_000
"""Counting a term once for each field that has it. `python -m benchmark --row big-notes` measures the memory."""
_FIELDS_OF_A_WORD, _FIELDS_OF_A_PART = 3, 2
_KEPT_FOR_LETTERS = 8
"""One part in so many is, so that the ids of a long log can't crowd out the words at its end."""
_HUGE = 5_000_000
_LEFT_OUT = "_"
"""No query has this term. It holds a word's place, so that no phrase closes over the gap."""


class Allowance:
    def __init__(self, most: int) -> None:
        self._room = most
        self.is_spent = False
        """Whether any term was left out."""

    def analyze(self, text: str) -> list[Analysis]:
        """In pieces, since one emoji makes a string four times as large. The first has all the terms, for phrases.

        Words have the first claim, since they find the note. Parts and joints only refine a match.
        """
        if not (columns := [list(column) for column in zip(*in_pieces(text), strict=True)]):
            return []
        if len(text) > _HUGE:
            forget()  # counting the terms needs that memory
        terms, parts, words, joints, symbols, accented = columns
        is_foreign = 2 * sum(map(len, accented)) > sum(map(len, words))
        most = self._room // (fields := _FIELDS_OF_A_WORD + is_foreign)
        for pieces, fields_of_one in ((words, fields), (parts, _FIELDS_OF_A_PART), (joints, 1), (symbols, 1)):
            kept = self._fit(pieces, self._room // fields_of_one, in_place=pieces is parts)
            self._room -= kept * fields_of_one
        self._fit(terms, most, in_place=True)
        self._fit(accented, most, in_place=False)
        terms[:] = [" ".join(filter(None, terms)), *[""] * (len(terms) - 1)]
        return list(map(Analysis, *columns))

    def _fit(self, pieces: list[str], most: int, *, in_place: bool) -> int:
        """Leaves the first `most` different terms, and says how many. Unless they stay `in_place`, each stays once."""
        kept: set[str] = set()
        for n, piece in enumerate(pieces):
            terms = piece.split()
            new = list(dict.fromkeys(filterfalse(kept.__contains__, terms)))
            taken = _first(new, most - len(kept), most // _KEPT_FOR_LETTERS)
            kept.update(taken)
            if len(taken) < len(new):
                self.is_spent = True
            if not in_place:
                pieces[n] = " ".join(taken)
            elif len(taken) < len(new):
                pieces[n] = " ".join([term if term in kept else _LEFT_OUT for term in terms])
        return len(kept)


def _first(terms: list[str], room: int, for_letters: int) -> list[str]:
    free = max(room - for_letters, 0)
    return [*terms[:free], *islice(filter(str.isalpha, terms[free:]), room - free)]
