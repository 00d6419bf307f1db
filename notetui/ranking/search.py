"""One query on one snapshot of the index: its rankings, each made when it is first asked for, and their pages."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from notetui.query.tree import Query
from notetui.ranking import fusion, verdict
from notetui.ranking.advice import advice
from notetui.ranking.hits import hit, nearest_passage
from notetui.ranking.hybrid import Hybrid
from notetui.ranking.marks import Marker
from notetui.ranking.results import Hit, Mode, Sort, Verdict
from notetui.ranking.rows import Ranking, Row
from notetui.ranking.text import TextSide
from notetui.ranking.vector import VectorSide
from notetui.settings import RankingSettings
from notetui.store.catalogue import ITEM_MASK
from notetui.store.text import Text
from notetui.text.markup import plain

if TYPE_CHECKING:
    from notetui.store.space import Space
    from notetui.store.vectors import Floats

RERANKED = 10
DIVERSIFIED = 30

Rerank = Callable[[str, Sequence[str]], list[float]]


class Meaning(NamedTuple):
    """What the vector side needs."""

    space: "Space"
    embed: Callable[[str], "Floats"]
    unrelated: float


class View(NamedTuple):
    """Which of a query's rankings."""

    mode: Mode
    rerank: bool = False
    sort: Sort = "relevance"
    min_similarity: float | None = None


class TextSearch:
    """The part of a search that needs no model, and so never waits for one."""

    def __init__(self, typed: str, query: Query, text: Text, settings: RankingSettings, *, literal: bool) -> None:
        self.query = query
        self.text = text
        self.settings = settings
        self.side = TextSide(text, query, settings, correct=not literal)
        self.warnings = list(dict.fromkeys(advice(typed, query, text, self.side)))
        self._sorted: dict[Sort, Ranking] = {}

    def ranking(self, sort: Sort = "relevance") -> Ranking:
        if sort not in self._sorted:
            self._sorted[sort] = self.by_date(self.side.ranking, sort)
        return self._sorted[sort]

    def by_date(self, ranking: Ranking, sort: Sort) -> Ranking:
        if sort == "relevance":
            return ranking
        catalogue, sign = self.text.catalogue, -1 if sort == "newest" else 1
        rows = sorted(ranking, key=lambda row: sign * catalogue.times[catalogue.position(row.key)])
        return Ranking(rows, ranking.total, ranking.verdict)

    @cached_property
    def marker(self) -> Marker:
        return Marker(self.side.lexicon.ranked, self.side.branches[0].scoring.rarities())

    def hits(self, rows: list[Row], first_rank: int) -> list[Hit]:
        matching = [row.key for row in rows if row.text]
        fields = self.side.fields(matching) if matching else {}
        return [
            hit(self.text, rank, row, fields.get(row.key, {}), self.marker) for rank, row in enumerate(rows, first_rank)
        ]


class VectorSearch:
    """The vector and hybrid rankings."""

    def __init__(self, search: TextSearch, meaning: Meaning, rerank: Rerank) -> None:
        self._search = search
        self._rerank = rerank
        self._rankings: dict[View, Ranking] = {}
        self._lock = threading.RLock()
        query = meaning.embed(search.query.meaning)
        self.side = VectorSide(search.text, meaning.space, query, meaning.unrelated, search.settings.centroid)
        self._nearest = self.side.pool([(branch.table, branch.allowed) for branch in search.side.branches])

    @cached_property
    def hybrid(self) -> Hybrid:
        search = self._search
        return Hybrid(search.side, self.side, self._nearest, search.text.catalogue, search.settings)

    def ranking(self, view: View) -> Ranking:
        with self._lock:
            if view in self._rankings:
                return self._rankings[view]
        # Outside the lock, since the reranker is slow. Should two threads both make it, they make the same.
        ranking = self._made(view)
        with self._lock:
            return self._rankings.setdefault(view, ranking)

    def _made(self, view: View) -> Ranking:
        if view.sort != "relevance":
            return self._search.by_date(self.ranking(view._replace(sort="relevance")), view.sort)
        if view.min_similarity is not None:
            whole = self.ranking(view._replace(min_similarity=None))
            rows = [row for row in whole if row.vector is not None and row.vector >= view.min_similarity]
            return Ranking(rows, len(rows), self._verdict(rows))
        if view.mode == "vector":
            return Ranking(self._nearest, len(self._nearest), self._verdict(self._nearest))
        fused = Ranking(self.hybrid.rows(), self.hybrid.total)
        top = fused.rows(0, DIVERSIFIED)
        found, settings = self._verdict(top), self._search.settings
        if view.rerank:
            logits = self._rerank(self._search.query.meaning, [self.passage(row) for row in top[:RERANKED]])
            top[:RERANKED] = fusion.reranked(top[:RERANKED], logits, settings.rerank_weight)
        if settings.mmr:
            centroids = self.side.space.centroids([row.key for row in top])
            top = fusion.diversified(
                top, lambda a, b: self.side.nearness(float(centroids[a] @ centroids[b])), settings.mmr
            )
        return Ranking(chain(top, fused.after(len(top))), fused.total, found)

    def passage(self, row: Row) -> str:
        """What the reranker reads: the title, and the passage nearest to the query."""
        stored = self._search.text.cached(row.key)
        note = stored.note
        if row.key & ITEM_MASK:
            return f"{note.title}\n{note.items[(row.key & ITEM_MASK) - 1].text}"
        start, end = nearest_passage(stored, row) or stored.passages[0]
        return f"{note.title}\n{plain(note.prose[start:end])}"

    def evidence(self, rows: Sequence[Row]) -> list[verdict.Evidence]:
        side, keys = self._search.side, [row.key for row in rows[: verdict.ROWS]]
        coverage = side.coverage(keys)
        sole = side.branches[0].scoring.sole
        scores = side.scores(keys) if sole or side.step else {}
        return [
            verdict.Evidence(
                self.side.nearness(row.similarity.best) if row.similarity else None,
                coverage.get(row.key, 0.0),
                row.key in scores and bool((sole and sole.is_plain_word) or side.tier_and_base(scores[row.key])[0]),
            )
            for row in rows[: verdict.ROWS]
        ]

    def _verdict(self, rows: Sequence[Row]) -> Verdict:
        # Where an operator asks for words, each row has what was asked for.
        if rows and self._search.query.asks_for_words:
            return "match"
        return verdict.verdict(self.evidence(rows), complete=not len(self.side.space.missing))
