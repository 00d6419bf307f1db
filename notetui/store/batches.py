"""The text of all notes, joined in batches, so that a pattern reads many notes in one call."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from notetui.store import clauses, stored
from notetui.store.text import TextIndex

_NOTES = 256
"""An edit unpacks this many again."""
_BYTES = 1 << 16
"""A search can be stopped only between batches."""


class Batch(NamedTuple):
    data: bytes
    """Whole lines of UTF-8, each ended by a line feed."""
    rows: list[int]
    ends: list[int]
    """Where each note's text ends. A long note runs on into the next batch."""


def batches(text: TextIndex) -> Iterator[Batch]:
    numbers, digests, start = text.catalogue.numbers, text.catalogue.digests, 0
    while start < len(numbers):
        group = numbers[start] // _NOTES
        stop = bisect_left(numbers, (group + 1) * _NOTES)
        version = numbers[start:stop], digests[start:stop]
        if not (found := text.unpacked.get(("batches", group), version)):
            found = _unpacked(text, range(numbers[start], numbers[stop - 1] + 1))
            text.unpacked.put(("batches", group), version, found, sum(len(batch.data) for batch in found))
        yield from found
        start = stop


def _unpacked(text: TextIndex, numbers: range) -> list[Batch]:
    found: list[Batch] = []
    pieces: list[bytes] = []
    rows: list[int] = []
    ends = [0]
    for row, data in text.notes.all_stored(clauses.numbered(numbers), len(numbers)):
        for piece in _pieces(stored.text_of(data).encode("utf-8", "surrogatepass")):
            pieces.append(piece)
            rows.append(row)
            ends.append(ends[-1] + len(piece))
            if ends[-1] >= _BYTES:
                found.append(Batch(b"".join(pieces), rows, ends[1:]))
                pieces, rows, ends = [], [], [0]
    return [*found, Batch(b"".join(pieces), rows, ends[1:])]


def _pieces(data: bytes) -> Iterator[bytes]:
    data, at = data if not data or data.endswith(b"\n") else data + b"\n", 0
    while at < len(data):
        yield data[at : (at := data.find(b"\n", at + _BYTES) + 1 or len(data))]
