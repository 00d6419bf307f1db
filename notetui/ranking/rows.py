"""A ranking: one order of rows, of which a page is a slice."""

import threading
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from notetui.ranking.results import Verdict

if TYPE_CHECKING:
    from notetui.store.space import Similarity


class Row(NamedTuple):
    key: int
    """Its row in the index."""
    score: float
    shares: dict[str, float]
    text: float | None = None
    vector: float | None = None
    similarity: "Similarity | None" = None
    rerank: float | None = None

    def with_shares(self, **shares: float) -> "Row":
        """The score is always their sum, rounded so that a tie is a tie on every machine."""
        merged = {**self.shares, **{name: round(share, 6) for name, share in shares.items()}}
        return self._replace(shares=merged, score=round(sum(merged.values()), 6))


class Ranking:
    """Takes from `rows` only as deep as it is asked, and remembers them."""

    def __init__(self, rows: Iterable[Row], total: int, verdict: Verdict = "unchecked") -> None:
        self.total = total
        self.verdict: Verdict = verdict if total else "none"
        self._coming = iter(rows)
        self._rows: list[Row] = []
        self._lock = threading.Lock()

    def rows(self, start: int, stop: int) -> list[Row]:
        with self._lock:
            if len(self._rows) < min(stop, self.total):
                self._rows += islice(self._coming, min(stop, self.total) - len(self._rows))
            return self._rows[start:stop]

    def __iter__(self) -> Iterator[Row]:
        return self.after(0)

    def after(self, start: int) -> Iterator[Row]:
        while rows := self.rows(start, start + 16 + start // 4):
            yield from rows
            start += len(rows)

    def find(self, key: int) -> tuple[int, Row] | None:
        """A row and its rank."""
        return next(((rank, row) for rank, row in enumerate(self, 1) if row.key == key), None)
