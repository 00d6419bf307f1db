"""One query on one snapshot of the index, as far as it needs no model, and so never waits for one."""

from functools import cached_property
from typing import NamedTuple

from notetui.query.tree import Query
from notetui.ranking.advice import advice
from notetui.ranking.hits import hit
from notetui.ranking.marks import Marker
from notetui.ranking.results import Hit, Mode, Sort
from notetui.ranking.rows import Ranking, Row
from notetui.ranking.text import TextSide
from notetui.settings import RankingSettings
from notetui.store.text import Text


class View(NamedTuple):
    """Which of a query's rankings."""

    mode: Mode
    rerank: bool = False
    sort: Sort = "relevance"
    min_similarity: float | None = None


class TextSearch:
    def __init__(self, typed: str, query: Query, text: Text, settings: RankingSettings, *, literal: bool) -> None:
        self.query = query
        self.text = text
        self.settings = settings
        self.side = TextSide(text, query, settings, correct=not literal)
        self.warnings = list(dict.fromkeys(advice(typed, query, text, self.side)))
        self._sorted: dict[Sort, Ranking] = {}

    def ranking(self, sort: Sort = "relevance") -> Ranking:
        if sort not in self._sorted:
            self._sorted[sort] = self.by_date(self.side.ranking, sort)
        return self._sorted[sort]

    @property
    def depth(self) -> int:
        return max((ranking.depth for ranking in list(self._sorted.values())), default=0)

    def by_date(self, ranking: Ranking, sort: Sort) -> Ranking:
        if sort == "relevance":
            return ranking
        catalogue, sign = self.text.catalogue, -1 if sort == "newest" else 1
        rows = sorted(ranking, key=lambda row: sign * catalogue.times[catalogue.position(row.key)])
        return Ranking(rows, ranking.total, ranking.verdict)

    @cached_property
    def marker(self) -> Marker:
        return Marker(self.side.lexicon.ranked, self.side.branches[0].scoring.rarities)

    def hits(self, rows: list[Row], first_rank: int) -> list[Hit]:
        matching = {row.key: row.text for row in rows if row.text}
        fields = self.side.fields(matching) if matching else {}
        return [
            hit(self.text, rank, row, fields.get(row.key, {}), self.marker) for rank, row in enumerate(rows, first_rank)
        ]
