"""A ranking without the rows that are only there because some row must be the nearest."""

from typing import TYPE_CHECKING

from notetui.query.tree import Query
from notetui.search.hybrid.verdict import Evidence, floor
from notetui.search.lexical.ranking import TextRanker
from notetui.search.rows import Ranking, Row

if TYPE_CHECKING:
    from notetui.search.semantic.ranking import VectorRanker

_THIRD, _HALF, _ALL = 0.333, 0.499, 0.999
"""Of the query's words, by their rarity."""


def only_matches(ranking: Ranking, query: Query, by_words: TextRanker, by_meaning: "VectorRanker | None") -> Ranking:
    """The rows that have half of the words or are near in meaning. Where nothing answers, those with all the words."""
    if not ranking.total or not query.ranked or query.asks_for_words:
        return ranking
    rows, is_weak = list(ranking), ranking.verdict == "weak"
    addresses = [row.address for row in rows]
    held, scores = by_words.words_held(addresses, doubtful=not is_weak), by_words.scores(addresses)
    # One word that no note has can outweigh two that many have.
    enough = min(_HALF, max([_THIRD, *held.values()]))
    # A query that is only a time asks for the notes of that time, whatever their words.
    is_a_time = query.time is not None and query.loose is None

    def is_match(row: Row) -> bool:
        if row.address in scores and (is_a_time or scores[row.address].tier):
            return True
        words = held.get(row.address, 0)
        if is_weak:
            return words >= _ALL
        return words >= enough or (by_meaning is not None and _is_near(row, by_meaning, words))

    rows = list(filter(is_match, rows))
    return Ranking(rows, len(rows), ranking.verdict)


def worth_sorting(ranking: Ranking, by_words: TextRanker, by_meaning: "VectorRanker") -> Ranking:
    """The rows that have any of the words or are near in meaning. A sort by date would put the rest among them."""
    if ranking.verdict != "match":
        return ranking
    far = [row.address for row in ranking if row.similarity and not _is_near(row, by_meaning)]
    dropped = set(far) - by_words.scores(far).keys()
    rows = [row for row in ranking if row.address not in dropped]
    return Ranking(rows, len(rows), ranking.verdict) if rows else ranking


def _is_near(row: Row, by_meaning: "VectorRanker", words_held: float = 0.0) -> bool:
    """Near enough to make the verdict a match."""
    seen = Evidence(by_meaning.relatedness(row.similarity.best) if row.similarity else None, words_held, exact=False)
    return seen.strength >= floor(len(by_meaning.note_vectors.needed))
