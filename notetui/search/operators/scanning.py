"""A pattern run over the text of every note, joined in batches so that it reads many notes in one call."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from notetui.query.tree import Regex
from notetui.search.operators.confirming import ReadingLimit
from notetui.search.operators.paths import at_positions
from notetui.store import clauses, stored
from notetui.store.clauses import Clause
from notetui.store.text import TextIndex
from notetui.text.patterns import compiled

_NOTES = 256
"""An edit unpacks this many again."""
_BYTES = 1 << 16
"""A search can be stopped only between batches."""


class _Batch(NamedTuple):
    data: bytes
    """Whole lines of UTF-8, each ended by a line feed."""
    rows: list[int]
    ends: list[int]
    """Where each note's text ends. A long note runs on into the next batch."""


def matching_notes(text: TextIndex, regex: Regex, limit: ReadingLimit) -> Clause:
    pattern, found = compiled(regex.source, regex.case), set()
    for batch in _batches(text):
        started, at = time.thread_time(), 0
        while line := pattern.next_line(batch.data, at):
            nth = bisect_right(batch.ends, line[0])
            found.add(batch.rows[nth])
            at = batch.ends[nth]
        limit.spend(regex.source, time.thread_time() - started, len(batch.data))
    return at_positions(text.catalogue, list(map(text.catalogue.position, found)))


def _batches(text: TextIndex) -> Iterator[_Batch]:
    numbers, digests, start = text.catalogue.numbers, text.catalogue.digests, 0
    while start < len(numbers):
        group = numbers[start] // _NOTES
        stop = bisect_left(numbers, (group + 1) * _NOTES)
        key = numbers[start:stop].tobytes(), digests[start:stop].tobytes()
        if not (found := text.unpacked.get(key)):
            found = _unpacked(text, range(numbers[start], numbers[stop - 1] + 1))
            text.unpacked.put(key, found, sum(len(batch.data) for batch in found))
        yield from found
        start = stop


def _unpacked(text: TextIndex, numbers: range) -> list[_Batch]:
    found: list[_Batch] = []
    pieces: list[bytes] = []
    rows: list[int] = []
    ends = [0]
    for row, data in text.notes.all_stored(clauses.numbered(numbers), len(numbers)):
        for piece in _pieces(stored.text_of(data).encode("utf-8", "surrogatepass")):
            pieces.append(piece)
            rows.append(row)
            ends.append(ends[-1] + len(piece))
            if ends[-1] >= _BYTES:
                found.append(_Batch(b"".join(pieces), rows, ends[1:]))
                pieces, rows, ends = [], [], [0]
    return [*found, _Batch(b"".join(pieces), rows, ends[1:])]


def _pieces(data: bytes) -> Iterator[bytes]:
    data, at = data if not data or data.endswith(b"\n") else data + b"\n", 0
    while at < len(data):
        yield data[at : (at := data.find(b"\n", at + _BYTES) + 1 or len(data))]
