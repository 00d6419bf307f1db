"""What is asked of a search, and what comes back."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from notetui.errors import QueryError
from notetui.note import DateSource, Kind, Span

Mode = Literal["text", "vector", "hybrid"]
MODES: tuple[Mode, ...] = ("text", "vector", "hybrid")
Sort = str
"""One of `SORTS`; or `title` or the name of a property, perhaps with `:desc` after it."""
SORTS: tuple[Sort, ...] = ("relevance", "newest", "oldest", "modified")
Verdict = Literal["match", "weak", "none", "unchecked"]

MAX_PAGE_SIZE = 1000
_MODE_NAMES: dict[str, Mode] = {
    **{mode: mode for mode in MODES},
    "semantic": "vector",
    "keyword": "text",
    "bm25": "text",
}
_ITEM_FIELDS = {"observation": ("category", "context"), "relation": ("relation", "target", "context")}


def mode_named(name: str) -> Mode:
    if name.lower() not in _MODE_NAMES:
        raise QueryError(f"There is no mode {name!r}. Use text (or keyword, bm25), vector (or semantic) or hybrid.")
    return _MODE_NAMES[name.lower()]


def sort_named(name: str) -> Sort:
    """As it is stored and compared. Only a search can tell whether the notes have such a property."""
    sort = name.strip().lower()
    if not (key := sort.removesuffix(":desc").removesuffix(":asc").strip()):
        raise QueryError(f"There is no sort order {name!r}. Use {', '.join(SORTS)}, title or a property.")
    return f"{key}:desc" if sort.endswith(":desc") else sort if key in SORTS else key


def sorted_by(sort: Sort) -> tuple[str, bool] | None:
    """The property or `title`, and whether the order is descending. None for one of `SORTS`."""
    return None if sort in SORTS else (sort.removesuffix(":desc").removesuffix(":asc"), sort.endswith(":desc"))


class View(NamedTuple):
    """Which of a search's rankings."""

    mode: Mode
    rerank: bool | None = False
    """None leaves it to the settings."""
    sort: Sort = "relevance"
    min_similarity: float | None = None
    only_matches: bool = False

    @property
    def by_score(self) -> "View":
        """The ranking that this one thins out or reorders."""
        return View(self.mode, self.rerank, min_similarity=self.min_similarity)


class Request(Struct, frozen=True):
    query: str
    mode: Mode = "hybrid"
    page: int = 1
    page_size: int = 10
    filters: str = ""
    """More filters, written as in a query. They bind the whole of it, and a literal one too."""
    sort: Sort = "relevance"
    rerank: bool | None = None
    """None leaves it to the settings."""
    literal: bool = False
    typing: bool = False
    """As in the UI: the last word counts as a prefix, and an empty query lists the notes, last changed first."""
    min_similarity: float | None = None
    habits: tuple[tuple[str, float], ...] = ()
    """The notes that the user opened after such a query, from `History.habits`. Only the UI gives them."""
    only_matches: bool = False
    """Without the rows that neither have the words nor are near in meaning."""

    @property
    def view(self) -> View:
        return View(self.mode, self.rerank, self.sort, self.min_similarity, self.only_matches)

    def __post_init__(self) -> None:
        if self.page < 1:
            raise QueryError(f"Pages count from 1, so there is no page {self.page}.")
        if not 1 <= self.page_size <= MAX_PAGE_SIZE:
            raise QueryError(f"The page size must be from 1 to {MAX_PAGE_SIZE:,}, not {self.page_size}.")
        if self.min_similarity is not None and not -1 <= self.min_similarity <= 1:
            raise QueryError(f"The least similarity is a cosine, from -1 to 1, not {self.min_similarity}.")
        if self.min_similarity is not None and self.mode == "text":
            raise QueryError("The text ranking has no similarity to set a floor on. Use the vector or hybrid mode.")


@dataclass(frozen=True)
class Components:
    """The signals behind a score. One that was not computed is None."""

    text: float | None
    """BM25: the sum of `fields`."""
    fields: dict[str, float]
    vector: float | None
    """The cosine."""
    rerank: float | None
    """The cross-encoder's logit."""
    shares: dict[str, float]
    """What each signal adds to the score."""


@dataclass(frozen=True)
class Hit:
    rank: int
    id: str
    path: str
    line: int
    kind: Kind
    title: str
    heading: str | None
    snippet: str
    highlights: list[Span]
    type: str
    tags: list[str]
    platform: str | None
    date: str
    score: float
    components: Components
    # Of an observation or a relation, or of the one that a note's snippet shows.
    category: str | None = None
    context: str | None = None
    relation: str | None = None
    target: str | None = None
    file: str = ""
    """The absolute path."""
    modified: str = ""
    """The day on which the file was last changed."""
    done: bool | None = None
    """Of a task, or of the one that a note's snippet shows."""
    is_match: bool = True
    """False for filler, which neither has the query's words nor is near it in meaning."""
    date_source: DateSource = "property"
    properties: dict[str, list[str]] = field(default_factory=dict)
    """By their names in lower case. A task has its own, and failing those its note's."""
    embedded_in: list[str] | None = None
    """Of a picture: the ids of the notes that show it, or link to it."""

    def to_dict(self) -> dict[str, Any]:
        """The hit as `search --json` prints it."""
        found = {**vars(self), "components": {**vars(self.components)}}
        for name in ("category", "context", "relation", "target", "done", "embedded_in"):
            if found[name] is None and name not in _ITEM_FIELDS.get(self.kind, ()):
                del found[name]
        return {**found, "highlights": [list(span) for span in self.highlights]}


@dataclass(frozen=True)
class Page:
    query: str
    mode: Mode
    page: int
    page_size: int
    total: int
    has_more: bool
    verdict: Verdict
    vector_coverage: float
    took_ms: float
    warnings: list[str]
    hits: list[Hit]
    understood: str
    """How the query was read, in one line."""
    score_before: float | None
    """Where the previous page ended."""
    score_after: float | None
    """Where the next page begins."""
    matches: int = 0
    """How many of the `total` are no filler."""
    more_matches: bool = False
    """Whether there are more than that, past the nearest rows that the ranking holds. `only_matches` lists them all."""

    @classmethod
    def empty(cls, request: Request, warning: str) -> "Page":
        asked = (request.query, request.mode, request.page, request.page_size)
        return cls(*asked, 0, False, "none", 0.0, 0.0, [warning], [], "", None, None)

    @property
    def pages(self) -> int:
        return math.ceil(self.total / self.page_size)

    def to_dict(self) -> dict[str, Any]:
        """The page as `search --json` prints it."""
        return {**vars(self), "hits": [hit.to_dict() for hit in self.hits]}


@dataclass(frozen=True)
class Related:
    id: str
    title: str
    similar: list[Hit]
    links: list[Hit]
    backlinks: list[Hit]
    unresolved: list[str]
    """What the note links to that is no note."""
    warnings: list[str]
    mentions: list[Hit] = field(default_factory=list)
    """The notes that have its title or an alias in their text, but no link to it."""
    suggested: list[Hit] = field(default_factory=list)
    """Those of the similar notes that have no link to it or from it."""

    def to_dict(self) -> dict[str, Any]:
        """As `related --json` prints it."""
        names = ("similar", "links", "backlinks", "mentions", "suggested")
        lists = {name: [hit.to_dict() for hit in getattr(self, name)] for name in names}
        return {**vars(self), **lists}
