"""From rankings and judgements to figures."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from notetui.evaluation import metrics
from notetui.evaluation.arms import Arm
from notetui.evaluation.checks import Checks
from notetui.evaluation.datasets import JudgedQuery
from notetui.evaluation.runs import Ranking, Runs, absent
from notetui.notices import Notice

METRICS = ("ndcg", "recall", "mrr")
_TIE = 1e-9
_FEW_QUERIES = 20


@dataclass(frozen=True)
class Outcome:
    """How one arm did."""

    arm: Arm
    scores: dict[str, dict[str, float]]
    """By metric and then by query id."""
    unjudged: float | None
    """The share of the first k rows that have no grade."""
    differences: dict[str, metrics.Difference]
    """From the baseline, by metric; empty for the baseline itself."""
    changes: dict[str, float]
    """nDCG less the baseline's, for each query on which they differ."""
    checks: Checks

    def mean(self, metric: str) -> float | None:
        return fmean(self.scores[metric].values()) if self.scores[metric] else None

    @property
    def wins(self) -> list[str]:
        return sorted((id for id, change in self.changes.items() if change > 0), key=lambda id: -self.changes[id])

    @property
    def losses(self) -> list[str]:
        return sorted((id for id, change in self.changes.items() if change < 0), key=lambda id: self.changes[id])

    def to_dict(self) -> dict[str, Any]:
        settings = self.arm.settings
        model = {**asdict(settings.model), "url": settings.model.server}
        return {
            "name": self.arm.name,
            "mode": self.arm.mode,
            **{metric: self.mean(metric) for metric in METRICS},
            "unjudged": self.unjudged,
            "difference": {metric: each._asdict() for metric, each in self.differences.items()} or None,
            "wins": self.wins,
            "losses": self.losses,
            "checks": {name: {"share": check.share, **check._asdict()} for name, check in self.checks.items()},
            "settings": {"model": model, "ranking": asdict(settings.ranking)},
            "per_query": self.scores,
        }


@dataclass(frozen=True)
class Report:
    folder: Path
    notes: int
    k: int
    queries: dict[str, str]
    """The text, by id, of those that are measured: the ones with something judged relevant."""
    outcomes: list[Outcome]
    """The baseline's first."""
    warnings: list[Notice]

    def to_dict(self) -> dict[str, Any]:
        """As `eval --json` prints it."""
        return {
            "folder": str(self.folder),
            "notes": self.notes,
            "k": self.k,
            "baseline": self.outcomes[0].arm.name,
            "warnings": list(map(str, self.warnings)),
            "arms": [outcome.to_dict() for outcome in self.outcomes],
            "queries": self.queries,
        }


def build(folder: Path, arms: Sequence[Arm], queries: Sequence[JudgedQuery], runs: Runs, k: int) -> Report:
    measured = [query for query in queries if query.answerable]
    outcomes: list[Outcome] = []
    for arm in arms:
        ranked = {query.id: _ids(runs.rankings[arm.name][query.id]) for query in measured}
        scores = {
            "ndcg": {query.id: metrics.ndcg(ranked[query.id], query.grades, k) for query in measured},
            "recall": {query.id: metrics.recall(ranked[query.id], query.grades, k) for query in measured},
            "mrr": {query.id: metrics.reciprocal_rank(ranked[query.id], query.grades) for query in measured},
        }
        unjudged = [id not in query.grades for query in measured for id in ranked[query.id][:k]]
        differences, changes = _compared(scores, outcomes[0].scores) if outcomes and measured else ({}, {})
        checks = runs.checks.get(arm.name, {})
        outcomes.append(Outcome(arm, scores, fmean(unjudged) if unjudged else None, differences, changes, checks))
    texts = {query.id: query.text for query in measured}
    return Report(folder, len(runs.ids), k, texts, outcomes, _warnings(queries, len(measured), runs))


def _ids(ranking: Ranking) -> list[str]:
    return [id for id, _ in ranking]


def _compared(
    scores: Mapping[str, Mapping[str, float]], baseline: Mapping[str, Mapping[str, float]]
) -> tuple[dict[str, metrics.Difference], dict[str, float]]:
    differences = {name: metrics.paired([*scores[name].values()], [*baseline[name].values()]) for name in METRICS}
    changes = {id: score - baseline["ndcg"][id] for id, score in scores["ndcg"].items()}
    return differences, {id: change for id, change in changes.items() if abs(change) > _TIE}


def _warnings(queries: Sequence[JudgedQuery], measured: int, runs: Runs) -> list[Notice]:
    orders = {arm: [_ids(ranking) for ranking in rankings.values()] for arm, rankings in runs.rankings.items()}
    warnings = [
        f"{first} and {second} give identical rankings on every query: the change never reached the results."
        for first, second in combinations(orders, 2)
        if queries and orders[first] == orders[second]
    ]
    if not measured:
        warnings.append(
            "No query has a note judged relevant, so there is no nDCG. Judge results in the UI, "
            "or name a file of queries and fill in what --pool writes."
        )
    elif measured < len(queries):
        warnings.append(f"Left out {len(queries) - measured} of {len(queries)} queries, with nothing judged relevant.")
    if 0 < measured < _FEW_QUERIES and len(orders) > 1:
        warnings.append(f"The intervals are too narrow to trust with fewer than {_FEW_QUERIES} queries.")
    relevant, missing = absent(queries, runs.ids)
    if missing:
        warnings.append(
            f"Not among the notes, and so counted as missed: {len(missing)} of the {len(relevant)} "
            f"judged relevant, such as {min(missing)!r}."
        )
    warnings += [f"The query {id} counts as finding nothing. {why}" for id, why in runs.refused.items()]
    return [Notice(text, "advice") for text in warnings]
