"""The words and identifiers of the notes that a wildcard stands for."""

import re
from dataclasses import replace
from fnmatch import translate
from typing import Literal

from notetui.search.lexical.reading import Reading
from notetui.store.text import TermTable
from notetui.text.tokens import ALONE, JOINERS, fold

_AROUND = "\"'`,;:!?()[]{}<>’‘"


def expanded(reading: Reading, notes: TermTable) -> Reading:
    words = reading.words
    pattern = fold(words.text).strip(_AROUND).rstrip(".")
    if reading.tokens[0].unspaced:  # any part of a run is found as it is
        return Reading.as_typed(replace(words, text=words.text.replace("*", ""), form="word"))
    if re.match(r"v\d+\.", pattern):  # v1.4 is indexed as 1.4
        return expanded(Reading.as_typed(replace(words, text=pattern[1:])), notes)
    if set(pattern).isdisjoint(JOINERS) or pattern.rstrip("*") in ("c++", "c#"):
        return replace(reading, expansions=matching(notes, "words", pattern.replace("'", "")))
    found = matching(notes, "joints", ALONE + pattern) or matching(notes, "joints", pattern)
    return replace(reading, expansions=found, expanded_in="joints")


def matching(
    table: TermTable, field: Literal["words", "joints"], pattern: str, most: int | None = None
) -> tuple[str, ...]:
    """The commonest first."""
    head, _, tail = pattern.partition("*")
    found = table.terms(field, head, most)
    if tail:
        matches = re.compile(translate(re.sub(r"[\[?]", r"[\g<0>]", pattern))).match
        found = [each for each in found if matches(each[0])]
    return tuple(word for word, count in found if count > table.dead or not table.dead or table.has(field, word))
