"""A filter's name and values as a node, or an error that helps."""

from collections.abc import Sequence
from datetime import date
from typing import get_args

from notetui.errors import QueryError
from notetui.note import KINDS
from notetui.query import dates
from notetui.query.tree import STATES, Dated, Field, Filter, FilterName, Node, Or, Scope, quoted

FACETS: dict[str, FilterName] = {"tag": "tag", "topic": "tag", **{name: name for name in get_args(FilterName)}}
DATE_FILTERS = ("after", "before", "on", "date", "modified")
VALUED = (*FACETS, *DATE_FILTERS, "regex")
"""The names that a value follows."""
PREFIXES = (*get_args(Field), *get_args(Scope), "match-case", "ignore-case")
"""The names that a query of its own follows."""
FILTER_NAMES = (*VALUED, *PREFIXES)
TAKE_PATTERNS = {name: facet for name, facet in FACETS.items() if name not in ("kind", "is")}


def filter_text(name: str, values: Sequence[str]) -> str:
    """The filter as it would be typed."""
    return f"{name}:{','.join(map(quoted, values))}" if values else ""


def filter_flag(name: str, value: str) -> str:
    """The filter for the value of a flag. A comma means any of, as in a query; and a path may hold one."""
    values = [each.strip() for each in value.split(",") if each.strip()]
    return filter_text(name, [*values, value] if name == "path" and len(values) > 1 else values)


def filter_node(name: str, values: Sequence[str], today: date, *, unfinished: bool) -> Node | None:
    """None for a filter that has no value yet. `unfinished` says that its last value may still be being typed."""
    if values and unfinished and _is_beginning(name, values[-1], today):
        values = values[:-1]
    if not values:
        return None
    if name in FACETS:
        return Filter(FACETS[name], tuple(map(_kind if name == "kind" else _state if name == "is" else str, values)))
    days = [_dated(name, value, today) for value in values]
    return days[0] if len(days) == 1 else Or(tuple(days))


def _is_beginning(name: str, value: str, today: date) -> bool:
    if choices := {"kind": KINDS, "is": STATES}.get(name):
        return any(each.startswith(value.lower()) for each in choices) and value.lower() not in choices
    return name not in FACETS and dates.period_of(value, today) is None and dates.is_unfinished(value)


def _kind(value: str) -> str:
    kind = value.lower().removesuffix("s")
    if kind not in KINDS:
        raise QueryError(
            f"kind: is note, observation, relation or task, not {value!r}. "
            f"For a note's own type, use type:{quoted(value)}."
        )
    return kind


def _state(value: str) -> str:
    if (state := value.lower().removesuffix("s")) not in STATES:
        raise QueryError(f"is: takes {', '.join(STATES)}, not {value!r}.")
    return state


def _dated(name: str, value: str, today: date) -> Dated:
    day, period = dates.day_of(value, today), dates.period_of(value, today)
    if period and name in ("on", "date"):
        return Dated("on", *period)
    if period and name == "modified":
        return Dated("modified", day) if day else Dated("modified", *period)
    if day is None:
        raise QueryError(f"{name}:{quoted(value)} is not a date. Use {dates.FORMS}.")
    return Dated("after" if name == "after" else "before", day)
