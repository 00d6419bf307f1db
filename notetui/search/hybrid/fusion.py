"""The arithmetic of the hybrid ranking. Each step adds a named share to a row's score, so the score can be shown."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from notetui.search.rows import Row
from notetui.store.note_vectors import Reals

RANK_CONSTANT = 60
_NEIGHBOURS = 3
# Chosen by the `fusions` experiment in benchmark/ranking/README.md.
ENOUGH_WORDS = 14
SUPPORTERS, SUPPORT = 30, 3.5
"""How many of the first hits support each other, and the weight of that against the first hit's feedback."""


def by_rank(ranks: Reals) -> Reals:
    """Reciprocal rank fusion's share for each rank; nothing for an infinite one."""
    return 1 / (RANK_CONSTANT + ranks)


def share_held(held: float, words: int, enough: float = ENOUGH_WORDS) -> float:
    """No note has all of a very long query, so holding a part of it is no sign of a poor match."""
    return min(held * max(words / enough, 1), 1.0)


def support(scores: Reals, likeness: Reals) -> Reals:
    """For each of the first hits, the lead of the others that resemble it. Answers tend to be alike."""
    weights = likeness**3
    np.fill_diagonal(weights, 0)
    found: Reals = weights @ (scores - scores.min()) / (1 + weights.sum(axis=1))
    return found


def filled_in(shares: Reals, otherwise: float) -> Reals:
    """Each NaN replaced by the mean of its neighbours.

    With no share, a note that has no vector yet would sink below every note that happened to be embedded before it.
    """
    missing = np.isnan(shares)
    known, filled = shares[~missing], shares.copy()
    for at, passed in zip(np.flatnonzero(missing), np.cumsum(~missing)[missing], strict=True):
        neighbours = known[max(passed - _NEIGHBOURS, 0) : passed + _NEIGHBOURS]
        filled[at] = neighbours.mean() if len(neighbours) else otherwise
    return filled


def reranked(rows: Sequence[Row], logits: Sequence[float], weight: float) -> list[Row]:
    """No share is negative, so these rows stay above the ones that were not reranked."""
    found = []
    for row, logit in zip(rows, logits, strict=True):
        # An exact match keeps its lead over whatever the reranker can give.
        exact = {"exact": row.shares["exact"] * (1 + weight)} if "exact" in row.shares else {}
        likelihood = (1 + math.tanh(logit / 2)) / 2
        found.append(replace(row, rerank=round(logit, 4)).with_shares(rerank=weight * likelihood, **exact))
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
