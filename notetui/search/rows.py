"""A ranking: one order of rows, of which a page is a slice."""

import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from notetui.search.results import Verdict


class Similarity(Struct, frozen=True, gc=False):
    best: float
    """The cosine of the row's nearest vector."""
    centroid: float
    """The cosine of the mean of a note's passages."""
    slot: int
    """Which of the note's vectors is the nearest: 0 for the opening, then its passages, then its items."""


class TextScore(Struct, frozen=True, gc=False):
    bm25: float
    tier: int
    """How many signs of an exact match the row has. It stands above every row with fewer, whatever their BM25."""
    total: float
    """The text ranking's score, in which each tier is a step that no BM25 reaches."""


NO_WORDS = TextScore(0.0, 0, 0.0)


class Row(Struct, frozen=True, gc=False):
    address: int
    """Where it is in the index."""
    score: float
    shares: dict[str, float]
    words: TextScore | None = None
    vector: float | None = None
    similarity: Similarity | None = None
    rerank: float | None = None

    @classmethod
    def by_words(cls, address: int, score: TextScore) -> "Row":
        return cls(address, score.total, {"text": score.total}, score)

    @property
    def text(self) -> float | None:
        return self.words.total if self.words else None

    def with_shares(self, **shares: float) -> "Row":
        """The score is always their sum, rounded so that a tie is a tie on every machine."""
        merged = {**self.shares, **{name: round(share, 6) for name, share in shares.items()}}
        return replace(self, shares=merged, score=round(sum(merged.values()), 6))


def untied(ordered: Iterable[tuple[float, int]], tie: Callable[[int], Any]) -> Iterator[tuple[float, int]]:
    """(score, row) as they come, but with each run of equal scores in the order of `tie`."""
    for _, group in groupby(ordered, itemgetter(0)):
        level = list(group)
        yield from level if len(level) == 1 else sorted(level, key=lambda pair: tie(pair[1]))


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

    @property
    def depth(self) -> int:
        """How many rows it holds by now."""
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return self.after(0)

    def after(self, start: int) -> Iterator[Row]:
        while rows := self.rows(start, start + 16):
            yield from rows
            start += len(rows)

    def find(self, address: int) -> tuple[int, Row] | None:
        """A row and its rank."""
        return next(((rank, row) for rank, row in enumerate(self, 1) if row.address == address), None)
