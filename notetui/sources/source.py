"""A file to read, and how a reader reports on it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from notetui.errors import NotetuiError
from notetui.note import Problem

MB = 1024 * 1024
MAX_NOTE_BYTES = 20 * MB
MAX_EXPORT_BYTES = 2048 * MB
MAX_PROBLEMS = 20
BLOCK = "(("
"""With a block's id after it, what a file depends on when it refers to that block: any page may come to have it."""
DENDRON_FILE = "dendron.yml"
"""What a file depends on when that file, wherever it lies, decides how its links are read."""
EXCLUSIONS = "!"
"""What a file depends on when the user's exclusions decide how much of it is read."""


class Unreadable(NotetuiError):
    """Ends the reading of a file. The message is the reason that the user sees."""


class BlockLookup(Protocol):
    """The blocks that have an id, in all of a folder's notes."""

    @property
    def pages(self) -> Mapping[str, str]: ...

    def words(self, id: str) -> str: ...


class Gate(Protocol):
    """What the user lets in."""

    def may_read(self, file: str) -> bool: ...

    def admitted(self, archive: str, members: list[str], read: Callable[[str], bytes]) -> list[str]: ...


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
    gate: Gate | None = None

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
        return self.gate.admitted(self.file, list(members), read) if self.gate else list(members)

    def may_read(self, path: str) -> bool:
        """Whether another file of the notes folder is there, and neither excluded nor a link that is not followed."""
        file = self.file_at(path)
        return Path(file).is_file() and (not self.gate or self.gate.may_read(file))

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
