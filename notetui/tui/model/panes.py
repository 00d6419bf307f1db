"""What the three panes hold and what is selected."""

import math
import time
from collections.abc import Container, Mapping
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from notetui.library import Library
from notetui.library.history import SearchTerms
from notetui.note import Note, Span
from notetui.notices import Notice
from notetui.search.results import Hit, Mode, Page, Request, Sort
from notetui.search.search import Search
from notetui.tui.model.filters import as_typed

TEXT, VECTOR, HYBRID = range(3)
Kind = Literal["rankings", "list", "related"]
_REACTION_SECONDS = 0.25


class Ask(Struct, frozen=True):
    """All that decides what the panes show. A listing for any other than the latest is stale."""

    terms: SearchTerms
    rerank: bool = False
    page: int = 1
    page_size: int = 10
    around: str | None = None
    """The note whose similar notes, links and backlinks are shown in place of the rankings."""

    @property
    def kind(self) -> Kind:
        return "related" if self.around else "rankings" if self.terms.query.strip() else "list"

    def request(self, mode: Mode, *, rerank: bool = False) -> Request:
        query, filters, sort = self.terms
        return Request(query, mode, self.page, self.page_size, as_typed(filters), sort, rerank, typing=True)


class Order(Struct, frozen=True, eq=False):
    """The rank of each of a ranking's first rows, to well past the page."""

    ranks: Mapping[str, int]
    is_whole: bool


class Listing(Struct, frozen=True, eq=False, dict=True):
    """What one pane lists."""

    ask: Ask
    hits: list[Hit] = []
    total: int = 0
    search: Search | None = None
    """Where the hits came from. Their previews and explanations come from it too."""
    page: Page | None = None
    last_match: int | None = None
    """The rank below which there is only filler, unless that is too far down to look for at each key."""
    title_marks: list[list[Span]] = []
    orders: Mapping[int, Order] = {}
    """By pane: its own, and the text pane's, whose hits don't wait for theirs."""
    reranked: bool = False
    subject: str = ""
    """The title of the note that the hits are related to."""
    unlinked: Container[str] = ()
    """The ids of the hits that only mention it."""
    notices: list[Notice] = []
    error: str | None = None
    is_text_only: bool = False
    """The text ranking, or a hybrid one that has fallen back on it."""
    took_ms: float = 0.0
    order_by: Sort = "relevance"
    full_bar: float = 0.0
    """The blend that fills a bar. It is the same for every page."""
    understood: str = ""
    """How the query was read, if that says more than its words do."""

    def note(self, hit: Hit, library: Library) -> Note:
        """As the search saw it. Related notes come from no search."""
        return (self.search and self.search.note(hit.id)) or library.note(hit.id)

    @property
    def is_ranked(self) -> bool:
        return self.search is not None and bool(self.search.query.ranked)

    @property
    def kind(self) -> Kind:
        """A query of filters alone has no words to rank by, so its three panes would be the same."""
        return "list" if self.search and not self.is_ranked else self.ask.kind

    @property
    def first_rank(self) -> int:
        return (self.ask.page - 1) * self.ask.page_size + 1

    @cached_property
    def places(self) -> list[str]:
        """For each hit, what tells it from others of the same title on the page. Empty if there are none."""
        notes = [hit for hit in self.hits if hit.kind == "note"]
        places = (_place(hit, [each for each in notes if each.title.lower() == hit.title.lower()]) for hit in self.hits)
        return ["unlinked" if hit.id in self.unlinked else place for hit, place in zip(self.hits, places, strict=True)]

    @property
    def pages(self) -> int:
        return math.ceil(self.total / self.ask.page_size)

    @property
    def matches(self) -> int:
        return self.page.matches if self.page else self.total


Listings = dict[int, Listing]
"""By pane."""


def blended(shares: Mapping[str, float]) -> float:
    """The part of a hybrid score that words and meaning gave."""
    return sum(shares.get(name, 0) for name in ("text", "vector", "feedback", "estimate"))


def _place(hit: Hit, namesakes: list[Hit]) -> str:
    """The first that no namesake shares: its own folder, its top folder, all its folders, its date, its file."""

    def ways(each: Hit) -> tuple[str, ...]:
        *folders, name = each.path.split("/")
        return (*("/".join(part or ".") + "/" for part in (folders[-1:], folders[:1], folders)), each.date, name)

    others = [ways(other) for other in namesakes if other is not hit]
    if not others or hit.kind != "note":
        return ""
    return next((way for n, way in enumerate(ways(hit)) if all(way != other[n] for other in others)), hit.date)


