"""The hybrid ranking: both pools scored by both signals, and the remaining text matches after them."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np
from msgspec.structs import replace

from notetui.search.hybrid import fusion
from notetui.search.lexical.ranking import POOL, TextRanker
from notetui.search.present.hits import nearest_passage
from notetui.search.rows import NO_WORDS, Ranking, Row, TextScore
from notetui.search.semantic.ranking import VectorRanker, descending
from notetui.settings import RankingSettings
from notetui.store.addresses import item_of
from notetui.store.note_vectors import Reals
from notetui.store.text import TextIndex
from notetui.text.wording import Wording

# The most of the text's weight that a doubtful guess may have: enough to lead where the words as typed mean nothing,
# and next to none where some note is nearer to them than chance would bring it.
_DOUBTFUL, _DOUBTFUL_BESIDE_MEANING = 0.25, 0.05
_MEANING = 0.3
_MOSTLY = 0.5
_FOREIGN = 0.1
"""What is left of the vector's weight in a language that the model doesn't know. Chosen on XQuAD."""
_ROUNDING = 1e-5
RERANKED, DIVERSIFIED = 10, 30


class HybridRanker:
    def __init__(
        self, side: TextRanker, vector: VectorRanker, text: TextIndex, settings: RankingSettings, *, is_foreign: bool
    ) -> None:
        """`is_foreign` says that the query is in a language that the model doesn't know."""
        if is_foreign:
            settings = replace(settings, vector=settings.vector * _FOREIGN, feedback=0.0, adaptive=0.0, fusion="score")
        nearest = vector.nearest
        self._side = side
        self.by_meaning = vector
        self._text = text
        self.settings = settings
        scores = {row.address: row.words or NO_WORDS for row in side.ranking.rows(0, POOL)}
        self._from_text = from_text = len(scores)
        self._addresses = addresses = [*scores, *(address for address in nearest.addresses if address not in scores)]
        if side.ranking.total > POOL:
            scores |= side.scores(addresses[from_text:])
        self.total = side.ranking.total + len(addresses) - len(scores)
        has_meaning = any(vector.relatedness(row.score) > _MEANING for row in islice(nearest, 1))
        self.text_weight = (
            self._text_weight(addresses[0], has_meaning=has_meaning) if from_text else 1 - settings.vector
        )

        self._scores = [scores.get(address, NO_WORDS) for address in addresses]
        self._measured = vector.measure(addresses)
        if settings.fusion == "rank":
            ranks = {address: rank for rank, address in enumerate(nearest.addresses, 1)}
            self._shares = {
                "text": fusion.by_rank(np.array([n + 1 if n < from_text else np.inf for n in range(len(addresses))])),
                "vector": fusion.by_rank(np.array([ranks.get(address, np.inf) for address in addresses])),
            }
            return
        near = vector.relatedness(self._measured.cosines)
        usual = float(np.sort(near[~np.isnan(near)])[-10:].mean()) if nearest.addresses else 0.0
        near[:from_text] = fusion.filled_in(near[:from_text], usual)
        text_shares = self._text_shares(self._scores)
        self._shares = {"text": text_shares.pop("text"), "vector": settings.vector * near, **text_shares}
        if settings.feedback and addresses and side.doubtful_share <= _MOSTLY:
            self._shares["feedback"] = self._feedback()

    def rows(self) -> Iterator[Row]:
        """The rest costs a deeper search, which waits until the pool has sunk to what its last text match has."""
        sums, last = self._sums(), self._from_text - 1
        order = descending(sums, self._addresses, self._text)
        level = sum(self._shares[name][last] for name in ("text", "exact") if name in self._shares) if order else 0
        above = np.count_nonzero(sums > level + _ROUNDING)
        yield from map(self._row, order[:above])
        yield from heapq.merge(map(self._row, order[above:]), self._rest(), key=lambda row: -row.score)

    def pooled(self, addresses: list[int]) -> dict[int, Row]:
        """Those of these rows that both signals scored."""
        wanted = set(addresses)
        return {address: self._row(at) for at, address in enumerate(self._addresses) if address in wanted}

    @cached_property
    def _rounded(self) -> dict[str, Reals]:
        return {name: share.round(6) for name, share in self._shares.items()}

    def _sums(self) -> Reals:
        sums: Reals = np.sum([share.round(6) for share in self._shares.values()], axis=0).round(6)
        return sums

    def _row(self, at: int) -> Row:
        row = self._measured.row(at)
        shares = {name: share.item(at) for name, share in self._rounded.items() if name != "exact" or share[at]}
        if row is None and self.settings.fusion == "score":
            shares["estimate"] = shares.pop("vector")
        row = replace(row or Row(self._addresses[at], 0.0, {}), words=self._scores[at], shares={})
        return row.with_shares(**shares)

    def _text_weight(self, first: int, *, has_meaning: bool) -> float:
        """The best text match sets the scale of BM25. If it holds little of the query, text counts for little."""
        settings = self.settings
        covered = self._side.words_held([first], doubtful=True).get(first, 0.0) if settings.adaptive else 1.0
        covered = fusion.share_held(covered, len(self._side.rarities))
        weight = (1 - settings.vector) * (1 - settings.adaptive * (1 - covered))
        doubtful = self._side.doubtful_share
        most = _DOUBTFUL_BESIDE_MEANING if doubtful > _MOSTLY and has_meaning else _DOUBTFUL
        return weight * min(1.0, most / doubtful) if doubtful else weight

    def _text_shares(self, scores: list[TextScore]) -> dict[str, Reals]:
        base = (np.array([each.bm25 for each in scores]) / (self._side.best or 1.0)).clip(0, 1)
        tiers = np.array([each.tier for each in scores], float)
        return {"text": self.text_weight * base, "exact": tiers * (1 + self.settings.feedback)}

    def _feedback(self) -> Reals:
        """What resembles the first hits is likely to be on the subject too."""
        order = np.array(descending(self._sums(), self._addresses, self._text))
        first, note_vectors = order[: fusion.SUPPORTERS], self.by_meaning.note_vectors
        centroids = note_vectors.centroids([self._addresses[at] for at in first])
        likeness = self.by_meaning.relatedness(note_vectors.similarities(centroids[0], self._addresses).centroid)
        likeness[order] = fusion.filled_in(likeness[order], 0.0)
        scores = self._shares["text"] + self._shares["vector"]
        among_them = self.by_meaning.relatedness((centroids @ centroids.T).astype(float).round(6))
        likeness[first] += fusion.SUPPORT * fusion.support(scores[first], among_them)
        # No row may reach what an exact match gets.
        return np.minimum(self.settings.feedback * likeness, 1 + self.settings.feedback - scores)

    def _rest(self) -> Iterator[Row]:
        pooled = set(self._addresses)
        rest = (
            (rank, row)
            for rank, row in enumerate(self._side.ranking.after(POOL), POOL + 1)
            if row.address not in pooled
        )
        size = 1
        while some := list(islice(rest, size)):
            if self.settings.fusion == "rank":
                shares = {"text": fusion.by_rank(np.array([rank for rank, _ in some], float))}
            else:
                shares = self._text_shares([row.words or NO_WORDS for _, row in some])
            listed = {name: share.tolist() for name, share in shares.items()}
            for at, (_, row) in enumerate(some):
                own = {name: share[at] for name, share in listed.items() if name == "text" or share[at]}
                yield replace(row, shares={}).with_shares(**own)
            size = min(size * 4, 1024)


