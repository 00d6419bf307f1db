"""A note's neighbours: those like it, those it links to, those that link to it, and those that only name it."""

import dataclasses
import math
import os
import re
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from notetui import sources
from notetui.errors import NotetuiError
from notetui.note import Block, Inline, Note
from notetui.notices import Notice
from notetui.search.links import Links
from notetui.search.operators.places import at_link, at_span
from notetui.search.present.excerpts import Place
from notetui.search.present.hits import hit
from notetui.search.results import Hit, Related
from notetui.search.rows import Row, untied
from notetui.sources import Source
from notetui.sources.metadata import name_title
from notetui.store import clauses
from notetui.store.reader import Snapshot
from notetui.store.text import TextIndex
from notetui.text.analyzer import analyze
from notetui.text.passages import Splitting, split
from notetui.text.tokens import tokens

if TYPE_CHECKING:
    from notetui.models.embedder import Embedder
    from notetui.store.note_vectors import NoteVectors
    from notetui.store.vectors import Floats

_MOST_EMBEDDED = 32
_MOST_READ = 500
"""Notes that are read in search of mentions."""


class Unsaved(NamedTuple):
    """A draft that is not indexed."""

    text: str | bytes
    path: str = ""
    """Its ending says how it is read, and its links lead from its folder. Without one it is nameless Markdown."""


def read(draft: Unsaved, text: TextIndex) -> tuple[Note, list[Notice]]:
    data = draft.text.encode("utf-8", "replace") if isinstance(draft.text, str) else draft.text
    path = draft.path and (text.folders.path_of(os.path.abspath(draft.path)) or Path(draft.path).name)  # noqa: PTH100
    path = path if path.lower().endswith(sources.ENDINGS) else f"{path}.md"
    source = Source(next(iter(text.folders.roots)), path, len(data), time.time(), opener=lambda: BytesIO(data))
    notes = list(islice(sources.read(source), 2))
    faults = [f"{draft.path or 'The draft'}: {problem.reason}." for problem in source.problems]
    if len(notes) != 1:
        raise NotetuiError(faults[0] if faults else f"{draft.path} is not one note. Give a file that holds just one.")
    [note] = notes
    if not note.text.strip():
        raise NotetuiError("The draft is empty. Give some text to find its neighbours by.")
    if not draft.path:
        note = replace(note, id="", title="" if note.title == name_title("") else note.title)
    return note, [Notice(fault, "advice") for fault in faults]


def centroid_of(note: Note, snapshot: Snapshot, embedder: "Embedder") -> "Floats":
    """Of a note that has no stored vectors. A long one is sampled."""
    cut = split(note, Splitting(*snapshot.manifest.splitter[1:]), snapshot.text.boilerplate.lines)
    texts = [each.text for each in cut.passages if each.text] or [note.title]
    total: Floats = embedder.passages(texts[:: math.ceil(len(texts) / _MOST_EMBEDDED)]).sum(axis=0)
    total /= max(float(total @ total) ** 0.5, 1e-9)
    return total


def similar(
    text: TextIndex, note_vectors: "NoteVectors", centroid: "Floats", unrelated: float
) -> list[tuple[Row, bool]]:
    """The nearest notes, and whether each is nearer than some note would be by chance."""
    from notetui.search.hybrid.verdict import floor
    from notetui.search.semantic.ranking import VectorRanker

    ranker = VectorRanker(text, note_vectors, centroid, [(text.notes, None)], unrelated, 1.0)
    return [(row, ranker.relatedness(row.score) >= floor(len(note_vectors.needed))) for row in ranker.nearest]


def related(
    text: TextIndex, note: Note, address: int | None, nearest: list[tuple[Row, bool]], limit: int, warnings: list[str]
) -> Related:
    """A draft has no address."""
    links = Links(text)
    targets = {link: links.resolve(link, note.path) for link in note.links}
    linked = [row for row in dict.fromkeys(targets.values()) if row and row != address]
    linking = links.to(address) if address else links.to_unwritten(*note.names)
    backlinks = sorted(linking.keys() - {address or 0}, key=text.catalogue.sort_key)
    rows = [(row, is_near) for row, is_near in nearest if row.address != address][:limit]
    alike = [hit(text, n, row, {}, None, is_match=is_near) for n, (row, is_near) in enumerate(rows, 1)]
    known = set(map(text.catalogue.id_of, [*linked, *linking]))
    unlinked = (each for each in alike if each.id not in known)
    return Related(
        id=note.id,
        title=note.title,
        similar=alike,
        links=_hits(text, ((row, None) for row in linked)),
        backlinks=_hits(text, ((row, at_link(text.cached(row).note, linking[row])) for row in backlinks)),
        unresolved=[link for link, row in targets.items() if row is None],
        warnings=warnings,
        mentions=_hits(text, islice(_mentions(text, note, [address or 0, *linking]), limit)),
        suggested=[dataclasses.replace(each, rank=n) for n, each in enumerate(unlinked, 1)],
    )


def _mentions(text: TextIndex, note: Note, but: list[int]) -> Iterator[tuple[int, Place]]:
    """The notes that have its title or an alias in their prose, the best match first."""
    names = [name for name in (note.title, *note.aliases) if len(name) > 1 and analyze(name).terms]
    if not names:
        return
    phrases = clauses.any_of(clauses.phrase("content", analyze(name).terms.split()) for name in names)
    best, _ = text.notes.top(clauses.unless(phrases, clauses.rows(but)), _MOST_READ)
    written = re.compile("|".join(map(_as_written, sorted(names, key=len, reverse=True))), re.IGNORECASE)
    for _, row in untied(((round(score, 3), row) for score, row in best), text.catalogue.sort_key):
        if place := _mention(text.load(row).note, written):
            yield row, place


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
