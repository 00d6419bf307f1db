"""The words that the notes have, in the shapes in which guesses look through them. Each is made once for a table."""

from collections.abc import Callable
from functools import wraps
from itertools import groupby
from operator import itemgetter
from typing import TypeVar
from weakref import WeakKeyDictionary

from notetui.store.schema import TextField
from notetui.store.text import TermTable

_T = TypeVar("_T")


def _kept(make: Callable[[TermTable], _T]) -> Callable[[TermTable], _T]:
    made: WeakKeyDictionary[TermTable, _T] = WeakKeyDictionary()
    return wraps(make)(lambda table: made[table] if table in made else made.setdefault(table, make(table)))


@_kept
def words(notes: TermTable) -> dict[int, str]:
    """By their length, with spaces between: as a string each they would take ten times the memory."""
    return _by_length(notes, "words")


@_kept
def name_words(notes: TermTable) -> dict[int, str]:
    """Those of titles, aliases and paths, by their length."""
    return _by_length(notes, "names")


@_kept
def foreign_words(notes: TermTable) -> str:
    """Those that are not English, a line each, the commonest first."""
    return "".join(f"{word}\n" for word, _ in notes.terms("foreign", ""))


@_kept
def languages(notes: TermTable) -> dict[str, int]:
    """How many notes are in each language but English, the commonest first."""
    return {term.partition(":")[2]: count for term, count in notes.terms("facets", "language:", live=True)}


def _by_length(notes: TermTable, field: TextField) -> dict[int, str]:
    found = sorted(filter(str.isalpha, map(itemgetter(0), notes.terms(field, ""))), key=len)
    return {length: " ".join(each) for length, each in groupby(found, len)}
