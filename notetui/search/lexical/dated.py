"""Which notes a filter on dates allows."""

import re
from collections.abc import Iterator
from datetime import date

from notetui.query import dates
from notetui.query.tree import Dated
from notetui.store import clauses
from notetui.store.catalogue import Catalogue
from notetui.store.clauses import Clause
from notetui.store.schema import DAY, seconds
from notetui.store.text import TermTable

_WORD_FOR_A_DATE = re.compile(r"\b(?:on|date|modified):([a-z]+)", re.IGNORECASE)


def lookalikes(typed: str, notes: TermTable) -> Iterator[int]:
    """Where the query has something like `on:click`, which names no date and stands in some note."""
    for match in _WORD_FOR_A_DATE.finditer(typed):
        is_date = dates.period_of(match[1], date.today()) or dates.is_unfinished(match[1])
        if not is_date and notes.terms("joints", match[0].lower(), 1):
            yield match.start()


def dated(node: Dated, catalogue: Catalogue) -> Clause:
    start, stop = seconds(node.day), seconds(node.last) + DAY if node.last else None
    if node.name == "before":
        return clauses.between(None, start)
    if node.name != "modified":
        return clauses.between(start, stop)
    # Only the catalogue has these times, so that touching a file rewrites none of its terms.
    changes = zip(catalogue.numbers, map(catalogue.modified, range(len(catalogue))), strict=True)
    return clauses.one_of("note", [n for n, time in changes if start <= time and (stop is None or time < stop)])
