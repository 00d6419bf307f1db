"""One word or phrase of a query, as the terms of one index."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from notetui.query.tree import Words
from notetui.search.lexical.guesses import Guess
from notetui.text.stop_words import STOP_WORDS
from notetui.text.tokens import Compound, Token, compounds, stem

_HYPHENATED = re.compile(r"[^\W\d_]+-[^\W\d_]+")


@dataclass(frozen=True)
class Reading:
    words: Words
    compounds: tuple[Compound, ...]
    expansions: tuple[str, ...] = ()
    """What a wildcard, or the beginning of a word, stands for; the commonest first."""
    expanded_in: Literal["words", "joints"] = "words"
    symbols: tuple[str, ...] = ()
    """Of a word that is all symbols: the runs in the notes that hold it."""
    guesses: tuple[Guess, ...] = ()
    labelled: tuple[tuple[int, int], ...] = ()
    """The notes that others link to by this word, each with the number of those others."""
    is_unknown: bool = False
    """No note has it as it was typed."""
    corrected: bool = False
    """It was taken for a slip, and `compounds` are those of the word that was meant."""
    meant: str | None = None
    """The word that a slip or a beginning surely stands for. The vector side embeds that in its place."""

    @staticmethod
    @lru_cache(1024)
    def as_typed(words: Words) -> "Reading":
        return Reading(words, tuple(compound for chunk in words.text.split() for compound in compounds(chunk)))

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for compound in self.compounds for token in compound.tokens]

    @cached_property
    def terms(self) -> list[str]:
        return [token.term for token in self.tokens]

    @cached_property
    def joints(self) -> list[str]:
        return [joint for compound in self.compounds for joint in compound.joints]

    @property
    def firm_joints(self) -> list[str]:
        """But for a hyphen between words, which people write or leave out as they please."""
        return [joint for joint in self.joints if not _HYPHENATED.fullmatch(joint)]

    @cached_property
    def is_identifier(self) -> bool:
        return bool(self.firm_joints) or any(token.parts or not _is_letters(token.word) for token in self.tokens)

    @cached_property
    def is_flag(self) -> bool:
        return self.words.form != "phrase" and self.words.text[0] == "-" and bool(self.joints)

    @cached_property
    def is_plain_word(self) -> bool:
        return len(self.tokens) == 1 and not self.is_identifier

    @property
    def is_doubtful(self) -> bool:
        """Whether all that the notes have of it is a guess that may well be wrong."""
        is_finished = self.words.form == "word" and bool(self.expansions)
        return self.is_unknown and not self.meant and (self.corrected or is_finished)

    def keywords(self, *, stop_words: bool) -> list[str]:
        """The terms that are scored: of a run of CJK, each pair of neighbours."""
        return self._keywords(stop_words=True) if stop_words else self._usual_keywords

    @cached_property
    def _usual_keywords(self) -> list[str]:
        return self._keywords(stop_words=False)

    def _keywords(self, *, stop_words: bool) -> list[str]:
        found: list[str] = []
        for compound in self.compounds:
            if compound.tokens[0].unspaced and len(compound.tokens) > 1:
                found += [part for token in compound.tokens for part in token.parts]
            else:
                found += [token.term for token in compound.tokens if stop_words or not self._is_stop_word(token)]
        return found

    def _is_stop_word(self, token: Token) -> bool:
        # IT, WHO and CAN are no stop words.
        return token.word in STOP_WORDS and not (len(token.word) > 1 and self.words.text.isupper())

    def stems(self, most: int | None = None) -> list[str]:
        """Of the expansions."""
        return list(dict.fromkeys(map(stem, self.expansions[:most])))


def _is_letters(word: str) -> bool:
    """The vowels of Hindi and its kin are marks, which `isalpha` does not count."""
    return word.isalpha() or (word[0].isalpha() and not word.isascii() and not any(map(str.isdigit, word)))
