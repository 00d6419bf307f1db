"""The vector and hybrid rankings of one query, each made when it is first asked for."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from notetui.ranking import fusion, verdict
from notetui.ranking.hits import nearest_passage
from notetui.ranking.hybrid import Hybrid
from notetui.ranking.results import Verdict
from notetui.ranking.rows import Ranking, Row
from notetui.ranking.search import TextSearch, View
from notetui.ranking.vector import VectorSide
from notetui.store.catalogue import ITEM_MASK
from notetui.store.space import Space
from notetui.store.vectors import Floats
from notetui.text.markup import plain

RERANKED = 10
DIVERSIFIED = 30

Rerank = Callable[[str, Sequence[str]], list[float]]


class Meaning(NamedTuple):
    """What the vector side needs."""

    space: Space
    embed: Callable[[str], Floats]
    unrelated: float


class VectorSearch:
    def __init__(self, search: TextSearch, meaning: Meaning, rerank: Rerank) -> None:
        self._search = search
        self._rerank = rerank
        self._rankings: dict[View, Ranking] = {}
        self._lock = threading.Lock()
        query = meaning.embed(search.query.meaning)
        self.side = VectorSide(search.text, meaning.space, query, meaning.unrelated, search.settings.centroid)
        self._nearest = self.side.pool([(branch.table, branch.allowed) for branch in search.side.branches])

    @cached_property
    def hybrid(self) -> Hybrid:
        search = self._search
        return Hybrid(search.side, self.side, self._nearest, search.text, search.settings)

    @property
    def depth(self) -> int:
        return self._search.depth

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
            return self._search.by_date(self._answering(self.ranking(view._replace(sort="relevance"))), view.sort)
        if view.min_similarity is not None:
            whole = self.ranking(view._replace(min_similarity=None))
            rows = [row for row in whole if row.vector is not None and row.vector >= view.min_similarity]
            return Ranking(rows, len(rows), self._verdict(rows))
        if view.mode == "vector":
            nearest = Ranking(self._nearest, len(self._nearest.keys))
            return Ranking(nearest, nearest.total, self._verdict(nearest.rows(0, verdict.ROWS)))
        fused = Ranking(self.hybrid.rows(), self.hybrid.total)
        settings = self._search.settings
        top = fused.rows(0, DIVERSIFIED if settings.mmr else RERANKED)
        found = self._verdict(top)
        if view.rerank:
            logits = self._rerank(self._search.query.meaning, [self.passage(row) for row in top[:RERANKED]])
            top[:RERANKED] = fusion.reranked(top[:RERANKED], logits, settings.rerank_weight)
        if settings.mmr:
            centroids = self.side.space.centroids([row.key for row in top])
            top = fusion.diversified(
                top, lambda a, b: self.side.nearness(float(centroids[a] @ centroids[b])), settings.mmr
            )
        return Ranking(chain(top, fused.after(len(top))), fused.total, found)

    def _answering(self, ranking: Ranking) -> Ranking:
        """Without the rows that are merely the least far, which a sort by date would put among the best."""
        if ranking.verdict != "match":
            return ranking
        floor = verdict.floor(len(self.side.space.needed))
        far = [row.key for row in ranking if row.similarity and self.side.nearness(row.similarity.best) < floor]
        dropped = set(far) - self._search.side.scores(far).keys()
        rows = [row for row in ranking if row.key not in dropped]
        return Ranking(rows, len(rows), ranking.verdict) if rows else ranking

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
        # Half a word means nothing to the model, and any note that completes it is what was asked for.
        any_match = side.all_are_exact or bool(sole and sole.expansions)
        scores = side.scores(keys) if any_match or side.step else {}
        return [
            verdict.Evidence(
                self.side.nearness(row.similarity.best) if row.similarity else None,
                coverage.get(row.key, 0.0),
                row.key in scores and (any_match or side.tier(scores[row.key]) > 0),
            )
            for row in rows[: verdict.ROWS]
        ]

    def _verdict(self, rows: Sequence[Row]) -> Verdict:
        # Where an operator asks for words, each row has what was asked for.
        if rows and self._search.query.asks_for_words:
            return "match"
        space = self.side.space
        return verdict.verdict(self.evidence(rows), len(space.needed), complete=not len(space.missing))
