"""What a search can be narrowed by: the values of a filter, each with how many of the matches have it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from notetui.library.status import FacetName, commonest, facets
from notetui.note import KINDS
from notetui.query import STATES, filter_text
from notetui.search.results import Request, View
from notetui.search.search import Search
from notetui.store import clauses
from notetui.store.addresses import note_of
from notetui.store.clauses import Clause
from notetui.store.facets import link_prefix, value_term
from notetui.store.text import TextIndex

Counts = list[tuple[str, int]]
"""The commonest first."""

PROPERTIES = "["
"""Stands for the properties' names, as `[name` does for the values of one."""
_TRIED = {"kind": KINDS, "is": STATES}
"""The filters whose values are no terms of a note, so that each has to be searched for."""
_MOST = 20_000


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
    if name != "links" and not name.startswith(PROPERTIES):
        return facets(text, cast(FacetName, name), notes)
    among = None if notes is None else clauses.rows(notes)
    if name == "links":
        return _linked(text, among)
    prefix = "key:" if name == PROPERTIES else value_term(name[1:], "")
    terms = text.notes.terms("facets", prefix, _MOST, live=True, among=among)
    if rows and name != PROPERTIES:  # a task has values of its own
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
