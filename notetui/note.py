"""A note, whatever file it came from. Readers make these; everything else only reads them."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct

Span = tuple[int, int]
"""Character offsets into a text: start, and one past the end."""

Kind = Literal["note", "observation", "relation", "task"]
KINDS: tuple[Kind, ...] = ("note", "observation", "relation", "task")

DateSource = Literal["property", "name", "file"]
"""Where a note's date is from: the note itself, its file's or folder's name, or only the time of last change."""

Pairs = tuple[tuple[str, str], ...]
"""Properties as (lower-case key, value), with a pair for each value of a list."""

PICTURE = "picture"
"""The type of a note that OCR made of a picture."""

LINKS_TO = "links_to"
"""The type of a relation that is only a link in running text."""


BlockKind = Literal["heading", "paragraph", "item", "task", "code", "table", "quote", "callout", "speaker", "rule"]
InlineKind = Literal["emphasis", "strong", "strike", "highlight", "code", "link", "embed", "tag"]

_DONE = ("x", "X", "-", "DONE", "CANCELED", "CANCELLED")


class Block(NamedTuple):
    """A heading, a paragraph or the like, as a span of the note's prose."""

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    """A heading's level. For anything else, how deep in a list it is, from 1."""
    quoted: int = 0
    """How deep in quotes it is."""
    detail: str = ""
    """The code's language, an item's marker, a task's mark or keyword, a callout's type, a speaker's role."""

    @property
    def done(self) -> bool:
        """Whether it is a task that is finished or called off."""
        return self.kind == "task" and self.detail in _DONE


class Inline(NamedTuple):
    """A span of the prose that was marked up. One may lie inside another."""

    kind: InlineKind
    start: int
    end: int
    target: str = ""
    """A URL; or a note as in `Note.links`, with any `#heading` after it; or a tag's name."""


class Aside(NamedTuple):
    """Words that can be searched for but are not in the prose, such as the address behind a link's label."""

    offset: int
    text: str


class Flow(NamedTuple):
    """A text as it reads."""

    prose: str
    """Without markup. Line n is how line n of the text reads, so it is empty for front matter or a fence."""
    blocks: Sequence[Block] = ()
    """In order, and disjoint."""
    inlines: Sequence[Inline] = ()
    """In the order of their starts."""
    asides: Sequence[Aside] = ()


class Section(NamedTuple):
    """Where a heading's line, or a PDF's page, starts in the note's prose."""

    start: int
    heading: str


class Item(NamedTuple):
    """An observation, a relation or a task, and the span of the note's prose that states it."""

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
    done: bool = False
    properties: Pairs = ()
    """A task's own: `due`, `scheduled`, and the fields that stand in it."""


class Note(Struct, frozen=True):
    """One searchable document: a file, or one conversation of an export."""

    id: str
    """The path, or `path#its-id` in a file of many conversations."""
    path: str
    title: str
    text: str
    """The note as it is shown, with LF line ends. For a text file, line n is the file's line n."""
    date: datetime
    """Local time, without a zone."""
    format: Literal["markdown", "org", "text", "conversation", "pdf", "document"] = "markdown"
    type: str = "note"
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    platform: str | None = None
    properties: Pairs = ()
    """Front matter."""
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
    flow: Flow | None = None
    """How the text reads. None if it reads as it is written and has no blocks."""
    titled_by_heading: bool = False
    """Whether its first heading is its title, and so is in neither the prose nor the sections."""
    date_source: DateSource = "property"
    fields: Pairs = ()
    """The properties that stand in its prose, but for those of its tasks."""
    digest: int = 0
    """Of the record that it was made from, if its reader can tell by that alone that the index has it as it is."""

    @property
    def blocks(self) -> Sequence[Block]:
        return self.flow.blocks if self.flow else ()

    @property
    def inlines(self) -> Sequence[Inline]:
        return self.flow.inlines if self.flow else ()

    @property
    def asides(self) -> Sequence[Aside]:
        return self.flow.asides if self.flow else ()

    @property
    def prose(self) -> str:
        """The text as it reads, line for line. Every offset in a note is into this."""
        return self.flow.prose if self.flow else self.text

    @property
    def is_file_text(self) -> bool:
        """Whether `text` is the file's own, so that an editor can open the file at one of its lines."""
        return self.format not in ("conversation", "pdf", "document")

    @property
    def is_picture(self) -> bool:
        return self.type == PICTURE and self.format == "document"

    @property
    def stem(self) -> str:
        """The file's name without its ending. Empty for one conversation of many, and for a picture."""
        return self.path.rpartition("/")[2].rpartition(".")[0] if self.id == self.path and not self.is_picture else ""

    @property
    def names(self) -> tuple[str, ...]:
        """What a link may call it, besides its path."""
        return tuple(filter(None, (self.stem, self.title, *self.aliases, *self.handles)))

    def properties_of(self, item: Item | None = None) -> dict[str, list[str]]:
        """The note's and its tasks'. An item has its own, and failing those the note's."""
        own = item.properties if item else [pair for each in self.items for pair in each.properties]
        hidden = {"_", *(key for key, _ in own if item)}
        found: dict[str, dict[str, None]] = {}
        for key, value in [*(pair for pair in (*self.properties, *self.fields) if pair[0] not in hidden), *own]:
            found.setdefault(key, {})[value] = None
        return {key: list(filter(None, values)) for key, values in found.items()}

    def line_at(self, offset: int) -> int:
        return self.prose.count("\n", 0, offset) + 1

    def line_start(self, line: int) -> int:
        return len(self.prose) - len(self.prose.split("\n", line - 1)[-1])

    def in_prose(self, offset: int) -> int:
        """Where the line of an offset into the text begins in the prose."""
        return self.line_start(self.text.count("\n", 0, offset) + 1)

    def heading_at(self, offset: int) -> str | None:
        index = bisect_right(self.sections, offset, key=lambda section: section.start)
        return self.sections[index - 1].heading if index else None


def is_logseq_page(path: str) -> bool:
    """Whether the file lies where Logseq keeps its pages."""
    return path.split("/")[-2:-1] in (["pages"], ["journals"])


class Problem(NamedTuple):
    """Why a file was skipped, or read only in part."""

    path: str
    reason: str
    skipped: bool
