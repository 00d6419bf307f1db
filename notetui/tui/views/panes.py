"""The panes, each with its heading, its hits and its foot."""

from notetui.evaluation.metrics import ndcg
from notetui.tui.model.layout import PANE_FRAME, MouseTarget
from notetui.tui.model.panes import TEXT, VECTOR, Listing
from notetui.tui.model.state import State
from notetui.tui.views import figures, hits
from notetui.tui.views.cells import Cell, Line, beside, fit, inked, paragraph, spread, width_of
from notetui.tui.views.headings import heading

_ROOM_FOR_RANKS = 60


def draw(state: State, width: int) -> list[Line]:
    """The active pane has half of the width, or all."""
    active, other = state.panes.pane, (width + 1) // 4
    if state.layout.one_pane or state.panes.kind == "list":
        return _pane(state, active, width, last=True)
    return beside(*(_pane(state, n, width - 2 * other if n == active else other, last=n == 2) for n in range(3)))


def _pane(state: State, pane: int, width: int, *, last: bool) -> list[Line]:
    listing, height = state.panes.listings[pane], state.layout.pane_height - PANE_FRAME
    has_edge = state.layout.beside or not last
    width -= has_edge
    frame = _frame(state, pane, listing, width) if listing and listing.hits else None
    body = _rows(state, frame) if frame else [fit(line, width) for line in _emptiness(state, pane, listing, width)]
    edges = (heading(state, pane, width, frame), _foot(state, pane, width), [Cell("")])
    top, foot, blank = (inked(fit(line, width), target=MouseTarget("pane", place=pane)) for line in edges)
    lines = [top, *(body + [blank] * height)[:height], foot]
    if not has_edge:
        return lines
    sides = [Cell("┬", "rule"), *[Cell("│", "rule")] * height, Cell("┤" if last else "┴", "rule")]
    return [[*line, side] for line, side in zip(lines, sides, strict=True)]


def _frame(state: State, pane: int, listing: Listing, width: int) -> hits.Frame:
    has_ranks = state.layout.one_pane and listing.is_ranked
    others = [each for each in range(3) if each != pane and has_ranks and width >= _ROOM_FOR_RANKS]
    ranks = tuple((other, state.panes.order(other, beside=listing)) for other in others)
    return hits.Frame(listing, pane, width, state.layout.hit_height, pane == state.panes.pane, ranks)


def _rows(state: State, frame: hits.Frame) -> list[Line]:
    listing, layout, chosen, lines = frame.listing, state.layout, state.panes.hit, []
    grades = state.grades if listing.ask.kind == "rankings" else {}
    first_filler = None if listing.last_match is None else max(listing.last_match + 1, listing.first_rank)
    for row, hit in enumerate(listing.hits):
        if hit.rank == first_filler and layout.has_spare_lines:
            label = f" nearest{' others' * bool(listing.matches)} " * frame.is_active
            lines.append([*fit([Cell(f" ╌{label}", "rule")], frame.width - 1, "╌"), Cell(" ")])
        edge = " " if not chosen or hit.id != chosen.id else hits.SELECTED if frame.is_active else hits.ECHO
        height = max(frame.height, 1 + (edge == hits.SELECTED and layout.has_spare_lines))
        signs = [Cell("● ", "accent")] * (hit.id in state.marked)
        signs += [Cell("✓ ", "good") if grades[hit.id] else Cell("✗ ", "error")] if hit.id in grades else []
        lines += hits.rows_of(frame)(row, height, edge, tuple(signs))
    return lines


def _emptiness(state: State, pane: int, listing: Listing | None, width: int) -> list[Line]:
    status, first = state.index.status, state.panes.listings[TEXT]
    if listing is None:
        text = "Loading the model…" if first and first.kind == "rankings" else "…"
    elif listing.error:
        # The preview has room to show an error that stops all three.
        return [] if first and first.error else paragraph(listing.error, width, "warning")
    elif listing.total:
        text = f"Ends on page {listing.pages}."
    elif listing.ask.kind == "related":
        text = "None."
    elif not status or not status.notes:
        text = "No notes yet." * (pane == state.panes.pane and status is not None and not state.index.progress)
    elif pane == VECTOR and listing.page and not listing.page.vector_coverage:
        text = "No vectors yet."
    else:
        text = "Nothing matches" + " these filters" * bool(listing.ask.terms.filters) + "."
    return paragraph(text, width, "dim")


def _foot(state: State, pane: int, width: int) -> Line:
    """Where the selected note is, if not on this page; the judged quality; the scores on either side of the page."""
    panes = state.panes
    listing, hit = panes.listings[pane], panes.hit
    left = [Cell("─", "rule")]
    if not listing or not listing.page or listing.kind != "rankings":
        return fit(left, width, "─")
    order = panes.order(pane, beside=panes.listing)
    if hit and order and all(each.id != hit.id for each in listing.hits):
        left.append(Cell(f" ▸ {figures.rank_in(hit, order).text.strip().replace('–', 'none')} ", "dim"))
    if order and any(state.grades.values()):
        left.append(Cell(f" nDCG {ndcg(list(order.ranks), state.grades):.2f} ", "bold"))
    sides = [(listing.page.score_before, "previous_page"), (listing.page.score_after, "next_page")]
    right = [
        Cell(f" {form.format(figures.score_text(score, bm25=listing.is_text_only))} ", "dim", MouseTarget("action", id))
        for (score, id), form in zip(sides, ("‹{}", "{}›"), strict=True)
        if score and listing.order_by == "relevance"
    ]
    return spread(left, [*right, Cell("─", "rule")] * (width_of([*left, *right]) < width), width, "─")
