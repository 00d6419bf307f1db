"""Whether a difference between two arms is more than the luck of the queries."""

from collections.abc import Sequence
from typing import NamedTuple

ROUNDS = 2000
_SEED = 0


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
    random, count = np.random.RandomState(_SEED), len(differences)
    means = [differences[random.randint(count, size=count)].mean() for _ in range(ROUNDS)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Difference(float(differences.mean()), float(low), float(high))
