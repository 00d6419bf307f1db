"""Completing the name or the value of a filter or a property, at the end of the prompt."""

import re
from itertools import islice
from typing import NamedTuple

from notetui.query import FILTER_NAMES, OPERATORS, STATES, dates, filter_text
from notetui.query.filters import DATE_FILTERS
from notetui.tui.model.filters import Facets, in_brackets

_VALUE = re.compile(r'(?:^|[\s(])[-+]?(?:#|(?P<name>[a-z][a-z-]*):(?:[^\s"]*,)?)(?P<begun>[^\s",]*)$')
# With fewer letters, too many ordinary words would begin like a name.
_NAME = re.compile(r"(?:^|[\s(])[-+]?([a-z]{3}[a-z-]*)$")
_PROPERTY = re.compile(r"(?:^|[\s(])[-+]?\[(?:(?P<key>[^\[\]:]+):)?(?P<begun>[^\[\]:]*)$")
_FIXED: Facets = {
    "is": [(each, 0) for each in STATES],
    **{name: [(day, 0) for day in dates.NAMES] for name in DATE_FILTERS},
}
_MEANINGS = {each.name: f"{each.example}  {each.meaning}" for each in OPERATORS}
_MOST = 12


class Completion(NamedTuple):
    query: str
    """The whole prompt, once this is accepted."""
    ghost: str = ""
    """What shows after the cursor."""
    value: str = ""
    """Empty for a filter's name."""
    notes: int = 0
    about: str = ""
    """What the operator does, where it has no values to offer."""


def completions(query: str, facets: Facets) -> list[Completion]:
    if query.count('"') % 2:
        return []
    if found := _PROPERTY.search(query):
        before, typed = query[: found.start("begun")], len(found["begun"])
        if found["key"]:
            values = _fitting(facets, f"[{found['key'].lower()}", found["begun"])
            return [Completion(f"{before}{in_brackets(each)}]", f"{each[typed:]}]", each, n) for each, n in values]
        keys = _fitting(facets, "[", found["begun"])
        return [Completion(f"{before}{key}:", f"{key[typed:]}:", key, n) for key, n in keys]
    if found := _VALUE.search(query):
        name, before = "tag" if found["name"] in (None, "topic") else found["name"], query[: found.start("begun")]
        values, typed = _fitting(_FIXED if name in _FIXED else facets, name, found["begun"]), len(found["begun"])
        if not values and not typed and name in _MEANINGS:
            return [Completion(query, about=_MEANINGS[name])]
        return [Completion(_with_value(before, name, each), each[typed:], each, n) for each, n in values]
    if found := _NAME.search(query):
        rests = (f"{name}:".removeprefix(found[1]) for name in FILTER_NAMES if name.startswith(found[1]))
        return [Completion(query + rest, rest) for rest in rests]
    return []


def _fitting(facets: Facets, name: str, begun: str) -> list[tuple[str, int]]:
    """A whole value is not offered again, but a whole key is, for its colon."""
    begun = begun.lower()
    fitting = (each for each in facets.get(name, ()) if each[0].lower().startswith(begun))
    return list(islice((each for each in fitting if each[0].lower() != begun or name.startswith("[")), _MOST))


def _with_value(before: str, name: str, value: str) -> str:
    written = filter_text(name, [value]).partition(":")[2]
    if before.endswith("#") and written != value:
        return f"{before[:-1]}tag:{written}"  # only the long form takes quotes
    return before + written
