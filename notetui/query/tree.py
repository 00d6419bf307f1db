"""What a query means. `str` of any node is that node as it could be typed.

The nodes are structs, since each dataclass adds a millisecond to the start of every search.
"""

from collections.abc import Iterator
from datetime import date
from typing import Literal, get_args

from msgspec import Struct

from notetui.notices import Notice
from notetui.query.dates import Period, Time

Field = Literal["title", "content"]
FilterName = Literal["tag", "kind", "type", "path", "platform", "category", "file", "links", "is"]
State = Literal["empty", "template", "untagged", "orphan", "broken", "duplicate"]
STATES: tuple[State, ...] = get_args(State)
Scope = Literal["line", "block", "section", "task", "task-todo", "task-done"]
Case = Literal["match", "ignore", "smart"]
"""Smart ignores case unless a pattern has a capital."""
Comparison = Literal["<=", ">=", "<", ">"]
COMPARISONS: tuple[Comparison, ...] = get_args(Comparison)
ORDER_NAMES = {"newest": "newest first", "oldest": "oldest first", "modified": "last changed first"}


class Words(Struct, frozen=True):
    """A run without spaces, or a quoted phrase."""

    text: str
    form: Literal["word", "phrase", "wildcard", "prefix"] = "word"
    field: Field | None = None

    def __str__(self) -> str:
        written = f'"{self.text}"' if self.form == "phrase" else f"{self.text}…" if self.form == "prefix" else self.text
        return f"{self.field}:{written}" if self.field else written


class Near(Struct, frozen=True):
    left: Words
    right: Words
    distance: int
    """The most words that may stand between them."""

    def __str__(self) -> str:
        return f"{self.left} NEAR/{self.distance} {self.right}"


class Filter(Struct, frozen=True):
    """Any of the values."""

    name: FilterName
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}:{','.join(map(quoted, self.values))}"


class Property(Struct, frozen=True):
    """Without a value, any note that has the property."""

    key: str
    value: str = ""
    test: Literal["holds", "is", "empty", Comparison] = "holds"
    """`holds` takes the whole value or some words of it, and `is` only the whole."""

    def __str__(self) -> str:
        exact = '"' + self.value.replace('"', '""') + '"'
        written = {"holds": self.value, "is": exact, "empty": "null"}.get(self.test, self.test + self.value)
        return f"[{self.key}:{written}]" if written else f"[{self.key}]"


class Regex(Struct, frozen=True):
    source: str
    of: str = ""
    """What must match: a line if this is empty; else a filter's value, the `title` or a `[property]`."""
    case: Case = "smart"

    def __str__(self) -> str:
        written = f"/{self.source}/"
        if self.of:
            written = f"{self.of[:-1]}:{written}]" if self.of.endswith("]") else f"{self.of}:{written}"
        else:
            written = 'regex:"' + self.source.replace('"', '""') + '"'
        return written if self.case == "smart" else f"{self.case}-case:{written}"


class Cased(Struct, frozen=True):
    """Words in just the case that they were typed in."""

    words: Words

    def __str__(self) -> str:
        return f"match-case:{self.words}"


class Within(Struct, frozen=True):
    """One line, block, section or task meets the child. Without a child, any task does."""

    scope: Scope
    child: "Node | None"

    def __str__(self) -> str:
        is_whole = isinstance(self.child, Not | Near)
        return f"{self.scope}:" + (f"({self.child})" if is_whole else _bracketed(self.child) if self.child else '""')


class Dated(Struct, frozen=True):
    name: Literal["after", "before", "on", "modified"]
    day: date
    last: date | None = None
    """Where the days end, if they do."""

    def __str__(self) -> str:
        if self.name == "on" and self.last:
            return f"on:{Period(self.day, self.last)}"
        return f"{self.name}:{self.day}..{self.last}" if self.last else f"{self.name}:{self.day}"


class Not(Struct, frozen=True):
    child: "Node"

    def __str__(self) -> str:
        return f"NOT {_bracketed(self.child)}"


