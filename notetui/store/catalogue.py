"""The files and notes of one generation of the text index, in columns: what is needed of all of them at once."""

import json
import re
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from msgspec import Struct, field

from notetui.note import Problem
from notetui.store.addresses import ITEM_BITS, ITEM_MASK
from notetui.text.passages import NO_VECTOR

ITEM_MARK = "#^"


class Entry(NamedTuple):
    number: int
    digest: int
    time: int
    """The note's date, in seconds."""
    passages: int
    items: int
    path: str
    suffix: str
    """What its id has after the path."""
    keys: "array[int]"
    """The addresses of its vectors: the opening, the passages, the items."""
    names: tuple[str, ...]
    """Its title and aliases."""


class Files(Struct):
    """What is known of each file that was looked at."""

    stamps: dict[str, int] = {}
    problems: dict[str, list[tuple[str, bool]]] = {}
    needs: dict[str, dict[str, int]] = {}
    """The stamps of other files on which the reading of this one depended."""
    chats: dict[str, dict[str, tuple[float, str]]] = {}
    """Each chat in an export, whether it is the newest copy or not: identity to (revised, suffix)."""
    modified: dict[str, int] = {}
    """When each was last changed, in the seconds of a note's date."""

    def copy(self) -> "Files":
        return Files(dict(self.stamps), dict(self.problems), dict(self.needs), dict(self.chats), dict(self.modified))

    def forget(self, path: str) -> None:
        for table in (self.stamps, self.problems, self.needs, self.chats, self.modified):
            table.pop(path, None)


def _column() -> "array[int]":
    return array("q")


