"""The vector side of a search: the nearest rows that the operators and filters allow."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from notetui.search.lexical.ranking import POOL
from notetui.search.rows import Row, Similarity
from notetui.settings import RankingSettings
from notetui.store.clauses import Clause
from notetui.store.note_vectors import NoteVectors, Reals, Similarities
from notetui.store.text import TermTable, TextIndex
from notetui.store.vectors import Floats

_Cosine = TypeVar("_Cosine", float, Reals)

_CROSSOVER = 3000
"""Scanning n of N rows costs as much as over-fetching for them from the graph when n * n is this times N."""
_PASSAGES_A_NOTE = 2
_SCAN_GAIN = 4
"""How many vectors a scan reads in the time that the graph takes to give one."""
_LEAST_TRUST, _LATENESS = 0.4, 10
"""Chosen by benchmark/ranking/stages.py."""
GIVING_WAY = 0.5
"""What is left of the relatedness of a template, or of a note that is only its title. Chosen by `own_words`."""


class Cosines:
    """The exact cosines of some rows. Rows are made of them only when they are asked for, which few are."""

    def __init__(self, addresses: Sequence[int], found: Similarities, cosines: Reals) -> None:
        self.addresses = addresses
        self.found = found
        self.cosines = cosines

    def row(self, at: int) -> Row | None:
        """None if it has no vector."""
        cosine, found = float(self.cosines[at]), self.found
        if math.isnan(cosine):
            return None
        similarity = Similarity(float(found.best[at]), float(found.centroid[at]), int(found.slot[at]))
        return Row(self.addresses[at], cosine, {"vector": cosine}, None, cosine, similarity)


class Pool:
    """The nearest rows, nearest first."""

    def __init__(self, measured: Cosines, text: TextIndex, size: int = POOL) -> None:
        self._measured = measured
        self._order = descending(measured.cosines, measured.addresses, text)[:size]
        self.addresses = [measured.addresses[at] for at in self._order]
        self.best: Reals = measured.found.best[self._order]
        """The cosine of each one's nearest vector."""

    def __iter__(self) -> Iterator[Row]:
        return filter(None, map(self._measured.row, self._order))


def descending(scores: Reals, addresses: Sequence[int], text: TextIndex) -> list[int]:
    """The indexes of the scores that are numbers, from the highest down. Ties are in the order of their ids."""
    order = np.argsort(-scores)[: np.count_nonzero(~np.isnan(scores))]
    ordered = scores[order]
    edges = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    found: list[int] = order.tolist()
    for tie in np.flatnonzero(edges[1:] - edges[:-1] > 1):
        level = slice(edges[tie], edges[tie + 1])
        found[level] = sorted(found[level], key=lambda at: text.catalogue.sort_key(addresses[at]))
    return found


class VectorRanker:
    def __init__(
        self,
        text: TextIndex,
        note_vectors: NoteVectors,
        query: Floats,
        allowed: list[tuple[TermTable, Clause | None]],
        unrelated: float,
        centroid: float,
    ) -> None:
        self.note_vectors = note_vectors
        self.unrelated = unrelated
        self._text = text
        self.query = query
        self._centroid = centroid
        addresses = [address for table, clause in allowed for address in self._candidates(table, clause)]
        self.nearest = Pool(self.measure(addresses), text)

    def admit(self, table: TermTable, allowed: Clause, count: int) -> None:
        """Adds the nearest of some rows to the pool."""
        more = Pool(self.measure(self._candidates(table, allowed)), self._text, count).addresses
        addresses = list(dict.fromkeys([*self.nearest.addresses, *more]))
        self.nearest = Pool(self.measure(addresses), self._text, len(addresses))

    def among(self, addresses: Sequence[int], count: int) -> Pool:
        """The nearest of any rows, by an exact scan."""
        return Pool(self.measure(self.note_vectors.closest(self.query, addresses, count)), self._text, count)

    def measure(self, addresses: Sequence[int]) -> Cosines:
        found = self.note_vectors.similarities(self.query, addresses)
        cosines = found.best + self._centroid * (found.centroid - found.best)
        if giving_way := self._text.giving_way:
            lowered = np.fromiter(map(giving_way.__contains__, addresses), bool) & (cosines > self.unrelated)
            cosines[lowered] -= (1 - GIVING_WAY) * (cosines[lowered] - self.unrelated)
        return Cosines(addresses, found, cosines.round(6))

    @property
    def trust(self) -> float:
        """An opening says little, and a note with vectors would pass a better one without. So little, until the end."""
        return float(_LEAST_TRUST + (1 - _LEAST_TRUST) * self.note_vectors.coverage**_LATENESS)

    def weighed(self, settings: RankingSettings) -> RankingSettings:
        return replace(settings, vector=settings.vector * self.trust, feedback=settings.feedback * self.trust)

    def compared(self, other: Floats, addresses: Sequence[int]) -> tuple[float, float]:
        """Another query's cosine with this one, and with the nearest vector of these rows."""
        return float(other @ self.query), float(np.nanmax(self.note_vectors.similarities(other, addresses).best))

    def of_passages(self, address: int) -> dict[int, float]:
        """The relatedness of each of a note's passages that has a vector, by its number."""
        cosines = self.note_vectors.passage_cosines(self.query, address)
        return {number: self.relatedness(cosine) for number, cosine in cosines.items()}

    def relatedness(self, cosine: _Cosine) -> _Cosine:
        """From 0 for unrelated texts to 1 for the same, whatever the model."""
        scaled = (cosine - self.unrelated) / (1 - self.unrelated)
        return (scaled + abs(scaled)) / 2

    def _candidates(self, table: TermTable, allowed: Clause | None) -> list[int]:
        count = table.count(allowed) if allowed else table.size
        if not count:
            return []
        is_items = table is self._text.items
        everything = table.size + (self._text.notes.size if is_items else 0)
        if count == everything or count * count > _CROSSOVER * everything:
            wanted = math.ceil(POOL * _PASSAGES_A_NOTE * everything / count)
            while True:
                places, exhausted = self.note_vectors.nearest(self.query, wanted)
                found = self.note_vectors.rows_at(places, items=is_items)
                if allowed and count < table.size:
                    found = list(filter(table.scores(found, [allowed])[0].__contains__, found))
                if len(found) >= min(POOL, count):
                    return self.note_vectors.closest(self.query, found, 2 * POOL)
                wanted = math.ceil(wanted * 1.5 * POOL / max(len(found), POOL / 20))
                # The graph may not reach every vector, and past a point it is the slower way.
                if exhausted or wanted > self.note_vectors.vectors_in_use * count / everything / _SCAN_GAIN:
                    break
        return self.note_vectors.closest(self.query, table.rows(allowed, count), 2 * POOL)
