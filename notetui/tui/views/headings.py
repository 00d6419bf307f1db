"""A pane's heading: its name, what is amiss with it, and its page. A pane that is alone also names the others."""

from notetui.search.results import MODES
from notetui.tui.model.filters import ORDER_NAMES
from notetui.tui.model.layout import Target
from notetui.tui.model.panes import HYBRID, TEXT, Kind, Listing
from notetui.tui.model.state import State
from notetui.tui.views import figures, hits
from notetui.tui.views.cells import Cell, Line, spread, width_of

_NAMES: dict[Kind, tuple[str, ...]] = {
    "rankings": ("Text", "Vector", "Hybrid"),
    "related": ("Similar", "Links", "Backlinks"),
    "list": ("Notes",),
}
_ABOUT = {
    "rankings": (
        [Cell(" by words ", "dim")],
        [Cell(" by meaning ", "dim")],
        [Cell(" █", "text"), Cell(" text + ", "dim"), Cell("▒", "vector"), Cell(" vector ", "dim")],
    ),
    "related": tuple(
        [Cell(f" {text} ", "dim")] for text in ("close in meaning", "it links to these", "these link to it")
    ),
}
_RULE = Cell("─", "rule")


def heading(state: State, pane: int, width: int, frame: hits.Frame | None) -> Line:
    """The least useful parts are left out first."""
    panes, listing = state.panes, state.panes.listings[pane]
    names = _NAMES[panes.kind]
    if panes.kind == "list" and frame:
        names = (f"{frame.listing.hits[0].kind.title()}s",)
    own = [_name(names[pane], pane, active=pane == panes.pane)]
    others = [[_RULE, _name(name, each, active=False)] for each, name in enumerate(names) if state.layout.one_pane]
    before, after = ([cell for tab in tabs for cell in tab] for tabs in (others[:pane], others[pane + 1 :]))
    faults = [Cell(f" {text} ", ink) for text, ink in _faults(state, pane, listing)] if listing else []
    about = faults or _about(state, pane, listing)
    count = [Cell(f"{' ' * (pane == panes.pane)}{listing.total:,} ", "dim")] if listing and not listing.error else []
    page: Line = []
    if listing and frame and listing.pages > 1 and pane == panes.pane:
        page = [Cell(f" {'page ' * (width >= 36)}{listing.ask.page}/{listing.pages} ", "dim"), _RULE]
    right = _columns(frame) if frame and frame.ranks else page
    page = [_RULE, *page[:1]] if right is not page and page else []
    for parts in (
        (before, [_RULE], own, count, after, [_RULE], about, page),
        (before, [_RULE], own, count, after, faults, page),
        ([_RULE], own, count, faults),
        ([_RULE], own, faults),
    ):
        left = [cell for part in parts for cell in part]
        if width_of([*left, *right]) <= width:
            return spread(left, right, width, "─")
    return spread(left, [], width, "─")


def _name(name: str, pane: int, *, active: bool) -> Cell:
    ink = f"{figures.INKS[pane]} bold{' cursor' * active}"
    return Cell(f" {name.upper() if active else name} ", ink, Target("pane", place=pane))


def _columns(frame: hits.Frame) -> Line:
    """The names of the rank columns, each above its column."""
    names = [Cell(MODES[pane].rjust(figures.RANK_WIDTH), figures.INKS[pane]) for pane, _ in frame.ranks]
    names[0] = names[0]._replace(text=f" {names[0].text.strip()}")
    return [*names, Cell(" "), Cell("─" * width_of(hits.own_figures(frame)[0]), "rule")]


def _about(state: State, pane: int, listing: Listing | None) -> Line:
    if listing and listing.order_by != "relevance":
        return [Cell(f" {ORDER_NAMES[listing.order_by]} ", "dim")]
    kind = state.panes.kind
    return _ABOUT[kind][pane] if kind in _ABOUT else []


def _faults(state: State, pane: int, listing: Listing) -> list[tuple[str, str]]:
    text, faults = state.panes.listings[TEXT], []
    if listing.kind != "rankings":
        return []
    if listing.error:
        return [] if text and text.error else [("off", "error")]
    if listing.weak:
        faults.append(("weak", "warning"))
    if pane == HYBRID and listing.is_text_only:
        faults.append(("text only", "warning"))
    elif pane != TEXT and listing.is_ranked and listing.page and listing.page.vector_coverage < 1:
        faults.append((f"partial: {int(listing.page.vector_coverage * 100)}%", "warning"))
    if pane == HYBRID and listing.ask.rerank:
        if not listing.reranked:
            faults.append(("reranking…", "accent"))
        elif any(hit.components.rerank is not None for hit in listing.hits):
            faults.append(("reranked", "dim"))
        elif listing.hits and listing.ask.page == 1:
            faults.append(("not reranked", "warning"))
    return faults
