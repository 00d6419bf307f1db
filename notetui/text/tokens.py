"""A text's words, with their offsets, and the identifiers that punctuation makes of them."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import cast

import Stemmer
from msgspec import Struct

from notetui.text.languages import ALSO_NAMES, STOP_WORDS

ALONE = "="
JOINERS = "-_./:@=+#\\>&?%~"
LONGEST = 80
MOST_JOINED = 8
REMEMBERED = 65_536
"""Words, since indexing is little else than meeting them again."""

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ーｰ]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_WORD = rf"{_LETTER}[{_LETTER}\p{{M}}\u00ad\u200c\u200d]*"
_TOKEN = (
    rf"[A-Za-z](?:\+\+|\#)(?![A-Za-z+\#])|{_WORD}(?:['’‘](?=\p{{L}}){_WORD})*"
    rf"|(?={_UNSPACED})(\X)|\p{{Regional_Indicator}}{{2}}|\p{{Emoji_Presentation}}"
)
_ASCII_TOKEN = re.compile(r"[A-Za-z](?:\+\+|#)(?![A-Za-z+#])|[A-Za-z0-9]+(?:'(?=[A-Za-z])[A-Za-z0-9]+)*")
"""What `_TOKEN` finds in ASCII, several times as fast."""
_SYMBOLS, _ASCII_SYMBOLS = r"[[\p{P}\p{S}]--\p{Emoji_Presentation}]+", re.compile(r"[!-/:-@\[-`{-~]+")
_PUNCTUATION = frozenset(".,;:!?'\"()[]{}-_/*`‐‑–—‘’“”„«»…¿¡،؛؟।、。，：；！？（）「」")
_LONGEST_SYMBOLS = 12
_HUMP = r"\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+"
_ASCII_HUMP = re.compile(_HUMP.replace(r"\p{Lu}", "[A-Z]").replace(r"\p{Ll}", "[a-z]").replace(r"\p{N}", "[0-9]"))
_SIGIL = re.compile(r"(?<![-.#])(?:--?|[.$@:%\\#])$|__?$")
_SUFFIX = re.compile(r"\+\+(?!\w)")
_ASCII_WORD = re.compile(rf"([a-z0-9]{{1,{LONGEST}}})[a-z0-9]*")
_NOT_ASCII_WORDS = re.compile(r"['+#]|v\d+\.\d")
VERSION_NUMBER = re.compile(r"[vV]\d+\.\d")
_CONTRACTION = re.compile(r"'(?:s|t|d|m|ll|re|ve)$")

# Accents and vowel points go. Marks that spell the word, as in Devanagari and kana, stay.
_DROPPED = [(0x300, 0x36F), (0x591, 0x5C7), (0x64B, 0x65F), (0x670, 0x670), (0x640, 0x640), (0xAD, 0xAD)]
_FOLDED: dict[int, str | None] = {
    **{code: None for low, high in [*_DROPPED, (0x200C, 0x200D), (0xFE00, 0xFE0F)] for code in range(low, high + 1)},
    **{ord(old): new for old, new in zip("øłđðı’‘ʼ‐‑", "olddi'''--", strict=True)},
    # Persian and Arabic keyboards have other forms of the same letters.
    **dict(zip(map(ord, "\u06a9\u06cc\u0649\u0629"), "\u0643\u064a\u064a\u0647", strict=True)),
    **{zero + n: str(n) for zero in (0x660, 0x6F0, 0x966) for n in range(10)},  # Arabic, Persian and Hindi digits
    ord("æ"): "ae",
    ord("œ"): "oe",
}
_HYPHENS = str.maketrans("‐‑", "--")


class Token(Struct, frozen=True, gc=False):
    start: int
    end: int
    term: str
    word: str
    """Folded, but not stemmed."""
    parts: tuple[str, ...]
    unspaced: bool
    """One character of a script that puts no spaces between its words."""


class _Stemmers(threading.local):
    def __init__(self) -> None:
        self.english = Stemmer.Stemmer("english", 0)


_stemmers = _Stemmers()


@cache
def _in_any_script(pattern: str) -> re.Pattern[str]:
    """Importing `regex` and compiling these takes longer than a search, and ASCII needs neither."""
    import regex

    return cast("re.Pattern[str]", regex.compile(pattern, regex.V1))


def fold(text: str) -> str:
    """The text without case and accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).casefold().translate(_FOLDED))


@lru_cache(8192)
def stem(word: str) -> str:
    return str(_stemmers.english.stemWord(word))


def beginnings(term: str) -> tuple[str, ...]:
    """Each word with this stem begins with one of these. The stemmer may have changed the last letter that it left."""
    if len(term) == 3 and term.endswith("ie"):  # dying, lying
        return term[:2], f"{term[0]}ying"
    return (term.lower()[: -1 if len(term) > 2 and term[-1] in "eily" else None],)


