"""An index's vectors, read and made up. This reaches below the library, which rightly offers neither."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from notetui.indexing import probe
from notetui.indexing.job import Job
from notetui.indexing.vector_writer import VectorWriter
from notetui.models.embedder import Embedder
from notetui.store.folder import IndexFolder
from notetui.store.reader import Reader
from notetui.store.vectors import Floats, Ints, Shard, Vectors

SYNTHETIC = (
    "synthetic where none could be borrowed (blends of two real vectors, plus noise); "
    "the probe of stored vectors runs, but its comparison is switched off"
)
_FEWEST_REAL = 64
_BLOCK = 8192


def stored(index: Path, embedder: Embedder) -> Vectors:
    reader = Reader(IndexFolder(index))
    manifest = reader.folder.manifest()
    listed = manifest.vectors.get(embedder.fingerprint) if manifest else None
    return Vectors([reader.shard(file) for file in listed.shards] if listed else [])


def notes_without(index: Path, fingerprint: str) -> int:
    """How many notes have no vector at all."""
    found = Reader(IndexFolder(index)).with_vectors(fingerprint)
    assert found
    catalogue = found[0].text.catalogue
    centroids = found[1].centroids([catalogue.row(position) for position in range(len(catalogue))])
    return int((~centroids.any(axis=1)).sum())


def blocks(vectors: Vectors) -> Iterator[Floats]:
    return (block for _, block in vectors.blocks(np.arange(len(vectors.keys))))


def make_up(index: Path, embedder: Embedder, lenders: Sequence[Path]) -> None:
    """Gives each passage that lacks a vector one that is clustered like real ones, though unrelated to its text."""
    writer = VectorWriter(Reader(IndexFolder(index)), embedder, Job(lambda _: None))
    with writer.reader.folder.locked("embedder", writer.job.waiting()):
        snapshot, note_vectors = writer.opened()
        if not len(note_vectors.missing):
            return
        real = [block for lender in lenders for block in blocks(stored(lender, embedder))]
        # A small set would otherwise be embedded whole, only to have its vectors made up.
        if sum(map(len, real)) < (count := min(_FEWEST_REAL, len(note_vectors.missing) // 10 + 2)):
            real += [each.vector[None] for each in probe.samples(snapshot, embedder, note_vectors.missing, count)]
        writer.add(Shard.joined(list(_blends(note_vectors.missing, np.concatenate(real)))))


def _blends(keys: Ints, real: Floats) -> Iterator[Shard]:
    random = np.random.default_rng(0)
    for start in range(0, len(keys), _BLOCK):
        some = keys[start : start + _BLOCK]
        near, far = (real[random.integers(len(real), size=len(some))] for _ in range(2))
        noise = random.standard_normal(near.shape, np.float32) / np.sqrt(near.shape[1])
        # About 0.85 from the nearer one, as two passages on one subject are.
        yield Shard.of(some.tolist(), (near + 0.5 * far + 0.3 * noise).astype(np.float32))
