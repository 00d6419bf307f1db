"""Simplified and traditional Chinese, and hiragana and katakana."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from typing import TYPE_CHECKING

from notetui.search.lexical.alternatives import Alternative, QueryWord
from notetui.search.lexical.guesses import Asked
from notetui.store import vocabulary
from notetui.store.text import TermTable

if TYPE_CHECKING:
    from opencc import OpenCC

_SAME = 0.9
_MOST = 3
_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(0x30A1, 0x30F7)}
_LETTER = r"(?m)^[^\x00-\u2fff]$"


def other_scripts(word: QueryWord, asked: Asked) -> Iterator[Alternative]:
    """The whole run as some note writes it. Of a plain one that is longer than a word, also its pairs."""
    notes, variants = asked.notes, asked.notes.derived(_variants)
    choices = [
        variants.get(plain, [own]) for own, plain in zip(word.typed.words, _plain(word.typed.words), strict=True)
    ]
    runs: list[tuple[str, ...]] = [(each,) for each in choices[0]]
    for before, token, letters in zip(word.tokens, word.tokens[1:], choices[1:], strict=False):
        is_pair = before.unspaced and token.unspaced and bool(token.parts)
        runs = [(*run, each) for run in runs for each in letters if not is_pair or notes.has("all", run[-1] + each)]
        runs = runs[: 4 * _MOST]
    whole = (Alternative("spelling", run, _SAME) for run in runs if run != word.typed.words)
    yield from [each for each in whole if notes.count(each.clause())][:_MOST]
    if len(word.tokens) > 2 and asked.query.loose and word.source in asked.query.loose.children:
        pairs = ("".join(pair) for first, second in pairwise(choices) for pair in product(first, second))
        if found := [pair for pair in pairs if pair not in word.keywords and len(pair) == 2 and notes.has("all", pair)]:
            yield Alternative("spelling", tuple(dict.fromkeys(found)), _SAME, among="all")


def _variants(notes: TermTable) -> dict[str, list[str]]:
    """The characters that the notes have, by their plainest form. So one small table serves for both directions."""
    letters = re.findall(_LETTER, "".join(notes.derived(vocabulary.foreign_words).values()))
    found: dict[str, list[str]] = {}
    for letter, plain in zip(letters, _plain(tuple(letters)), strict=True):
        found.setdefault(plain, []).append(letter)
    return found


def _plain(letters: tuple[str, ...]) -> list[str]:
    """Simplified, or in hiragana."""
    return str(_simplifier().convert("\n".join(letters))).translate(_HIRAGANA).split("\n") if letters else []


@cache
def _simplifier() -> "OpenCC":
    from opencc import OpenCC

    return OpenCC("t2s")
