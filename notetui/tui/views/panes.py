"""A pane: its heading, its hits and its foot."""

from notetui.evaluation.metrics import ndcg
from notetui.search.results import MODES
from notetui.tui.model.layout import PANE_FRAME, Target
from notetui.tui.model.panes import HYBRID, TEXT, VECTOR, Listing
from notetui.tui.model.state import State
from notetui.tui.views import figures, hits
from notetui.tui.views.cells import Cell, Line, fit, inked, paragraph, spread, width_of
from notetui.tui.views.headings import heading

# The hybrid pane also has bars, and in a large window how far each hit moved.
_HYBRID_EXTRA, _LARGE_HYBRID_EXTRA = 6, 9
_ROOM_FOR_RANKS = 60


def widths(state: State, width: int) -> dict[int, int]:
    """Of each pane that shows, with the line at its right."""
    panes = state.panes
    if state.layout.one_pane or panes.kind == "list":
        return {panes.pane: width}
    extra = 0 if panes.kind == "related" else _HYBRID_EXTRA if width < 112 else _LARGE_HYBRID_EXTRA
    each = (width - extra + (not state.layout.beside)) // 3
    return {TEXT: each, VECTOR: each, HYBRID: width - 2 * each}


def basis(state: State) -> object:
    """All that `draw` reads. A key that is only echoed changes none of it."""
    panes, index = state.panes, state.index
    selection = panes.kind, panes.wanted, panes.row, state.grades, state.preview.explained
    return panes.listings, selection, state.layout, index.survey, bool(index.progress)


def draw(state: State, pane: int, width: int, *, last: bool) -> list[Line]:
    listing, height = state.panes.listings[pane], state.layout.pane_height - PANE_FRAME
    has_edge = state.layout.beside or not last
    width -= has_edge
    frame = _frame(state, pane, listing, width) if listing and listing.hits else None
    body = _rows(state, frame) if frame else [fit(line, width) for line in _emptiness(state, pane, listing, width)]
    edges = (heading(state, pane, width, frame), _foot(state, pane, width), [Cell("")])
    top, foot, blank = (inked(fit(line, width), target=Target("pane", place=pane)) for line in edges)
    lines = [top, *(body + [blank] * height)[:height], foot]
    if not has_edge:
        return lines
    sides = [Cell("┬", "rule"), *[Cell("│", "rule")] * height, Cell("┤" if last else "┴", "rule")]
    return [[*line, side] for line, side in zip(lines, sides, strict=True)]


def _frame(state: State, pane: int, listing: Listing, width: int) -> hits.Frame:
    has_ranks = state.layout.one_pane and listing.is_ranked
    others = [each for each in range(3) if each != pane and has_ranks and width >= _ROOM_FOR_RANKS]
    ranks = tuple((other, state.panes.order(other, beside=listing)) for other in others)
    return hits.Frame(listing, pane, width, state.layout.hit_height, ranks)


def _rows(state: State, frame: hits.Frame) -> list[Line]:
    panes = state.panes
    selected = panes.hit and panes.hit.id
    mark = Cell(hits.SELECTED if frame.pane == panes.pane else hits.ECHO, f"{figures.INKS[panes.pane]} bold")
    grades = state.grades if frame.listing.ask.kind == "rankings" else {}
    return [
        line
        for row, hit in enumerate(frame.listing.hits)
        for line in hits.lines(frame, row, mark if hit.id == selected else Cell(" "), grades.get(hit.id))
    ]


def _emptiness(state: State, pane: int, listing: Listing | None, width: int) -> list[Line]:
    survey, first = state.index.survey, state.panes.listings[TEXT]
    if listing is None:
        text = "Loading the model…" if first and first.kind == "rankings" else "…"
    elif listing.error:
        # The preview has room to show an error that stops all three.
        return [] if first and first.error else paragraph(listing.error, width, "warning")
    elif listing.total:
        text = f"Ends on page {listing.pages}."
    elif listing.ask.kind == "related":
        text = "None."
    elif not survey or not survey.notes:
        text = "Reading your notes…" if state.index.progress or not survey else "No notes yet."
    elif pane == VECTOR and listing.page and not listing.page.vector_coverage:
        text = "No vectors yet."
    else:
        text = "Nothing matches" + " these filters" * bool(listing.ask.terms.filters) + "."
    return paragraph(text, width, "dim")


def _foot(state: State, pane: int, width: int) -> Line:
    """Where the selected note is, if not on this page; the judged quality; the scores on either side of the page."""
    panes = state.panes
    listing, hit, explained = panes.listings[pane], panes.hit, state.preview.explained
    left, right = [Cell("─", "rule")], []
    if not listing or not listing.page or listing.kind != "rankings":
        return fit(left, width, "─")
    order = panes.order(pane, beside=panes.listing)
    if hit and order and all(each.id != hit.id for each in listing.hits):
        rank = order.ranks.get(hit.id)
        if explained and explained.id == hit.id:
            rank = rank or explained.ranks.get(MODES[pane])
        if rank or order.is_whole:
            left.append(Cell(f"▸ #{rank} " if rank else "▸ none ", f"{figures.INKS[panes.pane]} bold"))
    if order and any(state.grades.values()):
        left.append(Cell(f" nDCG {ndcg(list(order.ranks), state.grades):.2f} ", "bold"))
    sides = [(listing.page.score_before, "previous_page"), (listing.page.score_after, "next_page")]
    for forms in (("previous ended {}", "next begins {}"), ("‹{}", "{}›"))[width < 54 :]:
        right = [
            Cell(f" {form.format(figures.score_text(score, bm25=listing.is_text_only))} ", "dim", Target("action", id))
            for (score, id), form in zip(sides, forms, strict=True)
            if score and listing.order_by == "relevance"
        ]
        if width_of([*left, *right]) < width:
            return spread(left, [*right, Cell("─", "rule")], width, "─")
    return fit(left, width, "─")