class Panes(Struct, eq=False):
    ask: Ask
    listings: tuple[Listing | None, ...] = (None, None, None)
    """Each stays until its next answer comes, so that typing doesn't make the panes blink."""
    wanted: int = HYBRID
    row: int = 0
    chosen: str | None = None
    """The id that the user went to, which stays selected when the rows change round it."""
    _shown_at: float = 0.0

    @property
    def kind(self) -> Kind:
        first = self.listings[0]
        return first.kind if first else self.ask.kind

    @property
    def pane(self) -> int:
        """The first stands in while the wanted one has nothing to show, as when the model loads."""
        return self.wanted if self.listings[self.wanted] else 0

    @property
    def listing(self) -> Listing | None:
        return self.listings[self.pane]

    @property
    def hit(self) -> Hit | None:
        hits = self.listing.hits if self.listing else []
        return hits[min(self.row, len(hits) - 1)] if hits else None

    @property
    def is_current(self) -> bool:
        """Whether the selection is among the answers to the latest ask."""
        return self.answers(0 if self.kind == "list" else self.wanted)

    @property
    def is_unanswered(self) -> bool:
        """Whether the query has words, and no note seems to answer them."""
        listing = self.listing
        return bool(listing and listing.is_ranked and listing.page and listing.page.verdict in ("weak", "none"))

    @property
    def took_ms(self) -> float:
        """Of the text search and of the hybrid one, which builds on it."""
        return sum(each.took_ms for each in self.listings[::HYBRID] if each and each.ask == self.ask)

    @property
    def notices(self) -> list[Notice]:
        return list(dict.fromkeys(notice for listing in self.listings if listing for notice in listing.notices))

    def answers(self, pane: int) -> bool:
        listing = self.listings[pane]
        return listing is not None and listing.ask == self.ask

    def order(self, pane: int, *, beside: Listing | None) -> Order | None:
        """None while the pane still shows another search than that listing's."""
        listing = self.listings[VECTOR if pane == TEXT else pane]
        return listing.orders.get(pane) if listing and beside and listing.search is beside.search else None

    def restart(self, ask: Ask) -> None:
        self.ask, self.row, self.chosen = replace(ask, page=1), 0, None

    def receive(self, listings: Listings) -> None:
        self._shown_at = self._shown_at if self.answers(TEXT) else time.monotonic()
        is_same_kind = all(each.kind == self.kind for each in listings.values())
        kept = self.listings if is_same_kind else (None, None, None)
        self.listings = tuple(listings.get(pane, old) for pane, old in enumerate(kept))
        ids = [hit.id for hit in self.listing.hits] if self.listing else []
        if self.chosen in ids:
            self.row = ids.index(self.chosen)

    def take_what_is_seen(self, at: float) -> None:
        """While the model loads the text pane stands in. A key from someone who has had time to see it means it."""
        if self.kind == "rankings" and self.answers(TEXT) and at - self._shown_at > _REACTION_SECONDS:
            self.wanted = self.pane

    def select(self, row: int) -> None:
        self.row = row
        self.chosen = self.hit.id if self.hit else None

    def keep_selection(self) -> None:
        self.select(self.row)

    def step(self, by: int) -> None:
        """Past either end of the page, turns it."""
        if not self.listing or not self.listing.hits:
            return
        count = len(self.listing.hits)
        row = min(self.row, count - 1) + by
        if 0 <= row < count:
            self.select(row)
        elif self.turn(by):
            self.row = 0 if by > 0 else self.ask.page_size - 1

    def turn(self, by: int) -> bool:
        if not self.listing or not 1 <= self.ask.page + by <= self.listing.pages:
            return False
        self.ask, self.row, self.chosen = replace(self.ask, page=self.ask.page + by), 0, None
        return True

    def go_to(self, pane: int) -> None:
        if self.kind != "list":
            self.wanted, self.chosen = pane % 3, None

    def keep_within_pages(self) -> None:
        """After notes have gone, or on coming to a shorter ranking, the page may be past the end."""
        if self.is_current and self.listing and self.ask.page > max(self.listing.pages, 1):
            self.ask = replace(self.ask, page=max(self.listing.pages, 1))

    def resize(self, page_size: int) -> None:
        """Turns to the page that holds the selected rank."""
        if page_size != self.ask.page_size:
            page, self.row = divmod((self.ask.page - 1) * self.ask.page_size + self.row, page_size)
            self.ask = replace(self.ask, page=page + 1, page_size=page_size)
