"""What a search can be narrowed by: the values of a filter, each with how many of the matches have it."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from msgspec.structs import replace

from notetui.note import KINDS
from notetui.query import STATES, filter_text
from notetui.search.operators.paths import folder_counts
from notetui.search.operators.properties import values_of
from notetui.search.results import Request, View
from notetui.search.search import Search
from notetui.store import clauses
from notetui.store.addresses import note_of
from notetui.store.clauses import Clause
from notetui.store.facets import link_prefix, value_term
from notetui.store.schema import day_at
from notetui.store.text import TextIndex

Counts = list[tuple[str, int]]
"""The commonest first."""

PROPERTIES = "["
"""Stands for the properties' names, as `[name` does for the values of one."""
_TRIED = {"kind": KINDS, "is": STATES}
"""The filters whose values are no terms of a note, so that each has to be searched for."""
_MOST = 20_000
_IN_OVERVIEW = {
    "tags": "tag",
    "types": "type",
    "folders": "path",
    "platforms": "platform",
    "kinds": "kind",
    "categories": "category",
    "properties": PROPERTIES,
}
_LISTED, _MOST_VALUES, _SHOWN_VALUES, _LONGEST_VALUE = 150, 100, 5, 60


def counts(search: Callable[[Request], Search], request: Request, name: str) -> Counts:
    """A value that no match has is left out."""
    if name in _TRIED:
        return commonest({each: count_with(search, request, filter_text(name, [each])) for each in _TRIED[name]})
    found = search(request)
    rows = _matches(found, request) if found.query.ranked or found.query.required else None
    return [] if rows == [] else of_rows(found.text, name, rows)


def count_with(search: Callable[[Request], Search], request: Request, filters: str) -> int:
    """How many matches there would be with more filters."""
    return len(_matches(search(replace(request, filters=f"{request.filters} {filters}")), request))


def _matches(search: Search, request: Request) -> list[int]:
    if search.query.ranked:
        return [row.address for row in search.answer(View(request.mode, only_matches=True)).ranking]
    return [row for branch in search.by_words.branches for row in branch.table.rows(branch.matching)]


def of_rows(text: TextIndex, name: str, rows: list[int] | None = None) -> Counts:
    """Without `rows`, of all notes."""
    notes = None if rows is None else list(set(map(note_of, rows)))
    among, paths = None if notes is None else clauses.rows(notes), text.catalogue.paths
    if name == "path":
        return commonest(folder_counts(paths if notes is None else [paths[text.catalogue.position(n)] for n in notes]))
    if name == "kind":
        items: dict[str, int] = {kind: text.items.count(clauses.term("facets", f"kind:{kind}")) for kind in KINDS[1:]}
        return commonest({"note": text.notes.size, **items})
    if name == "links":
        return _linked(text, among)
    is_property = name.startswith(PROPERTIES)
    prefix = "key:" if name == PROPERTIES else value_term(name[1:], "") if is_property else f"{name}:"
    table = text.items if name == "category" else text.notes
    terms = table.terms("facets", prefix, _MOST if is_property else None, live=True, among=among)
    if rows and is_property and name != PROPERTIES:  # a task has values of its own
        terms += text.items.terms("facets", prefix, _MOST, among=clauses.rows(rows))
    return commonest({term.removeprefix(prefix): count for term, count in terms if term != prefix})


def _linked(text: TextIndex, among: Clause | None) -> Counts:
    """What the notes link to: by its name alone, unless several paths end in that."""
    spellings: dict[str, Counter[str]] = {}
    for term, count in text.notes.terms("facets", "to:", _MOST, live=True, among=among):
        link = term.partition("\n")[2]
        if term.startswith(prefix := link_prefix(link.rpartition("/")[2])) and not link.startswith("id:"):
            spellings.setdefault(prefix, Counter())[link] = count
    found: dict[str, int] = {}
    for links in spellings.values():
        is_one = len({link.casefold() for link in links if "/" in link}) <= 1
        found |= {links.most_common(1)[0][0].rpartition("/")[2]: links.total()} if is_one else links
    return commonest(found)


def commonest(counts: Mapping[str, int]) -> Counts:
    return sorted(((value, count) for value, count in counts.items() if count), key=lambda each: (-each[1], each[0]))


def overview(text: TextIndex) -> dict[str, Any]:
    """The commonest values of each filter and how many rows have them. `totals` says how many values there are."""
    counted = {heading: of_rows(text, name) for heading, name in _IN_OVERVIEW.items()}
    examples = {key: _examples(text, key) for key, _ in counted["properties"][:_LISTED]}
    times = text.catalogue.times
    return {
        "today": date.today().isoformat(),
        "notes": len(text.catalogue),
        "dates": {"first": day_at(min(times)).isoformat(), "last": day_at(max(times)).isoformat()} if times else None,
        **{heading: dict(values[:_LISTED]) for heading, values in counted.items()},
        "property_values": {key: dict(values) for key, values in examples.items() if values},
        "totals": {heading: len(values) for heading, values in counted.items()},
    }


def _examples(text: TextIndex, key: str) -> Counts:
    found = values_of(text, key, _MOST_VALUES).most_common(_MOST_VALUES)
    return [(value, count) for value, count in found if 0 < len(value) <= _LONGEST_VALUE][:_SHOWN_VALUES]
