"""Snapshots of an index. A reader never waits for a writer."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from notetui.errors import DamageError, NoIndexError
from notetui.store import files, hnsw, manifest
from notetui.store.files import File
from notetui.store.folder import IndexFolder
from notetui.store.manifest import Manifest, VectorSet
from notetui.store.text import TextIndex

if TYPE_CHECKING:
    from notetui.store.graph import Graph
    from notetui.store.note_vectors import NoteVectors
    from notetui.store.vectors import Shard

_T = TypeVar("_T")


class Snapshot(NamedTuple):
    manifest: Manifest
    text: TextIndex

    def vectors(self, fingerprint: str) -> VectorSet:
        return self.manifest.vectors.get(fingerprint, VectorSet(""))


class Reader:
    """Keeps what it has loaded for as long as the manifest names it."""

    def __init__(self, folder: IndexFolder) -> None:
        self.folder = folder
        self._seen: bytes | None = None
        self._snapshot: Snapshot | None = None
        self._text_lock = threading.Lock()
        # Apart, so that a text search never waits for a graph to load.
        self._vector_lock = threading.Lock()
        self._shards: dict[File, Shard] = {}
        self._graph: tuple[File, Graph] | None = None
        self._note_vectors: tuple[object, NoteVectors] | None = None

    def snapshot(self) -> Snapshot | None:
        """The index as it is now, verified; None if there is none yet, or it is yet to be converted."""
        with self._text_lock:
            return self.retrying(self._open)

    def required(self) -> Snapshot:
        if snapshot := self.snapshot():
            return snapshot
        if self.folder.manifest_bytes() is None:
            raise NoIndexError
        raise NoIndexError("The index is of an older release. Reading the notes again converts it, with its vectors.")

    def with_vectors(self, fingerprint: str) -> "tuple[Snapshot, NoteVectors]":
        def load() -> "tuple[Snapshot, NoteVectors]":
            snapshot = self.required()
            return snapshot, self._note_vectors_of(snapshot, snapshot.vectors(fingerprint))

        with self._vector_lock:
            return self.retrying(load)

    def shard(self, file: File) -> "Shard":
        from notetui.store.vectors import Shard

        files.verify(self.folder.path, file)
        return self._shards.get(file) or Shard.load(self.folder.path, file)

    def close(self) -> None:
        """Let go of what is loaded, without waiting for any search that still uses it."""
        self._seen = self._snapshot = self._graph = self._note_vectors = None
        self._shards = {}

    def retrying(self, load: Callable[[], _T]) -> _T:
        """A file that is gone is damage only if the manifest still names it."""
        failed_under: list[bytes | None] = []
        while True:
            try:
                return load()
            except DamageError:
                if (listing := self.folder.manifest_bytes()) in failed_under:
                    raise
                failed_under = [listing]

    def _open(self) -> Snapshot | None:
        data = self.folder.manifest_bytes()
        if data is None:
            return None
        old = self._snapshot
        current = old.manifest if old and data == self._seen else manifest.decoded(data, str(self.folder.path))
        if current.format < manifest.FORMAT:
            return None
        if old and old.text.generation == current.generation:
            # Reading a mapped file that has since been cut short would kill the process.
            old.text.verify()
            snapshot = old if current is old.manifest else Snapshot(current, old.text)
        else:
            snapshot = Snapshot(current, TextIndex(self.folder.path, current, old.text if old else None))
        self._seen, self._snapshot = data, snapshot
        return snapshot

    def _note_vectors_of(self, snapshot: Snapshot, listed: VectorSet) -> "NoteVectors":
        from notetui.store.graph import Graph
        from notetui.store.note_vectors import NoteVectors
        from notetui.store.vectors import Vectors

        state = (snapshot.text.generation, listed.shards, listed.graph)
        if (held := self._note_vectors) and held[0] == state:
            return held[1]
        self._note_vectors = held = None
        self._shards = shards = {file: self.shard(file) for file in listed.shards}
        if len({shard.codes.shape[1] for shard in shards.values()}) > 1:
            raise files.damaged("its vectors", "differ in their number of dimensions")
        vectors = Vectors(list(shards.values()))
        graph = self._graph
        if not graph or graph[0] != listed.graph:
            self._graph = graph = None  # before the next is loaded, since each may be large
            if listed.graph and not hnsw.absence():
                self._graph = graph = listed.graph, Graph.load(self.folder.path, listed.graph, vectors)
        note_vectors = NoteVectors(snapshot.text.catalogue, vectors, graph[1] if graph else None)
        self._note_vectors = state, note_vectors
        return note_vectors
