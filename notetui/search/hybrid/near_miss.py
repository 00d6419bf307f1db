"""A query that is half about the notes: `postgres on kubernetes`, where no note has the second word.

Such a query is near its best rows, so their nearness can't tell it from one that only says things in other words.
"""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from notetui.query.tree import Query, Words
from notetui.search.lexical.ranking import TextRanker
from notetui.search.lexical.words import QueryWords
from notetui.search.rows import Row
from notetui.text import languages
from notetui.text.tokens import words_of

if TYPE_CHECKING:
    from notetui.search.semantic.ranking import VectorRanker
    from notetui.store.vectors import Floats

    Embed = Callable[[str], Floats]

_BEFORE_A_NOUN = re.compile("an?|the|my|our|on|in|into|from|for|with|to|as|of|at|about|via|using|like")
_FEWEST_NOTES, _MOST_NOTES = 60, 1000
_LEAST_COUNT = 50
"""Of the rarest words in the word list."""
_ENOUGH_HELD = 0.75
"""A row with this much of the query's words is never a near miss, which spares the model a second run."""
_MOST_SHIFT = 0.5
"""Past this, the missing words are most of the query, and it is by their meaning that the rows are near."""


class Signs(NamedTuple):
    """That the words which no note has are a subject of their own."""

    gain: float
    """How much nearer the best rows come to the query without them. Without a synonym, they would be farther."""
    shift: float
    """How far the query's meaning moves without them."""
    words_held: float
    """The share of all the query's words that the best row holds."""
    commonness: float
    """The logarithm of how often the least common of them is said in English. A name is seldom said."""
    is_noun: float
    """1 if one of them follows an article or a preposition."""
    notes: float
    """The logarithm of the number of notes. A large folder lacks few words by chance."""
    constant: float = 1.0


# Fitted by the `near_misses` experiment in benchmark/ranking/README.md.
WEIGHTS = Signs(gain=26.3, shift=9.5, words_held=-2.6, commonness=-0.7, is_noun=2.8, notes=3.8, constant=-8.0)


def is_near_miss(found: Signs | None) -> bool:
    return found is not None and sum(weight * sign for weight, sign in zip(WEIGHTS, found, strict=True)) > 0


def signs(
    rows: Sequence[Row],
    words_held: float,
    query: Query,
    by_words: TextRanker,
    by_meaning: "VectorRanker",
    embed: "Embed",
) -> Signs | None:
    """None where nothing suggests a near miss."""
    words = by_words.query_words
    lacking = by_words.lacking(rows[0].address)
    cosines = [row.similarity.best for row in rows if row.similarity]
    if not lacking or not cosines or not 0 < words_held < _ENOUGH_HELD:
        return None
    # A pasted command has its user's own names in it, and what is known of words here is known of English.
    if words.has_flag or words.are_foreign:
        return None
    likeness, without = by_meaning.compared(embed(words.meaning_without(lacking)), [row.address for row in rows])
    if (shift := 1 - by_meaning.relatedness(likeness)) > _MOST_SHIFT:
        return None
    before = {later: earlier.text.lower() for earlier, later in pairwise(query.ranked)}
    return Signs(
        gain=by_meaning.relatedness(without) - by_meaning.relatedness(max(cosines)),
        shift=shift,
        words_held=words_held,
        commonness=min(_commonness(each) for each in lacking),
        is_noun=float(any(_BEFORE_A_NOUN.fullmatch(before.get(each, "")) for each in lacking)),
        notes=math.log10(min(max(by_words.branches[0].table.size, _FEWEST_NOTES), _MOST_NOTES)),
    )


def likely_to_embed(words: QueryWords) -> str:
    """What `signs` may well ask the model for, so that another core can start on it. It is empty for most queries."""
    return words.meaning_without(words.unmatched) if words.unmatched else ""


def _commonness(words: Words) -> float:
    return math.log10(_LEAST_COUNT + languages.times_said(words_of(words.text)[0]))
