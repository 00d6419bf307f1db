"""Proof that stored vectors are the model's vectors for the stored text. Checksums and counts can't show that."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from notetui.errors import DamageError
from notetui.models.embedder import Embedder
from notetui.store.note_vectors import NoteVectors
from notetui.store.reader import Snapshot
from notetui.store.vectors import Floats, Ints, Vectors
from notetui.text.passages import Chunk, Splitting, split

_SAME = 0.99
"""The least cosine of a stored vector with a new one. Rounding to a byte leaves 0.9999."""
_LONG = 200
"""Passages of a note that is slow to split, and so is sampled last."""


class Sample(NamedTuple):
    row: int
    passage: Chunk
    vector: Floats


def passages_of(snapshot: Snapshot, position: int) -> list[Chunk]:
    """A note's opening, passages and items, in the order of its keys."""
    note = snapshot.text.load(snapshot.text.catalogue.row(position)).note
    return split(note, Splitting(*snapshot.manifest.splitter[1:]), snapshot.text.boilerplate.lines).all


def samples(snapshot: Snapshot, embedder: Embedder, keys: Ints, count: int) -> Iterator[Sample]:
    """Passages spread evenly over those of `keys` that are in use, embedded anew."""
    catalogue = snapshot.text.catalogue
    used = np.array(catalogue.keys, np.int64)
    slots = np.flatnonzero(np.isin(used, keys))
    short = slots[np.repeat(np.array(catalogue.passages) < _LONG, np.diff(catalogue.starts))[slots]]
    slots = short if len(short) >= count else slots
    for slot in (
        np.unique(np.linspace(0, len(slots) - 1, min(count, len(slots)) + 2)[1:-1].round()) if len(slots) else ()
    ):
        at = int(slots[int(slot)])
        position = bisect_right(catalogue.starts, at) - 1
        for passage in passages_of(snapshot, position):
            if passage.key == used[at]:
                yield Sample(catalogue.row(position), passage, embedder.passage(passage.text))
                break


def check_vectors(snapshot: Snapshot, embedder: Embedder, vectors: Vectors, count: int) -> list[Sample]:
    if not all(shard.is_sound for shard in vectors.shards):
        raise DamageError("some of its vectors are zero")
    found = list(samples(snapshot, embedder, vectors.keys, count))
    for sample in found:
        place = vectors.places(np.array([sample.passage.key]))
        if vectors.dimensions != len(sample.vector) or vectors.cosines(sample.vector, place)[0] < _SAME:
            whose = snapshot.text.catalogue.id_of(sample.row)
            raise embedder.disagreement(f"the vector of {whose} is not what {embedder.name} gives for its text")
    # None of them may be in use, but new ones are to be stored beside them.
    if len(vectors.keys) and not found and vectors.dimensions != len(embedder.passage("")):
        raise embedder.disagreement(f"its vectors are not as long as those of {embedder.name}")
    return found


def check(snapshot: Snapshot, note_vectors: NoteVectors, embedder: Embedder, count: int = 2) -> list[Sample]:
    """The quick probe: a few stored vectors are right, and the graph gives true cosines near them."""
    found = check_vectors(snapshot, embedder, note_vectors.vectors, count)
    for sample in found if note_vectors.graph else ():
        assert note_vectors.graph
        keys, cosines = note_vectors.graph.nearest(sample.vector, 20)
        places = note_vectors.vectors.places(keys)
        true = note_vectors.vectors.cosines(sample.vector, places[places >= 0])
        is_lost = sample.passage.key in note_vectors.graph.keys and not (places >= 0).any()
        if is_lost or not np.allclose(cosines[places >= 0], true, atol=1e-3):
            raise DamageError("its graph does not agree with its vectors")
    return found
