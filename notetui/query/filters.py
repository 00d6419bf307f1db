"""A filter's name and values as a node, or an error that helps."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple, get_args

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


class Operator(NamedTuple):
    """As help and completion show it."""

    name: str
    """As in `FILTER_NAMES`. Empty for one that is written without a name."""
    example: str
    meaning: str


OPERATORS = (
    Operator("task", "task:call", "has a task with that word"),
    Operator("task-todo", 'task-todo:call  task-todo:""', "has an open task with that word; any open task"),
    Operator("task-done", "task-done:call", "has a finished task with that word"),
    Operator("kind", "kind:task", "each task is a row"),
    Operator("line", "line:(a b)", "all the words on one line"),
    Operator("block", "block:(a b)", "all in one paragraph or list item"),
    Operator("section", "section:(a b)", "all under one heading"),
    Operator("file", "file:report", "in the file's name"),
    Operator("match-case", "match-case:Turkey", "in just that case"),
    Operator("ignore-case", "ignore-case:/IKEA|Lidl/", "a pattern in any case"),
    Operator("regex", r'regex:"colou?r"  /\d{3}-\d{4}/', "a line matches the pattern"),
    Operator("links", "links:Note", "links to that note, written or not"),
    Operator("is", "is:empty  is:template  is:untagged", "says nothing but its title; is a template; has no tag"),
    Operator("is", "is:orphan  is:broken  is:duplicate", "no link to or from it; a link to nothing; has a twin"),
    Operator("", "tag:(a OR b)", "a group after any filter's name"),
    Operator("", "[status]  [status:null]", "has the property; has it empty"),
    Operator("", "[status:a OR b]  [status:/re/]", "either value, or words of it; a pattern"),
    Operator("", "[rating:>7]  [due:<=2026-01-31]", "compared as a number or a date"),
    Operator("", "task-todo:[due:<today]", "has an open task that is overdue"),
)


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
