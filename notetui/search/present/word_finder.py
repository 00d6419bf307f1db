"""The query's words in a note, found at a cost that hardly grows with the note."""

import re
from collections.abc import Mapping
from functools import lru_cache
from heapq import nlargest
from itertools import chain, islice, pairwise
from math import fsum

from notetui.note import Span
from notetui.search.present.highlights import Highlight, Highlighter
from notetui.search.present.needles import places

_LONG, _HUGE = 12_000, 100_000
"""Beyond this many, only the most promising stretches are read. A phrase is harder to foresee than single words."""
_SLOW_TO_LOWER = 1_000_000
_STRETCH, _MARGIN, _STRETCHES = 1000, 300, 5
_MOST = 60
"""How often each word is looked for."""
_WORD = re.compile(r"[^\W_]++(?:['’][^\W_]++)*+")
_OTHER_LETTERS = r"[^\x00-\xbf\u2000-\u2fff\U00010000-\U0010ffff]"
"""Than those of ASCII. Written as a complement, it compiles twenty times quicker."""
_ACCENTED_STRETCH = re.compile(rf"{_OTHER_LETTERS}.{{0,{_MARGIN}}}", re.DOTALL)


class WordFinder:
    def __init__(self, highlighter: Highlighter, rarities: Mapping[str, float], query: str) -> None:
        self.weight = sum(rarities.values())
        """Of all the query's words together."""
        self._pairs = {" ".join(pair) for pair in pairwise(_WORD.findall(query.lower())[:_MOST])}
        self._highlighter = highlighter
        self._needles = highlighter.needles

    def exactly(self, text: str, start: int = 0, end: int | None = None) -> list[Highlight]:
        """What is to be highlighted in a span of the text."""
        found = self._highlighter.highlights(text[start:end], _MOST)
        return [Highlight(each.start + start, each.end + start, *each[2:]) for each in found] if start else found

    def roughly(self, text: str, also: Span | None = None) -> list[Highlight]:
        """Enough of the query's words to tell where the text answers best, in order. The span `also` is always read."""
        if len(text) <= (_LONG if self._highlighter.marks_single_words else _HUGE):
            return self._highlighter.highlights(text, _MOST if len(text) > _LONG else None)
        return [mark for span in self._stretches(text, also) for mark in self.exactly(text, *span)]

    def wording_held(self, sentence: str) -> float:
        """The share of the query's pairs of neighbouring words that it has."""
        return sum(map(sentence.lower().__contains__, self._pairs)) / (len(self._pairs) + 1)

    def _stretches(self, text: str, also: Span | None) -> list[Span]:
        """Those that have the rarest of the words, and the most of them."""
        lowered = _kept_in_ascii(text) if len(text) > _SLOW_TO_LOWER else _in_ascii(text)
        sought = {(lowered, needle) for needle in self._needles if needle.isascii()}
        sought |= {(text, form) for each in self._needles if not each.isascii() for form in (each, each.capitalize())}
        held = {pair: [at // _STRETCH for at in places(*pair, _MOST, _STRETCH)] for pair in sought}

        def promise(stretch: int) -> float:
            start, end = stretch * _STRETCH, (stretch + 1) * _STRETCH + _MARGIN
            return fsum(1 / len(found) for (where, what), found in held.items() if found and what in where[start:end])

        chosen = set(nlargest(_STRETCHES, sorted(set(chain(*held.values()))), key=promise))
        if not chosen and not text.isascii():  # accents may hide the words
            chosen = {match.start() // _STRETCH for match in islice(_ACCENTED_STRETCH.finditer(text), _MOST)}
        spans: list[Span] = []
        for stretch in sorted(chosen.union(at // _STRETCH for at in also or ())):
            start, end = max(stretch * _STRETCH - _MARGIN, 0), (stretch + 1) * _STRETCH + _MARGIN
            spans.append((spans.pop()[0] if spans and start <= spans[-1][1] else start, end))
        return spans


def _in_ascii(text: str) -> str:
    """Ten times quicker than lowering the case of every script, and the offsets hold."""
    return text.encode("ascii", "replace").lower().decode()


_kept_in_ascii = lru_cache(2)(_in_ascii)
"""A big note is a hit at one key press after another."""
