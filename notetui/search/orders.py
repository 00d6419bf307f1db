"""A ranking in another order than by relevance."""

import re
from collections.abc import Callable
from itertools import chain

from notetui.search import upkeep
from notetui.search.lexical.ranking import TextRanker
from notetui.search.operators.properties import filled, scale
from notetui.search.results import Sort, sorted_by
from notetui.search.rows import Ranking, Row, untied
from notetui.store import clauses
from notetui.store.addresses import note_of
from notetui.store.facets import value_term
from notetui.store.text import TextIndex
from notetui.text.tokens import fold

OWN_ORDERS = ("newest", "oldest", "modified", "title", "date")
"""Any other name is a property's."""
_DIGITS = re.compile(r"(\d{1,18})")
_LAST = float("inf")


def by(sort: Sort, ranking: Ranking, text: TextIndex) -> Ranking:
    """Rows that tie keep their order."""
    place = _place_by(sort, text)
    rows = sorted(ranking.rows(0, ranking.total), key=lambda row: place(row.address))
    return Ranking(rows, ranking.total, ranking.verdict)


def _place_by(sort: Sort, text: TextIndex) -> Callable[[int], float]:
    catalogue, (name, is_descending) = text.catalogue, sorted_by(sort) or (sort, sort == "modified")
    if name not in OWN_ORDERS:
        own, of_tasks = text.derived(_places_by_property, name, is_descending)
        return lambda row: min(own.get(row, own.get(note_of(row), _LAST)), of_tasks.get(row, _LAST))
    column = text.derived(_places_by_title) if name == "title" else catalogue.times
    sign = -1 if is_descending != (name == "newest") else 1

    def place(row: int) -> float:
        position = catalogue.position(row)
        if name == "date" and column[position] == catalogue.modified(position):
            return _LAST  # it has only its file's date
        return sign * (catalogue.modified(position) if name == "modified" else column[position])

    return place


def _places_by_title(text: TextIndex) -> list[int]:
    titles = [names[0] for names in text.catalogue.names()]
    places = {title: n for n, title in enumerate(sorted(set(titles), key=_as_read))}
    return [places[title] for title in titles]


def _places_by_property(text: TextIndex, key: str, is_descending: bool) -> tuple[dict[int, int], dict[int, int]]:
    """The place of each row's first value, and that of the first among each note's tasks."""
    values = text.derived(filled, key)
    _, worth = scale(values)
    order = sorted(worth, key=lambda value: (worth[value], value), reverse=is_descending)
    order += sorted(values.keys() - worth, key=_as_read, reverse=is_descending)
    own: dict[int, int] = {}
    of_tasks: dict[int, int] = {}
    for table in (text.notes, text.items):
        counts = dict(table.terms("facets", value_term(key, "")))
        for place, term in enumerate(value_term(key, value) for value in order):
            for row in table.rows(clauses.term("facets", term), counts[term]) if term in counts else ():
                own.setdefault(row, place)
                if table is text.items:
                    of_tasks.setdefault(note_of(row), place)
    return own, of_tasks


def _as_read(value: str) -> tuple[list[str | int], str]:
    """In any case, and with `Part 2` before `Part 10`."""
    parts = _DIGITS.split(fold(value).replace("[[", "").replace("]]", ""))
    return [int(part) if n % 2 else part for n, part in enumerate(parts)], value


def twins_together(ranking: Ranking, text: TextIndex) -> Ranking:
    """Each twin moves up to the first of its like."""
    twins = text.derived(upkeep.twins)
    groups: dict[int, list[Row]] = {}
    for row in ranking:
        groups.setdefault(twins.get(note_of(row.address), [row.address])[0], []).append(row)
    return Ranking(chain.from_iterable(groups.values()), ranking.total, ranking.verdict)


def last_changed(by_words: TextRanker, text: TextIndex) -> Ranking:
    """Every row that the filters allow. The UI opens on this, so it makes only the rows that are read."""
    catalogue = text.catalogue
    addresses = [address for branch in by_words.branches for address in branch.table.rows(branch.matching)]
    changes = sorted(((catalogue.modified(catalogue.position(each)), each) for each in addresses), reverse=True)
    ordered = untied(changes, lambda each: (-catalogue.times[catalogue.position(each)], catalogue.sort_key(each)))
    return Ranking((Row(address, 0.0, {}) for _, address in ordered), len(addresses))
