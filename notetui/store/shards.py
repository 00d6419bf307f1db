"""A file of vectors: the number of dimensions, each vector's key, then the vectors, at a byte a dimension."""

from array import array
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from notetui.store.files import File

HEADER = 8


def shape(header: bytes, size: int) -> tuple[int, int]:
    """How many vectors, of how many dimensions."""
    dimensions = int.from_bytes(header[:HEADER], "little")
    return max(size - HEADER, 0) // (8 + dimensions), dimensions


def covered(folder: Path, shards: Iterable[File], needed: set[int]) -> set[int]:
    """Those of the keys that have a vector. Needs no numpy, which takes longer to import than a text search to run."""
    found: set[int] = set()
    for shard in shards:
        # Damage is for the vector side to report; here it only lowers the count.
        with suppress(OSError, EOFError, ValueError), (folder / shard.name).open("rb") as file:
            keys = array("q")
            keys.fromfile(file, shape(file.read(HEADER), shard.size)[0])
            found |= needed.intersection(keys)
    return found
