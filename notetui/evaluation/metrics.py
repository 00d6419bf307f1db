"""How good one ranking of one query is. The definitions are trec_eval's: a grade above 0 is relevant."""

import math
from collections.abc import Iterable, Mapping, Sequence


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
