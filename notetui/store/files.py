"""Files that never change once written, and their checksums.

Damaged bytes make tantivy answer wrongly and hnswlib crash, so neither is given a file that has not been verified.
"""

import os
import zlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from notetui import operating_system
from notetui.errors import DamageError, reason


class File(NamedTuple):
    name: str
    """Below the index's folder."""
    size: int
    crc: int


@lru_cache(10_000)
def _passed(device: int, inode: int, size: int, modified: int) -> set[int]:
    """The checksums that a file was found to have. Generations share it under several names."""
    return set()


def described(folder: Path, name: str) -> File:
    with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
        crc = size = 0
        while block := file.read(1 << 17):  # small enough to stay in the cache
            crc, size = zlib.crc32(block, crc), size + len(block)
    return File(name, size, crc)


def verify(folder: Path, file: File, *, again: bool = False) -> None:
    """Raise DamageError unless the file is as it was written. It is read again only if it has been touched."""
    try:
        status = os.stat(f"{folder}/{file.name}")  # noqa: PTH116
        passed = _passed(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)
        if status.st_size != file.size:
            raise damaged(file.name, f"has {status.st_size:,} bytes, not {file.size:,}")
        if again or file.crc not in passed:
            if described(folder, file.name).crc != file.crc:
                raise damaged(file.name, "fails its checksum")
            passed.add(file.crc)
    except OSError as error:
        raise unreadable(file.name, error) from error


def read(folder: Path, file: File) -> bytes:
    try:
        data = (folder / file.name).read_bytes()
    except OSError as error:
        raise unreadable(file.name, error) from error
    if len(data) != file.size or zlib.crc32(data) != file.crc:
        raise damaged(file.name, "fails its checksum")
    return data


def damaged(name: str, how: str) -> DamageError:
    return DamageError(f"{name} {how}")


def unreadable(name: str, error: OSError) -> DamageError:
    return damaged(name, "is missing" if isinstance(error, FileNotFoundError) else f"can't be read: {reason(error)}")


def write(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
    operating_system.flush(path)
