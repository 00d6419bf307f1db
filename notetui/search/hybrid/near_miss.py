"""A query that is half about the notes: `postgres on kubernetes`, where no note has the second word.

Such a query is near its best rows, so their nearness can't tell it from one that only says things in other words.
"""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from notetui.query.tree import Query
from notetui.search.lexical import word_clauses
from notetui.search.lexical.ranking import TextRanker
from notetui.search.lexical.reading import Reading
from notetui.search.lexical.words import QueryWords
from notetui.search.rows import Row
from notetui.store import clauses
from notetui.text import dictionary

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


# Fitted by the `near_misses` experiment in docs/answers.md.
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
    lacking = [each for each in words.ranked if _is_lacking(each, rows[0], by_words)]
    cosines = [row.similarity.best for row in rows if row.similarity]
    if not lacking or not cosines or not 0 < words_held < _ENOUGH_HELD:
        return None
    # A pasted command has its user's own names in it, and what is known of words here is known of English.
    if any(each.is_flag for each in words.ranked) or words.are_foreign:
        return None
    dropped = {each.words for each in lacking}
    likeness, without = by_meaning.compared(embed(words.meaning_without(dropped)), [row.address for row in rows])
    if (shift := 1 - by_meaning.relatedness(likeness)) > _MOST_SHIFT:
        return None
    before = {later: earlier.text.lower() for earlier, later in pairwise(query.ranked)}
    return Signs(
        gain=by_meaning.relatedness(without) - by_meaning.relatedness(max(cosines)),
        shift=shift,
        words_held=words_held,
        commonness=min(_commonness(each) for each in lacking),
        is_noun=float(any(_BEFORE_A_NOUN.fullmatch(before.get(each, "")) for each in dropped)),
        notes=math.log10(min(max(by_words.branches[0].table.size, _FEWEST_NOTES), _MOST_NOTES)),
    )


def likely_to_embed(words: QueryWords) -> str:
    """What `signs` may well ask the model for, so that another core can start on it. It is empty for most queries."""
    lacking = {each.words for each in words.ranked if _is_unknown(each) and not (each.expansions or each.corrected)}
    return words.meaning_without(lacking) if lacking else ""


def _is_unknown(reading: Reading) -> bool:
    """Whether it is one word that no note has."""
    is_one_word = len(reading.tokens) == 1 and not reading.tokens[0].unspaced and not reading.joints
    return reading.is_unknown and is_one_word and not reading.meant


def _is_lacking(reading: Reading, first: Row, by_words: TextRanker) -> bool:
    """Whether it is unknown, and the first row has no guess at it."""
    if not _is_unknown(reading):
        return False
    words = [clauses.one_of("all", reading.terms), clauses.one_of("words", reading.expansions)]
    guessed = clauses.any_of([*words, *map(word_clauses.guessed, reading.guesses)])
    return not any(branch.table.scores([first.address], [guessed])[0] for branch in by_words.branches)


def _commonness(reading: Reading) -> float:
    return math.log10(_LEAST_COUNT + dictionary.count(Reading.as_typed(reading.words).tokens[0].word))
