"""The hybrid ranking: both pools scored by both signals, and the remaining text matches after them."""

import heapq
from collections.abc import Iterator
from statistics import fmean

from notetui.ranking import fusion
from notetui.ranking.rows import Row
from notetui.ranking.text import POOL, TextSide
from notetui.ranking.vector import VectorSide
from notetui.settings import RankingSettings
from notetui.store.catalogue import Catalogue

_CORRECTED = 0.25
"""The most of the text's weight that corrected words may have, so that a guess never outweighs meaning."""
_FEEDBACK_ROWS = 3  # chosen by the `feedback` experiment


class Hybrid:
    def __init__(
        self, text: TextSide, vector: VectorSide, nearest: list[Row], catalogue: Catalogue, settings: RankingSettings
    ) -> None:
        self._text = text
        self._vector = vector
        self._settings = settings
        top = text.ranking.rows(0, POOL)
        scores = {row.key: row.score for row in top}
        others = [row.key for row in nearest if row.key not in scores]
        if text.ranking.total > POOL:
            scores |= text.scores(others)
        self.total = text.ranking.total + sum(key not in scores for key in others)
        self.text_weight = self._text_weight([row.key for row in top[:1]])

        keys = [*(row.key for row in top), *others]
        known = vector.rows(keys)
        rows = [known.get(key, Row(key, 0, {}))._replace(text=scores.get(key, 0.0), shares={}) for key in keys]
        if settings.fusion == "rank":
            ranks = [{row.key: rank for rank, row in enumerate(side, 1)} for side in (top, nearest)]
            rows = [fusion.by_rank(row, ranks[0].get(row.key), ranks[1].get(row.key)) for row in rows]
        else:
            shares = {key: settings.vector * vector.nearness(row.score) for key, row in known.items()}
            usual = fmean([shares[row.key] for row in nearest[:10]] or [0.0])
            guessed = fusion.estimates(keys[: len(top)], shares, usual) if len(known) < len(keys) else {}
            rows = [
                row.with_shares(**self._text_shares(row.text or 0.0, matches=row.key in scores), **share)
                for row in rows
                for share in [{"vector": shares[row.key]} if row.key in shares else {"estimate": guessed[row.key]}]
            ]
        rows.sort(key=lambda row: (-row.score, catalogue.sort_key(row.key)))
        if settings.feedback and settings.fusion == "score" and rows:
            rows = sorted(self._fed_back(rows), key=lambda row: -row.score)
        self.pool = rows

    def rows(self) -> Iterator[Row]:
        return heapq.merge(self.pool, self._rest(), key=lambda row: -row.score)

    def _text_weight(self, first: list[int]) -> float:
        weight = 1 - self._settings.vector
        if self._settings.adaptive and first:
            weight *= 1 - self._settings.adaptive * (1 - self._text.coverage(first).get(first[0], 0.0))
        corrected = max(branch.scoring.corrected_share() for branch in self._text.branches)
        return weight * min(1.0, _CORRECTED / corrected) if corrected else weight

    def _text_shares(self, score: float, *, matches: bool) -> dict[str, float]:
        text = self._text
        tier, base = text.tier_and_base(score)
        shares = {"text": self.text_weight * min(base / text.best, 1.0) if text.best else 0.0}
        # Each match of a query of one plain word holds that word, and so needs no tier to say it.
        sole = text.branches[0].scoring.sole
        tier += bool(matches and sole and sole.is_plain_word)
        return {**shares, "exact": tier * (1 + self._settings.feedback)} if tier else shares

    def _fed_back(self, rows: list[Row]) -> Iterator[Row]:
        """Rows that resemble the best few are likely to be on the subject too."""
        centroids = self._vector.space.centroids([row.key for row in rows])
        likeness = (centroids * centroids[:_FEEDBACK_ROWS].mean(axis=0)).sum(axis=1).tolist()
        for row, cosine in zip(rows, likeness, strict=True):
            yield row.with_shares(feedback=self._settings.feedback * self._vector.nearness(cosine))

    def _rest(self) -> Iterator[Row]:
        pooled = {row.key for row in self.pool}
        for rank, row in enumerate(self._text.ranking.after(POOL), POOL + 1):
            if row.key not in pooled:
                if self._settings.fusion == "rank":
                    yield fusion.by_rank(row._replace(shares={}), rank, None)
                else:
                    yield row._replace(shares={}).with_shares(**self._text_shares(row.score, matches=True))
