"""Where a query's words are in a text. A quick search for substrings proposes, and the analyzer confirms."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import translate
from functools import lru_cache
from typing import NamedTuple

from notetui.search.lexical.reading import Reading
from notetui.search.present.needles import Needles, lower, needles_of, places, stub
from notetui.search.present.runs import Run
from notetui.text.tokens import Token, fold, known_words, symbols, tokens

_REACH = 100
_CHUNK_END = re.compile(rf"\S{{0,{_REACH}}}")
_PLAIN_WORD = re.compile(r"""(?<![^ \n([/"-])(?![vV]\d+\.\d)[A-Za-z0-9]{1,80}+(?![^ \n.,;:)\]/"?!-])""")
"""One that no neighbour can change. Most are."""


class Highlight(NamedTuple):
    start: int
    end: int
    label: str
    weight: float


@lru_cache(4096)
def _tokens_of(chunk: str) -> tuple[Token, ...]:
    return tuple(tokens(chunk))


class Highlighter:
    def __init__(self, readings: Sequence[Reading], weights: Mapping[str, float]) -> None:
        """`weights` has each term that is scored."""
        self._weights = dict(weights)
        self._needles: set[str] = set()
        self._guessed: dict[str, str] = {}
        self._has_guessed_runs = False
        self._patterns: list[tuple[str, Callable[[str], object]]] = []
        self._runs: list[Run] = []
        self._known: dict[str, Highlight | None] = {}
        self._only_in_runs: set[str] = set()
        self._symbols: dict[str, float] = {}
        for reading in readings:
            self._add(reading)
        loose = {term for reading in readings if reading.words.form != "phrase" for term in reading.terms}
        self._only_in_runs -= loose
        whole = [token for reading in readings if reading.words.form != "wildcard" for token in reading.tokens]
        if len(readings) > 1 and len(whole) > 2:
            self._runs.append(Run(whole))
        has_wildcard = any(reading.words.form == "wildcard" for reading in readings)
        self._search = Needles(self._needles, may_go_on=bool(self._patterns), may_be_inside=has_wildcard).search
        typed = (each.words.text for each in readings if not (_is_single_word(each) and each.words.text.isascii()))
        self.needles = self._needles | set(map(str.lower, typed))
        """Lower-case strings that show where a highlight is likely to be."""
        self.marks_single_words = all(map(_is_single_word, readings)) and not self._has_guessed_runs

    def _add(self, reading: Reading) -> None:
        if reading.words.form == "wildcard":
            for piece in re.findall(r"[\w*]*\w[\w*]*", fold(reading.words.text).replace("_", " ")):
                self._needles.add(max(piece.split("*"), key=len))
                self._patterns.append((piece, re.compile(translate(piece)).match))
            return
        if typed := [run for run in symbols(reading.words.text) if not reading.tokens or run == "++"]:
            self._symbols |= dict.fromkeys(typed, 0.1 if reading.tokens else 1.0)
        self._add_guesses(reading)
        if reading.expansions:
            word = reading.tokens[-1].word
            self._needles.add(word)
            self._patterns.append((reading.terms[-1], re.compile(re.escape(word)).match))
        for token in reading.tokens:
            if token.term in self._weights or (token.unspaced and not self._weights.keys().isdisjoint(token.parts)):
                self._needles |= needles_of(token)
            if not token.unspaced and len(token.parts) > 1:
                self._weights |= {part: 0.1 for part in token.parts if part not in self._weights}
                self._needles.update(map(stub, token.parts))
        if len(reading.tokens) > 1:
            self._runs.append(Run(reading.tokens, reading.words.text))
            if reading.words.form == "phrase":
                self._only_in_runs.update(reading.terms)

    def _add_guesses(self, reading: Reading) -> None:
        """A guess is marked under the label of the word that it stands for."""
        meant = [(reading.meant,)] if reading.meant else []
        for words in (*meant, *(guess.words for guess in reading.guesses)):
            found = list(tokens(" ".join(words)))
            if len(found) > 1:
                self._runs.append(Run(found))
                self._has_guessed_runs = True
            elif found:
                self._guessed.setdefault(found[0].term, reading.terms[-1])
                self._needles |= needles_of(found[0])

    def highlights(self, text: str, most: int | None = None) -> list[Highlight]:
        """Sorted and disjoint. `most` bounds how often each word is looked for."""
        lowered = lower(text)
        likely, absent = self._search(text, lowered, most)
        words, others = self._words(text, likely)
        runs: list[Highlight] = []
        for run in self._runs:
            if absent.isdisjoint(run.needles):
                runs += self._in_a_row(text, lowered, run)
        if runs and self._only_in_runs:
            words, others = [], [each for each in (*words, *others) if each.label not in self._only_in_runs]
        for typed, weight in self._symbols.items():
            runs += [Highlight(at, at + len(typed), typed, weight) for at in places(text, typed, most)]
        return _disjoint([*words, *others, *runs]) if others or runs else words

    def _words(self, text: str, likely: list[int]) -> tuple[list[Highlight], list[Highlight]]:
        """Those that are plain, which are in order and disjoint, and the others. Most of a snippet's time goes here."""
        plain: list[Highlight] = []
        others: list[Highlight] = []
        known, plain_word, done = self._known, _PLAIN_WORD.match, 0
        for at in likely:
            if at < done:
                continue
            if word := plain_word(text, at):
                if (written := word[0]) not in known:
                    known[written] = self._highlight(Token(0, 0, *known_words[written], False), 0)
                done = at + len(written)
                if mark := known[written]:
                    plain.append(Highlight(at, done, mark[2], mark[3]))
            else:
                others += self._in_chunk(text, at)
        return plain, others

    def _in_chunk(self, text: str, at: int) -> Iterator[Highlight]:
        start = max(at - _REACH, 0)
        start = max(text.rfind(" ", start, at), text.rfind("\n", start, at), start - 1) + 1
        chunk = _CHUNK_END.match(text, at)
        for token in _tokens_of(text[start : chunk.end() if chunk else at]):
            if token.start <= at - start < token.end and (highlight := self._highlight(token, start)):
                yield highlight

    def _highlight(self, token: Token, offset: int) -> Highlight | None:
        start, end = token.start + offset, token.end + offset
        for term in (token.term, *token.parts):
            if term in self._weights:
                pair = token.unspaced and term != token.term
                return Highlight(start - 1 if pair else start, end, term, self._weights[term])
        if label := self._guessed.get(token.term):
            return Highlight(start, end, label, self._weights.get(label, 1.0) * 0.8)
        label = next((label for label, matches in self._patterns if matches(token.word)), None)
        return Highlight(start, end, label, self._weights.get(label, 1.0) / 2) if label else None

    def _in_a_row(self, text: str, lowered: str, run: Run) -> Iterator[Highlight]:
        """Written as in the query, they weigh most."""
        for start, end in run.spans(text, lowered):
            weight = 1.5 * sum(self._weights.get(term, 0.1) for term in run.terms)
            yield Highlight(start, end, " ".join(run.terms), weight * (2 if lowered[start:end] in run.typed else 1))


def _disjoint(highlights: list[Highlight]) -> list[Highlight]:
    """One that begins inside another lengthens it."""
    found: list[Highlight] = []
    for highlight in sorted(highlights, key=lambda each: (each[0], -each[1], each[2])):
        if not found or highlight.start >= found[-1].end:
            found.append(highlight)
        elif highlight.end > found[-1].end:
            found[-1] = found[-1]._replace(end=highlight.end)
    return found


def _is_single_word(reading: Reading) -> bool:
    words = [token.word for token in reading.tokens]
    return reading.words.form != "wildcard" and len(words) == 1 and words[0].isalnum() and not reading.joints
