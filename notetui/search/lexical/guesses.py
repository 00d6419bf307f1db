"""What else a typed word may stand for, among the words that the notes have."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from notetui.store import clauses, vocabulary
from notetui.store.text import TermTable
from notetui.text import dictionary
from notetui.text.stop_words import STOP_WORDS
from notetui.text.tokens import ALONE, stem

GuessKind = Literal["slip", "spelling", "ending"]

WORD_JOINERS = "-._"

_SHORTEST_SLIP, _TWO_SLIPS = 4, 8
_SHORTEST_PIECE, _LONGEST_JOINED = 3, 24
_PARTICLES = frozenset(("in", "up", "on"))
_OTHER_SPELLING = 0.9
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


class Guess(NamedTuple):
    kind: GuessKind
    """Also the name of its component in a score."""
    words: tuple[str, ...]
    """Folded. More than one are a phrase."""
    weight: float
    """Against the word as typed."""
    among: Literal["words", "foreign", "cut"] = "words"
    """Where it counts: `foreign` is for notes that are not in English, and `cut` for those with too many terms."""

    @property
    def terms(self) -> list[str]:
        return [stem(word) for word in self.words]


def slips(word: str, table: TermTable, field: Literal["words", "names"], *, farther: bool = False) -> list[str]:
    """The words that are the fewest edits away, the commonest first. `farther` gives all that are within reach."""
    if len(word) < _SHORTEST_SLIP or not word.isalpha():
        return []
    near = table.remembered(("slips", word, field), lambda: _within_reach(word, table, field))
    return [other for distance, _, other in near if farther or distance == near[0][0]]


def _within_reach(word: str, table: TermTable, field: Literal["words", "names"]) -> list[tuple[int, int, str]]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # `deadlift` is two letters from `deadline`, but is likelier a word too new for the list.
    edits = 1 if len(word) < _TWO_SLIPS or _is_compound(word) else 2
    by_length = vocabulary.words(table) if field == "words" else vocabulary.name_words(table)
    return sorted(
        (distance, -table.frequency("words", other), other)
        for size in range(len(word) - edits, len(word) + edits + 1)
        for other, distance, _ in process.extract(
            word, by_length.get(size, "").split(), scorer=OSA.distance, score_cutoff=edits, limit=None
        )
        if distance and table.has(field, other)
    )


def _is_compound(word: str) -> bool:
    cuts = range(_SHORTEST_SLIP, min(len(word), _LONGEST_JOINED) - _SHORTEST_SLIP + 1)
    return any(dictionary.is_real(word[:at]) and dictionary.is_real(word[at:]) for at in cuts)


def begun(word: str, notes: TermTable) -> list[str]:
    """The words of names that begin with this one, but for a slip after its first letter."""
    if len(word) <= _SHORTEST_SLIP:
        return []
    from rapidfuzz.distance import OSA

    lengths = range(len(word) - 1, len(word) + 2)
    others = (other for other, _ in notes.terms("names", word[0]) if len(other) > len(word))
    return [other for other in others if any(OSA.distance(word, other[:n], score_cutoff=1) <= 1 for n in lengths)]


def spellings(written: str, word: str, notes: TermTable) -> Iterator[Guess]:
    """The same word in two pieces, with its umlauts spelt another way, or as the British or the Americans spell it."""
    respelt = (*_umlauts(written, word, notes), *_overseas(word, notes))
    for words in (*_in_pieces(word, notes), *((each,) for each in respelt)):
        yield Guess("spelling", words, _OTHER_SPELLING)


def joined(words: list[str], notes: TermTable) -> Guess | None:
    """`e-mail`, `node.js` or `log out` as one word, if some note has that."""
    whole = "".join(words)
    is_word = all(map(str.isalpha, words)) or (words[0].isdigit() and all(map(_is_thousands, words[1:])))
    return Guess("spelling", (whole,), _OTHER_SPELLING) if is_word and notes.has("all", stem(whole)) else None


def may_be_one_word(first: str, second: str) -> bool:
    """Whether two words with a space between could as well be joined. `not able` and `the rapist` could not."""
    is_long = len(first) >= _SHORTEST_PIECE and (len(second) >= _SHORTEST_PIECE or second in _PARTICLES)
    return is_long and first not in STOP_WORDS and first.isalpha() and second.isalpha()


def _is_thousands(digits: str) -> bool:
    return len(digits) == 3 and digits.isdigit()


def _in_pieces(word: str, notes: TermTable) -> Iterator[tuple[str, ...]]:
    found: list[tuple[str, ...]] = []
    if word.isascii() and word.isdigit() and 3 < len(word) <= _LONGEST_JOINED and word[0] != "0":
        found.append(tuple(f"{int(word):,}".split(",")))
    elif word.isalpha() and 3 < len(word) <= _LONGEST_JOINED:
        for first, second in ((word[:at], word[at:]) for at in range(1, len(word) - 1)):
            are_words = notes.frequency("words", first) and notes.frequency("all", stem(second))
            if are_words and (may_be_one_word(first, second) or _are_joined(first, stem(second), notes)):
                found.append((first, second))
    if len(word) > 2 and notes.frequency("joints", ALONE + ".".join(word)):  # U.S.A.
        found.append(tuple(word))
    for words in found:
        terms = [stem(each) for each in words]
        if notes.count(clauses.any_of([clauses.phrase("content", terms), clauses.phrase("title", terms)])):
            yield words


def _are_joined(word: str, term: str, notes: TermTable) -> bool:
    """Whether some note has the two as in `e-mail`. One that has `with-index` does not make `within` two words."""
    joints = (joint for joiner in WORD_JOINERS for joint, _ in notes.terms("joints", word + joiner + term.rstrip("i")))
    return any(stem(joint[len(word) + 1 :]) == term for joint in joints)


def _umlauts(written: str, word: str, notes: TermTable) -> Iterator[str]:
    spelt_out = written.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue").replace("ß", "ss")
    if spelt_out != written and spelt_out != word and notes.has("words", spelt_out):
        yield spelt_out
    # Only where a note has it with accents, or in another language, or `blue` would find `blu`.
    bare = without_umlauts(word)
    if bare != word and notes.has("foreign", bare):
        yield bare


def _overseas(word: str, notes: TermTable) -> Iterator[str]:
    for before, pair, after in _BRITISH_AND_AMERICAN:
        for own, others in (pair, pair[::-1]):
            if own in word and (match := re.fullmatch(f"({before}){own}({after})", word)):
                other = f"{match[1]}{others}{match[2]}"
                if stem(other) != stem(word) and notes.has("all", stem(other)):
                    yield other


def without_umlauts(word: str) -> str:
    return word.replace("ae", "a").replace("oe", "o").replace("ue", "u")
