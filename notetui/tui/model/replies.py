"""What the workers send back."""

from dataclasses import dataclass

from notetui.indexing.events import Event
from notetui.library.status import Status
from notetui.note import Span
from notetui.tui.model.filters import Facets
from notetui.tui.model.panes import Ask, Listing
from notetui.tui.model.picker import Option, Picker
from notetui.tui.model.viewport import Viewport


class Reply:
    pass


@dataclass
class Answered(Reply):
    ask: Ask
    listings: dict[int, Listing]
    grades: dict[str, int] | None = None
    """The user's judgements of this query."""


@dataclass
class Slow(Reply):
    """The search is still reading through notes."""

    ask: Ask


@dataclass
class Loaded(Reply):
    ask: Ask
    id: str
    viewport: Viewport
    source: bool


@dataclass
class Marked(Reply):
    """All the matches in a document."""

    viewport: Viewport
    marks: list[Span]


@dataclass
class Explained(Reply):
    ask: Ask
    id: str
    title: str
    viewport: Viewport


@dataclass
class Surveyed(Reply):
    """The index as a whole."""

    status: Status
    facets: Facets


@dataclass
class Fetched(Reply):
    picker: Picker
    options: list[Option]


@dataclass
class Indexed(Reply):
    event: Event


class Outdated(Reply):
    """The index has changed since the panes were filled."""


@dataclass
class Failed(Reply):
    """By a fault of ours."""

    thread: str
    failure: BaseException
