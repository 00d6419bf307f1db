"""Other forms of a word, in any language but English: other endings, attached particles, and compounds.

Forms of one word share a long run of letters, whatever the language, so no stemmer has to be chosen for a note. That
would do harm in English (`ring`, `string`), so only the words of notes in other languages are looked at.
The constants were chosen on XQuAD by the `constants` experiment in docs/ranking.md.
"""

import math
import re
from os.path import commonprefix

from notetui.search.lexical.guesses import Guess
from notetui.store import vocabulary
from notetui.store.text import TermTable
from notetui.text import dictionary

LEAST_LIKENESS = 0.6
"""The share of the two words' letters that must lie in their common run."""
_MOST = 12
_MOST_LOOKED_AT = 400
_LONGEST = 40
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 5, 4


def other_forms(word: str, notes: TermTable) -> list[Guess]:
    """The likest first."""
    if not word[:1].isalpha() or len(word) > _LONGEST:
        return []
    found = []
    for other, run in _sharing_a_run(word, vocabulary.foreign_words(notes)).items():
        likeness = 2 * run / (len(word) + len(other))
        is_alike = other != word and (likeness >= LEAST_LIKENESS or run >= max(len(word) - 1, 4))
        # `ring` is no part of "bringen". The word list is slow to look through, so it is asked last.
        if is_alike and (other[:3] == word[:3] or not _is_english_here(word, notes)):
            found.append(Guess("ending", (other,), likeness, "foreign"))
    found.sort(key=lambda guess: (-guess.weight, guess.words))
    return [guess for guess in found[:_MOST] if not notes.dead or notes.has("foreign", guess.words[0])]


def compounds_with(word: str, notes: TermTable) -> tuple[Guess, ...]:
    """The words of any note that end in this one, if neither is English: a note of a few words hides its language."""
    if not _SHORTEST_HEAD <= len(word) <= _LONGEST or dictionary.is_real(word):
        return ()
    longer = (
        words for size, words in sorted(vocabulary.words(notes).items()) if size >= len(word) + _SHORTEST_MODIFIER
    )
    found = [other for words in longer if word in words for other in words.split() if other.endswith(word)]
    kept = (other for other in found[:_MOST] if notes.has("words", other) and not dictionary.is_real(other))
    return tuple(Guess("ending", (other,), 2 * len(word) / (len(word) + len(other))) for other in kept)


def _is_english_here(word: str, notes: TermTable) -> bool:
    return notes.has("words", word) and not notes.has("foreign", word) and dictionary.is_real(word)


def _sharing_a_run(word: str, lines: str) -> dict[str, int]:
    """The words that have half of this one in them, each with the length of the longest common run."""
    # Hebrew and Arabic write few vowels, so three letters are a word there, as they are in a short word elsewhere.
    shortest = 3 if "\u0590" < word[0] < "\u0700" or (len(word) <= 4 and not word.isascii()) else 4
    length = max(shortest, math.ceil(len(word) / 2))
    if len(word) == 3 < length:  # three Latin letters lie inside too many words, but may take an ending
        return dict.fromkeys(re.findall(rf"(?m)^{re.escape(word)}.+", lines), 3)
    runs: dict[str, int] = {}
    for start in range(len(word) - length + 1):
        end = 0
        for _ in range(_MOST_LOOKED_AT):
            if (at := lines.find(word[start : start + length], end)) < 0:
                break
            end = lines.find("\n", at)
            other = lines[lines.rfind("\n", 0, at) + 1 : end]
            runs[other] = max(runs.get(other, 0), len(commonprefix([word[start:], lines[at:end]])))  # noqa: RUF071
    return runs