class Catalogue(Struct, dict=True):
    """Notes stand in the order of their numbers, and a note's place in that order is its position."""

    files: Files = field(default_factory=Files)
    paths: list[str] = []
    suffixes: list[str] = []
    numbers: "array[int]" = field(default_factory=_column)
    digests: "array[int]" = field(default_factory=_column)
    times: "array[int]" = field(default_factory=_column)
    passages: "array[int]" = field(default_factory=_column)
    items: "array[int]" = field(default_factory=_column)
    keys: "array[int]" = field(default_factory=_column)
    name_lines: bytearray = field(default_factory=bytearray)
    """One for each note: its title and aliases, with tabs between. As strings they would take thrice the memory."""

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def _columns(self) -> "tuple[array[int], ...]":
        return self.numbers, self.digests, self.times, self.passages, self.items

    @cached_property
    def starts(self) -> "array[int]":
        """Where each note's keys begin, and the last one's end."""
        return array("q", accumulate((1 + a + b for a, b in zip(self.passages, self.items, strict=True)), initial=0))

    @cached_property
    def positions(self) -> dict[str, int]:
        """By id."""
        return {path + suffix: n for n, (path, suffix) in enumerate(zip(self.paths, self.suffixes, strict=True))}

    @cached_property
    def folders(self) -> set[str]:
        """Each that has a note in it or below it, with a `/` at its end."""
        innermost = {path[: path.rfind("/") + 1] for path in self.paths}
        return {folder[: at + 1] for folder in innermost for at, sign in enumerate(folder) if sign == "/"}

    @cached_property
    def _name_starts(self) -> "array[int]":
        return array("q", [0, *map(re.Match.end, re.finditer(b"\n", self.name_lines))])

    def names_at(self, position: int) -> list[str]:
        """A note's title and aliases."""
        return self.name_lines[self._name_starts[position] : self._name_starts[position + 1] - 1].decode().split("\t")

    def names(self) -> Iterator[list[str]]:
        return (line.split("\t") for line in self.name_lines.decode().split("\n")[:-1])

    def modified(self, position: int) -> int:
        return self.files.modified.get(self.paths[position]) or self.times[position]

    def position(self, row: int) -> int:
        return bisect_left(self.numbers, row >> ITEM_BITS)

    def row(self, position: int) -> int:
        return self.numbers[position] << ITEM_BITS

    def sort_key(self, row: int) -> tuple[str, int]:
        """What breaks ties: the same in every process and after every rebuild."""
        position = bisect_left(self.numbers, row >> ITEM_BITS)
        return self.paths[position] + self.suffixes[position], row & ITEM_MASK

    def id_of(self, row: int) -> str:
        note, item = self.sort_key(row)
        return f"{note}{ITEM_MARK}{item}" if item else note

    def row_of(self, id: str) -> int | None:
        if id in self.positions:
            return self.row(self.positions[id])
        note, _, item = id.rpartition(ITEM_MARK)
        position = self.positions.get(note)
        if position is None or not item.isdecimal() or not 0 < int(item) <= self.items[position]:
            return None
        return self.row(position) + int(item)

    def problems(self) -> list[Problem]:
        return [Problem(path, *each) for path, found in sorted(self.files.problems.items()) for each in found]

    def keys_by_id(self) -> dict[str, Sequence[int]]:
        return {id: self.keys[self.starts[at] : self.starts[at + 1]] for id, at in self.positions.items()}

    def needed_keys(self) -> set[int]:
        """The addresses of all passages and items. An opening only stands in for them."""
        keys = self.keys[:]
        for start in self.starts[:-1]:
            keys[start] = NO_VECTOR
        found = set(keys)
        found.discard(NO_VECTOR)
        return found

    def append(self, entry: Entry) -> None:
        for column, value in zip(self._columns, entry[:5], strict=True):
            column.append(value)
        self.paths.append(entry.path)
        self.suffixes.append(entry.suffix)
        self.keys.extend(entry.keys)
        self.name_lines += "\t".join(" ".join(name.split()) for name in entry.names).encode("utf-8", "replace") + b"\n"

    def extend(self, other: "Catalogue", without: Iterable[int]) -> None:
        """Add the notes of another catalogue, but for some positions."""
        for start, stop in _runs(sorted(without), len(other)):
            for column, theirs in zip(self._columns, other._columns, strict=True):
                column.extend(theirs[start:stop])
            self.paths += other.paths[start:stop]
            self.suffixes += other.suffixes[start:stop]
            self.name_lines += other.name_lines[other._name_starts[start] : other._name_starts[stop]]
            self.keys.extend(other.keys[other.starts[start] : other.starts[stop]])

    def encoded(self) -> bytes:
        places = {path: n for n, path in enumerate(self.files.stamps)}
        files, names = self.files, self.name_lines
        tables = {"problems": files.problems, "needs": files.needs, "chats": files.chats}
        head = {**tables, "stamps": list(places), "suffixes": self.suffixes, "names": len(names)}
        stamps, owners = array("q", files.stamps.values()), array("q", map(places.__getitem__, self.paths))
        modified = array("q", [files.modified.get(path, 0) for path in places])
        packed = zlib.compress(json.dumps(head, separators=(",", ":")).encode(), 1)
        columns = [modified, stamps, owners, *self._columns, self.keys]
        return b"".join([len(packed).to_bytes(8, "little"), packed, names, *columns])


def decoded(data: bytes) -> Catalogue:
    at = 8 + int.from_bytes(data[:8], "little")
    head = json.loads(zlib.decompress(data[8:at]))
    paths, suffixes = head["stamps"], head["suffixes"]
    names = bytearray(memoryview(data)[at : (at := at + head["names"])])
    columns = []
    for length in (len(paths), len(paths), *[len(suffixes)] * 6, len(data)):
        columns.append(_column())
        columns[-1].frombytes(memoryview(data)[at : at + 8 * length])
        at += 8 * length
    modified, stamps, owners, *rest = columns
    files = Files(
        dict(zip(paths, stamps, strict=True)),
        {path: [(why, skipped) for why, skipped in found] for path, found in head["problems"].items()},
        head["needs"],
        {path: {key: (each[0], each[1]) for key, each in found.items()} for path, found in head["chats"].items()},
        dict(zip(paths, modified, strict=True)),
    )
    catalogue = Catalogue(files, [paths[n] for n in owners], suffixes, name_lines=names)
    catalogue.numbers, catalogue.digests, catalogue.times, catalogue.passages, catalogue.items, catalogue.keys = rest
    return catalogue


def _runs(gaps: list[int], length: int) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in (*gaps, length):
        if start < gap:
            yield start, gap
        start = gap + 1
