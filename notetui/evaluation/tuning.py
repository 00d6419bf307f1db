"""`notetui tune`: fitting the weights through the real search."""

import itertools
import random
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from notetui.errors import QueryError
from notetui.evaluation import fitting
from notetui.evaluation.arms import Arm
from notetui.evaluation.datasets import DataSet, JudgedQuery
from notetui.evaluation.metrics import ndcg
from notetui.evaluation.workspace import Workspace, workspace_of
from notetui.indexing.events import Listener, Progress
from notetui.library import Library
from notetui.notices import Notice
from notetui.search.results import Request
from notetui.settings import RankingSettings, Settings

FEWEST_QUERIES = 20
"""With fewer, no fold has enough of them to tell a gain from luck."""
_DEPTH = 10


class Tuning(Struct, frozen=True):
    queries: int
    """Those that have a note judged relevant, and were used."""
    fit: fitting.FittedWeights | None = None
    """None if they are too few."""
    changes: dict[str, tuple[float, float]] = {}
    """Each weight's present and better value."""
    warnings: list[Notice] = []

    @property
    def needed(self) -> int:
        return max(FEWEST_QUERIES - self.queries, 0)

    @property
    def is_worth_saving(self) -> bool:
        return bool(self.changes and self.fit and self.fit.is_beyond_noise)

    def to_dict(self) -> dict[str, Any]:
        fit = self.fit
        return {
            "queries": self.queries,
            "needed": self.needed,
            "before": fit and fit.before,
            "after": fit and fit.after,
            "gain": fit and fit.gain._asdict(),
            "beyond_noise": self.is_worth_saving,
            "weights": {weight: value for weight, (_, value) in self.changes.items()},
            "warnings": list(map(str, self.warnings)),
        }


def tune(data: DataSet, settings: Settings, work: Path | None, most: int, listener: Listener) -> Tuning:
    """Fits the hybrid ranking to at most `most` of the queries."""
    queries = [query for query in data.queries() if query.answerable]
    if len(queries) < FEWEST_QUERIES:
        return Tuning(len(queries))
    # The reranker would make each of thousands of searches several times slower.
    start = replace(settings.ranking, rerank=False)
    arm = Arm("hybrid", "hybrid", replace(settings, ranking=start))
    with workspace_of(data, work, listener) as workspace, workspace.admitted([arm], queries) as [(_, library)]:
        queries, warnings = _usable(queries, library, workspace)
        if len(queries) < FEWEST_QUERIES:
            return Tuning(len(queries), warnings=warnings)
        if len(queries) > most:
            warnings.append(
                Notice(f"Only {most:,} of the {len(queries):,} queries were used. --sample takes more.", "advice")
            )
            queries = random.Random(0).sample(queries, most)
        # The documents of a corpus are dated by when they were copied.
        weights = [weight for weight in fitting.VALUES if weight != "recency" or not data.is_corpus]

        steps, total = itertools.count(1), (len(weights) + 1) * len(queries)

        @cache
        def score(n: int, ranking: RankingSettings) -> float:
            rows = library.tuned(ranking).order(Request(queries[n].text, literal=data.is_corpus), _DEPTH)
            return ndcg([workspace.judged_id(id) for id, _ in rows], queries[n].grades, _DEPTH)

        def scores(wanted: list[RankingSettings]) -> dict[RankingSettings, list[float]]:
            table: dict[RankingSettings, list[float]] = {each: [] for each in wanted}
            # Query by query, so that its vector is still cached.
            for n in range(len(queries)):
                for ranking, row in table.items():
                    row.append(score(n, ranking))
                listener(Progress("tuning", next(steps), total))
            return table

        fit = fitting.fit(start, weights, len(queries), scores)
    values = {weight: (getattr(start, weight), getattr(fit.settings, weight)) for weight in weights}
    return Tuning(len(queries), fit, {weight: pair for weight, pair in values.items() if pair[0] != pair[1]}, warnings)


def _usable(
    queries: list[JudgedQuery], library: Library, workspace: Workspace
) -> tuple[list[JudgedQuery], list[Notice]]:
    """Those that some weights could answer, and what there is to say of the others."""
    usable, warnings = [], []
    for query in queries:
        try:
            library.search(Request(query.text, "text", literal=workspace.data.is_corpus))
        except QueryError as error:
            warnings.append(error.notice("advice", f"The query {query.text!r} was left out."))
        else:
            usable += [query] if query.relevant - workspace.absent(query.relevant) else []
    if lost := len(queries) - len(usable) - len(warnings):
        warnings.append(Notice(f"Queries left out because their relevant notes are gone: {lost:,}.", "advice"))
    return usable, warnings
