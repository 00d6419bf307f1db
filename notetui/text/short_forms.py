"""Initials, and the abbreviations that a text defines."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from notetui.text.languages import STOP_WORDS
from notetui.text.tokens import words_of

MOST_LETTERS = 8
_LONGEST_NAME = 16
_MOST_DEFINED = 200
_SPARE_WORDS, _REACH = 3, 150
_BRACKETS = r" \(([^()\n]{2,100})\)"
_CLAUSE_ENDS = "\n.,;:()"


def initials_of(words: Sequence[str]) -> list[list[tuple[int, str]]]:
    """A name's first letters, each after the place of its word: with the small words, and without them."""
    if not 1 < len(words) <= _LONGEST_NAME:
        return []
    every = [(at, word[0]) for at, word in enumerate(words)]
    large = [each for each in every if words[each[0]] not in STOP_WORDS]
    return [each for each in ([every] if large == every else [every, large]) if len(each) > 1]


def definitions(prose: str, names: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """Each short form with its words: from "long form (LF)", "LF (long form)", or two names of one note."""
    for match in islice(re.finditer(_BRACKETS, prose), _MOST_DEFINED) if " (" in prose else ():
        before = prose[max(match.start() - _REACH, 0) : match.start()]
        if short := _short_form(match[1]):
            words = words_of(before[max(map(before.rfind, _CLAUSE_ENDS)) + 1 :])[-len(short) - _SPARE_WORDS :]
            if long := _spelling_out(short, words):
                yield short, long
        elif (short := _short_form(before.rpartition(" ")[2])) and _is_short_for(short, long := words_of(match[1])):
            yield short, long
    for one, other in permutations(map(words_of, names[:MOST_LETTERS]), 2) if len(names) > 1 else ():
        if len(one) == 1 and 1 < len(one[0]) <= MOST_LETTERS and _is_short_for(one[0], other):
            yield one[0], other


def _short_form(written: str) -> str | None:
    is_short = len(written) <= MOST_LETTERS and written.isalnum() and sum(map(str.isupper, written)) > 1
    return "".join(words_of(written.removesuffix("s"))) if is_short else None


def _is_short_for(short: str, words: Sequence[str]) -> bool:
    return 0 < len(words) <= len(short) + _SPARE_WORDS and _spelling_out(short, words) == words


def _spelling_out(short: str, words: Sequence[str]) -> Sequence[str]:
    """The last words that have its letters in order, from the first letter on. Initials are preferred."""
    letters = [each for each in short if each.isalpha()]
    begun = [words[at:] for at in reversed(range(len(words))) if letters and words[at][0] == letters[0]]
    for run in begun:
        if len(run) >= len(letters) and any([first for _, first in each] == letters for each in initials_of(run)):
            return run
    for run in begun:
        rest = iter(" ".join(run))
        if len("".join(run)) >= 2 * len(short) and short not in run and all(letter in rest for letter in letters):
            return run
    return ()
