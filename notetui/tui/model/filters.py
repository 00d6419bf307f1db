"""The filter row's toggles. Their values become typed filters, so that the two can't differ in meaning."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from notetui.library.history import Filters
from notetui.library.narrowing import PROPERTIES
from notetui.query import filter_text
from notetui.query.tree import ORDER_NAMES
from notetui.search.results import Sort, sorted_by

FACETS = ("kind", "type", "tag", "path", "platform", "category")
Facets = Mapping[str, Sequence[tuple[str, int]]]
"""Each filter's values with their counts, commonest first.

Under `[` are the properties, and under `[key` one's values.
"""
ANY_VALUE = "(any)"


class Toggle(NamedTuple):
    label: str
    about: str
    names: tuple[str, ...] = ()
    """The filters that it sets."""
    action: str | None = None
    """What it does, if it has no values to choose from."""

    def sets(self, name: str) -> bool:
        return name in self.names or name[:1] in self.names


PROPERTY = Toggle("property", "Property ([name:value]): front matter and inline fields", (PROPERTIES,))
DATE = Toggle("date", "Date (on:, after:, before:): the day that a note is dated", ("on", "after", "before"))
CHANGED = Toggle("changed", "Changed (modified:): when a note's file was last changed", ("modified",))
SORT = Toggle("sort", "Sort: by relevance, by date, by title or by any property", action="sort_by")
OVERDUE = Toggle("overdue", "Overdue: the open tasks that were due before today, the oldest first", action="overdue")
TOGGLES = (
    Toggle("tags", "Tags and topics (tag:): notes with any of those chosen", ("tag",)),
    Toggle("folder", "Folder (path:): notes below any of those chosen", ("path",)),
    Toggle("links", "Links (links:): notes that link to any of those chosen", ("links",)),
    PROPERTY,
    Toggle("state", "State (is:): notes that may need seeing to", ("is",)),
    Toggle("type", "Type (type:): what a note declares itself to be", ("type",)),
    Toggle("kind", "Kind (kind:): list whole notes, or the tasks, observations or relations in them", ("kind",)),
    Toggle("platform", "Platform (platform:): where a chat came from", ("platform",)),
    DATE,
    CHANGED,
    SORT,
    Toggle("rerank", "Rerank: a slower model rereads the best hybrid hits", action="rerank"),
    OVERDUE,
)
_ORDER = (*FACETS, *DATE.names, *CHANGED.names)


def can_narrow(toggle: Toggle, facets: Facets) -> bool:
    """Until the notes have been surveyed, any may."""
    if toggle == OVERDUE and facets:
        return "due" in dict(facets[PROPERTIES])
    return all(any(value != "note" for value, _ in facets[name]) for name in toggle.names if name in facets)


def order_name(sort: Sort) -> str:
    name, is_descending = sorted_by(sort) or (ORDER_NAMES.get(sort, sort), False)
    return f"{name}, descending" if is_descending else name


def as_typed(filters: Filters) -> str:
    return " ".join(_property_text(*each) if PROPERTY.sets(each[0]) else filter_text(*each) for each in filters)


def _property_text(name: str, values: Sequence[str]) -> str:
    return f"{name}]" if ANY_VALUE in values else f"{name}:{' OR '.join(map(in_brackets, values))}]"


def in_brackets(value: str) -> str:
    """A property's value, or a comparison, as it must be typed."""
    is_plain = re.fullmatch(r"([<>]=?)?\w[\w .-]*", value) and " OR " not in value
    return value if is_plain else '"{}"'.format(value.replace('"', ""))


def unlinked(value: str) -> str:
    """A property's value, with the name in place of each wiki link."""
    return re.sub(r"\[\[(.*?)(?:\|.*?)?\]\]", r"\1", value)


def values_of(filters: Filters, name: str) -> tuple[str, ...]:
    return dict(filters).get(name, ())


def with_values(filters: Filters, name: str, values: Sequence[str]) -> Filters:
    """In one order, so that the same choices make the same saved search."""
    changed = {**dict(filters), name: tuple(values)}
    return tuple((each, changed[each]) for each in dict.fromkeys([*_ORDER, *sorted(changed)]) if changed.get(each))


def without(filters: Filters, toggle: Toggle) -> Filters:
    return tuple(each for each in filters if not toggle.sets(each[0]))


def with_time(filters: Filters, toggle: Toggle, time: str) -> Filters:
    """For the date, `after..before` may lack either end, and anything else is a day, a week or a month to lie in."""
    after, is_range, before = time.partition("..")
    parts = {"after": after, "before": before} if is_range and toggle == DATE else {toggle.names[0]: time}
    filters = without(filters, toggle)
    for name, value in parts.items():
        filters = with_values(filters, name, ["-".join(value.split())] if value.strip() else [])
    return filters


def shown(filters: Filters, toggle: Toggle) -> str:
    """The toggle's values in a few words, or nothing if it has none."""
    own = tuple(each for each in filters if toggle.sets(each[0]))
    if toggle == PROPERTY:
        return as_typed(own)
    return " ".join(f"{name} " * (toggle == DATE) + ",".join(values) for name, values in own)
