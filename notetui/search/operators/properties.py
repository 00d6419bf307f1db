"""Notes chosen by their properties. The index lists each property's values, so only those are read, not the notes."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from notetui.errors import QueryError
from notetui.query import dates
from notetui.query.tree import Property, Regex
from notetui.store import clauses
from notetui.store.addresses import number_of
from notetui.store.clauses import Clause
from notetui.store.facets import value_term
from notetui.store.schema import caseless, facet
from notetui.store.text import TermTable, TextIndex
from notetui.text.analyzer import analyze
from notetui.text.tokens import fold

_NUMBER = re.compile(r"[-+]?(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_COMPARED = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EMPTY = ("", "null", "~")


def names(notes: TermTable) -> dict[str, int]:
    """With how many notes have each, the commonest first."""
    keys = [(term.removeprefix("key:"), count) for term, count in notes.terms("facets", "key:", live=True)]
    return dict(sorted(keys, key=lambda each: (-each[1], each[0])))


def values_of(text: TextIndex, key: str, most: int | None = None) -> Counter[str]:
    """With how many notes and tasks have each."""
    prefix, found = value_term(key, ""), Counter[str]()
    for table in (text.notes, text.items):
        found.update({term[len(prefix) :]: count for term, count in table.terms("facets", prefix, most, live=True)})
    return found


def filled(text: TextIndex, key: str, most: int | None = None) -> Counter[str]:
    """The values that are neither empty nor a template's, the commonest first."""
    from notetui.sources.decoding import PLACEHOLDER

    every = values_of(text, key, most).most_common()
    return Counter({value: count for value, count in every if value not in _EMPTY and not PLACEHOLDER.search(value)})


def scale(values: Counter[str]) -> tuple[str, dict[str, Any]]:
    """What most of the values are, and the worth of those that are. None has a worth if most are text."""
    numbers, times = (
        {each: worth for each in values if (worth := read(each)) is not None} for read in (_number, _time)
    )
    counted, dated = (sum(map(values.__getitem__, each)) for each in (numbers, times))
    if 2 * max(counted, dated) < max(values.total(), 1):
        return "text", {}
    return ("numbers", numbers) if counted >= dated else ("dates", times)


def clause(text: TextIndex, table: TermTable, node: Property | Regex) -> Clause:
    """A task has its own properties, and failing those its note's. A note has its own and its tasks'."""
    key = key_of(node)
    own = has_key = clauses.term("facets", facet("has", key))
    if node != Property(key):
        passing = filter(test_of(node), text.derived(values_of, key))
        own = clauses.one_of("facets", [value_term(key, value) for value in passing])
    if table is text.items:
        of_notes = clauses.one_of("note", map(number_of, text.notes.rows(own)))
        return clauses.any_of([own, clauses.unless(of_notes, has_key)])
    tasks = text.items.rows(own)
    return clauses.any_of([own, clauses.one_of("note", set(map(number_of, tasks)))]) if tasks else own


def key_of(node: Property | Regex) -> str:
    return caseless(node.key if isinstance(node, Property) else node.of[1:-1])


def met_by(node: Property) -> Callable[[Mapping[str, list[str]]], bool]:
    """Whether the properties of a note or a task pass."""
    key, passes = key_of(node), test_of(node)
    return lambda found: key in found and any(map(passes, found[key] or [""]))


def test_of(node: Property | Regex) -> Callable[[str], bool | None]:
    """Whether one value passes. None if it can't be compared."""
    if isinstance(node, Regex):
        from notetui.text.patterns import compiled

        among = compiled(node.source, node.case).among
        return lambda value: bool(among([value]))
    if node.test in _COMPARED:
        return _comparison(node)
    if node.test == "empty":
        return lambda value: value.lower() in _EMPTY
    whole = _unlinked(node.value)
    if node.test == "is" or not node.value:
        return lambda value: not node.value or _unlinked(value) == whole
    number, day = _number(node.value), _time(node.value) if _DAY.fullmatch(node.value) else None
    terms = analyze(node.value).terms
    # The first two letters rule out most values at a tenth of the analyzer's cost.
    opening = terms.partition(" ")[0][:2]

    def holds(value: str) -> bool:
        if number is not None and (own := _number(value)) is not None:
            return own == number
        if day and (then := _time(value)):
            return then.date() == day.date()
        if not terms:
            return _unlinked(value) == whole
        return opening in fold(value) and f" {terms} " in f" {analyze(value).terms} "

    return holds


def _comparison(node: Property) -> Callable[[str], bool | None]:
    compare, number, span = _COMPARED[node.test], _number(node.value), _span(node.value)
    if number is None and span is None:
        raise QueryError(f"{node} compares numbers or dates, and {node.value!r} is neither. Try 7 or 2026-01-31.")

    def passes(value: str) -> bool | None:
        if number is not None and (own := _number(value)) is not None:
            return bool(compare(own, number))
        if span is None or (then := _time(value)) is None:
            return None
        # All of a day or a month counts as equal to it.
        return bool(compare(0 if span[0] <= then < span[1] else 1 if then >= span[1] else -1, 0))

    return passes


def _unlinked(value: str) -> str:
    return fold(re.sub(r"\[\[([^\[\]|]*)(?:\|[^\[\]]*)?\]\]", r"\1", value) if "[[" in value else value)


def _number(value: str) -> float | None:
    value = value.removeprefix("[[").removesuffix("]]")
    return float(value.replace(",", "")) if _NUMBER.fullmatch(value) else None


def _span(value: str) -> tuple[datetime, datetime] | None:
    if (period := dates.period_of(value, date.today())) and period.last < date.max:
        return datetime.combine(period.first, time()), datetime.combine(period.last + timedelta(1), time())
    then = _time(value)
    return (then, then + timedelta(seconds=1)) if then else None


@lru_cache(30_000)
def _time(value: str) -> datetime | None:
    """A day counts as it is written, whatever the zone after it."""
    from notetui.sources.dates import date_of

    with suppress(ValueError):
        if _DAY.match(value):
            return datetime.fromisoformat(value).replace(tzinfo=None)
    return date_of(value)
