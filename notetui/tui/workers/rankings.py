"""The steps that fill the panes. The first makes the search, and the others are handed it."""

import time
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter

from msgspec.structs import replace

from notetui.errors import NoIndexError, NotetuiError
from notetui.library import Library
from notetui.library.history import History
from notetui.notices import Notice
from notetui.query import parse
from notetui.query.tree import And
from notetui.search.results import MODES, Request, Sort, View
from notetui.search.search import Search
from notetui.tui.model.panes import HYBRID, TEXT, VECTOR, Ask, Listing, Listings, Order, blended

_RANKS_PAST_PAGE = 100
_MOST_RELATED = 200
# The longest bar among this many first hits sets the scale.
_SCALED_BY = 10


def text(
    library: Library, history: History, ask: Ask, search: Search | None, abandoned: Callable[[], bool]
) -> Listings:
    """`search` is the one that an earlier page came from."""
    habits: tuple[tuple[str, float], ...] = ()
    if not search:
        with suppress(NotetuiError):  # opening a note says what is wrong with the file
            habits = history.habits(ask.terms.query)
    return _first(ask, lambda request: search or library.search(replace(request, habits=habits), abandoned))


def meanwhile(search: Search, first: Listing) -> Listings:
    """The panes until a model server answers, so that no key waits for it."""
    orders = dict.fromkeys((TEXT, HYBRID), _order(search, first.ask.request("text")))
    waiting = Listing(first.ask, search=search, orders=orders, error="Waiting for the model server.")
    return {VECTOR: waiting, HYBRID: replace(first, orders=orders, full_bar=1.0)}


def every(library: Library, ask: Ask, old: Search) -> Listings:
    """All three panes of the same search on a changed index."""
    listings = _first(ask, lambda _: library.search(old.request))
    if search := listings[TEXT].search:
        listings |= {HYBRID: listing(search, ask, HYBRID, rerank=ask.rerank), VECTOR: listing(search, ask, VECTOR)}
    return listings


def _first(ask: Ask, find: Callable[[Request], Search]) -> Listings:
    """The text pane. But what stops the search stops every pane."""
    started, panes = time.perf_counter(), range(3 if ask.kind == "rankings" else 1)
    try:
        search = find(ask.request("text"))
    except NoIndexError as error:
        return dict.fromkeys(panes, Listing(ask, notices=[error.notice("partial")]))
    except NotetuiError as error:
        return dict.fromkeys(panes, Listing(ask, error=error.notice().text))
    return {TEXT: replace(listing(search, ask, TEXT), took_ms=(time.perf_counter() - started) * 1000)}


def listing(search: Search, ask: Ask, pane: int, *, rerank: bool = False) -> Listing:
    request, orders = ask.request(MODES[pane], rerank=rerank), {}
    try:
        if pane != TEXT:
            orders[TEXT] = _order(search, ask.request("text"))
        page = search.page(request.view, request.page, request.page_size)
        if pane != TEXT:
            orders[pane] = _order(search, request)
        notices = search.answer(request.view).notices
        last = search.last_match(request.view, ask.page * ask.page_size + _RANKS_PAST_PAGE * (pane != TEXT))
    except NotetuiError as error:
        return Listing(ask, search=search, orders=orders, reranked=rerank, error=error.notice().text)
    return Listing(
        ask,
        page.hits,
        page.total,
        search=search,
        page=page,
        last_match=last if last < page.total or page.matches == page.total else None,
        title_marks=[search.highlights(hit.title) for hit in page.hits],
        orders=orders,
        reranked=rerank,
        notices=notices,
        is_text_only=pane == TEXT or any(each.kind == "text_only" for each in notices),
        took_ms=page.took_ms,
        order_by=_order_by(search, request),
        full_bar=_full_bar(search) if pane == HYBRID else 0.0,
        understood=_interpretation(search) if pane == TEXT else "",
    )


def _order_by(search: Search, request: Request) -> Sort:
    if request.sort != "relevance" or search.query.ranked:
        return request.sort
    return "modified" if search.query.by_change else "newest"


def _full_bar(search: Search) -> float:
    rows = search.answer(View("hybrid")).ranking.rows(0, _SCALED_BY)
    # Scores that are blended reach about 1 for a good answer, so the best of a poor lot gets no full bar.
    return max([float(search.settings.fusion != "rank"), *(blended(row.shares) for row in rows)])


def _interpretation(search: Search) -> str:
    """How the query was read, less what the screen already says: its words, its order, and the filter row."""
    query, chosen = search.query, parse("", search.request.filters).required
    typed = [node for node in query.required if node not in chosen]
    only = f"only {And(tuple(typed)) if len(typed) > 1 else typed[0]}" if typed else ""
    return " · ".join(filter(None, [query.time and f"lift {query.time}", only, search.guessed]))


def _order(search: Search, request: Request) -> Order:
    depth = request.page * request.page_size + _RANKS_PAST_PAGE
    rows = search.order(request.view, depth)
    return Order({id: rank for rank, (id, _) in enumerate(rows, 1)}, is_whole=len(rows) < depth)


def related(library: Library, ask: Ask, id: str) -> Listings:
    try:
        found = library.related(id, _MOST_RELATED, attrgetter("text"))
    except NotetuiError as error:
        return dict.fromkeys(range(3), Listing(ask, error=str(error)))
    notices = [Notice(warning) for warning in found.warnings]
    if found.unresolved:
        notices.append(Notice(f"Links to no note: {', '.join(found.unresolved)}", "advice"))
    first = (ask.page - 1) * ask.page_size
    lists = [found.similar, found.links, [*found.backlinks, *found.mentions]]
    listings = [
        Listing(ask, hits[first:][: ask.page_size], len(hits), subject=found.title, notices=notices) for hits in lists
    ]
    listings[-1] = replace(listings[-1], unlinked={hit.id for hit in found.mentions})
    return dict(enumerate(listings))
