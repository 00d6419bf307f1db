"""A pane's heading: its name, its matches, and its page. A pane that is alone also names the others."""

import math
from collections.abc import Iterator

from notetui.search.results import MODES
from notetui.tui.model.filters import order_name
from notetui.tui.model.layout import MouseTarget
from notetui.tui.model.panes import HYBRID, TEXT, Kind, Listing
from notetui.tui.model.state import State
from notetui.tui.views import figures, hits
from notetui.tui.views.cells import Cell, Line, spread, width_of

_NAMES: dict[Kind, tuple[str, ...]] = {
    "rankings": ("Text", "Vector", "Hybrid"),
    "related": ("Similar", "Links", "Backlinks"),
    "list": ("Notes",),
}
_RULE = Cell("─", "rule")


def heading(state: State, pane: int, width: int, frame: hits.Frame | None) -> Line:
    """The least useful parts are left out first."""
    panes, listing, is_active = state.panes, state.panes.listings[pane], pane == state.panes.pane
    names = _NAMES[panes.kind]
    if panes.kind == "list" and frame:
        names = (f"{frame.listing.hits[0].kind.title()}s",)
    tabs = [[_RULE, _name(name, each, active=each == panes.pane)] for each, name in enumerate(names)]
    own = tabs[pane]
    before, after = ([cell for tab in part for cell in tab] for part in (tabs[:pane], tabs[pane + 1 :]))
    about = [Cell(f"· {text} ", "dim") for text in _about(state, pane, listing)] if listing else []
    count = [Cell(f"{_count(listing, is_active)} ", "dim")] if listing and (listing.page or listing.subject) else []
    page = [Cell(f" {_page(listing)} ", "dim"), _RULE] if listing and frame and is_active and listing.pages > 1 else []
    right = _columns(frame) if frame and frame.ranks else page
    inner = [_RULE, *page] if right is not page else []
    choices = [(own, count, about), (own, about)]
    for parts in [(before, own, count, about, after, inner)] * state.layout.one_pane + choices:
        left = [cell for part in parts for cell in part]
        if width_of([*left, *right]) <= width:
            return spread(left, right, width, "─")
    return spread(left, [], width, "─")


def _name(name: str, pane: int, *, active: bool) -> Cell:
    return Cell(f" {name.upper() if active else name} ", "key" if active else "", MouseTarget("pane", place=pane))


def _count(listing: Listing, is_active: bool) -> str:
    count = f"{listing.matches:,}{'+' * bool(listing.page and listing.page.more_matches)}"
    return f"{count} match{'es' * (count != '1')}" if is_active and listing.is_ranked else count


def _page(listing: Listing) -> str:
    """Of how many, where it is known on which the matches end."""
    page, last = (
        listing.ask.page,
        math.ceil((listing.last_match or 0) / listing.ask.page_size) if listing.page else listing.pages,
    )
    return f"page {page}/{last:,}" if last > 1 and page <= last else f"page {page}"


def _columns(frame: hits.Frame) -> Line:
    """The names of the rank columns, each above its column."""
    names = [Cell(MODES[pane].rjust(figures.RANK_WIDTH), "dim") for pane, _ in frame.ranks]
    names[0] = names[0]._replace(text=f" {names[0].text.strip()}")
    return [*names, Cell(" "), Cell("─" * width_of(hits.own_figures(frame)[0]), "rule")]


def _about(state: State, pane: int, listing: Listing) -> Iterator[str]:
    """What is not as it usually is, unless the line above says it."""
    text = state.panes.listings[TEXT]
    if listing.order_by != listing.ask.terms.sort:
        yield order_name(listing.order_by)
    if listing.kind != "rankings":
        return
    if listing.error:
        yield from ["off"] * (not (text and text.error))
    elif pane == HYBRID and listing.is_text_only:
        yield "text only"
    elif pane == HYBRID and listing.ask.rerank and not listing.reranked:
        yield "reranking…"
    elif pane == HYBRID and listing.reranked and listing.hits and listing.ask.page == 1:
        yield "reranked" if any(hit.components.rerank is not None for hit in listing.hits) else "not reranked"
