"""Text to terms. Indexing and queries come through here, and `matcher` asks here about each word that it finds.

A run of text without white space yields:

- terms: its words in order, folded and stemmed. Letter case never changes them, so phrases hold in any case.
- parts: what lies inside a word: the humps of `getUserMedia`, and each pair of neighbours in a CJK run.
- words: its words as written, folded but not stemmed, for wildcards and spelling.
- joints: each joint of an identifier (`src/app`, `app.py`, `--force`), and the whole as it stands (`=src/app.py`).
  Also a word with its accents.
- symbols: its runs of symbols, such as `?.` and `|>`.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from operator import add, itemgetter
from typing import NamedTuple

import Stemmer

from notetui.text.tokens import (
    ALONE,
    LONGEST,
    MOST_JOINED,
    REMEMBERED,
    VERSION_NUMBER,
    accented,
    compounds,
    read_word,
    symbols,
)

VERSION = f"5/snowball-{Stemmer.version().rpartition('.')[0]}"
"""Named in the manifest: an index made with another analyzer is analyzed again."""

_NAME, _WINDOW_SIZE = 200, 32768
_WINDOW = re.compile(rf"(?s).{{1,{_WINDOW_SIZE}}}(?:\s|\Z)|.{{1,{_WINDOW_SIZE}}}\W|.{{{_WINDOW_SIZE}}}")
# These scripts put no spaces between words, so a line may be wrapped inside one.
# Such wide ranges are slow to compile, which is left until some text needs them.
_WRAPPED = r"\n(?<=[\u3040-\u30ff\u4e00-\u9fff]\n)[ \t]*+(?=[\u3040-\u30ff\u4e00-\u9fff])"
_HAN_RUN = "[\u4e00-\u9fff]+"
_ALL_HAN = "[、。，：；！？]?(?:[\u4e00-\u9fff]++[、。，：；！？]?)++"
_SIMPLE_JOINER = re.compile(r"([-_./:=])")
_SIMPLE = re.compile(r"[A-Za-z0-9]++(?:[-_./:=][A-Za-z0-9]++)++")


class Analysis(NamedTuple):
    """Each as one string, with spaces between. Only the first two tell how often a word stands in the text."""

    terms: str
    parts: str
    words: str
    joints: str
    symbols: str
    accented: str
    """The words that were written with letters which English lacks."""


_Columns = tuple[str, str, str, str, str, str]


def _read_chunk(chunk: str) -> _Columns:
    """An `Analysis` as a plain tuple, which the garbage collector need not follow."""
    bare = chunk.strip(",;()[]{}\"'`*!?").rstrip(".:-")
    runs = _once(symbols(chunk)) if len(chunk) - len(bare) > 1 else ""
    if bare.isascii() and bare.isalnum():
        term, word, inside = read_word(bare[:LONGEST])
        return term, " ".join(inside), word, "", runs, ""
    if len(bare) <= LONGEST and _SIMPLE.fullmatch(bare) and not VERSION_NUMBER.search(bare):
        return *_read_simple(_SIMPLE_JOINER.split(bare)), runs or "=" * ("=" in bare), ""
    if not chunk.isascii() and re.fullmatch(_ALL_HAN, chunk):
        return _read_han(re.findall(_HAN_RUN, chunk))
    return _read_any(chunk)


def _read_han(runs: list[str]) -> _Columns:
    """What `_read_any` gives for Chinese, in a tenth of the time."""
    letters = "".join(runs)
    words = " ".join(dict.fromkeys(letters))
    return " ".join(letters), " ".join(chain(*(map(add, run, run[1:]) for run in runs))), words, "", "", words


def _read_simple(pieces: list[str]) -> tuple[str, str, str, str]:
    """What `_read_any` gives for words with one joiner between each two, in a third of the time."""
    terms, words, parts = zip(*map(read_word, pieces[::2]), strict=True)
    pieces[::2] = words
    joints = ["".join(pieces[at : at + 3]) for at in range(0, len(pieces) - 1, 2)]
    if len(words) <= MOST_JOINED and len(whole := "".join(pieces)) <= LONGEST:
        joints.append(ALONE + whole)
    return " ".join(terms), " ".join(chain(*parts)), _once(words), _once(joints)


def _read_any(chunk: str) -> _Columns:
    terms: list[str] = []
    parts: list[str] = []
    words: list[str] = []
    joints: list[str] = []
    foreign: list[str] = []
    for compound in compounds(chunk):
        for token in compound.tokens:
            terms.append(token.term)
            parts += token.parts
            words.append(token.word)
            if token.word[0].isalpha() and not chunk[token.start : token.end].replace("’", "").isascii():
                foreign.append(token.word)
                joints += filter(None, [accented(chunk[token.start : token.end], token.word)])
        joints += compound.joints
        if compound.alone:
            joints.append(compound.alone)
    return " ".join(terms), " ".join(parts), _once(words), _once(joints), _once(symbols(chunk)), _once(foreign)


def _once(terms: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(terms))


def _entry(chunk: str) -> tuple[str, str, tuple[str, ...]]:
    """Its terms, its words, and the other columns. Most chunks have none of those, and then cost little more."""
    terms, parts, words, *others = _read_chunk(chunk)
    return terms, words, (parts, *others) if parts or any(others) else ()


_known_entry = lru_cache(REMEMBERED)(_entry)
_TERMS, _WORDS, _OTHERS = map(itemgetter, range(3))


def analyze(text: str) -> Analysis:
    if len(text) <= _WINDOW_SIZE:
        return (_of_name if len(text) < _NAME else _analyzed)(_unwrapped(text))
    return Analysis(*map(_joined, zip(*in_pieces(text), strict=True)))


def in_pieces(text: str) -> Iterator[Analysis]:
    """Joined, they are the analysis of the whole."""
    return map(_analyzed, windows(_unwrapped(text)))


def _unwrapped(text: str) -> str:
    return text if text.isascii() else re.sub(_WRAPPED, "", text)


def windows(text: str) -> Iterator[str]:
    """The text in pieces, cut between words, so that no list of its words is ever longer than one piece's."""
    return map(itemgetter(0), _WINDOW.finditer(text))


def _analyzed(text: str) -> Analysis:
    chunks = text.split()
    if max(map(len, chunks), default=0) <= LONGEST:
        found = list(map(_known_entry, chunks))
    else:  # long ones seldom come again, and would fill the memory
        found = [(_known_entry if len(each) <= LONGEST else _entry)(each) for each in chunks]
    terms, words = _joined(map(_TERMS, found)), _joined(dict.fromkeys(map(_WORDS, found)))
    if not (others := list(filter(None, map(_OTHERS, found)))):
        return Analysis(terms, "", words, "", "", "")
    parts, *uncounted = zip(*others, strict=True)
    return Analysis(terms, _joined(parts), words, *map(_joined, map(dict.fromkeys, uncounted)))


_of_name = lru_cache(256)(_analyzed)
"""A note's title, file name, folders and tags are each analyzed several times."""


def _joined(values: Iterable[str]) -> str:
    return " ".join(filter(None, values))


def forget() -> None:
    """Give back the memory that a large indexing run left in the caches."""
    _known_entry.cache_clear()
    read_word.cache_clear()