class And(Struct, frozen=True):
    children: tuple["Node", ...]

    def __str__(self) -> str:
        return " AND ".join(map(_bracketed, self.children))


class Or(Struct, frozen=True):
    children: tuple["Node", ...]

    def __str__(self) -> str:
        return " OR ".join(map(_bracketed, self.children))


class Loose(Struct, frozen=True):
    """Plain words. Any token of any of them is a match."""

    children: tuple[Words, ...]

    def __str__(self) -> str:
        return " ".join(map(str, self.children))


Node = Words | Near | Filter | Property | Regex | Cased | Within | Dated | Not | And | Or | Loose


class Query(Struct, frozen=True):
    required: tuple[Node, ...] = ()
    """The operators and filters. Every ranking keeps to the notes that meet them all."""
    loose: Loose | None = None
    """The plain words, where nothing in `required` asks for a word: the text ranking needs one of them."""
    ranked: tuple[Words, ...] = ()
    """Every word that is not excluded, in the order typed."""
    warnings: tuple[Notice, ...] = ()
    time: Time | None = None
    """A time that was said in plain words. It lifts notes, and shuts none out."""
    is_abridged: bool = False
    """Whether those words were taken out, so that what is left is not the whole query, and names no note."""
    also: tuple[Node, ...] = ()
    """What the text ranking takes in place of a plain word, at no score."""
    by_change: bool = False
    """Whether it lists notes by their last change, not by their dates."""

    @property
    def meaning(self) -> str:
        """What the vector side embeds."""
        return " ".join(
            words.text.replace("*", "") if words.form == "wildcard" else words.text for words in self.ranked
        )

    @property
    def asks_for_words(self) -> bool:
        """Whether each of its words stands under an operator, so that a note that passes them has what was asked."""
        near = (words for node in self.nodes() if isinstance(node, Near) for words in (node.left, node.right))
        return bool(self.ranked) and {*self.nodes(), *near}.issuperset(self.ranked)

    @property
    def states(self) -> set[str]:
        """Those that it asks for with `is:`."""
        asked = (each for node in self.required for each in wanted(node))
        return {state for each in asked if isinstance(each, Filter) and each.name == "is" for state in each.values}

    def nodes(self) -> Iterator[Node]:
        for node in self.required:
            yield from walk(node)

    def __str__(self) -> str:
        return self.described("relevance")

    def described(self, sort: str) -> str:
        ranked = " ".join(map(str, self.ranked))
        keep = " AND ".join(map(_bracketed, self.required))
        if len(self.required) == 1:
            keep = str(self.required[0])
        sort = ("modified" if self.by_change else "newest") if sort == "relevance" else sort
        order = f"rank by {ranked}" if ranked else ORDER_NAMES.get(sort, f"sorted by {sort}")
        return " · ".join(filter(None, [order, self.time and f"lift {self.time}", keep and f"only {keep}"]))


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Not | Within) and node.child:
        yield from walk(node.child)
    elif isinstance(node, Cased):
        yield node.words
    elif isinstance(node, And | Or | Loose):
        for child in node.children:
            yield from walk(child)


def wanted(node: Node) -> Iterator[Node]:
    """As `walk`, but without what is excluded."""
    if not isinstance(node, Not):
        yield node
    if isinstance(node, Within) and node.child:
        yield from wanted(node.child)
    elif isinstance(node, And | Or):
        for child in node.children:
            yield from wanted(child)


def quoted(value: str) -> str:
    """A filter's value as it must be typed. A quote inside quotes is doubled."""
    if value[:1] not in ("", ":", "/") and not any(each.isspace() or each in '"“”„,()[]' for each in value):
        return value
    return '"' + "".join(each * 2 if each in '"“”„' else each for each in value) + '"'


def _bracketed(node: Node) -> str:
    return f"({node})" if isinstance(node, And | Or | Loose) and len(node.children) > 1 else str(node)
