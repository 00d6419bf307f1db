"""The text ranking: BM25, to any depth."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from notetui.query.tree import Words
from notetui.search.lexical.alternatives import any_word
from notetui.search.lexical.scoring import Scoring, Summand
from notetui.search.lexical.tiers import Tiers
from notetui.search.lexical.words import QueryWords
from notetui.search.rows import Ranking, Row, TextScore, untied
from notetui.settings import RankingSettings
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.text import TermTable, TextIndex

POOL = 200
"""The rows that each side gives to the hybrid ranking, whatever page is asked for."""
_PAST_A_TIE = 10


class TermScore(NamedTuple):
    component: str
    label: str
    boost: float
    score: float


class Chosen(Struct, frozen=True):
    """What a query's operators and filters say of the notes, or of the items."""

    table: TermTable
    allowed: Clause | None = None
    """None where every row is."""
    also: Sequence[Clause] = ()
    """What a row may meet instead of having one of the plain words."""


class Branch:
    """The query as it applies to the notes, or to the items."""

    def __init__(self, text: TextIndex, chosen: Chosen, words: QueryWords, settings: RankingSettings) -> None:
        query, self.table, self.allowed, self._others = words.query, chosen.table, chosen.allowed, [*chosen.also]
        self.scoring = Scoring(self.table, words, settings, text.boilerplate)
        if query.loose and not settings.stop_words:
            self._others.append(clauses.one_of("all", {term for word in words.ranked for term in word.terms}))
        if words.name.fits:
            self._others.append(clauses.rows([fit.address for fit in words.name.fits]))
        self.is_plain = bool(settings.content and query.loose and len(query.loose.children) == len(query.ranked))
        """Whether plain words are all that is ranked, so that any allowed row with one of them matches."""
        self._matching = cache(partial(_matching, words, self.allowed, self._others))
        self.tiers = Tiers(text, self.table, words, self._matching, titles_count=settings.title > 0 and not query.also)

    @property
    def matching(self) -> Clause:
        return self._matching()

    def scored(self, step: float) -> Clause:
        summands = self.summands(step)
        if not self.is_plain:
            return clauses.scored(self.matching, [each.clause for each in summands])
        # The words both find the rows and score them, so tantivy need read their lists only once.
        finding = [*(each.clause for each in summands if each.finds), *(clauses.worth(c, 0) for c in self._others)]
        needed = [clauses.any_of(finding), *([clauses.worth(self.allowed, 0)] if self.allowed else [])]
        return clauses.summed(needed, [each.clause for each in summands if not each.finds])

    def summands(self, step: float) -> list[Summand]:
        """All that adds to a score, where each step of a tier adds `step`."""
        tiers = self.tiers.all if step else ()
        steps = (
            Summand(each.component, each.label, 1.0, clauses.worth(each.clause, step * each.steps)) for each in tiers
        )
        return [*self.scoring.summands, *steps]


def _matching(words: QueryWords, allowed: Clause | None, others: list[Clause]) -> Clause:
    loose = [any_word([*map(words.read, words.query.loose.children)]), *others] if words.query.loose else others
    return clauses.all_of(filter(None, [allowed, clauses.any_of(loose) if loose else None]))


