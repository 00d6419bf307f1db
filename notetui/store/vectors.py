"""One model's vectors, addressed by the hash of the text that each was made from."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notetui.store import files
from notetui.store.files import File
from notetui.store.folder import SHARD_HEADER, IndexFolder, shard_shape

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Codes = NDArray[np.int8]

_BLOCK = 256


class Shard:
    """Vectors at a byte a dimension. Only their direction counts, so each is scaled to use the byte's whole range."""

    def __init__(self, keys: Ints, codes: Codes) -> None:
        self.keys = keys
        self.codes = codes
        lengths = np.sqrt(np.einsum("ij,ij->i", codes, codes, dtype=np.float32))
        self.is_sound = bool(lengths.all())
        self.scales: Floats = 1 / np.maximum(lengths, np.float32(1))

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def of(cls, keys: Sequence[int], vectors: Floats) -> "Shard":
        largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-30)
        return cls(np.array(keys, np.int64), np.rint(vectors * (127 / largest)).astype(np.int8))

    @classmethod
    def joined(cls, parts: Sequence["Shard"], only: Ints | None = None) -> "Shard":
        """Each key once, in order; with `only`, just those keys."""
        keys, first = np.unique(np.concatenate([part.keys for part in parts]), return_index=True)
        kept = np.ones(len(keys), bool) if only is None else np.isin(keys, only)
        return cls(keys[kept], np.concatenate([part.codes for part in parts])[first[kept]])

    @classmethod
    def load(cls, folder: Path, file: File) -> "Shard":
        data = files.read(folder, file)
        count, dimensions = shard_shape(data, len(data))
        codes = np.frombuffer(data, np.int8, count * dimensions, SHARD_HEADER + 8 * count)
        return cls(np.frombuffer(data, "<i8", count, SHARD_HEADER), codes.reshape(count, dimensions))

    def save(self, folder: IndexFolder, fingerprint: str) -> File:
        temporary = folder.temporary()
        with temporary.open("wb") as file:
            file.write(self.codes.shape[1].to_bytes(SHARD_HEADER, "little"))
            file.write(self.keys.astype("<i8").data)
            file.write(np.ascontiguousarray(self.codes).data)
        return folder.keep(temporary, fingerprint, "vectors")


class Vectors:
    """Several shards as one. A vector's place counts through them all."""

    def __init__(self, parts: Sequence[Shard]) -> None:
        self.shards = parts
        self.keys: Ints = np.concatenate([np.empty(0, np.int64), *(part.keys for part in parts)])
        self.dimensions = parts[0].codes.shape[1] if parts else 0
        self._order = np.argsort(self.keys, kind="stable")
        self._sorted = self.keys[self._order]

    def places(self, keys: Ints) -> Ints:
        """-1 for a key that has no vector."""
        if not len(self.keys):
            return np.full(len(keys), -1)
        at = np.searchsorted(self._sorted, keys).clip(max=len(self.keys) - 1)
        return np.where(self._sorted[at] == keys, self._order[at], -1)

    def _by_shard(self, places: Ints) -> Iterator[tuple[Ints, Shard, Ints]]:
        """Indexes into `places`, their shard, and their places within it; in blocks that stay in the cache."""
        start = 0
        for shard in self.shards:
            inside = np.flatnonzero((places >= start) & (places < start + len(shard)))
            for at in range(0, len(inside), _BLOCK):
                yield inside[at : at + _BLOCK], shard, places[inside[at : at + _BLOCK]] - start
            start += len(shard)

    def take(self, places: Ints, into: Floats | None = None) -> Floats:
        """As unit vectors."""
        found = np.empty((len(places), self.dimensions), np.float32) if into is None else into
        for indexes, shard, local in self._by_shard(places):
            found[indexes] = shard.codes[local] * shard.scales[local, None]
        return found

    def blocks(self, places: Ints) -> Iterator[tuple[Ints, Floats]]:
        """Keys and vectors, a few at a time, since as floats they take four times the memory."""
        for start in range(0, len(places), 8 * _BLOCK):
            some = places[start : start + 8 * _BLOCK]
            yield self.keys[some], self.take(some)

    def cosines(self, query: Floats, places: Ints) -> Floats:
        found = np.zeros(len(places), np.float32)
        for indexes, shard, local in self._by_shard(places):
            # Unlike a matrix product, this gives a vector the same last digits wherever it stands.
            products = np.einsum("ij,j->i", shard.codes.take(local, axis=0).astype(np.float32), query)
            found[indexes] = products * shard.scales[local]
        return found
