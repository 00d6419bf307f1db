"""Needles: short strings that show where a word may be, and that are far quicker to look for than to analyze a text."""

import re
from collections.abc import Iterable
from itertools import islice
from string import ascii_lowercase

from notetui.text.tokens import Token, fold

_BESIDE = 200
_SMALL = frozenset(ascii_lowercase)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_HALF_WIDTH = re.compile("[\uff66-\uff9d]")
_FULL_WIDTH = {code: fold(chr(code)) for code in range(0xFF66, 0xFF9E)}


class Needles:
    def __init__(self, needles: Iterable[str], *, may_go_on: bool, may_be_inside: bool) -> None:
        """The last two say whether a single letter may begin a longer word, and whether any may lie inside one."""
        self._all = set(needles)
        self._may_be_inside = may_be_inside
        # A word of one letter would be sought at each use of that letter.
        letters = set() if may_go_on else self._all & _SMALL
        self._longer = self._all - letters
        self._letters = {letter: re.compile(f"{letter}(?<![a-z].)(?![a-z])").finditer for letter in letters}

    def search(self, text: str, lowered: str, most: int | None) -> tuple[list[int], set[str]]:
        """The likely places, in order, and the needles whose words are surely absent. `most` is for each needle."""
        found = self._starts(text, lowered, most)
        likely = set().union(*found.values())
        # Past the bound, a common word still matters where it stands beside a rarer one.
        if most and (common := [needle for needle, each in found.items() if len(each) == most]):
            for rare in [at for each in found.values() if len(each) != most for at in each]:
                low = max(rare - _BESIDE, 0)
                likely.update(low + at for needle in common for at in places(lowered[low : rare + _BESIDE], needle))
        if lowered.isascii() or not self._all:
            return sorted(likely), self._all - found.keys()
        # Accents and ligatures hide a word from its needle.
        bound = most and 20 * most
        odd = (letter for letter in set(_NOT_ASCII.findall(lowered)) if fold(letter) != letter)
        likely.update(sorted(at for letter in odd for at in places(lowered, letter, bound))[:bound])
        return sorted(likely), set()

    def _starts(self, text: str, lowered: str, most: int | None) -> dict[str, list[int]]:
        """The places of each needle, but for those that are inside a word, and at no hump of it."""
        found: dict[str, list[int]] = {}
        for needle in self._longer:
            if (at := lowered.find(needle)) >= 0:
                own = found.setdefault(needle, [])
                while at >= 0 and len(own) != most:
                    if not (at and text[at - 1] in _SMALL and text[at] in _SMALL) or self._may_be_inside:
                        own.append(at)
                    at = lowered.find(needle, at + len(needle))
        for letter, alone in self._letters.items():
            found[letter] = list(map(re.Match.start, islice(alone(lowered), most)))
        return found


def lower(text: str) -> str:
    """Character for character."""
    if text.isascii():
        return text.lower()
    lowered = text.replace("İ", "i").lower().replace("’", "'")
    return lowered.translate(_FULL_WIDTH) if _HALF_WIDTH.search(lowered) else lowered


def stub(term: str) -> str:
    """What all words with this stem begin with. The stemmer may have changed its last letter."""
    return term[:-1] if len(term) > 2 and term[-1] in "eily" else term


def needles_of(token: Token) -> set[str]:
    found = {stub(token.term)}
    if not token.word.startswith(stub(token.term)):
        found.add(token.word)
    if len(token.term) == 3 and token.term.endswith("ie"):  # dying, lying
        found.add(f"{token.term[0]}ying")
    if token.end - token.start > len(token.word):  # it has an apostrophe
        found.update(f"{token.word[:at]}'{token.word[at:]}" for at in range(1, len(token.word)))
    elif token.word.endswith("nt"):
        found.add(f"{token.word[:-1]}'t")
    return found


def places(text: str, needle: str, most: int | None = None, apart: int = 0) -> list[int]:
    found: list[int] = []
    at, step = text.find(needle), apart or len(needle)
    while at >= 0 and len(found) != most:
        found.append(at)
        at = text.find(needle, at + step)
    return found
