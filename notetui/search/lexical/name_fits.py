"""Titles, aliases and paths matched as a whole: `bas form syn` and `basc formating` for "Basic formatting syntax"."""

from collections.abc import Sequence
from typing import NamedTuple

from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import ANY_NAME, TextField, whole_name
from notetui.store.text import TermTable, TextIndex
from notetui.text.stop_words import STOP_WORDS
from notetui.text.tokens import stem, words_of

_CANDIDATES = 60
_MOST_COMPLETIONS = 2000
# What is left of a fit for each way in which the name is less like the query. `notetui eval --checks` measures them.
_OUT_OF_ORDER, _LATE_START, _A_SLIP, _A_PATH = 0.7, 0.85, 0.95, 0.9
_SMALL_WORD = 0.2
"""How much a short or common word of the name counts when the query leaves it out."""


class Typed(NamedTuple):
    word: str
    may_go_on: bool
    """Whether it may be the beginning of a longer word."""
    slips: Sequence[str]


class Fit(NamedTuple):
    address: int
    fit: float
    """From 0 to 1, where the query has each word of the name, in order."""
    meant: tuple[str, ...]
    """The name's word for each typed one."""
    is_from_the_start: bool


def beginning_with(words: Sequence[str], notes: TermTable, *, unfinished: bool = False) -> Clause | None:
    """The notes that have a name which begins with just these words. None if there are none."""
    opening = whole_name(words)
    found = notes.terms("names", opening[:-1] if unfinished else opening, _MOST_COMPLETIONS)
    return clauses.one_of("names", [name for name, _ in found]) if found else None


def has_them_as_typed(words: Sequence[str], notes: TermTable) -> bool:
    """Whether some name has all the words, so that there is nothing to guess."""
    return _all_in("names", words, notes) or _all_in("title", [stem(word) for word in words], notes)


def _all_in(field: TextField, terms: Sequence[str], notes: TermTable) -> bool:
    each_is = all(notes.frequency(field, term) for term in terms)
    return each_is and notes.count(clauses.all_of(clauses.term(field, term) for term in terms)) > 0


def may_hold(words: Sequence[str], notes: TermTable) -> bool:
    """Whether some note's names have each of the words, or a word that begins with it."""
    needed = (clauses.one_of("names", _standing_for(Typed(word, True, ()), notes)) for word in words)
    return notes.count(clauses.all_of(needed)) > 0


def _standing_for(typed: Typed, notes: TermTable) -> list[str]:
    found = [word for word, _ in notes.terms("names", typed.word, _MOST_COMPLETIONS)] if typed.may_go_on else []
    return found + [word for word in (typed.word, stem(typed.word), *typed.slips) if notes.frequency("names", word)]


def fits(typed: Sequence[Typed], text: TextIndex) -> list[Fit]:
    """The notes of which a name has a word for each typed one, the best fit first."""
    notes, needed = text.notes, []
    for each in typed:
        if not (found := _standing_for(each, notes)):
            return []
        needed.append(clauses.one_of("names", found))
    # BM25 of a term that every note has puts short names first, and they fit best.
    preferred = [clauses.term("names", ANY_NAME)]
    if opening := beginning_with([each.word for each in typed], notes, unfinished=True):
        preferred.append(clauses.worth(opening, 1))
    candidates = notes.top(clauses.scored(clauses.all_of(needed), preferred), _CANDIDATES)[0]
    best = (max(_fits_of(address, typed, text), default=None, key=lambda each: each.fit) for _, address in candidates)
    return sorted(filter(None, best), key=lambda each: (-each.fit, text.catalogue.sort_key(each.address)))


def _fits_of(address: int, typed: Sequence[Typed], text: TextIndex) -> list[Fit]:
    position = text.catalogue.position(address)
    names, path = text.catalogue.names_at(position), text.catalogue.paths[position].rpartition(".")[0]
    folder, _, file = path.rpartition("/")
    found = [fit for name in names if (fit := _fit(address, typed, words_of(name)))]
    for name in () if found else (file, path, f"{folder} {names[0]}"):
        if fit := _fit(address, typed, words_of(name)):
            found.append(fit._replace(fit=fit.fit * _A_PATH))
    return found


def _fit(address: int, typed: Sequence[Typed], name: Sequence[str]) -> Fit | None:
    choices = [[at for at, word in enumerate(name) if _stands_for(each, word)] for each in typed]
    places = _in_order(choices) or _in_any_order(choices)
    if not places:
        return None
    left_out = [_SMALL_WORD if len(word) < 4 or word in STOP_WORDS else 1.0 for word in name]
    for at in places:
        left_out[at] = 0.0
    is_ordered, starts_late = places == sorted(places), sum(left_out[: min(places)]) >= 1
    slips = sum(name[at] in each.slips for each, at in zip(typed, places, strict=True))
    fit = len(places) / (len(places) + sum(left_out)) * _A_SLIP**slips
    fit *= (1 if is_ordered else _OUT_OF_ORDER) * (_LATE_START if starts_late else 1)
    return Fit(address, round(fit, 4), tuple(name[at] for at in places), is_ordered and not starts_late)


def _stands_for(typed: Typed, word: str) -> bool:
    if word.startswith(typed.word) if typed.may_go_on else word == typed.word:
        return True
    return word in typed.slips or word == stem(typed.word)


def _in_order(choices: list[list[int]]) -> list[int] | None:
    places = [-1]
    for each in choices:
        if (at := next((at for at in each if at > places[-1]), None)) is None:
            return None
        places.append(at)
    return places[1:]


def _in_any_order(choices: list[list[int]]) -> list[int] | None:
    places: dict[int, int] = {}
    for n in sorted(range(len(choices)), key=lambda n: len(choices[n])):
        if (at := next((at for at in choices[n] if at not in places.values()), None)) is None:
            return None
        places[n] = at
    return [places[n] for n in range(len(choices))]
