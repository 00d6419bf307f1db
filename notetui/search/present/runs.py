"""Words that are marked as one where they stand in a row: a phrase, an identifier, or the whole query."""

import re
from collections.abc import Iterator

from notetui.note import Span
from notetui.search.present.needles import needles_of, stub
from notetui.text.tokens import Token, tokens

_REST_AND_GAP = re.compile(r"((?:[^\W_]|')*+)[\W_]{0,40}+")
_GAP = re.compile(r"()[\W_]{0,40}+")
_MOST_STEPS = 20_000
"""Words that are tried in one text. It bounds the time on a text that repeats the run's beginning."""


class Run:
    def __init__(self, run: list[Token], typed: str = "") -> None:
        self.terms = [token.term for token in run]
        self.typed = typed.lower()
        self.needles = [needle for each in map(needles_of, run) if len(each) == 1 for needle in each]
        """A text that lacks one of these lacks the run."""
        self._stubs = [token.term if token.unspaced else stub(token.term)[:4] for token in run]
        self._rests = [_GAP if token.unspaced else _REST_AND_GAP for token in run]

    def spans(self, text: str, lowered: str) -> Iterator[Span]:
        if all(map(lowered.__contains__, self._stubs)):
            for start, end in self._likely(lowered):
                if [token.term for token in tokens(text[start:end])] == self.terms:
                    yield start, end

    def _likely(self, lowered: str) -> Iterator[Span]:
        """Where words that begin with the stubs follow each other. A pattern for that would take longer to compile."""
        start, steps = lowered.find(self._stubs[0]), 0
        while start >= 0 and steps < _MOST_STEPS:
            before, end = lowered[start - 1 : start], None
            if not before.isalnum() or before == "v" or self._rests[0] is _GAP:  # v1.4 holds 1.4
                end, taken = self._end(lowered, start)
                steps += taken
            if end:
                yield start, end
            start = lowered.find(self._stubs[0], end or start + 1)

    def _end(self, lowered: str, at: int) -> tuple[int | None, int]:
        """None unless the run may begin here; and how many words it took to tell."""
        end = None
        for taken, (beginning, rest) in enumerate(zip(self._stubs, self._rests, strict=True), 1):
            if not lowered.startswith(beginning, at) or not (match := rest.match(lowered, at + len(beginning))):
                return None, taken
            at, end = match.end(), match.end(1)
        return end, len(self._stubs)
