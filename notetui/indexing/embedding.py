"""Giving each passage a vector: openings first where much is to do, in committed batches."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from notetui.errors import DamageError, NotetuiError
from notetui.indexing import probe
from notetui.indexing.events import Stage
from notetui.indexing.job import Job
from notetui.indexing.vector_writer import VectorWriter
from notetui.models.embedder import Embedder
from notetui.store.folder import IndexFolder
from notetui.store.note_vectors import NoteVectors
from notetui.store.reader import Reader, Snapshot
from notetui.store.vectors import Floats, Shard, Vectors
from notetui.text import passages
from notetui.text.passages import Chunk, opening

Found = Callable[[], Iterable[str]]
"""Gives the ids of the first hits of the latest search."""

BUDGET = 2.0
"""Seconds that a search may spend on embedding."""
_BATCH_SECONDS = 4.0
_MUCH = 300
"""Passages to embed, over which openings are worth their cost."""
_BETWEEN_GRAPHS = 30_000
_QUICK_GRAPH = 3000
_PASSAGES_OF_A_HIT = 12
"""More would let one long note hold up the other hits."""


class Backlog:
    """What is still to be embedded, in the order that helps most: a search's hits, then the newest notes."""

    def __init__(self, snapshot: Snapshot, missing: set[int], found: Found) -> None:
        """`missing` has the keys that want a vector. Each is given once, with its text."""
        self._snapshot = snapshot
        self._catalogue = snapshot.text.catalogue
        self._missing = missing
        self._found = found
        self._served: set[str] = set()

    def openings(self, positions: Iterable[int]) -> Iterator[tuple[int, str]]:
        for position in self._newest_first(positions):
            yield from self._of_hits()
            if self._catalogue.keys[self._catalogue.starts[position]] in self._missing:
                note = self._snapshot.text.load(self._catalogue.row(position)).note
                yield from self._taken([Chunk(0, 0, opening(note))])

    def passages(self, positions: Iterable[int]) -> Iterator[tuple[int, str]]:
        for position in self._newest_first(positions):
            yield from self._of_hits()
            for each in self._of_note(position):
                yield each
                yield from self._of_hits()

    def _newest_first(self, positions: Iterable[int]) -> list[int]:
        return sorted(positions, key=self._catalogue.times.__getitem__, reverse=True)

    def _of_hits(self) -> Iterator[tuple[int, str]]:
        for id in self._found():
            if id not in self._served and (row := self._catalogue.row_of(id)) is not None:
                self._served.add(id)
                yield from islice(self._of_note(self._catalogue.position(row)), _PASSAGES_OF_A_HIT)

    def _of_note(self, position: int) -> Iterator[tuple[int, str]]:
        starts = self._catalogue.starts
        if not self._missing.isdisjoint(self._catalogue.keys[starts[position] + 1 : starts[position + 1]]):
            yield from self._taken(probe.passages_of(self._snapshot, position)[1:])

    def _taken(self, passages: Iterable[Chunk]) -> Iterator[tuple[int, str]]:
        for passage in passages:
            if (key := passage.key) in self._missing:
                self._missing.remove(key)
                yield key, passage.text


