"""Which rows of a ranking match the query, and which are filler: there only because some row must be the nearest."""

import heapq
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from msgspec.structs import replace

from notetui.query.tree import Query
from notetui.search.hybrid.verdict import Evidence, floor
from notetui.search.lexical.ranking import POOL, TextRanker
from notetui.search.results import View
from notetui.search.rows import NO_WORDS, Ranking, Row
from notetui.store import clauses

if TYPE_CHECKING:
    from notetui.search.semantic.ranking import Pool, VectorRanker

_THIRD, _HALF, _ALL = 0.333, 0.499, 0.999
"""Of the query's words, by their rarity."""
_FIRST, _DEEPER = 100, 8


class Matches:
    """A match has half of the words, or is exact, or is near in meaning. Where nothing answers, it has all the words.

    They are counted without reading the ranking to its end, since every page shows their number.
    """

    def __init__(
        self, ranking: Ranking, view: View, query: Query, by_words: TextRanker, by_meaning: "VectorRanker | None"
    ) -> None:
        self._ranking = ranking
        self._view = view
        self._by_words = by_words
        self._by_meaning = by_meaning
        self._is_weak = ranking.verdict == "weak"
        self._is_all = not ranking.total or not query.ranked or query.asks_for_words
        """Whether operators or filters chose the rows, so that there is no filler."""
        scored = [word for word in by_words.query_words.ranked if word.keywords or word.typed.among]
        is_one_word = len(scored) <= len(by_words.rarities) == 1 and not query.also and not self._is_weak
        # A query that is only a time asks for the notes of that time, whatever their words.
        self._any_word_will_do = self._is_all or is_one_word or (query.time is not None and query.loose is None)
        pool = by_meaning.nearest.addresses if by_meaning and not self._is_all else []
        self._pooled = set(pool)
        with_words = set(by_words.scores(pool) if pool else ()) if self._any_word_will_do else self._holders()
        near = self._near(by_meaning.nearest) if by_meaning and pool else set()
        self._found = with_words | near
        count = by_words.ranking.total if self._any_word_will_do and query.ranked else len(with_words)
        self.count = ranking.total if self._is_all else count + len(near - with_words)
        # What the ranking puts above every match is no worse than they are.
        if self.count and not self._is_weak and (first := ranking.rows(0, 1)[0]) not in self:
            self._found.add(first.address)
            self.count += 1
        self.go_on = len(pool) >= POOL and pool[-1] in near
        """Whether there are more than the ranking holds, which has only the rows that are nearest in meaning."""
        if view.min_similarity is not None:
            self.count = sum(map(self.__contains__, ranking))
        elif view.mode == "vector":
            self.go_on |= count > len(with_words & self._pooled) if pool else count > ranking.total
            self.count = len(self._found & self._pooled) if pool else ranking.total

    def __contains__(self, row: Row) -> bool:
        return row.address in self._found or (self._any_word_will_do and row.address not in self._pooled)

    def __iter__(self) -> Iterator[Row]:
        return islice(filter(self.__contains__, self._ranking), self.count)

    def alone(self) -> Ranking:
        """Every one, also those past the end of the ranking."""
        if not self._by_meaning or len(self._by_meaning.nearest.addresses) < POOL:
            return Ranking(self, self.count, self._ranking.verdict)
        rows = list(heapq.merge(*self._with_farther(self._by_meaning), key=lambda row: -row.score))
        return Ranking(rows, len(rows), self._ranking.verdict)

    def _with_farther(self, by_meaning: "VectorRanker") -> Iterator[list[Row]]:
        """Those of the ranking, and those that an exact scan adds."""
        allowed = [address for branch in self._by_words.branches for address in branch.table.rows(branch.allowed)]
        depth, near = POOL, set[int]()
        while not self._is_all and (depth == POOL or len(near) >= depth):
            depth *= _DEEPER
            near = self._near(by_meaning.among(allowed, depth))
        ranked = [row for row in self._ranking if row in self or row.address in near]
        yield ranked
        with_words = (row.address for row in self._by_words.ranking) if self._any_word_will_do else self._found
        farther = list(near.union(with_words).difference(row.address for row in ranked))
        rows = list(by_meaning.among(farther, len(farther))) if farther else []
        least = self._view.min_similarity
        rows = [row for row in rows if least is None or row.score >= least]
        # Only the pools are fused.
        yield rows if self._view.mode == "vector" else [replace(r, score=0.0, shares={}, words=NO_WORDS) for r in rows]

    def _holders(self) -> set[int]:
        """The rows that are exact or have enough of the words."""
        found = {row.address for row in takewhile(lambda row: row.words and row.words.tier, self._by_words.ranking)}
        searches = []
        for branch in self._by_words.branches:
            held = branch.scoring.words_held(doubtful=not self._is_weak)
            among = branch.allowed if branch.is_plain else branch.matching
            clause = clauses.all_of([clauses.worth(among, 0), held]) if among else held
            searches.append((branch.table, clause, *branch.table.top(clause, _FIRST)))
        # One word that no note has can outweigh two that many have.
        most = max((best[0][0] for _, _, best, _ in searches if best), default=0)
        enough = _ALL if self._is_weak else min(_HALF, max(_THIRD, most - 1e-4))
        for table, clause, best, total in searches:
            while len(best) < total and best[-1][0] >= enough:
                best = table.top(clause, len(best) * _DEEPER)[0]
            found.update(address for share, address in best if share >= enough)
        return found

    def _near(self, pool: "Pool") -> set[int]:
        """Those that would make the verdict a match by themselves."""
        if not self._by_meaning or self._is_weak:
            return set()
        shortfalls = _shortfalls(pool, self._by_meaning)
        near = {address for address, short in shortfalls.items() if short <= 0}
        helped = _strength(_HALF)
        unsure = [address for address, short in shortfalls.items() if 0 < short <= helped]
        held = self._by_words.words_held(unsure, doubtful=True) if unsure else {}
        return near.union(address for address, words in held.items() if _strength(words) >= shortfalls[address])


def worth_sorting(ranking: Ranking, by_words: TextRanker, by_meaning: "VectorRanker") -> Ranking:
    """The rows that have any of the words or are near in meaning. A sort by date would put the rest among them."""
    if ranking.verdict != "match":
        return ranking
    far = [address for address, short in _shortfalls(by_meaning.nearest, by_meaning).items() if short > 0]
    dropped = set(far) - by_words.scores(far).keys()
    rows = [row for row in ranking if row.address not in dropped]
    return Ranking(rows, len(rows), ranking.verdict) if rows else ranking


def _shortfalls(pool: "Pool", by_meaning: "VectorRanker") -> dict[int, float]:
    """How far each row's meaning falls short of making the verdict a match."""
    shortfalls = floor(len(by_meaning.note_vectors.needed)) - by_meaning.relatedness(pool.best)
    return dict(zip(pool.addresses, shortfalls.tolist(), strict=True))


def _strength(words_held: float) -> float:
    return Evidence(None, words_held, exact=False).strength
