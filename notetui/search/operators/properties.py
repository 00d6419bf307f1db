"""Notes chosen by their properties. The index lists each property's values, so only those are read, not the notes."""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from notetui.errors import QueryError
from notetui.query import dates
from notetui.query.tree import Property
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.facets import value_term
from notetui.store.schema import facet
from notetui.store.text import TermTable
from notetui.text.analyzer import analyze
from notetui.text.tokens import fold

_NUMBER = re.compile(r"[-+]?(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_COMPARED = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EMPTY = ("", "null", "~")


def is_property(notes: TermTable, key: str) -> bool:
    return notes.has("facets", facet("has", key))


def values_of(notes: TermTable, key: str, *, live: bool = False) -> list[str]:
    """The commonest first."""
    prefix = value_term(key, "")
    return [term[len(prefix) :] for term, _ in notes.terms("facets", prefix, live=live)]


def with_values(key: str, values: list[str]) -> Clause:
    return clauses.one_of("facets", [value_term(key, value) for value in values])


def clause(notes: TermTable, node: Property) -> Clause:
    if node.test == "empty":
        return clauses.one_of("facets", [facet("is", f"{node.key}={value}") for value in _EMPTY])
    if not node.value:
        return clauses.term("facets", facet("has", node.key))
    whole = clauses.term("facets", facet("is", f"{node.key}={node.value}"))
    if node.test == "is":
        return whole
    passing = with_values(node.key, list(filter(test_of(node), values_of(notes, node.key))))
    return clauses.any_of([whole, passing]) if node.test == "holds" else passing


def test_of(node: Property) -> Callable[[str], bool]:
    """Whether one value passes."""
    if node.test in _COMPARED:
        return _comparison(node)
    if node.test != "holds" or not node.value:
        return lambda value: not node.value or fold(value) == fold(node.value)
    number, day = _number(node.value), _time(node.value) if _DAY.fullmatch(node.value) else None
    terms = analyze(node.value).terms
    # The first two letters rule out most values at a tenth of the analyzer's cost.
    opening = terms.partition(" ")[0][:2]

    def holds(value: str) -> bool:
        if number is not None and (own := _number(value)) is not None:
            return own == number
        if day and (then := _time(value)):
            return then.date() == day.date()
        return bool(terms) and opening in fold(value) and f" {terms} " in f" {analyze(value).terms} "

    return holds


def _comparison(node: Property) -> Callable[[str], bool]:
    compare, number, span = _COMPARED[node.test], _number(node.value), _span(node.value)
    if number is None and span is None:
        raise QueryError(f"{node} compares numbers or dates, and {node.value!r} is neither. Try 7 or 2026-01-31.")

    def passes(value: str) -> bool:
        if number is not None and (own := _number(value)) is not None:
            return bool(compare(own, number))
        if span is None or (then := _time(value)) is None:
            return False
        # All of a day or a month counts as equal to it.
        return bool(compare(0 if span[0] <= then < span[1] else 1 if then >= span[1] else -1, 0))

    return passes


def _number(value: str) -> float | None:
    return float(value.replace(",", "")) if _NUMBER.fullmatch(value) else None


def _span(value: str) -> tuple[datetime, datetime] | None:
    if (period := dates.period_of(value, date.today())) and period.last < date.max:
        return datetime.combine(period.first, time()), datetime.combine(period.last + timedelta(1), time())
    then = _time(value)
    return (then, then + timedelta(seconds=1)) if then else None


def _time(value: str) -> datetime | None:
    """A day counts as it is written, whatever the zone after it."""
    from notetui.sources.dates import parse_date

    with suppress(ValueError):
        if _DAY.match(value):
            return datetime.fromisoformat(value).replace(tzinfo=None)
    with suppress(ValueError):  # day and month could be either way round
        return parse_date(value)
    return None
