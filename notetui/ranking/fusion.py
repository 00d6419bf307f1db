"""The arithmetic of the hybrid ranking. Each step adds a named share to a row's score, so the score can be shown."""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from notetui.ranking.rows import Row

RANK_CONSTANT = 60
_NEIGHBOURS = 3


def by_rank(row: Row, text_rank: int | None, vector_rank: int | None) -> Row:
    """Reciprocal rank fusion."""
    ranks = {"text": text_rank, "vector": vector_rank}
    return row.with_shares(**{name: 1 / (RANK_CONSTANT + rank) if rank else 0.0 for name, rank in ranks.items()})


def estimates(order: Sequence[int], shares: Mapping[int, float], otherwise: float) -> dict[int, float]:
    """A vector share for each row that has no vector yet: the mean of its neighbours' in the text ranking.

    With none it would sink below every note that happened to be embedded before it.
    """
    known = [shares[key] for key in order if key in shares]
    found, passed = {}, 0
    for key in order:
        if key in shares:
            passed += 1
        else:
            found[key] = fmean(known[max(passed - _NEIGHBOURS, 0) : passed + _NEIGHBOURS] or [otherwise])
    return found


def reranked(rows: Sequence[Row], logits: Sequence[float], weight: float) -> list[Row]:
    """No share is negative, so these rows stay above the ones that were not reranked."""
    found = []
    for row, logit in zip(rows, logits, strict=True):
        # An exact match keeps its lead over whatever the reranker can give.
        exact = {"exact": row.shares["exact"] * (1 + weight)} if "exact" in row.shares else {}
        likelihood = (1 + math.tanh(logit / 2)) / 2
        found.append(row._replace(rerank=round(logit, 4)).with_shares(rerank=weight * likelihood, **exact))
    return sorted(found, key=lambda row: -row.score)


def diversified(rows: Sequence[Row], similarity: Callable[[int, int], float], weight: float) -> list[Row]:
    """Maximal marginal relevance, written as a bonus for being unlike the rows above."""
    likeness = dict.fromkeys(range(len(rows)), 0.0)
    found: list[Row] = []
    while likeness:
        best = max(likeness, key=lambda at: rows[at].score + weight * (1 - likeness[at]))
        found.append(rows[best].with_shares(mmr=weight * (1 - likeness.pop(best))))
        likeness = {at: min(max(old, similarity(best, at)), 1.0) for at, old in likeness.items()}
    return sorted(found, key=lambda row: -row.score)