class Embedding:
    def __init__(self, reader: Reader, embedder: Embedder, job: Job, found: Found = tuple) -> None:
        self._reader = reader
        self._embedder = embedder
        self._job = job
        self._found = found
        self._writer = VectorWriter(reader, embedder, job)
        self._deadline = np.inf

    def update(self, *, probed: bool = False) -> None:
        """`probed` spares the probe of a caller that has already made it."""
        sound = True
        try:
            snapshot, note_vectors = self._writer.opened()
            if not probed:
                if not self._job.hurried:
                    self._embedder.wake()
                probe.check(snapshot, note_vectors, self._embedder)
            if not len(note_vectors.missing) and not (
                self._may_tidy(note_vectors) and self._writer.needs_tidying(snapshot, note_vectors)
            ):
                return
        except DamageError:
            sound = False
        with self._reader.folder.locked("embedder", self._job.waiting()):
            if not sound:
                self._writer.mend()
            self._deadline = time.monotonic() + BUDGET if self._job.hurried else np.inf
            self._complete(openings=not self._job.hurried)
            if self._may_tidy(self._writer.opened()[1]):
                self._writer.tidy()

    def rebuild(self, *, reembed: bool) -> None:
        with self._reader.folder.locked("embedder", self._job.waiting()):
            if reembed:
                self._reembed()
            else:
                self._embedder.wake()
                self._writer.mend()
            self._complete(openings=False)
            self._writer.tidy(wholly=True)

    def borrow(self, other: Path) -> None:
        """Whatever can't be borrowed is embedded."""
        theirs = Reader(IndexFolder(other))
        try:
            manifest = theirs.folder.manifest()
            if not (manifest and (listed := manifest.vectors.get(self._embedder.fingerprint)) and listed.shards):
                return
            snapshot, note_vectors = self._writer.opened()
            shard = Shard.joined([theirs.shard(file) for file in listed.shards], only=note_vectors.missing)
            # A server may have had another model under this name.
            if not len(shard) or not probe.check_vectors(snapshot, self._embedder, Vectors([shard]), 2):
                return
        except NotetuiError:
            return
        with self._reader.folder.locked("embedder", self._job.waiting()):
            self._writer.add(shard)

    def _may_tidy(self, note_vectors: NoteVectors) -> bool:
        return not self._job.hurried or len(note_vectors.needed) <= _QUICK_GRAPH

    def _complete(self, *, openings: bool) -> None:
        while time.monotonic() < self._deadline:
            snapshot, note_vectors = self._writer.opened()
            # The passages of an index that is yet to be converted can no longer be cut as they were.
            if not len(note_vectors.missing) or snapshot.manifest.splitter[0] != passages.VERSION:
                return
            stage: Stage = "passages"
            positions, wanted, total = note_vectors.unfinished(), note_vectors.missing, len(note_vectors.needed)
            if openings and len(note_vectors.missing) > _MUCH:
                catalogue = snapshot.text.catalogue
                keys = np.unique([catalogue.keys[catalogue.starts[position]] for position in positions])
                if len(lacking := keys[note_vectors.vectors.places(keys) < 0]):
                    stage, wanted, total = "openings", lacking, len(keys)
            backlog = Backlog(snapshot, {*wanted.tolist(), *note_vectors.missing.tolist()}, self._found)
            texts = backlog.openings(positions) if stage == "openings" else backlog.passages(positions)
            made = self._embed(snapshot, texts, stage, total, set(wanted.tolist()))
            if not made and stage == "openings":
                openings = False  # another release chose other words for them, and the passages will do
            elif not made:
                raise DamageError("its catalogue lists passages that its notes don't have")
            if made >= _BETWEEN_GRAPHS and stage == "passages":
                self._writer.tidy()

    def _embed(
        self, snapshot: Snapshot, texts: Iterable[tuple[int, str]], stage: Stage, total: int, left: set[int]
    ) -> int:
        """Until the texts run out, the time is up, or the notes have changed. `left` has the stage's own keys."""
        batch: dict[int, Floats] = {}
        made, due = 0, time.monotonic() + _BATCH_SECONDS / 2
        self._job.progress(stage, total - len(left), total)
        try:
            with closing(self._embedder.stream(texts, polite=self._job.polite, hurried=self._job.hurried)) as stream:
                for key, vector in stream:
                    batch[key] = vector
                    made += 1
                    left.discard(key)
                    self._job.progress(stage, total - len(left), total)
                    if time.monotonic() > self._deadline:
                        break
                    if time.monotonic() > due:
                        self._keep(batch)
                        due = time.monotonic() + _BATCH_SECONDS
                        if self._reader.required().text is not snapshot.text or made >= _BETWEEN_GRAPHS:
                            break
        finally:
            self._keep(batch)
        return made

    def _keep(self, batch: dict[int, Floats]) -> None:
        if batch:
            shard = Shard.of(list(batch), np.stack(list(batch.values())))
            batch.clear()
            self._writer.add(shard)
            self._job.changes.embedded += len(shard)

    def _reembed(self) -> None:
        """The old vectors serve until all the new ones are ready."""
        snapshot = self._reader.required()
        needed = snapshot.text.catalogue.needed_keys()
        keys: list[int] = []
        codes = bytearray()
        total = len(needed)
        texts = Backlog(snapshot, needed, tuple).passages(range(len(snapshot.text.catalogue)))
        with closing(self._embedder.stream(texts)) as stream:
            for key, vector in stream:
                keys.append(key)
                codes += Shard.of([key], vector[None]).codes.tobytes()
                self._job.progress("passages", len(keys), total)
        matrix = np.frombuffer(codes, np.int8).reshape(len(keys), -1 if keys else 0)
        self._writer.start_over(Shard(np.array(keys, np.int64), matrix))
        self._job.changes.embedded += len(keys)
