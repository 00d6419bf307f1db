"""Whether any of the best rows seems to answer the query."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from notetui.query.tree import Query
from notetui.search.hybrid.near_miss import is_near_miss, signs
from notetui.search.lexical.ranking import TextRanker
from notetui.search.rows import Ranking, Row

if TYPE_CHECKING:
    from notetui.search.hybrid.near_miss import Embed
    from notetui.search.semantic.ranking import VectorRanker

ROWS = 5
# Chosen by the `verdict`, `near_misses` and `small_folders` experiments in benchmark/ranking/README.md.
_WORDS_WEIGHT = 0.2
_MOST_WORDS, _MOST_WORDS_WEIGHT = 0.65, 0.7
"""Past this share, which an off-topic query seldom reaches, words count for more: a name means little to the model."""
_FLOOR, _FLOOR_A_DECADE = 0.22, 0.055
_LOWEST_FLOOR, _HIGHEST_FLOOR = 0.3, 0.45
_PASTED = 0.75
"""Of the words of an error or a command that is pasted. The rest may be its user's own names and numbers."""

# An identifier stands for one thing, and to a model it means the same as each of its kind.
_SERIAL = r"[^\W\d_][-_#/:]\d{3}|[^\W\d_]\d{4}|#\d|\w@\w|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7}"
_NUMBER = r"^(?!(19|20)\d\d\W*$)\d{3}"
_CODE = r"\w(_|::|/)\w|\w\.\w\w|\w[-.]\d|\d{3}\w*[^\W\d]|[^\W\d]\d{3}|^[a-z]{2,}[A-Z][a-z]|([a-z][A-Z].*){2}"
_IDENTIFIERS = {1: f"{_SERIAL}|{_NUMBER}|{_CODE}", 2: f"{_SERIAL}|{_NUMBER}"}
"""By the query's number of words. In a longer one only a serial number counts: the rest are mostly examples."""


class Evidence(Struct, frozen=True):
    relatedness: float | None
    """Of the row's best passage, from 0 for unrelated to 1; None if it has no vector yet."""
    words_held: float
    """The share of the query's words that it holds, by their rarity."""
    exact: bool

    @property
    def strength(self) -> float:
        by_words = _WORDS_WEIGHT * self.words_held + _MOST_WORDS_WEIGHT * max(self.words_held - _MOST_WORDS, 0)
        return (self.relatedness or 0.0) + by_words


def floor(passages: int) -> float:
    """The more passages there are, the nearer the nearest comes to any query by chance."""
    return min(max(_FLOOR + _FLOOR_A_DECADE * math.log10(max(passages, 1)), _LOWEST_FLOOR), _HIGHEST_FLOOR)


def evidence(rows: Sequence[Row], by_words: TextRanker, by_meaning: "VectorRanker") -> list[Evidence]:
    addresses = [row.address for row in rows]
    held, exact = by_words.words_held(addresses), by_words.exact(addresses)
    return [
        Evidence(
            by_meaning.relatedness(row.similarity.best) if row.similarity else None,
            held.get(row.address, 0.0),
            row.address in exact,
        )
        for row in rows
    ]


def _lacks_identifier(rows: Sequence[Row], words_held: float, query: Query, by_words: TextRanker) -> bool:
    """Whether the query asks for one that no note has, as `INC-9999` among the notes on other incidents."""
    is_pasted = len(query.ranked) > 2 and (words_held >= _PASTED or by_words.query_words.has_flag)
    shape = _IDENTIFIERS.get(len(query.ranked), _SERIAL)
    asked = [words for words in query.ranked if re.search(shape, words.text)]
    if not asked or is_pasted or (query.time and len(query.ranked) == 1):
        return False
    likely = list({row.address for row in (*rows, *by_words.ranking.rows(0, 2 * ROWS))})
    return not any(by_words.holders(words, likely) for words in asked)


def judged(ranking: Ranking, query: Query, by_words: TextRanker, by_meaning: "VectorRanker", embed: "Embed") -> Ranking:
    """The ranking, with its verdict."""
    rows, stored = ranking.rows(0, ROWS), by_meaning.note_vectors
    # Where an operator asks for words, each row has what was asked for.
    if rows and query.asks_for_words:
        ranking.verdict = "match"
    elif rows:
        found = evidence(rows, by_words, by_meaning)
        is_exact, held = any(each.exact for each in found), max(each.words_held for each in found)
        if _lacks_identifier(rows, held, query, by_words):
            ranking.verdict = "weak"
            return ranking
        is_near = any(each.strength >= floor(len(stored.needed)) for each in found)
        if is_exact or (is_near and not is_near_miss(signs(rows, held, query, by_words, by_meaning, embed))):
            ranking.verdict = "match"
        # While vectors are missing, the answer may lie in a note that has none, so finding nothing proves nothing.
        elif not len(stored.missing):
            ranking.verdict = "weak"
    return ranking
