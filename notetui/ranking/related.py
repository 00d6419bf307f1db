"""A note's neighbours: those like it, those it links to, and those that link to it."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from notetui.note import Note
from notetui.ranking.hits import hit
from notetui.ranking.results import Hit
from notetui.ranking.rows import Row
from notetui.store import clauses
from notetui.store.schema import caseless, facet
from notetui.store.text import Text

if TYPE_CHECKING:
    from notetui.store.space import Space


def similar(text: Text, space: "Space", key: int, limit: int) -> list[Hit] | None:
    """None if the note has no vector yet."""
    from notetui.ranking.vector import VectorSide

    [centroid] = space.centroids([key])
    if not centroid.any():
        return None
    rows = [row for row in VectorSide(text, space, centroid, 0.0, 1.0).pool([(text.notes, None)]) if row.key != key]
    return [hit(text, rank, row, {}, None) for rank, row in enumerate(rows[:limit], 1)]


def links(text: Text, key: int) -> tuple[list[Hit], list[str]]:
    """The notes that it links to, and the links that lead to none."""
    note = text.cached(key).note
    targets = {link: resolve(text, link, note.path) for link in note.links}
    rows = dict.fromkeys(row for row in targets.values() if row and row != key)
    hits = [hit(text, rank, Row(row, 0.0, {}), {}, None) for rank, row in enumerate(rows, 1)]
    return hits, [link for link, row in targets.items() if row is None]


def backlinks(text: Text, key: int) -> list[Hit]:
    """Each shown at its link."""
    names = {caseless(name).rpartition("/")[2] for name in text.cached(key).note.names}
    linking = text.notes.rows(clauses.one_of("facets", [facet("link", name) for name in names]))
    found: list[Hit] = []
    for row in sorted(set(linking) - {key}, key=text.catalogue.sort_key):
        note = text.cached(row).note
        named = (link for link in note.links if caseless(link).rpartition("/")[2] in names)
        if link := next((link for link in named if resolve(text, link, note.path) == key), None):
            found.append(_at_link(text, len(found) + 1, row, note, link))
    return found


def _at_link(text: Text, rank: int, row: int, note: Note, link: str) -> Hit:
    item = next((n for n, item in enumerate(note.items, 1) if item.target == link), 0)
    return replace(hit(text, rank, Row(row + item, 0.0, {}), {}, None), id=note.id, kind="note")


def resolve(text: Text, link: str, origin: str) -> int | None:
    """A path wins over a file name, and that over a title, alias or permalink; then the nearest, then the shortest."""
    wanted = caseless(link)
    found = text.notes.rows(clauses.one_of("facets", [facet("name", link), facet("name", link.rpartition("/")[2])]))
    named = set(text.notes.rows(clauses.term("facets", facet("name", link)))) if "/" in link else set(found)
    return min(_fits(text, found, named, wanted, posixpath.dirname(caseless(origin))), default=(None,))[-1]


def _fits(
    text: Text, rows: list[int], named: set[int], wanted: str, folder: str
) -> Iterator[tuple[int, bool, int, str, int]]:
    for row in rows:
        id = text.catalogue.id_of(row)
        path = caseless(id).rpartition(".")[0]
        fits = [path == posixpath.join(folder, wanted), path == wanted, path.endswith(f"/{wanted}"), row in named]
        if "/" in wanted:
            fits[:2] = fits[1], fits[0]
        if any(fits):
            yield fits.index(True), posixpath.dirname(path) != folder, path.count("/"), id, row
