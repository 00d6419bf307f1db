"""From a file to all that the store keeps of its notes. The functions here are pure, so any process can run them."""

import hashlib
import os
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, pairwise, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from notetui import sources
from notetui.folders import Folders
from notetui.indexing.exclusions import Policy
from notetui.indexing.job import Job
from notetui.indexing.scan import settled
from notetui.note import Note
from notetui.sources.pictures import PICTURES
from notetui.sources.references import BlockIds
from notetui.sources.source import BLOCK
from notetui.store import documents, stored
from notetui.store.catalogue import Entry
from notetui.store.schema import seconds
from notetui.text.passages import Splitting, split

if TYPE_CHECKING:
    from notetui.indexing.workers import Workers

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


class FileToRead(NamedTuple):
    folders: Folders
    policy: Policy
    index_folder: Path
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

    def __init__(self, splitting: Splitting, job: Job) -> None:
        self._splitting = splitting
        self._job = job
        self._workers: Workers | None = None

    def ahead(self, files: list[FileToRead]) -> Iterator[FileDrafts | None]:
        """For each file, its reading by another process, or None if it is left for `read`."""
        sizes = [_size(file) + _OVERHEAD for file in files]
        if sum(sizes) - max(sizes, default=0) < _ENOUGH:
            return repeat(None)
        return self._started().map(partial(_read_one_note, self._splitting), zip(sizes, files, strict=True))

    def read(self, file: FileToRead, graph: BlockIds) -> FileDrafts:
        """Note by note, so that an export of any size fits in memory. Raises OSError, also between two drafts."""
        source, stamp = _source(file)
        source.graph = graph
        # One draft ahead, so that the reader has ended and let go of a big note before that is written.
        ahead = pairwise(chain(self.drafts(sources.read(source), file.digests), [None]))
        return FileDrafts(source, stamp, (draft for draft, _ in ahead if draft))

    def drafts(self, notes: Iterable[Note], digests: dict[str, int]) -> Iterator[NoteDraft]:
        # A digest serves once, since a second note of that id is compared with the first.
        inputs = ((len(note.text) + _OVERHEAD, (note, digests.pop(note.id, None))) for note in notes)
        work, done = partial(_draft, self._splitting), 0
        for size, each in inputs:
            if done > _ENOUGH:
                yield from self._started().map(work, chain([(size, each)], inputs))
            else:
                done += size
                yield work(each)

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def _started(self) -> "Workers":
        from notetui.indexing.workers import Workers

        self._workers = self._workers or Workers(self._job)
        return self._workers


def _size(file: FileToRead) -> int:
    """Of the text to read, which a picture hardly has."""
    if file.path.lower().endswith(PICTURES):
        return 0
    try:
        return os.stat(file.folders.file_name(file.path)).st_size  # noqa: PTH116
    except OSError:
        return 0


def _source(file: FileToRead) -> tuple[sources.Source, int]:
    root, top = file.folders.root(file.path), file.folders.top(file.path)
    status, stamp = settled(f"{root}/{file.path.removeprefix(top)}")
    known: dict[str, Any] = {"top": top, "gate": file.policy, "digests": file.digests, "index": file.index_folder}
    return sources.Source(root, file.path, status.st_size, status.st_mtime, **known), stamp


def _read_one_note(splitting: Splitting, file: FileToRead) -> FileDrafts | None:
    """None for a file that can't be read, refers to blocks, or has several notes, which may be too many to send."""
    with suppress(OSError):
        source, stamp = _source(file)
        notes = list(islice(sources.read(source), 2))
        if len(notes) < 2 and not any(need.startswith(BLOCK) for need in source.depends_on):
            return FileDrafts(source, stamp, [_draft(splitting, (note, file.digests.get(note.id))) for note in notes])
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
