"""A note, whatever file it came from. Readers make these; everything else only reads them."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

Span = tuple[int, int]
"""Character offsets into a text: start, and one past the end."""

Kind = Literal["note", "observation", "relation"]
KINDS: tuple[Kind, ...] = ("note", "observation", "relation")

LINKS_TO = "links_to"
"""The type of a relation that is only a link in running text."""


class Section(NamedTuple):
    """Where a heading's line, or a PDF's page, starts in the note's text."""

    start: int
    heading: str


class Item(NamedTuple):
    """An observation or a relation, and the span of the note's text that states it."""

    kind: Kind
    start: int
    end: int
    text: str
    """An observation's words, without its category and context; a relation's type and target."""
    category: str | None = None
    context: str | None = None
    tags: tuple[str, ...] = ()
    relation: str | None = None
    target: str | None = None


@dataclass(frozen=True)
class Note:
    """One searchable document: a file, or one conversation of an export."""

    id: str
    """The path, or `path#its-id` in a file of many conversations."""
    path: str
    title: str
    text: str
    """The note as it is shown, with LF line ends. For a text file, line n is the file's line n."""
    date: datetime
    """Local time, without a zone."""
    format: Literal["markdown", "org", "text", "conversation", "pdf"] = "markdown"
    type: str = "note"
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    platform: str | None = None
    properties: tuple[tuple[str, str], ...] = ()
    """Front matter as (lower-case key, value), with a pair for each value of a list."""
    hidden: tuple[Span, ...] = ()
    """Sorted, disjoint spans that are shown but are not prose: front matter, the title's heading, bookkeeping."""
    sections: tuple[Section, ...] = ()
    items: tuple[Item, ...] = ()
    links: tuple[str, ...] = ()
    """What the note links to: bare names, `id:…`, or paths below the notes folder. No heading, label or ending."""
    handles: tuple[str, ...] = ()
    """What links may call it besides its file name, title and aliases: a permalink, `id:…`."""
    identity: str | None = None
    """The same for each copy of one conversation, in whatever export."""
    revised: float = 0.0
    """Epoch seconds. Of the copies that share an identity, the last revised is the note."""

    @cached_property
    def prose(self) -> str:
        """The text with its hidden spans blanked, so that offsets hold."""
        pieces, at = [], 0
        for start, end in self.hidden:
            pieces += [self.text[at:start], " " * (end - start)]
            at = end
        return "".join([*pieces, self.text[at:]])

    @property
    def is_file_text(self) -> bool:
        """Whether `text` is the file's own, so that an editor can open the file at one of its lines."""
        return self.format not in ("conversation", "pdf")

    @property
    def stem(self) -> str:
        """The file's name without its ending. Empty for one conversation of many."""
        return self.path.rpartition("/")[2].rpartition(".")[0] if self.id == self.path else ""

    @property
    def names(self) -> tuple[str, ...]:
        """What a link may call it, besides its path."""
        return tuple(filter(None, (self.stem, self.title, *self.aliases, *self.handles)))

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def heading_at(self, offset: int) -> str | None:
        index = bisect_right(self.sections, offset, key=lambda section: section.start)
        return self.sections[index - 1].heading if index else None


class Problem(NamedTuple):
    """Why a file was skipped, or read only in part."""

    path: str
    reason: str
    skipped: bool
