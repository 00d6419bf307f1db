"""What the arms have found: as figures, and as runs for trec_eval."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import quote

from msgspec.structs import asdict

from notetui.evaluation import files, metrics
from notetui.evaluation.arms import Arm
from notetui.evaluation.checks import Checks
from notetui.evaluation.datasets import JudgedQuery
from notetui.evaluation.workspace import Workspace
from notetui.notices import Notice

Ranking = list[tuple[str, float]]
Figures = dict[str, Any]
"""As `eval --json` prints them."""
_TIE = 1e-9
_FEW_QUERIES = 20


class Report:
    def __init__(self, workspace: Workspace, arms: Sequence[Arm], queries: Sequence[JudgedQuery], k: int) -> None:
        """The first arm is the baseline."""
        self.workspace, self.arms, self.queries, self.k = workspace, arms, queries, k
        self.measured = [query for query in queries if query.answerable]
        self.rankings: dict[str, dict[str, Ranking]] = {arm.name: {} for arm in arms}
        """By arm, and then by query id."""
        self.checks: dict[str, Checks] = {}
        self.descriptions: dict[str, tuple[str, str]] = {}
        """The title and the opening of each row that could be pooled."""
        self.refused: dict[str, str] = {}
        """Queries that are errors, with the reason."""

    def to_dict(self) -> Figures:
        return {
            "folder": str(self.workspace.data.folder),
            "notes": len(self.workspace.ids),
            "k": self.k,
            "baseline": self.arms[0].name,
            "warnings": list(map(str, self.warnings)),
            "arms": list(map(self._figures, self.arms)),
            "queries": {query.id: query.text for query in self.measured},
        }

    def _figures(self, arm: Arm) -> Figures:
        scores, baseline = self._scores(arm), self._scores(self.arms[0])
        unjudged = [id not in query.grades for query in self.measured for id in self._ids(arm, query)[: self.k]]
        changes = {id: score - baseline["ndcg"][id] for id, score in scores["ndcg"].items()}
        compared = scores if self.measured and arm is not self.arms[0] else {}
        differences = {name: metrics.paired([*scores[name].values()], [*baseline[name].values()]) for name in compared}
        checks = self.checks.get(arm.name, {})
        model = {**asdict(arm.settings.model), "url": arm.settings.model.server}
        return {
            "name": arm.name,
            "mode": arm.mode,
            **{name: fmean(each.values()) if each else None for name, each in scores.items()},
            "unjudged": fmean(unjudged) if unjudged else None,
            "difference": {name: each._asdict() for name, each in differences.items()} or None,
            "wins": sorted((id for id in changes if changes[id] > _TIE), key=lambda id: -changes[id]),
            "losses": sorted((id for id in changes if changes[id] < -_TIE), key=lambda id: changes[id]),
            "checks": {name: {"share": check.share, **check._asdict()} for name, check in checks.items()},
            "settings": {"model": model, "ranking": asdict(arm.settings.ranking)},
            "per_query": scores,
        }

    def _scores(self, arm: Arm) -> dict[str, dict[str, float]]:
        """By metric, and then by query id."""
        ranked = [(query, self._ids(arm, query)) for query in self.measured]
        return {
            "ndcg": {query.id: metrics.ndcg(ids, query.grades, self.k) for query, ids in ranked},
            "recall": {query.id: metrics.recall(ids, query.grades, self.k) for query, ids in ranked},
            "mrr": {query.id: metrics.reciprocal_rank(ids, query.grades) for query, ids in ranked},
        }

    def _ids(self, arm: Arm, query: JudgedQuery) -> list[str]:
        return [id for id, _ in self.rankings[arm.name][query.id]]

    @property
    def warnings(self) -> list[Notice]:
        return [Notice(text, "advice") for text in self._doubts()]

    def _doubts(self) -> Iterator[str]:
        asked, measured, data = len(self.queries), len(self.measured), self.workspace.data
        orders = {arm.name: [self._ids(arm, query) for query in self.queries] for arm in self.arms}
        for one, other in combinations(orders, 2):
            if asked and orders[one] == orders[other]:
                yield f"{one} and {other} give identical rankings on every query: the change never reached the results."
        if not measured:
            yield (
                "No query has a note judged relevant, so there is no nDCG. Judge results in the UI, "
                "or name a file of queries and fill in what --pool writes."
            )
        elif measured < asked:
            yield f"Left out {asked - measured} of {asked} queries, with nothing judged relevant."
        if 0 < measured < _FEW_QUERIES and len(orders) > 1:
            yield f"The intervals are too narrow to trust with fewer than {_FEW_QUERIES} queries."
        relevant = {id for query in self.measured for id in query.relevant}
        if missing := self.workspace.absent(relevant):
            yield (
                f"Not among the notes, and so counted as missed: {len(missing)} of the {len(relevant)} "
                f"judged relevant, such as {min(missing)!r}."
            )
        yield from (f"The query {id} counts as finding nothing. {why}" for id, why in self.refused.items())
        if data.is_fixed and data.judgements.all():
            yield f"The set's judgements are joined by yours, from {data.judgements.file}."


def write_trec(folder: Path, rankings: Mapping[str, Mapping[str, Ranking]], queries: Sequence[JudgedQuery]) -> None:
    """`ARM.run` for each arm, and `judged.qrels` with the ids spelt alike."""
    for arm, of_arm in rankings.items():
        files.write(folder / f"{arm}.run", _trec_lines(arm, of_arm))
    judged = ((query.id, *pair) for query in queries if query.answerable for pair in query.grades.items())
    files.write(folder / "judged.qrels", (f"{_word(query)} 0 {_word(id)} {grade}\n" for query, id, grade in judged))


def _trec_lines(arm: str, rankings: Mapping[str, Ranking]) -> Iterator[str]:
    import numpy as np

    for query, ranking in rankings.items():
        last = np.float32(np.inf)
        for rank, (id, score) in enumerate(ranking, 1):
            # trec_eval sorts by score in single precision and breaks ties its own way, so leave it none.
            last = min(np.float32(score), np.nextafter(last, np.float32(-np.inf)))
            yield f"{_word(query)} Q0 {_word(id)} {rank} {float(last):.9g} {arm}\n"


def _word(id: str) -> str:
    """Columns are split at spaces, which the paths of notes often hold."""
    return re.sub(r"[\s%]", lambda match: quote(match[0]), id)
