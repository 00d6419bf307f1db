"""Notes chosen by their properties. The index lists each property's values, so only those are read, not the notes."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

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


def is_property(notes: TermTable, key: str) -> bool:
    """Of a note or of a task."""
    return notes.has("facets", facet("key", key))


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


class Values(NamedTuple):
    """A property's values, each read once for all the queries of a generation."""

    counts: Counter[str]
    """Of those that are filled in."""
    numbers: dict[str, float]
    times: dict[str, datetime]

    @classmethod
    def of(cls, text: TextIndex, key: str, most: int | None = None) -> "Values":
        from notetui.sources.decoding import PLACEHOLDER

        every = values_of(text, key, most).most_common()
        counts = Counter({value: n for value, n in every if value not in _EMPTY and not PLACEHOLDER.search(value)})
        numbers = {value: number for value in counts if (number := _number(value)) is not None}
        return cls(counts, numbers, {value: time for value in counts if (time := _time(value))})

    def scale(self) -> tuple[str, Mapping[str, float] | Mapping[str, datetime]]:
        """What most of them are, and the worth of those that are. None of them has a worth if that is text."""
        numbers, times = (sum(map(self.counts.__getitem__, each)) for each in (self.numbers, self.times))
        if 2 * max(numbers, times) < self.counts.total():
            return "text", {}
        return ("numbers", self.numbers) if numbers >= times else ("dates", self.times)

    def apart_from(self, *comparable: Container[str]) -> list[str]:
        return [value for value in self.counts if not any(value in each for each in comparable)]


def clause(text: TextIndex, table: TermTable, node: Property | Regex) -> Clause:
    """A task has its own properties, and failing those its note's. A note has its own and its tasks'."""
    key = key_of(node)
    own, has_key = _own(text, node), facet("has", key)
    if table is text.items:
        of_notes = clauses.one_of("note", map(number_of, text.notes.rows(own)))
        return clauses.any_of([own, clauses.unless(of_notes, clauses.term("facets", has_key))])
    tasks = text.items.rows(own) if text.items.frequency("facets", has_key) else ()
    return clauses.any_of([own, clauses.one_of("note", set(map(number_of, tasks)))]) if tasks else own


def key_of(node: Property | Regex) -> str:
    return caseless(node.key if isinstance(node, Property) else node.of[1:-1])


def _own(text: TextIndex, node: Property | Regex) -> Clause:
    key = key_of(node)
    if isinstance(node, Regex):
        return clauses.one_of("facets", [value_term(key, each) for each in filter(test_of(node), values_of(text, key))])
    if node.test == "empty":
        return clauses.one_of("facets", [facet("is", f"{key}={value}") for value in _EMPTY])
    if not node.value:
        return clauses.term("facets", facet("has", key))
    whole = clauses.term("facets", facet("is", f"{key}={node.value}"))
    if node.test == "is":
        return whole
    if node.test == "holds":
        passing = filter(test_of(node), values_of(text, key))
        return clauses.any_of([whole, clauses.one_of("facets", [value_term(key, value) for value in passing])])
    values, passes = text.derived(Values.of, key), _comparison(node)
    passing = filter(lambda value: passes(values.numbers.get(value), values.times.get(value)), values.counts)
    return clauses.one_of("facets", [value_term(key, value) for value in passing])


def incomparable(text: TextIndex, node: Property) -> tuple[str, list[str]]:
    """What a comparison is of, and the values that are no such thing."""
    values = text.derived(Values.of, key_of(node))
    dated = [values.times] if _span(node.value) else []
    if _number(node.value) is None:
        return "dates", values.apart_from(*dated)
    return "numbers", values.apart_from(values.numbers, *dated)


def met_by(node: Property) -> Callable[[Mapping[str, list[str]]], bool]:
    """Whether the properties of a note or a task pass."""
    key, passes = key_of(node), test_of(node)
    if node.test == "empty":
        return lambda found: found.get(key) == []
    return lambda found: key in found and (not node.value or any(map(passes, found[key])))


def test_of(node: Property | Regex) -> Callable[[str], bool]:
    """Whether one value passes."""
    if isinstance(node, Regex):
        from notetui.text.patterns import compiled

        among = compiled(node.source, node.case).among
        return lambda value: bool(among([value]))
    if node.test in _COMPARED:
        passes = _comparison(node)
        return lambda value: passes(_number(value), _time(value))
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


def _comparison(node: Property) -> Callable[[float | None, datetime | None], bool]:
    """Whether a value passes, given as a number and as a time."""
    compare, number, span = _COMPARED[node.test], _number(node.value), _span(node.value)
    if number is None and span is None:
        raise QueryError(f"{node} compares numbers or dates, and {node.value!r} is neither. Try 7 or 2026-01-31.")

    def passes(own: float | None, then: datetime | None) -> bool:
        if number is not None and own is not None:
            return bool(compare(own, number))
        if span is None or then is None:
            return False
        # All of a day or a month counts as equal to it.
        return bool(compare(0 if span[0] <= then < span[1] else 1 if then >= span[1] else -1, 0))

    return passes


def _number(value: str) -> float | None:
    value = value.removeprefix("[[").removesuffix("]]")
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
