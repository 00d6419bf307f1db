"""The way to the models and the stored vectors. It proves that the two agree before a search relies on them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from notetui.errors import ModelError, NotetuiError
from notetui.models.loader import Models
from notetui.search.semantic import Meaning
from notetui.store.reader import Reader, Snapshot
from notetui.store.text import TextIndex

if TYPE_CHECKING:
    from notetui.store.note_vectors import NoteVectors


class VectorGate:
    def __init__(self, reader: Reader, models: Models) -> None:
        self.reader = reader
        self.models = models
        self._probed: object = None

    def current(self) -> "tuple[Snapshot, NoteVectors]":
        embedder = self.models.embedder()
        snapshot, note_vectors = self.reader.with_vectors(embedder.fingerprint)
        listed = snapshot.vectors(embedder.fingerprint)
        if len(note_vectors.needed) and not note_vectors.vectors_in_use:
            raise ModelError(f"No note has a vector from {embedder.name} yet.", needs_indexing=True)
        if (embedder, listed.graph, listed.shards[:1]) != self._probed:
            from notetui.indexing import probe

            probe.check(snapshot, note_vectors, embedder)
            self._probed = embedder, listed.graph, listed.shards[:1]
        return snapshot, note_vectors

    def is_sound(self) -> bool:
        try:
            self.current()
        except NotetuiError:
            return False
        return True

    def open(self, text: TextIndex) -> Meaning:
        snapshot, note_vectors = self.current()
        if snapshot.text is not text:
            # The search began before a commit. Vectors are addressed by content, so today's serve its notes too.
            note_vectors = note_vectors.of(text.catalogue)
        return Meaning(note_vectors, self.models.query_vector, self.models.embedder().unrelated_cosine)

    def prefetch(self, query: str) -> None:
        self.models.prefetch(query)

    def rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        return self.models.reranker().scores(query, passages)