def plurals(word: str) -> tuple[str, ...]:
    """The word, and the forms with its stem that may be its plural or its singular."""
    forms = {f"{word}s", f"{word}es", word.removesuffix("s"), word.removesuffix("es")}
    forms |= {re.sub("y$", "ies", word), re.sub("ies$", "y", word)}
    return word, *sorted(form for form in forms - {word} if stem(form) == stem(word))


def accented(written: str, word: str) -> str | None:
    """The joint that tells "résumé" from "resume". `word` is the folded form."""
    if not word.isascii() or (written := written.replace("’", "'")).isascii():
        return None
    return "´" + unicodedata.normalize("NFC", written[:LONGEST]).lower()


def symbols(text: str) -> list[str]:
    """Its runs of symbols, such as `?.` and `|>`, but for the single marks that punctuate any sentence."""
    runs = (_ASCII_SYMBOLS if text.isascii() else _in_any_script(_SYMBOLS)).findall(text.replace("\ufe0f", ""))
    return [run[:_LONGEST_SYMBOLS] for run in runs if len(run) > 1 or run not in _PUNCTUATION]


@lru_cache(REMEMBERED)
def read_word(written: str) -> tuple[str, str, tuple[str, ...]]:
    """A word's term, its folded form, and its parts. It has at most `LONGEST` characters."""
    word = fold(written).replace(" ", "") or written
    pieces: list[str] = []
    if "'" in word:
        pieces = _CONTRACTION.sub("", word).split("'")
        word = word.removesuffix("'s").replace("'", "") or word
    elif not (written.isalpha() and (written.islower() or written.istitle())):
        humps = _ASCII_HUMP if written.isascii() else _in_any_script(_HUMP)
        pieces = [fold(hump) for hump in humps.findall(unicodedata.normalize("NFC", written))]
        if sum(piece.isdigit() for piece in pieces) > 2:  # a hash: its pieces mean nothing
            pieces = []
    parts = tuple(stem(piece) for piece in pieces if len(piece) > 1) if len(pieces) > 1 else ()
    if word in STOP_WORDS and written[: len(word)] in ALSO_NAMES:
        parts = (word.capitalize(),)
    return _stemmers.english.stemWord(word), word, parts


def tokens(text: str) -> Iterator[Token]:
    """The words of `text`, with their offsets into it."""
    before: Token | None = None
    for match in (_ASCII_TOKEN if text.isascii() else _in_any_script(_TOKEN)).finditer(text):
        start, end = match.span()
        written = match[0]
        if written[0] in "vV" and VERSION_NUMBER.match(text, start):  # v1.4 is found as 1.4 too
            written = written[1:]
        term, word, parts = read_word(written[:LONGEST])
        unspaced = match.lastindex is not None
        if unspaced and before and before.unspaced and before.end == start:
            parts = (before.term + term,)
        before = Token(start, end, term, word, parts, unspaced)
        yield before


class Compound(Struct, frozen=True):
    """Tokens that punctuation or a script joins into one thing."""

    tokens: list[Token]
    joints: list[str]
    """The joints that a text must have to hold this compound, and not merely its words."""
    alone: str | None
    """The joint that it has where it is no part of a longer compound."""


def compounds(chunk: str) -> Iterator[Compound]:
    """The compounds of a text without white space. A plain word is a compound of one."""
    run: list[Token] = []
    joints: list[str] = []
    spelt: list[str] = []
    at = 0
    for token in tokens(chunk):
        gap = chunk[at : token.start]
        gap = gap if gap.isascii() else gap.translate(_HYPHENS)
        joined = bool(run) and not token.unspaced and not run[-1].unspaced and _is_joiner(gap)
        if run and not joined and not (token.parts and token.unspaced):
            yield _compound(run, joints, spelt)
            run, joints, spelt = [], [], []
        if joined:
            joints.append(run[-1].word + gap + token.word)
            spelt.append(gap)
        if gap and (len(gap) > 1 or not joined) and not token.unspaced and (sigil := _SIGIL.search(gap[-3:])):
            joints.append(sigil[0] + token.word)
        if not token.unspaced and _SUFFIX.match(chunk, token.end):
            joints.append(f"{token.word}++")
        run.append(token)
        spelt.append(token.word)
        at = token.end
    if run:
        yield _compound(run, joints, spelt)


def _is_joiner(gap: str) -> bool:
    return 0 < len(gap) <= 3 and not gap.strip(JOINERS) and gap != "..."


def _compound(run: list[Token], joints: list[str], spelt: list[str]) -> Compound:
    whole = "".join(spelt) if 1 < len(run) <= MOST_JOINED and not run[0].unspaced else ""
    return Compound(run, joints, ALONE + whole if 0 < len(whole) <= LONGEST else None)


@lru_cache(64)
def words_of(name: str) -> tuple[str, ...]:
    """A short text's words in order, folded. A note's names are asked for several times."""
    lowered = name.lower()
    if name.isascii() and not _NOT_ASCII_WORDS.search(lowered):
        return tuple(_ASCII_WORD.findall(lowered))
    return tuple(token.word for token in tokens(name))
