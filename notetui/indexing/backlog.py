"""What is still to be embedded, in the order that helps most: what a search has just found, then the newest notes."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from notetui.indexing.probe import passages_of
from notetui.store.reader import Snapshot
from notetui.text.passages import Chunk, opening

Found = Callable[[], Iterable[str]]
"""Gives the ids of the first hits of the latest search."""

_PASSAGES_OF_A_HIT = 12
"""More would let one long note hold up the other hits."""


class Backlog:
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
            yield from self._taken(passages_of(self._snapshot, position)[1:])

    def _taken(self, passages: Iterable[Chunk]) -> Iterator[tuple[int, str]]:
        for passage in passages:
            if (key := passage.key) in self._missing:
                self._missing.remove(key)
                yield key, passage.text
