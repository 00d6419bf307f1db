"""A note's neighbours: those like it, those it links to, those that link to it, and those that only name it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING

from notetui.note import Block, Inline, Note
from notetui.search.links import Links
from notetui.search.operators.places import Place, at_link, at_span
from notetui.search.present.hits import hit
from notetui.search.results import Hit
from notetui.search.rows import Row, untied
from notetui.store import clauses
from notetui.store.text import TextIndex
from notetui.text.analyzer import analyze
from notetui.text.tokens import tokens

if TYPE_CHECKING:
    from notetui.store.note_vectors import NoteVectors

_MOST_READ = 500
"""Notes that are read in search of mentions."""


def similar(text: TextIndex, note_vectors: "NoteVectors", address: int, limit: int) -> list[Hit] | None:
    """None if the note has no vector yet."""
    from notetui.search.semantic.ranking import VectorRanker

    [centroid] = note_vectors.centroids([address])
    if not centroid.any():
        return None
    nearest = VectorRanker(text, note_vectors, centroid, [(text.notes, None)], 0.0, 1.0).nearest
    rows = [row for row in nearest if row.address != address]
    return [hit(text, rank, row, {}, None) for rank, row in enumerate(rows[:limit], 1)]


def links(text: TextIndex, address: int) -> tuple[list[Hit], list[str]]:
    """The notes that it links to, and the links that lead to none."""
    note, resolve = text.cached(address).note, Links(text).resolve
    targets = {link: resolve(link, note.path) for link in note.links}
    rows = dict.fromkeys(row for row in targets.values() if row and row != address)
    return _hits(text, ((row, None) for row in rows)), [link for link, row in targets.items() if row is None]


def backlinks(text: TextIndex, address: int) -> list[Hit]:
    """Each shown at its link."""
    linking = Links(text).to(address)
    rows = sorted(linking.keys() - {address}, key=text.catalogue.sort_key)
    return _hits(text, ((row, at_link(text.cached(row).note, linking[row])) for row in rows))


def mentions(text: TextIndex, address: int, limit: int) -> list[Hit]:
    """The notes that have its title or an alias in their prose, and no link to it; the best match first."""
    note = text.cached(address).note
    names = [name for name in (note.title, *note.aliases) if len(name) > 1 and analyze(name).terms]
    if not names:
        return []
    phrases = clauses.any_of(clauses.phrase("content", analyze(name).terms.split()) for name in names)
    others = clauses.without(clauses.rows([address, *Links(text).to(address)]))
    best, _ = text.notes.top(clauses.all_of([phrases, clauses.worth(others, 0)]), _MOST_READ)
    rows = untied(((round(score, 3), row) for score, row in best), text.catalogue.sort_key)
    written = re.compile("|".join(map(_as_written, sorted(names, key=len, reverse=True))), re.IGNORECASE)
    places = ((row, _mention(text.load(row).note, written)) for _, row in rows)
    return _hits(text, islice(((row, place) for row, place in places if place), limit))


def _as_written(name: str) -> str:
    """Whole words, where the script has any."""
    words = r"\s+".join(map(re.escape, name.split()))
    is_unspaced = any(token.unspaced for token in tokens(name))
    return words if is_unspaced else rf"(?<!\w){words}(?!\w)"


def _mention(note: Note, written: re.Pattern[str]) -> Place | None:
    """Code is no mention, and nor is the label of a link to something else."""
    for match in written.finditer(note.prose):
        if not any(_is_literal(spans, match.start()) for spans in (note.blocks, note.inlines)):
            return at_span(note, *match.span())
    return None


def _is_literal(spans: Sequence[Block] | Sequence[Inline], offset: int) -> bool:
    at = bisect_right(spans, offset, key=attrgetter("start"))
    return at > 0 and offset < spans[at - 1].end and spans[at - 1].kind in ("code", "link", "embed", "tag")


def _hits(text: TextIndex, found: Iterator[tuple[int, Place | None]]) -> list[Hit]:
    return [hit(text, rank, Row(row, 0.0, {}), {}, None, place) for rank, (row, place) in enumerate(found, 1)]
