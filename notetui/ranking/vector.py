"""The vector side of a search: the nearest rows that the operators and filters allow."""

import math
from collections.abc import Collection
from typing import TYPE_CHECKING

from notetui.ranking.rows import Row
from notetui.ranking.text import POOL
from notetui.store.clauses import Clause
from notetui.store.text import Table, Text

if TYPE_CHECKING:
    from notetui.store.space import Space
    from notetui.store.vectors import Floats

_CROSSOVER = 750
"""Scanning n of N rows costs as much as over-fetching for them from the graph when n * n is this times N."""
_PASSAGES_A_NOTE = 2


class VectorSide:
    def __init__(self, text: Text, space: "Space", query: "Floats", unrelated: float, centroid: float) -> None:
        self.space = space
        self.unrelated = unrelated
        self._text = text
        self._query = query
        self._centroid = centroid
        self._known: dict[int, Row] = {}

    def pool(self, allowed: list[tuple[Table, Clause | None]]) -> list[Row]:
        rows = self.rows([key for table, clause in allowed for key in self._candidates(table, clause)]).values()
        sort_key = self._text.catalogue.sort_key
        return sorted(rows, key=lambda row: (-row.score, sort_key(row.key)))[:POOL]

    def rows(self, keys: Collection[int]) -> dict[int, Row]:
        """Of those that have a vector."""
        for key, each in self.space.similarities(self._query, [key for key in keys if key not in self._known]).items():
            cosine = round(each.best + self._centroid * (each.centroid - each.best), 6)
            self._known[key] = Row(key, cosine, {"vector": cosine}, None, cosine, each)
        return {key: self._known[key] for key in keys if key in self._known}

    def nearness(self, cosine: float) -> float:
        """From 0 for unrelated texts to 1 for the same, whatever the model."""
        return max(cosine - self.unrelated, 0.0) / (1 - self.unrelated)

    def _candidates(self, table: Table, allowed: Clause | None) -> list[int]:
        count = table.count(allowed) if allowed else table.size
        if not count:
            return []
        is_items = table is self._text.items
        everything = table.size + (self._text.notes.size if is_items else 0)
        if count == everything or count * count > _CROSSOVER * everything:
            wanted = math.ceil(POOL * _PASSAGES_A_NOTE * everything / count)
            while True:
                places, exhausted = self.space.nearest(self._query, wanted)
                found = self.space.rows_at(places, items=is_items)
                if allowed and count < table.size:
                    found = list(filter(table.scores(found, [allowed])[0].__contains__, found))
                if len(found) >= min(POOL, count):
                    return self.space.closest(self._query, found, POOL, self._text.catalogue.sort_key)
                # The graph may not reach every vector, and past a point it is the slower way.
                if exhausted or wanted > max(count, 10_000):
                    break
                wanted *= 3
        return self.space.closest(self._query, table.rows(allowed), POOL, self._text.catalogue.sort_key)
