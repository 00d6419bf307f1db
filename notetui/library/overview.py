"""What there is in the notes to filter by."""

from datetime import date
from typing import Any, NamedTuple

from notetui.library.status import FacetName, facets
from notetui.search.operators.properties import names, values_of
from notetui.store.schema import day_at
from notetui.store.text import TextIndex

_FACETS: dict[str, FacetName] = {
    "tags": "tag",
    "types": "type",
    "folders": "path",
    "platforms": "platform",
    "kinds": "kind",
    "categories": "category",
}
_MOST = 150
_MOST_VALUES, _SHOWN_VALUES, _LONGEST_VALUE = 100, 5, 60


class PropertyCount(NamedTuple):
    name: str
    notes: int
    values: list[tuple[str, int]]
    """The commonest, with their counts. A rare property has none listed."""


def overview(text: TextIndex) -> dict[str, Any]:
    """The commonest values of each filter and how many rows have them. `totals` says how many values there are."""
    counted = {name: facets(text, facet) for name, facet in _FACETS.items()}
    known = properties(text)
    counted["properties"] = [(each.name, each.notes) for each in known]
    times = text.catalogue.times
    return {
        "today": date.today().isoformat(),
        "notes": len(text.catalogue),
        "dates": {"first": day_at(min(times)).isoformat(), "last": day_at(max(times)).isoformat()} if times else None,
        **{name: dict(values[:_MOST]) for name, values in counted.items()},
        "property_values": {each.name: dict(each.values[:_SHOWN_VALUES]) for each in known if each.values},
        "totals": {name: len(values) for name, values in counted.items()},
    }


def properties(text: TextIndex) -> list[PropertyCount]:
    """The commonest first."""
    counted = enumerate(names(text.notes).items())
    return [PropertyCount(key, count, _values(text, key) if n < _MOST else []) for n, (key, count) in counted]


def _values(text: TextIndex, key: str) -> list[tuple[str, int]]:
    commonest = values_of(text, key, _MOST_VALUES).most_common(_MOST_VALUES)
    return [(value, count) for value, count in commonest if 0 < len(value) <= _LONGEST_VALUE]
