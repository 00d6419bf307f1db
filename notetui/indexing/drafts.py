"""From a file to all that the store keeps of its notes. The functions here are pure, so any process can run them."""

import hashlib
import os
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, pairwise, repeat
from pathlib import Path
from typing import NamedTuple

from notetui import sources
from notetui.folders import Folders
from notetui.indexing.exclusions import Policy
from notetui.indexing.job import Job
from notetui.indexing.scan import settled
from notetui.indexing.workers import Workers
from notetui.note import Note
from notetui.sources.pictures import PICTURES
from notetui.sources.references import BlockIds
from notetui.sources.source import BLOCK
from notetui.store import documents, stored
from notetui.store.catalogue import Entry
from notetui.store.schema import seconds
from notetui.text.passages import Splitting, split

_ENOUGH = 800_000
"""Bytes of notes that take longer to read than other processes take to start."""
_OVERHEAD = 1000
"""What any note costs, as bytes of text."""


class Content(NamedTuple):
    entry: Entry
    """Without its number."""
    rows: documents.Rows
    stored: bytes


class NoteDraft(NamedTuple):
    id: str
    identity: str | None
    revised: float
    digest: int
    content: Content | None
    """None if the index has the note as it is."""


class Recipe(NamedTuple):
    """All that another process needs to know."""

    folders: Folders
    policy: Policy
    index_folder: Path
    splitting: Splitting


class FileToRead(NamedTuple):
    path: str
    digests: dict[str, int]
    """Of the notes that the index has from it, by id."""


class FileDrafts(NamedTuple):
    source: sources.Source
    """What it has to report is complete only after the last draft."""
    stamp: int
    drafts: Iterable[NoteDraft]


class Drafter:
    """Shares the work out among the cores where there is enough of it. The drafts are the same either way."""

    def __init__(self, recipe: Recipe, job: Job) -> None:
        self.recipe = recipe
        self._workers = Workers(job)

    def ahead(self, files: list[FileToRead]) -> Iterator[FileDrafts | None]:
        """For each file, its reading by another process, or None if it is left for `read`."""
        sizes = [_size(self.recipe.folders.file_name(file.path)) + _OVERHEAD for file in files]
        if sum(sizes) - max(sizes, default=0) < _ENOUGH:
            return repeat(None)
        return self._workers.map(partial(_read_one_note, self.recipe), zip(sizes, files, strict=True))

    def read(self, file: FileToRead, graph: BlockIds) -> FileDrafts:
        """Note by note, so that an export of any size fits in memory. Raises OSError, also between two drafts."""
        source, stamp = _source(self.recipe, file)
        source.graph = graph
        # One draft ahead, so that the reader has ended and let go of a big note before that is written.
        ahead = pairwise(chain(self.drafts(sources.read(source), file.digests), [None]))
        return FileDrafts(source, stamp, (draft for draft, _ in ahead if draft))

    def drafts(self, notes: Iterable[Note], digests: dict[str, int]) -> Iterator[NoteDraft]:
        # A digest serves once, since a second note of that id is compared with the first.
        inputs = ((len(note.text) + _OVERHEAD, (note, digests.pop(note.id, None))) for note in notes)
        work, done = partial(_draft, self.recipe.splitting), 0
        for size, each in inputs:
            if done > _ENOUGH:
                yield from self._workers.map(work, chain([(size, each)], inputs))
            else:
                done += size
                yield work(each)

    def close(self) -> None:
        self._workers.close()


def _size(file: str) -> int:
    """Of the text to read, which a picture hardly has."""
    with suppress(OSError):
        return 0 if file.lower().endswith(PICTURES) else os.stat(file).st_size  # noqa: PTH116
    return 0


def _source(recipe: Recipe, file: FileToRead) -> tuple[sources.Source, int]:
    status, stamp = settled(recipe.folders.file_name(file.path))
    source = sources.Source(recipe.folders.root(file.path), file.path, status.st_size, status.st_mtime)
    source.top, source.digests = recipe.folders.top(file.path), file.digests
    source.gate, source.index = recipe.policy, recipe.index_folder
    return source, stamp


def _read_one_note(recipe: Recipe, file: FileToRead) -> FileDrafts | None:
    """None for a file that can't be read, refers to blocks, or has several notes, which may be too many to send."""
    with suppress(OSError):
        source, stamp = _source(recipe, file)
        notes = list(islice(sources.read(source), 2))
        if len(notes) < 2 and not any(need.startswith(BLOCK) for need in source.depends_on):
            return FileDrafts(source, stamp, [_draft(recipe.splitting, (n, file.digests.get(n.id))) for n in notes])
    return None


def _draft(splitting: Splitting, given: tuple[Note, int | None]) -> NoteDraft:
    note, known = given
    data = stored.encoded(note)
    digest = note.digest or int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)
    if digest == known:
        return NoteDraft(note.id, note.identity, note.revised, digest, None)
    entry, data = _packed(note, data, digest, splitting)
    return NoteDraft(note.id, note.identity, note.revised, digest, Content(entry, documents.rows_of(note), data))


def _packed(note: Note, data: bytes, digest: int, splitting: Splitting) -> tuple[Entry, bytes]:
    """Apart from the terms, so that a big note's passages are freed before those are made."""
    cut = split(note, splitting)
    keys, passages, items = array("q", [chunk.key for chunk in cut.all]), cut.passages, cut.items
    suffix, names = note.id[len(note.path) :], (note.title, *note.aliases)
    return (
        Entry(0, digest, seconds(note.date), len(passages), len(items), note.path, suffix, keys, names),
        stored.packed(data, [(passage.start, passage.end) for passage in passages]),
    )
