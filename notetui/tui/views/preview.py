"""The preview, the explanation or an overlay, under a heading that says where in it the user is."""

from bisect import bisect_left

from msgspec.structs import asdict

from notetui.rendering.document import RowPosition
from notetui.rendering.rows import Styled, TextRow
from notetui.tui.model.layout import MouseTarget
from notetui.tui.model.state import State
from notetui.tui.model.viewport import Shown, Size, Viewport, last_offset
from notetui.tui.views.cells import Cell, Line, fit, paragraph, spread, width_of


def basis(state: State) -> object:
    """All that `draw` reads. The text hits of a key come before its note, and need not wait for the old one."""
    preview, first = state.preview, state.panes.listings[0]
    return preview.viewport and asdict(preview.viewport), state.layout, preview.explaining, first and first.error


def draw(state: State) -> list[Line]:
    viewport, size = state.preview.viewport, state.layout.preview_size
    if not viewport:
        first = state.panes.listings[0]
        return [spread([], [], size[0], "─"), *paragraph((first and first.error) or "", size[0], "error")[: size[1]]]
    rows = viewport.rows(size)
    position = _position(viewport, rows)
    title = [Cell("─ ", "rule"), *_title(state, viewport, size[0] - width_of(position) - 3), Cell(" ")]
    return [spread(title, position, size[0], "─"), *(fit(line, size[0]) for line in _lines(viewport, rows, size))]


def _title(state: State, viewport: Viewport, room: int) -> Line:
    preview, note = state.preview, viewport.document.note
    if preview.overlay:
        return [Cell(viewport.title, "bold")]
    if preview.explaining:
        return [Cell("Why not: " if preview.other else "Why: ", "dim"), Cell(viewport.title, "bold")]
    if not note:
        return []
    line = viewport.line(state.layout.preview_size)
    back = [Cell("‹ back ", "key", MouseTarget("action", "back"))] * bool(preview.visited)
    number = Cell(f":{line}", "dim")
    # The file's name says more than the folders above it.
    path, room = note.path, max(room - width_of([*back, number]), 12)
    path = path if len(path) <= room else f"…{path[1 - room :]}"
    place = [*back, Cell(path, "bold", MouseTarget("action", "full_screen")), number]
    below = viewport.document.heading_at(line) if note.id == note.path else note.title
    return [*place, Cell(" › ", "dim"), Cell(below)] if below and room - len(path) > 8 else place


def _position(viewport: Viewport, rows: list[Shown]) -> Line:
    parts = [Cell(" source ", "accent", MouseTarget("action", "source"))] * viewport.is_source
    if count := len(viewport.marks):
        match = viewport.match
        where = f"{count:,} match{'es' * (count > 1)}" if match is None else f"match {match + 1:,}/{count:,}"
        parts.append(
            Cell(f" {where if viewport.complete else 'matches…'} ", "dim", MouseTarget("action", "next_match"))
        )
    size, reached = viewport.document.end, last_offset(rows)
    if rows and (rows[0].place != RowPosition() or reached < size):
        parts.append(Cell(f" {min(reached * 100 // max(size, 1), 100)}% ", "dim"))
    return [cell for part in parts for cell in (part, Cell("─", "rule"))]


def _lines(viewport: Viewport, rows: list[Shown], size: Size) -> list[Line]:
    document, lines = viewport.document, []
    focus = document.place_of(viewport.focus, viewport.text_width(size)) if document.note else None
    for place, row in rows:
        label = "›" * (place == focus and viewport.focus > 0 and viewport.match is None and not viewport.is_at_opening)
        if (copied := viewport.copied) and any(copied[0] <= start < copied[1] for start, _ in row.spans):
            label = "▌"
        elif viewport.is_source:
            label = f"{place.block + 1} " * (place == focus or place == rows[0].place or place[1:] == (0, 0))
        runs = row.runs(_marks(viewport, row))
        cells = (Cell(run.text, run.ink, MouseTarget("link", run.link) if run.link else None) for run in runs)
        lines.append([Cell(label.rjust(viewport.gutter), "key" if place == focus or label == "▌" else "dim"), *cells])
    return lines


def _marks(viewport: Viewport, row: TextRow) -> list[Styled]:
    marks, current, found = viewport.marks, None if viewport.link else viewport.match, []
    for start, end in row.spans:
        first = bisect_left(marks, start + 1, key=lambda mark: mark[1])
        last = bisect_left(marks, end, key=lambda mark: mark[0])
        found += [Styled(*marks[index], "current" if index == current else "mark") for index in range(first, last)]
    return [*found, viewport.link._replace(ink="cursor")] if viewport.link else found
