"""How good a ranking is, by trec_eval's definitions, and whether a difference is more than the luck of the queries."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

_ROUNDS = 2000


def ndcg(ranked_ids: Sequence[str], grades: Mapping[str, int], k: int = 10) -> float:
    """With the grade as the gain. 0 when nothing is judged relevant."""
    ideal = _discounted(sorted(grades.values(), reverse=True)[:k])
    return _discounted(grades.get(id, 0) for id in ranked_ids[:k]) / ideal if ideal else 0.0


def recall(ranked_ids: Sequence[str], grades: Mapping[str, int], k: int = 10) -> float:
    relevant = {id for id, grade in grades.items() if grade > 0}
    return len(relevant.intersection(ranked_ids[:k])) / len(relevant) if relevant else 0.0


def reciprocal_rank(ranked_ids: Sequence[str], grades: Mapping[str, int]) -> float:
    return next((1 / rank for rank, id in enumerate(ranked_ids, 1) if grades.get(id, 0) > 0), 0.0)


def _discounted(gains: Iterable[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1) if gain > 0)


class Difference(NamedTuple):
    """A mean difference and its 95% interval."""

    mean: float
    low: float
    high: float


def paired(scores: Sequence[float], baseline: Sequence[float]) -> Difference:
    """Resamples queries, each with both of its scores, so that how hard a query is cancels out."""
    import numpy as np

    differences = np.subtract(scores, baseline)
    # The legacy generator is the one whose stream numpy promises not to change.
    random, count = np.random.RandomState(0), len(differences)
    means = [differences[random.randint(count, size=count)].mean() for _ in range(_ROUNDS)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Difference(float(differences.mean()), float(low), float(high))
