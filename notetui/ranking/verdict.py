"""Whether any of the best rows seems to answer the query."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from notetui.ranking.results import Verdict

ROWS = 5
# Chosen by the `verdict` and `small_folders` experiments in docs/ranking.md.
_COVERAGE_WEIGHT = 0.2
_FLOOR, _FLOOR_A_DECADE = 0.22, 0.055
_LOWEST_FLOOR, _HIGHEST_FLOOR = 0.3, 0.45


class Evidence(NamedTuple):
    nearness: float | None
    """Of the row's best passage, from 0 for unrelated to 1; None if it has no vector yet."""
    coverage: float
    """The share of the query's words that it holds, by their rarity."""
    exact: bool

    @property
    def strength(self) -> float:
        return (self.nearness or 0.0) + _COVERAGE_WEIGHT * self.coverage


def floor(passages: int) -> float:
    """The more passages there are, the nearer the nearest comes to any query by chance."""
    return min(max(_FLOOR + _FLOOR_A_DECADE * math.log10(max(passages, 1)), _LOWEST_FLOOR), _HIGHEST_FLOOR)


def verdict(best: Iterable[Evidence], passages: int, *, complete: bool) -> Verdict:
    """While vectors are missing, the answer may lie in a note that has none, so finding nothing proves nothing."""
    if any(each.exact or each.strength >= floor(passages) for each in best):
        return "match"
    return "weak" if complete else "unchecked"