def reordered(
    fused: Ranking,
    text: TextIndex,
    by_meaning: VectorRanker,
    settings: RankingSettings,
    rerank: Callable[[Sequence[str]], list[float]] | None,
) -> Ranking:
    """The optional last steps, which reorder only the first rows."""
    if not rerank and not settings.mmr:
        return fused
    top = fused.rows(0, DIVERSIFIED if settings.mmr else RERANKED)
    if rerank:
        logits = rerank([_passage_to_rerank(text, row) for row in top[:RERANKED]])
        top[:RERANKED] = fusion.reranked(top[:RERANKED], logits, settings.rerank_weight)
    if settings.mmr:
        centroids = by_meaning.note_vectors.centroids([row.address for row in top])
        top = fusion.diversified(
            top, lambda a, b: by_meaning.relatedness(float(centroids[a] @ centroids[b])), settings.mmr
        )
    return Ranking(chain(top, fused.after(len(top))), fused.total, fused.verdict)


def _passage_to_rerank(text: TextIndex, row: Row) -> str:
    """The title, and the passage nearest to the query."""
    stored = text.cached(row.address)
    note = stored.note
    if (item := item_of(row.address)) is not None:
        return f"{note.title}\n{note.items[item].text}"
    start, end = nearest_passage(stored, row) or stored.passages[0]
    return f"{note.title}\n{Wording(note).of(start, end)}"
