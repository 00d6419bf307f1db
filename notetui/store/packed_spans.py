"""Blocks or inlines as columns of numbers, from which one is made only when it is asked for."""

import json
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from operator import add, sub
from typing import Any, TypeVar, overload

from notetui.note import Block, Inline

T = TypeVar("T", Block, Inline)
_WIDTH = 4
_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


def packed(spans: Sequence[Block] | Sequence[Inline]) -> bytes:
    """A line of JSON with each distinct kind and detail; then the gaps between spans, their lengths and kinds."""
    if not spans:
        return b""
    styles: dict[tuple[Any, ...], int] = {}
    which = [styles.setdefault((span[0], *span[3:]), len(styles)) for span in spans]
    starts, ends = [span[1] for span in spans], [span[2] for span in spans]
    numbers = array("i", chain(map(sub, starts, [0, *ends]), map(sub, ends, starts), which))
    # The numbers are small, so with their bytes apart three of the four runs are nearly all zeros.
    data = numbers.tobytes()
    return b"".join([as_json(list(styles)), b"\n", *(data[n::_WIDTH] for n in range(_WIDTH))])


def as_json(value: object) -> bytes:
    return _JSON.encode(value).encode("utf-8", "surrogatepass")


class PackedSpans(Sequence[T]):
    def __init__(self, data: bytes, make: Callable[..., T]) -> None:
        self._data = data
        self._make: Callable[..., T] = make

    @cached_property
    def _columns(self) -> tuple[list[int], Sequence[int], Sequence[int], list[list[Any]]]:
        styles, _, runs = self._data.partition(b"\n")
        data, size = bytearray(len(runs)), len(runs) // _WIDTH
        for n in range(_WIDTH):
            data[n::_WIDTH] = runs[n * size : (n + 1) * size]
        numbers, count = array("i", data), size // 3
        lengths = numbers[count : 2 * count]
        ends = list(accumulate(map(add, numbers[:count], lengths)))
        return ends, lengths, numbers[2 * count :], json.loads(styles or b"[]")

    def __len__(self) -> int:
        return len(self._columns[0])

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        ends, lengths, which, styles = self._columns
        if isinstance(index, slice):
            return tuple(self[at] for at in range(len(ends))[index])
        kind, *rest = styles[which[index]]
        return self._make(kind, ends[index] - lengths[index], ends[index], *rest)

    def __iter__(self) -> Iterator[T]:
        ends, lengths, which, styles = self._columns
        for end, length, style in zip(ends, lengths, map(styles.__getitem__, which), strict=True):
            yield self._make(style[0], end - length, end, *style[1:])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))


def ends_of(spans: Sequence[Block]) -> Sequence[int]:
    """To bisect, without making a block at each step."""
    return spans._columns[0] if isinstance(spans, PackedSpans) else [span.end for span in spans]
