"""A file to read, and how a reader reports on it."""

from collections.abc import Mapping
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from notetui.errors import NotetuiError
from notetui.note import Problem

MB = 1024 * 1024
MAX_NOTE_BYTES = 20 * MB
MAX_EXPORT_BYTES = 2048 * MB
MAX_PROBLEMS = 20
EVERY_FILE = "*"
"""What a file depends on when a change to any other might change what was read."""
EXCLUSIONS = "!"
"""What a file depends on when the user's exclusions decide how much of it is read."""

Sieve = Callable[[list[str], Callable[[str], bytes]], list[str]]


class Unreadable(NotetuiError):
    """Ends the reading of a file. The message is the reason that the user sees."""


class BlockLookup(Protocol):
    """The blocks that have an id, in all of a folder's notes."""

    @property
    def pages(self) -> Mapping[str, str]: ...

    def words(self, id: str) -> str: ...


@dataclass
class Source:
    """A file to read, and what its reader has to report besides the notes."""

    root: Path
    path: str
    """`top`, then the way from `root`, with `/`."""
    size: int
    modified: float
    problems: list[Problem] = field(default_factory=list)
    depends_on: list[str] = field(default_factory=list)
    """Other files, present or not, whose change would change what was read."""
    graph: BlockLookup | None = None
    """Where the blocks that it refers to are looked up."""
    top: str = ""
    """The folder's name and a slash, where there are several."""
    sieve: Sieve | None = None
    """Answers `admitted`."""

    @property
    def file(self) -> str:
        return self.file_at(self.path)

    def file_at(self, path: str) -> str:
        """Of any path in the same notes folder."""
        # Joining strings is several times cheaper than joining paths, which shows over 10,000 notes.
        return f"{self.root}/{path.removeprefix(self.top)}"

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0]

    def admitted(self, members: Iterable[str], read: Callable[[str], bytes]) -> list[str]:
        """The paths in this archive that no exclusion and no dot keeps out. `read` is for its own ignore files."""
        if EXCLUSIONS not in self.depends_on:
            self.depends_on.append(EXCLUSIONS)
        return self.sieve(list(members), read) if self.sieve else list(members)

    def warn(self, reason: str) -> None:
        """Report that the file was read only in part."""
        problem = Problem(self.path, reason, skipped=False)
        if len(self.problems) < MAX_PROBLEMS and problem not in self.problems:
            self.problems.append(problem)

    def note_bytes(self) -> bytes:
        """The whole of a file that holds one note."""
        if self.size <= MAX_NOTE_BYTES:
            with open(self.file, "rb", buffering=0) as file:  # noqa: PTH123
                data = file.readall()
            if len(data) <= MAX_NOTE_BYTES:
                return data
        raise Unreadable(f"larger than the limit of {MAX_NOTE_BYTES // MB} MB for a note; split it")
