"""The notes of one snapshot as vectors: which are near a query, and how near."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from notetui.store.addresses import ITEM_BITS, ITEM_MASK
from notetui.store.catalogue import Catalogue
from notetui.store.graph import Graph
from notetui.store.manifest import coverage
from notetui.store.vectors import Floats, Ints, Vectors
from notetui.text.passages import NO_VECTOR

Reals = NDArray[np.float64]


class Similarities(NamedTuple):
    """A value for each of some rows; NaN for one that has no vector."""

    best: Reals
    """The cosine of the row's nearest vector."""
    centroid: Reals
    """The cosine of the mean of a note's passages."""
    slot: Ints
    """Which of the note's vectors is the nearest: 0 for the opening, then its passages, then its items."""


class NoteVectors:
    """A slot is one use of a vector by a note. Identical passages have a slot each, and one vector."""

    def __init__(self, catalogue: Catalogue, vectors: Vectors, graph: Graph | None) -> None:
        self.vectors = vectors
        self.graph = graph
        self._numbers = np.array(catalogue.numbers, np.int64)
        self._passages = np.array(catalogue.passages, np.int64)
        self._keys = np.array(catalogue.keys, np.int64)
        sizes = 1 + self._passages + np.array(catalogue.items, np.int64)
        self._starts = np.concatenate([[0], np.cumsum(sizes)])
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        self._offsets = np.arange(len(self._keys)) - self._starts[self._owners]
        self._is_item = self._offsets > self._passages[self._owners]
        self._lengths = np.full(len(sizes), np.nan)

        self._places = vectors.places(self._keys)
        is_needed = (self._offsets > 0) & (self._keys != NO_VECTOR)
        self._lacking = (self._places < 0) & is_needed
        # An opening stands in only until the passages are there.
        unfinished = np.zeros(len(sizes), bool)
        unfinished[self._owners[self._lacking & ~self._is_item]] = True
        self._places[self._starts[:-1][~unfinished]] = -1

        self.needed: Ints = np.unique(self._keys[is_needed])
        """The keys of all passages and items."""
        self.missing: Ints = np.unique(self._keys[self._lacking])
        in_use = np.unique(self._places[self._places >= 0])
        self.vectors_in_use = len(in_use)
        self.fresh: Ints = in_use[~np.isin(vectors.keys[in_use], graph.keys)] if graph else in_use
        """The places of the vectors that the graph lacks. Each search scans them."""

    def of(self, catalogue: Catalogue) -> "NoteVectors":
        """The same vectors, for the notes of another generation of the text."""
        return NoteVectors(catalogue, self.vectors, self.graph)

    @property
    def coverage(self) -> float:
        return coverage(len(self.needed) - len(self.missing), len(self.needed))

    def unfinished(self) -> list[int]:
        """The positions of the notes that lack a vector."""
        positions: list[int] = np.unique(self._owners[self._lacking]).tolist()
        return positions

    @cached_property
    def _by_place(self) -> tuple[Ints, Ints]:
        order = np.argsort(self._places, kind="stable")
        return order, self._places[order]

    def nearest(self, query: Floats, count: int) -> tuple[Ints, bool]:
        """The places of the nearest vectors, nearest first, and whether there are no more."""
        places, cosines = self.fresh, self.vectors.cosines(query, self.fresh)
        if self.graph:
            keys, theirs = self.graph.nearest(query, count)
            places, cosines = np.concatenate([places, self.vectors.places(keys)]), np.concatenate([cosines, theirs])
        places = places[np.argsort(-cosines, kind="stable")[:count]]
        return places[places >= 0], len(places) < count

    def recall(self, queries: Sequence[Floats], count: int = 10) -> float:
        """The share of the truly nearest vectors that the graph finds."""
        if not self.graph or not queries:
            return 1.0
        places = self.vectors.places(self.graph.keys)
        matrix = np.stack(queries).T
        nearest = np.empty((0, len(queries)), np.float32)
        for _, block in self.vectors.blocks(places[places >= 0]):
            nearest = np.sort(np.concatenate([nearest, block @ matrix]), axis=0)[-count:]
        found = 0
        for n, query in enumerate(queries if len(nearest) else ()):
            given = self.vectors.places(self.graph.nearest(query, 5 * count)[0])
            found += int((self.vectors.cosines(query, given[given >= 0][:count]) >= nearest[0, n] - 1e-5).sum())
        return found / max(nearest.size, 1)

    def rows_at(self, places: Ints, *, items: bool) -> list[int]:
        """The notes, or the items, that use these vectors, in the same order and each once."""
        order, by_place = self._by_place
        slots = order[_ranges(np.searchsorted(by_place, places), np.searchsorted(by_place, places, "right"))]
        slots = slots[self._is_item[slots]] if items else slots
        owners = self._owners[slots]
        rows = (self._numbers[owners] << ITEM_BITS) + (self._offsets[slots] - self._passages[owners] if items else 0)
        return list(dict.fromkeys(rows.tolist()))

    def _slots(self, rows: Sequence[int]) -> tuple[Ints, Ints]:
        """The rows' slots that have a vector, and for each the index of its row."""
        given = np.array(rows, np.int64)
        positions, items = np.searchsorted(self._numbers, given >> ITEM_BITS), given & ITEM_MASK
        starts = self._starts[positions] + np.where(items, self._passages[positions] + items, 0)
        stops = np.where(items, starts + 1, self._starts[positions + 1])
        slots, whose = _ranges(starts, stops), np.repeat(np.arange(len(given)), stops - starts)
        present = self._places[slots] >= 0
        return slots[present], whose[present]

    def closest(self, query: Floats, rows: Sequence[int], count: int) -> list[int]:
        """Of the rows, those with the nearest vectors, by an exact scan. More than `count` if some are level."""
        if len(rows) <= count:
            return list(rows)
        slots, whose = self._slots(rows)
        best, starts = np.full(len(rows), -np.inf, np.float32), _starts_of_runs(whose)
        best[whose[starts]] = np.maximum.reduceat(self.vectors.cosines(query, self._places[slots]), starts)
        cut = max(np.partition(best, -count)[-count], -2)
        return [rows[index] for index in np.flatnonzero(best >= cut).tolist()]

    def similarities(self, query: Floats, rows: Sequence[int]) -> Similarities:
        slots, whose = self._slots(rows)
        cosines = self.vectors.cosines(query, self._places[slots])
        best, slot = np.full(len(rows), np.nan), np.zeros(len(rows), np.int64)
        starts = _starts_of_runs(whose)
        best[whose[starts]] = np.maximum.reduceat(cosines, starts)
        level = np.flatnonzero(cosines == best[whose])
        nearest = level[_starts_of_runs(whose[level])]
        slot[whose[nearest]] = self._offsets[slots[nearest]]

        # The cosine with a sum of vectors is the sum of their cosines over its length, and the length can be kept.
        chosen = self._of_centroid(slots, whose)
        sums = np.bincount(whose[chosen], cosines[chosen], len(rows))
        lengths = np.ones(len(rows))
        several = np.flatnonzero(np.bincount(whose[chosen], minlength=len(rows)) > 1)
        positions = np.searchsorted(self._numbers, np.array(rows, np.int64)[several] >> ITEM_BITS)
        if (unknown := np.isnan(self._lengths[positions])).any():
            self._lengths[positions[unknown]] = np.linalg.norm(self._sums([rows[n] for n in several[unknown]]), axis=1)
        lengths[several] = np.maximum(self._lengths[positions], 1e-9)
        return Similarities(best, np.where(np.isnan(best), np.nan, sums / lengths), slot)

    def passage_cosines(self, query: Floats, row: int) -> dict[int, float]:
        """By the passage's number. While the opening stands in, it counts as the first."""
        slots = self._slots([row])[0]
        slots = slots[~self._is_item[slots]]
        cosines = self.vectors.cosines(query, self._places[slots])
        return dict(zip((self._offsets[slots] - 1).clip(0).tolist(), cosines.tolist(), strict=True))

    def centroids(self, rows: Sequence[int]) -> Floats:
        """The direction of each row as a whole; zero for one without vectors."""
        sums = self._sums(rows)
        centroids: Floats = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), np.float32(1e-9))
        return centroids

    def _of_centroid(self, slots: Ints, whose: Ints) -> NDArray[np.bool_]:
        """A note's passages; failing those, whatever the row has."""
        chosen: NDArray[np.bool_] = ~self._is_item[slots]
        chosen |= np.bincount(whose, chosen)[whose] == 0
        return chosen

    def _sums(self, rows: Sequence[int]) -> Floats:
        slots, whose = self._slots(rows)
        chosen = self._of_centroid(slots, whose)
        sums, whose = np.zeros((len(rows), self.vectors.dimensions), np.float32), whose[chosen]
        for _, block in self.vectors.blocks(self._places[slots[chosen]]):
            starts = _starts_of_runs(whose[: len(block)])
            sums[whose[starts]] += np.add.reduceat(block, starts)
            whose = whose[len(block) :]
        return sums


def _starts_of_runs(values: Ints) -> Ints:
    is_new = np.ones(len(values), bool)
    is_new[1:] = values[1:] != values[:-1]
    return np.flatnonzero(is_new)


def _ranges(starts: Ints, stops: Ints) -> Ints:
    """The ranges, end to end."""
    lengths = stops - starts
    found: Ints = np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
    return found
