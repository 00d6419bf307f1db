"""Whether two notes have nearly the same text, and a sketch of each by which to find those that may."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from zlib import crc32

from notetui.note import Note

_ALIKE = 0.8
"""The share of their pairs of neighbouring words that twins have in common."""
_LONGEST = 200_000
"""Characters that are compared."""
_FEW_WORDS = 12
_UNSPACED = "([\u2e80-\ud7ff])"
"""Compiled at its first use, which takes several milliseconds."""

_LENGTH, _BAND = 24, 3
"""Sketches are put in the order of each band. Those of twins share one at least 997 times in 1,000."""
_POINTS = [(n << 32) // _LENGTH for n in range(_LENGTH)]
_NEIGHBOURS = 4
"""With how many of the next in that order a sketch is compared. It keeps the work in step with the notes."""


def word_pairs(note: Note, prose: str) -> list[int]:
    """The hashes of neighbouring words, in ascending order. `prose` is the note's, or a part of it."""
    words = _words(prose[:_LONGEST])
    if 0 < len(words) < _FEW_WORDS:
        # So few words are a label, and the properties say what the note is about.
        words += _words(" ".join(value for key, value in note.properties if key != "title"))
    return sorted(map(crc32, [*words[1:], b""], map(crc32, words)))


def _words(text: str) -> list[bytes]:
    return (text if text.isascii() else re.sub(_UNSPACED, r" \1 ", text)).lower().encode().split()


def are_twins(one: Sequence[int], other: Sequence[int]) -> bool:
    return len(set(one).intersection(other)) >= _ALIKE * len({*one, *other})


def sketch(pairs: Sequence[int]) -> str:
    """Six bits of the hash that follows each of some fixed points. Texts agree in as many as they are alike."""
    count = len(pairs)
    return bytes([48 + (pairs[bisect_left(pairs, point) % count] & 63) for point in _POINTS]).decode()


def alike(sketches: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The places of sketches that may be of twins, some of them more than once."""
    import numpy as np

    order = np.array(sorted(range(len(sketches)), key=sketches.__getitem__), np.intp)
    table = np.frombuffer("".join(sketches).encode(), np.uint8).reshape(-1, _LENGTH)[order]
    for start in range(0, _LENGTH, _BAND):
        by_band = np.lexsort(table[:, start : start + _BAND].T)
        places, rows = order[by_band], table[by_band]
        for step in range(1, _NEIGHBOURS + 1):
            [near] = np.nonzero((rows[:-step] == rows[step:]).sum(axis=1) >= _LENGTH // 2)
            yield from zip(places[near].tolist(), places[near + step].tolist(), strict=True)
