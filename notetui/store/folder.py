"""An index's folder: whose it is, who may write in it, and publishing."""

import os
import re
import shutil
import sys
import time
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from notetui import operating_system
from notetui.errors import BusyError, DamageError, NotetuiError, reason
from notetui.folders import Folders
from notetui.store import files, manifest
from notetui.store.files import File
from notetui.store.manifest import Manifest, VectorSet

Role = Literal["writer", "embedder"]
"""The writer publishes. The embedder alone changes the vectors, and is the writer only while it commits a batch."""

_VECTOR_FILE = re.compile(r"([0-9a-f]{16})-([0-9a-f]{8})\.(vectors|graph)")
_CONTENT = re.compile(rf"text-[0-9a-f]{{16}}|notetui-[0-9a-f]{{16}}\.tmp|{_VECTOR_FILE.pattern}")
_LOCK = re.compile(r"notetui-(?:writer|embedder)\.(?:lock|who)")
_PATIENCE = 0.5
"""Seconds. Most commits are over sooner, so a wait this short is not worth a word."""
SHARD_HEADER = 8


def shard_shape(header: bytes, size: int) -> tuple[int, int]:
    """How many vectors, of how many dimensions. A shard is that number, each key, and a byte for each dimension."""
    dimensions = int.from_bytes(header[:SHARD_HEADER], "little")
    return max(size - SHARD_HEADER, 0) // (8 + dimensions), dimensions


class IndexFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self) -> None:
        """Refuse a folder that is somebody else's."""
        names = self._names()
        if names and not any(map(_LOCK.fullmatch, names)) and not self.has_content():
            raise NotetuiError(f"{self.path} holds other files and no index. Give --index an empty or new folder.")

    def has_content(self) -> bool:
        return any(name == manifest.NAME or _CONTENT.fullmatch(name) for name in self._names())

    def _names(self) -> list[str]:
        try:
            return os.listdir(self.path)  # noqa: PTH208
        except FileNotFoundError:
            return []
        except OSError as error:
            raise NotetuiError(
                f"Can't use {self.path} for the index ({reason(error)}). Name another folder with --index."
            ) from error

    def manifest_bytes(self) -> bytes | None:
        """None where nothing has been published."""
        try:
            return operating_system.retried_while_held((self.path / manifest.NAME).read_bytes)
        except FileNotFoundError:
            # Vectors are written only after a first manifest, so these have lost theirs.
            if any(map(_VECTOR_FILE.fullmatch, self._names())) and not (self.path / manifest.NAME).exists():
                raise DamageError(f"{manifest.NAME} is missing") from None
            return None
        except OSError as error:
            raise files.unreadable(manifest.NAME, error) from error

    def manifest(self) -> Manifest | None:
        data = self.manifest_bytes()
        return None if data is None else manifest.decoded(data, str(self.path))

    def salvaged_vectors(self) -> dict[str, VectorSet]:
        """For an index that has lost its manifest: the name of a file of vectors gives its model and checksum."""
        found: dict[str, VectorSet] = {}
        for name in sorted(self._names()):
            if (match := _VECTOR_FILE.fullmatch(name)) and match[3] == "vectors":
                shard = File(name, (self.path / name).stat().st_size, int(match[2], 16))
                found[match[1]] = VectorSet("", (*found.get(match[1], VectorSet("")).shards, shard))
        return found

    def covered(self, shards: Iterable[File], needed: set[int]) -> set[int]:
        """Those of the keys that have a vector. Needs no numpy, which takes longer to import than a search to run."""
        found: set[int] = set()
        for shard in shards:
            # Damage is for the vector side to report; here it only lowers the count.
            with suppress(OSError, EOFError, ValueError), (self.path / shard.name).open("rb") as file:
                keys = array("q")
                keys.fromfile(file, shard_shape(file.read(SHARD_HEADER), shard.size)[0])
                found |= needed.intersection(keys)
        return found

    @contextmanager
    def locked(self, role: Role, waiting: Callable[[str], bool]) -> Iterator[None]:
        """Hold a role. While another has it, `waiting` is told who, again and again, and says whether to wait on."""
        from filelock import FileLock, Timeout

        who = self.path / f"notetui-{role}.who"
        with self.failing_clearly():
            self.check()
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            if self.path.stat().st_mode & 0o077:
                self.path.chmod(self.path.stat().st_mode & 0o700)
            lock = FileLock(who.with_suffix(".lock"), mode=0o600)
            while not lock.is_locked:
                try:
                    lock.acquire(timeout=_PATIENCE, poll_interval=0.01)
                except Timeout:
                    holder = "another notetui"
                    with suppress(OSError, ValueError):
                        holder = who.read_text("utf-8")[:200] or holder
                    if not waiting(holder):
                        raise BusyError(f"The index is being written by {holder}.") from None
        try:
            with self.failing_clearly():
                command = " ".join([Path(sys.argv[0]).name, *[word for word in sys.argv[1:2] if word.isalpha()]])
                who.write_text(f"process {os.getpid()} ({command}, since {time.strftime('%H:%M')})", "utf-8", "replace")
                yield
        finally:
            if role == "writer":
                self._sweep()
            lock.release()

    @contextmanager
    def failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self.unwritable(error) from error

    def unwritable(self, error: BaseException) -> NotetuiError:
        return NotetuiError(
            f"Can't write the index in {self.path} ({reason(error)}). "
            "Free some space, check its permissions, or name another folder with --index."
        )

    def of_other_notes(self, remembered: Folders, named: Folders) -> NotetuiError:
        return NotetuiError(
            f"The index in {self.path} is of {remembered}, not {named}. "
            "Name another with --index, or point this one at the new folder with `notetui rebuild`."
        )

    def new_generation(self) -> str:
        return f"text-{os.urandom(8).hex()}"

    def temporary(self) -> Path:
        """For the writer, to hand to `keep` or to be swept away."""
        return self.path / f"notetui-{os.urandom(8).hex()}.tmp"

    def keep(self, temporary: Path, fingerprint: str, ending: Literal["vectors", "graph"]) -> File:
        operating_system.flush(temporary)
        file = files.described(self.path, temporary.name)
        name = f"{fingerprint}-{file.crc:08x}.{ending}"
        file = file._replace(name=name)
        try:
            # The same bytes may be there already, and Windows can't replace a file that a reader has mapped.
            files.verify(self.path, file, again=True)
        except DamageError:
            operating_system.replace(temporary, self.path / name)
        return file

    def publish(self, new: Manifest) -> None:
        temporary = self.temporary()
        files.write(temporary, new.encoded())
        operating_system.flush(self.path)
        operating_system.replace(temporary, self.path / manifest.NAME)
        operating_system.flush(self.path)

    def _sweep(self) -> None:
        """Remove what the manifest does not name. Readers that have such a file open keep it.

        On Windows such a file can't be removed, and is left for a later writer.
        """
        with suppress(NotetuiError, OSError):
            current = self.manifest()
            named = {current.generation, *(file.name for file in current.vector_files())} if current else set()
            for name in self._names():
                if _CONTENT.fullmatch(name) and name not in named:
                    path = self.path / name
                    with suppress(OSError):
                        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
