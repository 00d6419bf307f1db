"""A file to read, and how a reader reports on it."""

import os
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, Protocol

from msgspec import Struct

from notetui.errors import NotetuiError, reason
from notetui.note import Problem

MB = 1024 * 1024
MAX_NOTE_BYTES = 20 * MB
MAX_EXPORT_BYTES = 2048 * MB
MAX_PROBLEMS = 20
PASSWORDS = "looks like a list of passwords, so it is passed over; move it out of the notes"
BLOCK = "(("
"""With a block's id after it, what a file depends on when it refers to that block: any page may come to have it."""
DENDRON_FILE = "dendron.yml"
"""What a file depends on when that file, wherever it lies, decides how its links are read."""
EXCLUSIONS = "!"
"""What a file depends on when the user's exclusions decide how much of it is read."""


class Unreadable(NotetuiError):
    """Ends the reading of a file. The message is the reason that the user sees."""


class BlockLookup(Protocol):
    """The files of a notes folder, and the blocks in them that have an id."""

    @property
    def paths(self) -> Iterable[str]: ...

    def words(self, id: str) -> str: ...

    def naming(self, id: str) -> Sequence[str]: ...


class Gate(Protocol):
    """What the user lets in."""

    @property
    def also_read(self) -> tuple[str, ...]: ...

    def may_read(self, file: str) -> bool: ...

    def admitted(self, archive: str, members: list[str], read: Callable[[str], bytes]) -> list[str]: ...


class Source(Struct):
    """A file to read, and what its reader has to report besides the notes."""

    root: Path
    path: str
    """`top`, then the way from `root`, with `/`."""
    size: int
    modified: float
    problems: list[Problem] = []
    depends_on: list[str] = []
    """Other files, present or not, whose change would change what was read."""
    graph: BlockLookup | None = None
    """Where the blocks that it refers to are looked up."""
    top: str = ""
    """The folder's name and a slash, where there are several."""
    gate: Gate | None = None
    digests: Mapping[str, int] = {}
    """Of the notes that the index has from it, by id."""
    index: Path | None = None
    """Where the words that OCR has recognised are kept. None for what it does not read, such as an archive's files."""
    strays: dict[str, int] = {}
    """How much its reader did not understand, by what it was."""
    opener: Callable[[], IO[bytes]] | None = None
    """For what is no file on the disk."""

    @property
    def file(self) -> str:
        return self.file_at(self.path)

    def file_at(self, path: str) -> str:
        """Of any path in the same notes folder."""
        # Joining strings is several times cheaper than joining paths, which shows over 10,000 notes.
        return f"{self.root}/{path.removeprefix(self.top)}"

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0]

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return self.opener() if self.opener else open(self.file, "rb")  # noqa: PTH123

    def beside(self, name: str, *, may_appear: bool = True) -> "Source | None":
        """Another file, counted from this one's folder."""
        return self.at(posixpath.normpath(posixpath.join(posixpath.dirname(self.path), name)), may_appear=may_appear)

    def at(self, path: str, *, may_appear: bool = True) -> "Source | None":
        """Another file, if the user lets it in. This one is read again when that changes, or if it `may_appear`."""
        if path.startswith("../") or not path.startswith(self.top):
            return None
        is_there = os.path.isfile(file := self.file_at(path))  # noqa: PTH113
        if is_there or may_appear:
            self.depends_on.append(path)
        if not is_there or (self.gate and not self.gate.may_read(file)):
            return None
        status = Path(file).stat()
        return Source(self.root, path, status.st_size, status.st_mtime, top=self.top)

    def admitted(self, members: Iterable[str], read: Callable[[str], bytes]) -> list[str]:
        """The paths in this archive that no exclusion and no dot keeps out. `read` is for its own ignore files."""
        if EXCLUSIONS not in self.depends_on:
            self.depends_on.append(EXCLUSIONS)
        return self.gate.admitted(self.file, list(members), read) if self.gate else list(members)

    def warn(self, why: str) -> None:
        """Report that the file was read only in part."""
        if (problem := Problem(self.path, why, skipped=False)) in self.problems:
            return
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(problem)
        else:
            self.pass_over("more than is listed")

    def pass_over(self, what: str, kind: object = "") -> None:
        """Count something that the reader does not understand, and of what kind the file says that it is."""
        if kind and len(self.strays) < MAX_PROBLEMS:
            what += f" of the type {str(kind)[:40]!r}"
        self.strays[what] = self.strays.get(what, 0) + 1

    def take_report(self, member: "Source") -> None:
        """Of a file in this archive."""
        for problem in member.problems:
            self.warn(f"{member.path[-200:]}: {problem.reason}")
        for what, count in member.strays.items():
            self.strays[what] = self.strays.get(what, 0) + count

    def check_size(self, limit: int, what: str) -> None:
        if self.size > limit:
            raise too_large(limit, what)

    def note_bytes(self) -> bytes:
        """The whole of a file that holds one note."""
        if self.size <= MAX_NOTE_BYTES:
            with self.open() as file:
                if len(data := file.read()) <= MAX_NOTE_BYTES:
                    return data
        raise too_large(MAX_NOTE_BYTES, "a note; split it")


def fault_of(error: Exception) -> str:
    return str(error) if isinstance(error, Unreadable) else f"could not be read: {reason(error)}"


def too_large(limit: int, what: str) -> Unreadable:
    size = f"{limit // MB} MB" if limit < 1024 * MB else f"{limit // MB // 1024} GB"
    return Unreadable(f"larger than the limit of {size} for {what}")
