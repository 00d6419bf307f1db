"""Changing the stored vectors of one model. Only the holder of the embedder's lock may."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from notetui.errors import DamageError
from notetui.indexing import probe
from notetui.indexing.events import Published
from notetui.indexing.job import Job
from notetui.models.embedder import Embedder
from notetui.notices import Notice
from notetui.store import files, hnsw
from notetui.store.graph import Graph
from notetui.store.manifest import VectorSet
from notetui.store.note_vectors import NoteVectors
from notetui.store.reader import Reader, Snapshot
from notetui.store.vectors import Ints, Shard, Vectors

_DEAD = 0.2
"""The share of spare vectors that is kept, since an undo or a checkout may want them again."""
_FRESH = 0.05
"""The share of vectors that may wait outside the graph."""
_SAMPLES = 12


class VectorWriter(Struct):
    reader: Reader
    embedder: Embedder
    job: Job

    def opened(self) -> tuple[Snapshot, NoteVectors]:
        return self.reader.with_vectors(self.embedder.fingerprint)

    def add(self, shard: Shard) -> None:
        def added(old: VectorSet) -> VectorSet:
            if not len(fresh := self._still_needed(shard)):
                return old
            # Merging each shard with its like keeps them few, and rewrites each vector only a few times.
            kept, parts = list(old.shards), [fresh]
            while kept and kept[-1].size <= 2 * sum(part.codes.nbytes for part in parts):
                parts.append(self.reader.shard(kept.pop()))
            new = Shard.joined(parts).save(self.reader.folder, self.embedder.fingerprint)
            return old._replace(shards=(*kept, new))

        self._commit(added)

    def start_over(self, shard: Shard) -> None:
        """Put these in place of all vectors, those of other models too. The graph is left for `tidy`."""
        self._commit(lambda old: self._saved(old, self._still_needed(shard), None), alone=True)

    def mend(self) -> None:
        """Drop each file that is damaged or holds wrong vectors, so that it is made again."""
        snapshot = self.reader.required()
        listed = snapshot.vectors(self.embedder.fingerprint)
        kept = []
        for file in listed.shards:
            try:
                files.verify(self.reader.folder.path, file, again=True)
                if probe.check_vectors(snapshot, self.embedder, Vectors([self.reader.shard(file)]), _SAMPLES):
                    kept.append(file)
            except DamageError as error:
                self._mending(error)
        try:
            if listed.graph and tuple(kept) == listed.shards:
                files.verify(self.reader.folder.path, listed.graph, again=True)
                probe.check(*self.opened(), self.embedder)
                return
        except DamageError as error:
            self._mending(error)
        if listed.shards or listed.graph:
            self._commit(lambda old: old._replace(shards=tuple(kept), graph=None))

    def needs_tidying(self, snapshot: Snapshot, note_vectors: NoteVectors) -> bool:
        named = snapshot.vectors(self.embedder.fingerprint).model == self.embedder.name
        is_unnamed = not named and len(note_vectors.needed) > 0
        return is_unnamed or self._has_spares(note_vectors) or self._graph_lags(note_vectors)

    def tidy(self, *, wholly: bool = False) -> None:
        """Clear dead vectors away and bring the graph up to date. `wholly` drops other models' vectors too."""
        snapshot, note_vectors = self.opened()
        if not wholly and not self.needs_tidying(snapshot, note_vectors):
            return
        vectors, graph, wanted = note_vectors.vectors, None, note_vectors.needed
        new = np.setdiff1d(note_vectors.needed, note_vectors.missing, assume_unique=True)
        listed = snapshot.vectors(self.embedder.fingerprint)
        if listed.graph and note_vectors.graph and not wholly and _is_worth_growing(note_vectors.graph, vectors, new):
            new = np.setdiff1d(new, note_vectors.graph.keys)
            # A copy, since a graph can't be searched while it grows.
            graph = Graph.load(self.reader.folder.path, listed.graph, vectors, room=len(new))
            wanted = np.union1d(wanted, graph.keys)  # its file has no vectors of its own
        clears = vectors.shards and (wholly or self._has_spares(note_vectors))
        shard = Shard.joined(vectors.shards, only=wanted) if clears else None
        graph = self._graph_of(vectors, new, graph)
        # They are not used if an exclusion has since taken some of the vectors that they were made of.
        self._commit(lambda old: self._saved(old, shard, graph) if old.shards == listed.shards else old, alone=wholly)

    def _saved(self, old: VectorSet, shard: Shard | None, graph: Graph | None) -> VectorSet:
        """With a new graph in place of the old one, and if one is given, one shard in place of all."""
        place = self.reader.folder, self.embedder.fingerprint
        shards = old.shards if shard is None else (shard.save(*place),) if len(shard) else ()
        return old._replace(shards=shards, graph=graph.save(*place) if graph else None)

    def _still_needed(self, shard: Shard) -> Shard:
        """A note may have been excluded while it was embedded."""
        return Shard.joined([shard], only=np.array(self.reader.required().text.catalogue.keys, np.int64))

    def _graph_of(self, vectors: Vectors, keys: Ints, graph: Graph | None) -> Graph | None:
        if hnsw.absence():
            return None
        done = 0
        for block_keys, block in vectors.blocks(vectors.places(keys)):
            self.job.progress("graph", done, len(keys))
            graph = graph or Graph.empty(vectors.dimensions, len(keys))
            graph.add(block_keys, block)
            done += len(block)
        if done:
            self.job.progress("graph", done, done)
        return graph

    def _has_spares(self, note_vectors: NoteVectors) -> bool:
        # An empty notes folder may be a drive that is not mounted, and hours of embedding hang on it.
        complete = len(note_vectors.needed) > 0 and len(note_vectors.missing) == 0
        return complete and len(note_vectors.vectors.keys) > len(note_vectors.needed) * (1 + _DEAD)

    def _graph_lags(self, note_vectors: NoteVectors) -> bool:
        fresh = np.isin(note_vectors.vectors.keys[note_vectors.fresh], note_vectors.needed).sum()
        return bool(fresh > _FRESH * (len(note_vectors.graph.keys) if note_vectors.graph else 0)) and not hnsw.absence()

    def _mending(self, error: DamageError) -> None:
        self.job.listener(Notice(f"The index was damaged ({error.fault}), so that part is being made again."))

    def _commit(self, change: Callable[[VectorSet], VectorSet], *, alone: bool = False) -> None:
        folder, fingerprint = self.reader.folder, self.embedder.fingerprint
        with folder.locked("writer", self.job.waiting()):
            snapshot = self.reader.required()
            new = change(snapshot.vectors(fingerprint))
            covered = len(folder.covered(new.shards, snapshot.text.catalogue.needed_keys()))
            others = {} if alone else snapshot.manifest.vectors
            sets = {**others, fingerprint: new._replace(model=self.embedder.name, covered=covered)}
            folder.publish(replace(snapshot.manifest, vectors=sets))
        self.job.listener(Published())


def _is_worth_growing(graph: Graph, vectors: Vectors, live: Ints) -> bool:
    return bool(np.isin(graph.keys, live).mean() > 1 - _DEAD / 2 and (vectors.places(graph.keys) >= 0).all())
