"""What `notetui passages` and `find_passages` give."""

from dataclasses import asdict, dataclass
from typing import Any

from notetui.search.results import Verdict
from notetui.text.display import printable, printable_lines

BETWEEN = "\n\n"
_LONGEST_LABEL = 100


@dataclass(frozen=True)
class Passage:
    id: str
    path: str
    file: str
    title: str
    heading: str | None
    date: str
    start_line: int
    end_line: int
    text: str

    @property
    def place(self) -> str:
        lines = f"{self.start_line}-{self.end_line}" if self.end_line > self.start_line else self.start_line
        return printable(f"{self.id}:{lines}")

    @property
    def source(self) -> str:
        """The line that it is printed under."""
        # A title that is the file's name has been said.
        title = None if self.path.rpartition("/")[2].rpartition(".")[0] == self.title else self.title
        label = " › ".join(filter(None, (title, self.heading)))
        label = f"{label[:_LONGEST_LABEL]}…" if len(label) > _LONGEST_LABEL else label
        return " · ".join(filter(None, (self.place, printable(label), self.date)))

    def __str__(self) -> str:
        return f"{self.source}\n{printable_lines(self.text)}"


@dataclass(frozen=True)
class Passages:
    query: str
    verdict: Verdict
    warnings: list[str]
    passages: list[Passage]

    def __str__(self) -> str:
        return BETWEEN.join(map(str, self.passages)) or "Nothing in the notes seems to answer this query."

    def to_dict(self) -> dict[str, Any]:
        """As `passages --json` prints it."""
        return asdict(self)
