"""The same word, written another way."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from notetui.search.lexical.alternatives import Alternative, QueryWord, in_a_row
from notetui.search.lexical.guesses import Asked, as_written
from notetui.store.text import TermTable
from notetui.text.languages import STOP_WORDS
from notetui.text.tokens import ALONE, stem

OTHER_SPELLING = 0.9
_JOINERS = "-._"
_SHORTEST_PIECE, _LONGEST_JOINED = 3, 24
_PARTICLES = frozenset(("in", "up", "on"))
# What must stand before and after them keeps `four` from `for`, `mourning` from `morning` and `prise` from `prize`.
_BRITISH_AND_AMERICAN = (
    ("[a-z]{3,}", ("our", "or"), "|s|ed|ing|ful|al|able|ites?|hoods?"),
    ("[a-z]{3,}", ("is", "iz"), "e[sdr]?|ers|ing|ations?"),
    ("[a-z]{3,}", ("ys", "yz"), "e[dr]?|ers|ing"),
    ("[a-z]*(?:cen|me|li|thea)", ("tre", "ter"), "s?"),
    ("lic|def|off", ("ence", "ense"), "s?"),
    ("[a-z]{3,}l", ("ogue", "og"), "s?"),
    ("gr", ("ey", "ay"), ""),
)
_OVERSEAS = "|".join(f"(?:{before})({a}|{b})(?:{after})" for before, (a, b), after in _BRITISH_AND_AMERICAN)
_SWAPPED = {own: other for _, pair, _ in _BRITISH_AND_AMERICAN for own, other in (pair, pair[::-1])}


def other_letters(word: QueryWord, asked: Asked) -> Iterator[Alternative]:
    """With its umlauts spelt another way, or as the British or the Americans spell it."""
    if not word.is_plain:
        return
    notes, folded, found = asked.notes, word.tokens[0].word, []
    if not word.source.text.isascii():
        spelt_out = as_written(word).replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
        found += [spelt_out] if spelt_out != folded and notes.has("words", spelt_out) else []
    # Only where a note has it with accents, or in another language, or `blue` would find `blu`.
    if (bare := without_umlauts(folded)) != folded and notes.has("foreign", bare):
        found.append(bare)
    if (match := re.fullmatch(_OVERSEAS, folded)) and (n := match.lastindex):
        other = folded[: match.start(n)] + _SWAPPED[match[n]] + folded[match.end(n) :]
        found += [other] if stem(other) != word.terms[0] and notes.has("all", stem(other)) else []
    for other in found:
        yield Alternative("spelling", (other,), OTHER_SPELLING)


def without_umlauts(word: str) -> str:
    return word.replace("ae", "a").replace("oe", "o").replace("ue", "u")


def in_pieces(word: QueryWord, asked: Asked) -> Sequence[Alternative]:
    """`logout` as "log out", `wifi` as "Wi-Fi", `USA` as "U.S.A."."""
    folded = word.tokens[0].word
    if len(word.tokens) > 1 or folded in STOP_WORDS:
        return ()
    return asked.notes.recalled(_in_pieces, folded)


def _in_pieces(notes: TermTable, word: str) -> list[Alternative]:
    found: list[tuple[str, ...]] = []
    if word.isalpha() and 2 < len(word) <= _LONGEST_JOINED:
        for first, second in ((word[:at], word[at:]) for at in range(1, len(word))):
            are_words = notes.frequency("words", first) and notes.frequency("all", stem(second))
            if are_words and (_may_be_one_word(first, second) or _are_joined(first, second, notes)):
                found.append((first, second))
    if len(word) > 2 and notes.frequency("joints", ALONE + ".".join(word)):
        found.append(tuple(word))
    pieces = (Alternative("spelling", words, OTHER_SPELLING) for words in found)
    return [each for each in pieces if notes.count(in_a_row(each.terms))]


def _are_joined(first: str, second: str, notes: TermTable) -> bool:
    """Whether some note has the two as in `e-mail`. One that has `with-index` does not make `within` two words."""
    if len(second) == 1 or len(first + second) < 4:  # Ph.D.
        return notes.frequency("joints", f"{ALONE}{first}.{second}") > 0
    term = stem(second)
    joints = (joint for joiner in _JOINERS for joint, _ in notes.terms("joints", first + joiner + term.rstrip("i")))
    return any(stem(joint[len(first) + 1 :]) == term for joint in joints)


def unhyphenated(word: QueryWord, asked: Asked) -> Iterator[Alternative]:
    """`e-mail`, `node.js` or `Ph.D.` as one word."""
    if len(word.tokens) < 2:
        return
    words, gaps = word.typed.words, {word.source.text[a.end : b.start] for a, b in pairwise(word.tokens)}
    is_word = bool(word.joints) and all(map(str.isalpha, words)) and (not word.is_identifier or gaps <= set(_JOINERS))
    if is_word and asked.notes.has("all", stem(whole := "".join(words))):
        yield Alternative("spelling", (whole,), OTHER_SPELLING)


def joined(words: Sequence[str], asked: Asked) -> Iterator[tuple[int, int, Alternative]]:
    """`log out` as "logout"."""
    for at, (first, second) in enumerate(pairwise(words)):
        if _may_be_one_word(first, second) and asked.notes.has("all", stem(first + second)):
            yield at, at + 2, Alternative("spelling", (first + second,), OTHER_SPELLING)


def _may_be_one_word(first: str, second: str) -> bool:
    """`not able` and `the rapist` could not be."""
    is_long = len(first) >= _SHORTEST_PIECE and (len(second) >= _SHORTEST_PIECE or second in _PARTICLES)
    return is_long and first not in STOP_WORDS and first.isalpha() and second.isalpha()
