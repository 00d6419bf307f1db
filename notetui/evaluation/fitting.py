"""Choosing the ranking's weights on some judged queries, and measuring the choice on the others."""

import math
import random
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from msgspec.structs import replace

from notetui.evaluation.metrics import Difference, paired
from notetui.settings import RankingSettings

FOLDS = 5
VALUES: dict[str, tuple[float, ...]] = {
    "vector": (0.1, 0.35, 0.7, 0.85),
    "content": (),
    "title": (0.0, 1.0, 3.0),
    "headings": (0.5,),
    "tags": (1.0,),
    "nearness": (0.0, 0.4),
    "phrase": (),
    "adaptive": (0.0,),
    "centroid": (),
    "feedback": (0.0, 0.4),
    "mmr": (),
    "recency": (0.3, 1.0),
}
"""What is tried for each weight besides its default. The weights are fitted in this order, the weightiest first."""

_SURE = 2.0
"""Standard errors. A change that gains less on the queries that choose it is as likely to lose on others."""
_LEAST_GAIN = 0.005

Scores = Callable[[list[RankingSettings]], dict[RankingSettings, list[float]]]
"""Each query's score under each of some settings."""


class FittedWeights(NamedTuple):
    settings: RankingSettings
    """As chosen on all the queries."""
    before: float
    after: float
    """With each query scored under weights that were chosen without it."""
    gain: Difference

    @property
    def is_beyond_noise(self) -> bool:
        return self.gain.low > 0 and self.gain.mean >= _LEAST_GAIN


def fit(start: RankingSettings, weights: Sequence[str], count: int, scores: Scores) -> FittedWeights:
    """One weight after another, for all `count` queries and for each fold's others side by side."""
    fold_of = [n % FOLDS for n in range(count)]
    random.Random(0).shuffle(fold_of)
    # No query is in the last fold, so that one chooses on them all.
    choosers = [[n for n in range(count) if fold_of[n] != fold] for fold in range(FOLDS + 1)]
    chosen = [start] * len(choosers)
    for weight in weights:
        tried = {each: _variations(each, weight) for each in chosen}
        table = scores([settings for each, others in tried.items() for settings in (each, *others)])
        chosen = [
            _best(each, tried[each], {settings: [row[n] for n in queries] for settings, row in table.items()})
            for each, queries in zip(chosen, choosers, strict=True)
        ]
    table = scores([start, *chosen])
    left_out = [table[chosen[fold]][n] for n, fold in enumerate(fold_of)]
    return FittedWeights(chosen[-1], fmean(table[start]), fmean(left_out), paired(left_out, table[start]))


def _variations(settings: RankingSettings, weight: str) -> list[RankingSettings]:
    """The one with the default first."""
    values = (getattr(RankingSettings(), weight), *VALUES[weight])
    changes: list[dict[str, Any]] = [{weight: value} for value in values]
    return [replace(settings, **change) for change in changes]


def _best(
    present: RankingSettings, others: list[RankingSettings], table: dict[RankingSettings, list[float]]
) -> RankingSettings:
    better = [each for each in others if _beats(table[each], table[present])]
    best = max(better, key=lambda each: sum(table[each]), default=present)
    # The default was chosen on far more queries than anyone judges, so it wins a close call.
    return others[0] if others[0] in better and not _beats(table[best], table[others[0]]) else best


def _beats(scores: list[float], baseline: list[float]) -> bool:
    gains = [score - base for score, base in zip(scores, baseline, strict=True)]
    # The spread about zero, not about the mean: two or three wins and no loss are not yet sure.
    return sum(gains) > _SURE * math.hypot(*gains) and fmean(gains) >= _LEAST_GAIN
