"""Other forms of a word, in any language but English: other endings, attached particles, and compounds.

Forms of one word share a long run of letters, whatever the language, so no stemmer has to be chosen for a note. That
would do harm in English (`ring`, `string`), so only the words of notes in other languages are looked at.
The constants were chosen on XQuAD by the `constants` experiment.
"""

import math
import re
from collections.abc import Iterator

from msgspec.structs import replace

from notetui.search.lexical.alternatives import Alternative, QueryWord
from notetui.search.lexical.guesses import Asked
from notetui.search.lexical.guesses.spellings import without_umlauts
from notetui.store import vocabulary
from notetui.store.text import TermTable
from notetui.text import languages
from notetui.text.languages import STOP_WORDS, UNINFLECTED
from notetui.text.tokens import stem

LEAST_LIKENESS = 0.6
"""The share of the two words' letters that must lie in their common run."""
_MOST = 12
_COMMON = 0.3
"""Of the notes."""
_MOST_LOOKED_AT = 400
_LONGEST = 40
_APOSTROPHES = frozenset("'’‘ʼ")
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 5, 4


def other_forms(word: QueryWord, asked: Asked) -> Iterator[Alternative]:
    notes = asked.notes
    if (
        not notes.derived(vocabulary.foreign_words)
        or next(iter(notes.derived(vocabulary.languages)), None) == UNINFLECTED
    ):
        return
    # An apostrophe joins an article in French, and an ending in Turkish.
    pieces = [] if _APOSTROPHES.isdisjoint(word.source.text) else [part for each in word.tokens for part in each.parts]
    for typed in (each for each in (*word.typed.words, *pieces) if each not in STOP_WORDS):
        # In a sentence, an English word is English, and the forms of a very common word tell nothing.
        is_foreign = 0 < notes.frequency("foreign", typed) < max(notes.size * _COMMON, _MOST)
        if asked.is_short or is_foreign or not notes.frequency("words", typed):
            for each in dict.fromkeys((typed, without_umlauts(typed))):
                yield from (form for term, form in notes.recalled(_other_forms, each) if term not in word.terms)


def _other_forms(notes: TermTable, word: str) -> list[tuple[str, Alternative]]:
    """The likest first, each after its term."""
    if not word[:1].isalpha() or len(word) > _LONGEST:
        return []
    alike, foreign = [], notes.derived(vocabulary.foreign_words)
    lines = "".join(foreign.get(each, "") for each in vocabulary.alphabets(word))
    for other, run in _sharing_a_run(word, lines).items():
        likeness = 2 * run / (len(word) + len(other))
        is_alike = other != word and (likeness >= LEAST_LIKENESS or run >= max(len(word) - 1, 4))
        # `ring` is no part of "bringen", nor `parts` of "partager". The slow word list is asked last.
        if is_alike and (other.startswith(word) or not _is_english_here(word, notes)):
            alike.append((-likeness, other))
    found = []
    for likeness, other in sorted(alike)[:_MOST]:
        if not notes.dead or notes.has("foreign", other):
            form = Alternative("ending", (other,), -likeness)
            # An English note may have a word of the same letters.
            is_shared = notes.frequency("all", term := stem(other)) > notes.frequency("foreign", other)
            found.append((term, replace(form, needs=(("foreign", (other,)),)) if is_shared else form))
    return found


def compounds_with(word: QueryWord, asked: Asked) -> Iterator[Alternative]:
    """The words of any note that end in this one, if neither is English: a note of a few words hides its language."""
    typed, notes = word.tokens[0].word, asked.notes
    if not word.is_plain or not _SHORTEST_HEAD <= len(typed) <= _LONGEST or languages.is_real(typed):
        return
    by_shape = notes.derived(vocabulary.by_shape).items()
    longer = (words for (_, size), words in by_shape if size >= len(typed) + _SHORTEST_MODIFIER and typed in words)
    for other in [other for words in longer for other in words.split() if other.endswith(typed)][:_MOST]:
        if notes.has("words", other) and not languages.is_real(other):
            yield Alternative("ending", (other,), 2 * len(typed) / (len(typed) + len(other)))


def _is_english_here(word: str, notes: TermTable) -> bool:
    return notes.has("words", word) and not notes.has("foreign", word) and languages.is_real(word)


def _sharing_a_run(word: str, lines: str) -> dict[str, int]:
    """The words that have half of this one in them, each with the length of the longest common run."""
    # Hebrew and Arabic write few vowels, so three letters are a word there, as they are in a short word elsewhere.
    shortest = 3 if "\u0590" < word[0] < "\u0700" or (len(word) <= 4 and not word.isascii()) else 4
    length = max(shortest, math.ceil(len(word) / 2))
    if len(word) == 3 < length:  # three Latin letters lie inside too many words, but may take an ending
        return dict.fromkeys(re.findall(rf"(?m)^{re.escape(word)}.+", lines), 3)
    runs: dict[str, int] = {}
    find = lines.find
    for start in range(len(word) - length + 1):
        end, sought = 0, word[start : start + length]
        for _ in range(_MOST_LOOKED_AT):
            if (at := find(sought, end)) < 0:
                break
            end = find("\n", at)
            if not start or lines[at - 1] != word[start - 1]:  # or it has been met, with a longer run
                other, run = lines[lines.rfind("\n", 0, at) + 1 : end], length
                while start + run < len(word) and lines[at + run] == word[start + run]:
                    run += 1
                runs[other] = max(runs.get(other, 0), run)
    return runs
