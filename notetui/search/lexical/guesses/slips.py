"""Words that were mistyped, cut short or written with a star."""

import re
from collections.abc import Iterator
from fnmatch import translate
from itertools import product
from typing import Literal

from msgspec.structs import replace

from notetui.search.lexical.alternatives import Alternative, QueryWord
from notetui.search.lexical.guesses import Asked
from notetui.store import clauses, vocabulary
from notetui.store.text import TermTable
from notetui.text import languages
from notetui.text.languages import STOP_WORDS
from notetui.text.tokens import ALONE, JOINERS, fold, stem

SHORTEST_SLIP, _TWO_SLIPS, _LONGEST_COMPOUND = 4, 8, 24
_SURE_LENGTH = 6
"""A shorter word that is in no word list is as likely a name as a slip."""
_MOST_SLIPS, _LESSER_SLIP = 4, 0.7
_COMPLETION = 0.8
_COMPLETIONS = {1: 16, 2: 48}
"""One or two letters begin thousands of words, and stand for only the commonest until more is typed."""
_SHORTEST_BEGINNING = 3
_RARER = 4
"""A word that notes have is short for no word that is so many times rarer: `github` is not "githubusercontent"."""
_AROUND = "\"'`,;:!?()[]{}<>’‘"


def slips(word: QueryWord, asked: Asked) -> Iterator[Alternative]:
    if not word.is_plain or asked.is_real(word):
        return
    typed, found = word.tokens[0].word, within_reach(word.tokens[0].word, asked.notes)
    nearest = [other for edits, other in found if edits == found[0][0] and other not in STOP_WORDS]
    for other in nearest[:1]:
        is_sure = begin_alike(typed, other) and (len(other) >= _SURE_LENGTH or _fits_the_rest(other, asked))
        yield Alternative("slip", (other,), 1.0, "meant" if is_sure else "doubtful")
    yield from (Alternative("slip", (other,), _LESSER_SLIP, "doubtful") for other in nearest[1:_MOST_SLIPS])


def begin_alike(typed: str, word: str) -> bool:
    """People seldom miss a first letter: `gmail` is no slip for `mail`. They do swap the first two."""
    return typed[0] == word[0] or typed[:2] == word[1::-1]


def _fits_the_rest(word: str, asked: Asked) -> bool:
    """Whether some note has this word and the query's other words."""
    rest = [term for each in asked.words if each.is_known for term in each.keywords]
    return bool(rest) and asked.notes.count(clauses.all_of(clauses.term("all", t) for t in (stem(word), *rest))) > 0


def within_reach(word: str, notes: TermTable) -> list[tuple[int, str]]:
    """The words that are an edit or two away, each after their number: the nearest, and then the commonest, first."""
    return notes.recalled(_within_reach, word) if len(word) >= SHORTEST_SLIP and word.isalpha() else []


def _within_reach(notes: TermTable, word: str) -> list[tuple[int, str]]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # `deadlift` is two letters from `deadline`, but is likelier a word too new for the list.
    edits = 1 if len(word) < _TWO_SLIPS or _is_compound(word) else 2
    by_shape = notes.derived(vocabulary.by_shape)
    found = sorted(
        (distance, -notes.frequency("words", other), other)
        for shape in product(vocabulary.alphabets(word), range(len(word) - edits, len(word) + edits + 1))
        for other, distance, _ in process.extract(
            word, by_shape.get(shape, "").split(), scorer=OSA.distance, score_cutoff=edits, limit=None
        )
        if distance and notes.has("words", other)
    )
    return [(distance, other) for distance, _, other in found]


def _is_compound(word: str) -> bool:
    cuts = range(SHORTEST_SLIP, min(len(word), _LONGEST_COMPOUND) - SHORTEST_SLIP + 1)
    return any(languages.is_real(word[:at]) and languages.is_real(word[at:]) for at in cuts)


def beginnings(word: QueryWord, asked: Asked) -> Iterator[Alternative]:
    """The longer words that it may begin."""
    query, last, is_being_typed = asked.query, word.tokens[-1], word.source.form == "prefix"
    is_cut = not word.is_known or (asked.is_short and query.loose is not None and word.source in query.loose.children)
    if not is_being_typed and not (is_cut and word.is_plain and len(last.word) >= _SHORTEST_BEGINNING):
        return
    # A required word must keep all its completions, or `line:(kale p` would empty the list for a key press.
    most = None if word.source in query.nodes() else _COMPLETIONS.get(len(last.word))
    least = 0 if is_being_typed else asked.notes.frequency("words", last.word) / _RARER
    longer = tuple(each for each in _matching(asked.notes, "words", f"{last.word}*", most, least) if each != last.word)
    if all(stem(each) == last.term for each in longer[:20]):
        return
    # `plan` means plan where some note has it, and so does a word in a name. But `conf` may still mean configuration.
    if word.is_known and not is_being_typed and (asked.notes.frequency("names", last.word) or asked.is_real(word)):
        return
    found = replace(completed(longer), needs=tuple(("all", (term,)) for term in word.terms[:-1]))
    # In a whole sentence, nobody cuts a word short.
    if not word.is_known and word.is_plain and (is_being_typed or asked.is_short) and not asked.is_real(word):
        yield replace(found, trust="meant")
    else:
        yield found if word.is_known or is_being_typed else replace(found, trust="doubtful")


def completed(longer: tuple[str, ...]) -> Alternative:
    return Alternative("beginning", longer, _COMPLETION, among="words")


def wildcard(typed: str, notes: TermTable) -> Alternative:
    """The words or the identifiers that it stands for."""
    pattern = re.sub(r"^v(?=\d+\.)", "", fold(typed).strip(_AROUND).rstrip("."))  # v1.4 is indexed as 1.4
    if set(pattern).isdisjoint(JOINERS) or pattern.rstrip("*") in ("c++", "c#"):
        return Alternative("content", _matching(notes, "words", pattern.replace("'", "")), among="words")
    found = _matching(notes, "joints", ALONE + pattern) or _matching(notes, "joints", pattern)
    return Alternative("content", found, among="joints")


def _matching(
    notes: TermTable, field: Literal["words", "joints"], pattern: str, most: int | None = None, least: float = 0
) -> tuple[str, ...]:
    """The commonest first, down to those that `least` notes have."""
    head, _, tail = pattern.partition("*")
    found = notes.terms(field, head, most)
    if tail:
        matches = re.compile(translate(re.sub(r"[\[?]", r"[\g<0>]", pattern))).match
        found = [each for each in found if matches(each[0])]
    return tuple(word for word, count in found if count >= least and (count > notes.dead or notes.has(field, word)))
