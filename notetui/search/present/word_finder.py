"""The query's words in a note, each with its weight, found at a cost that hardly grows with the note."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain, islice, pairwise
from math import fsum

from notetui.note import Span
from notetui.search.lexical.alternatives import QueryWord
from notetui.text.matcher import FlatText, Highlight, Target, WordMatcher

_LONG = 12_000
"""Beyond this many characters, only the most promising stretches are read."""
_STRETCH, _MARGIN, _STRETCHES = 1000, 300, 5
_MOST = 60
"""In how many stretches each word is looked for."""
_NOTES = 32
"""The three rankings mostly show the same few, so their marks are kept."""
_IN_A_ROW, _GUESSED, _COMPLETED, _MINOR = 1.5, 0.8, 0.5, 0.1
_WORD = re.compile(r"[^\W_]++(?:['’][^\W_]++)*+")

_flattened = lru_cache(2)(FlatText)
"""A big note is a hit at one key press after another."""


class WordFinder:
    def __init__(self, words: Sequence[QueryWord], rarities: Mapping[str, float], query: str) -> None:
        self.weight = sum(rarities.values())
        """Of all the query's words together."""
        self._pairs = set(map(" ".join, pairwise(_WORD.findall(query.lower())[:_MOST])))
        self._matcher = WordMatcher(_targets(words, rarities))
        self._in_whole = lru_cache(_NOTES)(self._matcher.highlights)

    def exactly(self, text: str, start: int = 0, end: int | None = None) -> list[Highlight]:
        """What is to be highlighted in a span of the text."""
        found = self._matcher.highlights(text[start:end])
        return [Highlight(each.start + start, each.end + start, each.label, each.weight) for each in found]

    def roughly(self, text: str, also: Span | None = None) -> list[Highlight]:
        """Enough of the query's words to tell where the text answers best, in order. The span `also` is always read."""
        if len(text) <= _LONG:
            return self._in_whole(text)
        return [mark for span in self._stretches(_flattened(text), also) for mark in self.exactly(text, *span)]

    def wording_held(self, sentence: str) -> float:
        """The share of the query's pairs of neighbouring words that it has."""
        return sum(map(sentence.lower().__contains__, self._pairs)) / (len(self._pairs) + 1)

    def _stretches(self, text: FlatText, also: Span | None) -> list[Span]:
        """Those that have the rarest of the words, and the most of them."""
        flat = text.flat
        held = {needle: found for needle in self._matcher.needles if (found := _stretches_with(flat, needle))}
        longer = [each.start // _STRETCH for each in islice(self._matcher.longer(text), _MOST)]

        def promise(stretch: int) -> float:
            part = flat[stretch * _STRETCH : (stretch + 1) * _STRETCH + _MARGIN]
            return fsum(1 / len(found) for needle, found in held.items() if needle in part) + (stretch in longer)

        likely = sorted({*chain(*held.values()), *longer})
        chosen = set(nlargest(_STRETCHES, likely, key=promise) or (at // _STRETCH for at in islice(text.odd, _MOST)))
        spans: list[Span] = []
        for stretch in sorted(chosen.union(at // _STRETCH for at in also or ())):
            start, end = stretch * _STRETCH - _MARGIN, (stretch + 1) * _STRETCH + _MARGIN
            start, end = _word_end(flat, start) if start > 0 else 0, _word_end(flat, end)
            spans.append((spans.pop()[0] if spans and start <= spans[-1][1] else start, end))
        return spans


def _word_end(flat: str, at: int) -> int:
    return max(flat.find(" ", at, at + _MARGIN), at)


def _stretches_with(flat: str, needle: str) -> list[int]:
    found: list[int] = []
    at = flat.find(needle)
    while at >= 0 and len(found) < _MOST:
        found.append(at // _STRETCH)
        at = flat.find(needle, (found[-1] + 1) * _STRETCH)
    return found


def _targets(words: Sequence[QueryWord], rarities: Mapping[str, float]) -> Iterator[Target]:
    """A guess is marked under the label of the word that it stands for."""

    def in_a_row(terms: Sequence[str]) -> tuple[str, float]:
        return " ".join(terms), _IN_A_ROW * sum(rarities.get(term, _MINOR) for term in terms)

    for word in words:
        if word.typed.among:
            weight = _COMPLETED if word.tokens else 1.0
            yield from word.targets_of(word.typed, word.source.text, weight) if word.typed.words else ()
            continue
        if len(word.terms) > 1:
            yield from word.targets_of(word.typed, *in_a_row(word.terms))
        if word.source.form != "phrase":
            for term in dict.fromkeys((*word.keywords, *word.terms)):
                if term in rarities or word.slip_for:
                    yield Target((term,), label=term, weight=rarities.get(term, _MINOR))
        elif len(word.terms) == 1:
            yield from word.targets_of(word.typed, word.terms[0], rarities.get(word.terms[0], _MINOR))
    for word in (word for word in words if (word.guesses or word.is_identifier) and not word.typed.among):
        label = (word.slip_for or word).terms[-1]
        for each in word.guesses:
            share = 1.0 if each is word.slip_for else _COMPLETED if each.among else _GUESSED
            yield from word.targets_of(each, label, rarities.get(label, 1.0) * share)
        if word.source.form != "phrase":
            parts = (part for token in word.tokens if len(token.parts) > 1 for part in token.parts)
            yield from (Target((part,), label=part, weight=_MINOR) for part in parts)
        if word.symbols == "++":
            yield Target(literal="++", label="++", weight=_MINOR)
    every = tuple(term for word in words if not word.typed.among for term in (word.slip_for or word).terms)
    if len(words) > 1 and len(every) > 2:
        label, weight = in_a_row(every)
        yield Target(every, label=label, weight=2 * weight)
