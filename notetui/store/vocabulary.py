"""The words that the notes have, in the shapes in which guesses look through them. For `TermTable.derived`."""

from itertools import groupby
from operator import itemgetter

from notetui.store.schema import TextField
from notetui.store.text import TermTable


def by_length(notes: TermTable, field: TextField) -> dict[int, str]:
    """With spaces between: as a string each they would take ten times the memory."""
    found = sorted(filter(str.isalpha, map(itemgetter(0), notes.terms(field, ""))), key=len)
    return {length: " ".join(each) for length, each in groupby(found, len)}


def foreign_words(notes: TermTable) -> str:
    """Those that are not English, a line each, the commonest first."""
    return "".join(f"{word}\n" for word, _ in notes.terms("foreign", ""))


def languages(notes: TermTable) -> dict[str, int]:
    """How many notes are in each language but English, the commonest first."""
    return {term.partition(":")[2]: count for term, count in notes.terms("facets", "language:", live=True)}


def is_mostly_foreign(notes: TermTable) -> bool:
    return 2 * sum(languages(notes).values()) > notes.size
