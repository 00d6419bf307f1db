"""Where words are in a text. Marks, snippets, passages and the operators that read notes all ask here.

Analyzing a whole text is slow. So a search for substrings proposes a few words, and the analyzer decides about those.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace

from notetui.text.analyzer import analyze
from notetui.text.tokens import Token, beginnings, compounds, fold, tokens

_ODD = "'"
"""Stands for each character that hides its word from a search for substrings, such as ß or a loose accent."""
_ASCII = bytes(range(128))
_FLAT_ASCII = bytes(
    code if code > 127 or chr(code).isalnum() else ord(_ODD if chr(code) in "'+#" else " ") for code in range(256)
)
_VERSION_DOT = re.compile(r"v\d+\.(?=\d)")
_FEW_LETTERS, _FEW_WORDS = 20, 50
_FIRST_UNSPACED = "\u0e00"
_REACH = 200
_WORD = re.compile(rf"[^ ]{{1,{_REACH}}}")
_CHUNK_END = re.compile(rf"\S{{0,{_REACH}}}")


class Target(Struct, frozen=True, gc=False):
    """One thing to find: terms in a row; or, without terms, any of some words or joints; or just its `literal`."""

    terms: tuple[str, ...] = ()
    words: frozenset[str] = frozenset()
    """With terms, each word of the row must be one of these, if there are any."""
    joints: frozenset[str] = frozenset()
    """With terms, the row must have all of these."""
    literal: str = ""
    """Without terms: what each of the words or joints has in it."""
    label: str = ""
    weight: float = 1.0

    @property
    def needles(self) -> list[tuple[str, ...]]:
        """A folded text that has the target has one string of each of these."""
        return list(map(beginnings, self.terms)) or [(self.literal,)]


class Highlight(Struct, frozen=True, order=True, gc=False):
    start: int
    end: int
    label: str
    weight: float


class WordMatcher:
    def __init__(self, targets: Iterable[Target]) -> None:
        """Where several targets fit a word, the first counts."""
        self._by_term: dict[str, Target] = {}
        self._choices: list[Target] = []
        self._rows: list[tuple[Target, list[tuple[str, ...]]]] = []
        self._others: list[Target] = []
        for target in targets:
            if len(target.terms) == 1 and not (target.words or target.joints):
                self._by_term.setdefault(target.terms[0], target)
            elif target.terms:
                self._rows.append((target, target.needles))
            else:
                (self._choices if target.words else self._others).append(target)
        # A letter or two are in most words, so it is quicker to look for each of a few that they stand for.
        few = [each for each in self._choices if len(each.literal) < 3 and len(each.words) <= _FEW_WORDS]
        self._inner = {each.literal for each in self._choices if each not in few}
        whole = (word.rstrip("+#") for each in few for word in each.words)
        self.needles = _shortest({*chain(*map(beginnings, self._by_term)), *whole}) + list(self._inner)
        """Where a flat text has none of these, only its odd words can be a target of one word."""
        self._in_word = cache(partial(_highlights_in, self._by_term, self._choices))

    def highlights(self, text: str) -> list[Highlight]:
        """In order, and disjoint."""
        flat = FlatText(text)
        found = self._single(flat)
        longer = list(self.longer(flat)) if self._rows or self._others else []
        return disjoint(found + longer) if longer or not flat.is_spaced else found

    def spans(self, text: str) -> list[tuple[int, int]]:
        """In order. They may overlap."""
        flat = FlatText(text)
        return sorted((each.start, each.end) for each in chain(self._single(flat), self.longer(flat)))

    def has_any(self, text: str) -> bool:
        flat = FlatText(text)
        return any(map(self._in_word, flat.words_with(self.needles, self._inner).values())) or any(self.longer(flat))

    def _single(self, flat: "FlatText") -> list[Highlight]:
        words, in_word = flat.words_with(self.needles, self._inner), self._in_word
        return [
            Highlight(start + low, start + high, label, weight)
            for start in sorted(words)
            for low, high, label, weight in in_word(words[start])
        ]

    def longer(self, flat: "FlatText") -> Iterator[Highlight]:
        """The targets that are more than a word, in no order."""
        for target, needles in self._rows:
            if flat.may_have(needles):
                yield from _in_a_row(flat, target, needles)
        for target in self._others:
            yield from (_by_joints if target.joints else _as_written)(flat, target)


class FlatText:
    """A text folded character for character, with spaces between its words, so that substrings can be sought."""

    def __init__(self, text: str) -> None:
        self.text = text
        lowered = _VERSION_DOT.sub(_hide_dot, text.replace("İ", "i").lower())
        data = lowered.encode("utf-8", "surrogatepass")
        flat = data.translate(_FLAT_ASCII).decode("utf-8", "surrogatepass")
        self.is_spaced = True
        """Whether spaces part all of its words."""
        if len(data) > len(text):
            letters = {each: _flat(each) for each in set(data.translate(None, _ASCII).decode("utf-8", "surrogatepass"))}
            self.is_spaced = max(letters.values(), default="") < _FIRST_UNSPACED
            flat = _replaced(flat, {old: new for old, new in letters.items() if old != new})
        self.flat = flat + " "
        self.odd: dict[int, str] = {}
        """The words that no needle need find, by where they start."""
        if _ODD in flat:
            self.odd = self.words_with([_ODD], [_ODD])
        self._odd_words = " ".join(map(fold, set(self.odd.values()))).replace("'", "") if self.odd else ""

    def may_have(self, needles: list[tuple[str, ...]]) -> bool:
        """One of each."""
        for each in needles:
            for needle in each:
                if needle in self.flat or needle in self._odd_words:
                    break
            else:
                return False
        return True

    def words_with(self, needles: Iterable[str], inner: Iterable[str] = ()) -> dict[int, str]:
        """By their starts: the odd words, and those with a needle at their start, at a hump, or anywhere if `inner`."""
        text, flat, found = self.text, self.flat, self.odd.copy()
        find = flat.find
        for needle in needles:
            is_inner = needle in inner
            # A word of one letter would be sought at each use of that letter.
            sought = needle + " " if len(needle) == 1 and self.is_spaced and not is_inner else needle
            at = find(sought)
            while at >= 0:
                start = at
                if flat[at - 1] != " ":
                    if not is_inner and text[at - 1].islower() and text[at].islower():
                        at = find(sought, at + 1)
                        continue
                    low = max(at - _REACH, 0)
                    start = max(flat.rfind(" ", low, at) + 1, low)
                if (end := find(" ", at + 1, at + _REACH)) < 0:  # the next piece of a long run overlaps this one
                    found[start], end = text[start : at + _REACH], max(at + _REACH - len(needle), at) + 1
                else:
                    found[start] = text[start:end]
                at = find(sought, end)
        return found

    def may_go_on(self, start: int, length: int, needles: tuple[str, ...]) -> bool:
        """Whether the next token after one in this word may have one of the needles."""
        following = _WORD.search(self.flat, start + length)
        both = self.flat[start : following.end() if following else None]
        return _ODD in both or any(map(both.__contains__, needles))

    def tokens_from(self, start: int) -> Iterator[tuple[int, Token]]:
        """Each with the offset that its own offsets count from."""
        for word in _WORD.finditer(self.flat, start):
            at = word.start()
            for token in _tokens_of(self.text[at : word.end()]):
                yield at, token

    def chunk(self, start: int, end: int) -> tuple[int, str]:
        """The span widened to white space, and where that starts."""
        before = self.text[max(start - _REACH, 0) : start]
        low = start - len(before.rsplit(None, 1)[-1]) if before[-1:].strip() else start
        after = _CHUNK_END.match(self.text, end)
        return low, self.text[low : after.end() if after else end]


def _highlights_in(by_term: dict[str, Target], choices: list[Target], word: str) -> list[tuple[int, int, str, float]]:
    found, before = [], 0
    for token in _tokens_of(word):
        start, target = token.start, by_term.get(token.term)
        if not target and token.parts and (target := next(filter(None, map(by_term.get, token.parts)), None)):
            start = before if token.unspaced else start
        elif not target and choices:
            target = next((each for each in choices if token.word in each.words), None)
        if target:
            found.append((start, token.end, target.label, target.weight))
        before = token.start
    return found


def _in_a_row(flat: FlatText, target: Target, needles: list[tuple[str, ...]]) -> Iterator[Highlight]:
    terms = target.terms
    for start, word in flat.words_with(needles[0]).items():
        if len(needles) > 1 and not flat.may_go_on(start, len(word), needles[1]):
            continue
        for skipped in (n for n, token in enumerate(_tokens_of(word)) if token.term == terms[0]):
            span: list[int] = []
            for term, (at, token) in zip(terms, islice(flat.tokens_from(start), skipped, None), strict=False):
                if token.term != term or (target.words and token.word not in target.words):
                    break
                span += (at + token.start, at + token.end)
            if len(span) == 2 * len(terms) and (
                not target.joints or target.joints.issubset(analyze(flat.chunk(span[0], span[-1])[1]).joints.split())
            ):
                yield Highlight(span[0], span[-1], target.label, target.weight)


def _by_joints(flat: FlatText, target: Target) -> Iterator[Highlight]:
    starts = flat.words_with([target.literal], [target.literal])
    for at, chunk in {flat.chunk(start, start) for start in starts}:
        for each in compounds(chunk):
            if each.alone in target.joints or not target.joints.isdisjoint(each.joints):
                yield Highlight(at + each.tokens[0].start, at + each.tokens[-1].end, target.label, target.weight)


def _as_written(flat: FlatText, target: Target) -> Iterator[Highlight]:
    for match in re.finditer(re.escape(target.literal), flat.text):
        yield Highlight(*match.span(), target.label, target.weight)


def _hide_dot(version: re.Match[str]) -> str:
    """The analyzer must see v1.4 whole to drop its v."""
    return version[0][:-1] + _ODD


@lru_cache(4096)
def _tokens_of(word: str) -> tuple[Token, ...]:
    return tuple(tokens(word.replace("’", "'")))  # which keeps most words ASCII, and so quick


@lru_cache(8192)
def _flat(letter: str) -> str:
    if letter in "’‘":
        return _ODD
    category = unicodedata.category(letter)
    may_be_emoji = category[0] == "S" and letter > "\u2000"
    if category[0] not in "LNM" and category != "Cf" and not may_be_emoji:
        return " "
    folded = fold(letter)
    # The voicing marks of kana, and the letters of Hangul, become one character with what stands before them.
    joins = folded in "\u3099\u309a" or "\u1100" <= folded <= "\u11ff"
    return folded if len(folded) == 1 and not joins and folded != " " else _ODD


def _replaced(text: str, letters: dict[str, str]) -> str:
    if len(letters) > _FEW_LETTERS:
        return text.translate(str.maketrans(letters))
    for old, new in letters.items():  # for a few, many times quicker
        text = text.replace(old, new)
    return text


def _shortest(needles: set[str]) -> list[str]:
    """Without those that begin with another."""
    found: list[str] = []
    for needle in sorted(needles):
        if not found or len(found[-1]) == 1 or not needle.startswith(found[-1]):
            found.append(needle)
    return found


def disjoint(highlights: list[Highlight]) -> list[Highlight]:
    """One that begins inside another lengthens it."""
    found: list[Highlight] = []
    for highlight in sorted(highlights, key=lambda each: (each.start, -each.end, -each.weight, each.label)):
        if not found or highlight.start >= found[-1].end:
            found.append(highlight)
        elif highlight.end > found[-1].end:
            found[-1] = replace(found[-1], end=highlight.end)
    return found