class TextRanker:
    def __init__(
        self, text: TextIndex, words: QueryWords, chosen: Iterable[Chosen], settings: RankingSettings, depth: int = POOL
    ) -> None:
        """`depth` is how many rows are likely to be read. To go deeper costs another search."""
        self._text = text
        self._depth = depth
        self.query_words = words
        self.branches = [Branch(text, each, words, settings) for each in chosen]
        self._best: float | None = None
        self.step = 0.0
        """What each tier adds: more than any row's BM25."""
        if any(branch.tiers.all for branch in self.branches):
            found = [score for branch in self.branches for score, _ in branch.table.top(branch.scored(0), 1)[0]]
            self._best = _rounded(max(found, default=0.0))
            self.step = float(math.ceil(self._best + 0.5))
        self._clauses = {branch: branch.scored(self.step) for branch in self.branches}

    @cached_property
    def ranking(self) -> Ranking:
        listing = not self.query_words.ranked
        streams, total = [], 0
        for branch, clause in self._clauses.items():
            first, count = branch.table.top(clause, self._depth + _PAST_A_TIE, by_date=listing)
            streams.append(_deepening(branch.table, clause, first, count, by_date=listing))
            total += count
        merged = streams[0] if len(streams) == 1 else heapq.merge(*streams, key=itemgetter(0), reverse=True)
        # tantivy orders ties anew in each build.
        ordered = untied(merged, self._text.catalogue.sort_key)
        if listing:
            return Ranking((Row(address, 0.0, {}) for _, address in ordered), total)
        # Rows that referred to `self` would keep it, and all its clauses, until the collector came.
        step, free_tiers = self.step, self.free_tiers
        return Ranking((Row.by_words(address, _score(score, step, free_tiers)) for score, address in ordered), total)

    @property
    def best(self) -> float:
        """The highest BM25, tiers aside."""
        if self._best is None:
            self._best = max((row.score for row in self.ranking.rows(0, 1)), default=0.0)
        return self._best

    @property
    def rarities(self) -> dict[str, float]:
        """Of each word that is scored."""
        return self.branches[0].scoring.rarities

    @cached_property
    def free_tiers(self) -> int:
        """Those that every match meets, and that so add no step."""
        return int(all(branch.tiers.all_are_exact for branch in self.branches))

    def exact(self, rows: list[int]) -> set[int]:
        """Those that are what was asked for, whatever they mean."""
        # Half a word means nothing to the model, and any note that completes it will do.
        sole = self.branches[0].tiers.sole
        is_begun = bool(sole and any(each.kind == "beginning" and each.trust != "doubtful" for each in sole.guesses))
        scores = self.scores(rows) if is_begun or self.step or self.free_tiers else {}
        return {row for row, score in scores.items() if is_begun or score.tier}

    def lacking(self, row: int) -> set[Words]:
        """The words that no note has, and at which this row has no guess."""
        guessed = [word for word in self.query_words.unknown if word.guesses]
        return self.query_words.unmatched | {word.source for word in guessed if not self._meeting([row], word.clause())}

    def holders(self, source: Words, rows: list[int]) -> set[int]:
        """Those that have this word of the query whole: as typed, or by a guess that is not doubtful."""
        word = self.query_words.read(source)
        sure = tuple(each for each in word.guesses if each.trust != "doubtful")
        return self._meeting(rows, replace(word, guesses=sure).clause())

    def named(self, rows: list[int]) -> set[int]:
        """Those of which the query is a name, as it was typed or as it was surely meant."""
        names = [tier.clause for tier in self.branches[0].tiers.all if tier.is_name or tier.component == "name"]
        return self._meeting(rows, clauses.any_of(names)) if names else set()

    def _meeting(self, rows: list[int], clause: Clause) -> set[int]:
        return set(self._scored(rows, lambda _: clause))

    def _scored(self, rows: list[int], clause_of: Callable[[Branch], Clause]) -> dict[int, float]:
        found = (branch.table.scores(rows, [clause_of(branch)])[0] for branch in self.branches)
        return {row: score for each in found for row, score in each.items()}

    @property
    def doubtful_share(self) -> float:
        return max(branch.scoring.doubtful_share for branch in self.branches)

    def scores(self, rows: list[int]) -> dict[int, TextScore]:
        """Of those rows that match."""
        totals = self._scored(rows, self._clauses.__getitem__)
        return {row: _score(_rounded(total), self.step, self.free_tiers) for row, total in totals.items()}

    def words_held(self, rows: list[int], *, doubtful: bool = False) -> dict[int, float]:
        return self._scored(rows, lambda branch: branch.scoring.words_held(doubtful=doubtful))

    def fields(self, scores: dict[int, float]) -> dict[int, dict[str, float]]:
        """The rows' scores by component."""
        found: dict[int, dict[str, float]] = {row: {} for row in scores}
        for branch in self.branches:
            groups: dict[str, list[Clause]] = {}
            for part in branch.summands(self.step):
                groups.setdefault(part.component, []).append(part.clause)
            groups.pop("nearness", None)
            each = branch.table.scores(list(scores), map(clauses.any_of, groups.values()))
            for name, of_rows in zip(groups, each, strict=True):
                for row, score in of_rows.items():
                    found[row][name] = round(score, 4)
        # Nearness costs the most to search for, and it is what is left.
        for row, fields in found.items():
            if (rest := scores[row] - sum(fields.values())) > 0.001:
                fields["nearness"] = round(rest, 4)
        return found

    def terms(self, row: int) -> list[TermScore]:
        found = []
        for branch in self.branches:
            parts = branch.summands(self.step)
            for part, scores in zip(parts, branch.table.scores([row], [part.clause for part in parts]), strict=True):
                found += [
                    TermScore(part.component, part.label, part.boost, round(score, 4)) for score in scores.values()
                ]
        return found


def _deepening(
    table: TermTable, clause: Clause, found: list[tuple[float, int]], total: int, *, by_date: bool
) -> Iterator[tuple[float, int]]:
    """Every match, from the best down, fetched only as deep as it is asked for."""
    given: set[int] = set()
    while True:
        for value, row in found:
            if row not in given:
                yield value if by_date else _rounded(value), row
        if len(found) >= total:
            return
        given = {row for _, row in found}
        found = table.top(clause, len(found) * 8, by_date=by_date)[0]


def _score(total: float, step: float, free_tiers: int) -> TextScore:
    """tantivy sorts by one number, so the tiers travel in it. Only here are they taken out again."""
    steps = int((total + 0.1) // step) if step else 0
    return TextScore(total - steps * step, steps + free_tiers, total)


def _rounded(score: float) -> float:
    """Sums of 32-bit floats differ in their last digits with the layout of the index."""
    return round(score, 3) if score >= 1 else round(score, 6)
