"""The preview, the explanation or a sheet, under a heading that says where in it the user is."""

from bisect import bisect_left

from notetui.tui.document import TAB, Row, Styled
from notetui.tui.messages import Target
from notetui.tui.reading import Reading
from notetui.tui.state import State
from notetui.tui.views.cells import Cell, Line, painted, paragraph, spread


def basis(state: State) -> object:
    """All that `draw` reads."""
    inspector, reading = state.inspector, state.inspector.reading
    place = reading and (reading.document, reading.complete, reading.top, reading.stepped)
    return place, state.shape, inspector.explaining, _error(state)


def _error(state: State) -> str | None:
    first = state.board.columns[0]
    return first.error if first else None


def draw(state: State) -> list[Line]:
    reading, width, height = state.inspector.reading, state.shape.reader_width, state.shape.reader_height - 1
    if not reading:
        return [spread([], [], width, "─"), *paragraph(_error(state) or "", width, "error")]
    rows = reading.rows(width - reading.gutter(width), height)
    title = [Cell("─ ", "rule"), *_title(state, reading, rows), Cell(" ")]
    return [spread(title, _position(reading, rows), width, "─"), *_lines(reading, rows, reading.gutter(width))]


def _title(state: State, reading: Reading, rows: list[Row]) -> Line:
    inspector, note = state.inspector, reading.document.note
    if inspector.sheet:
        return [Cell(inspector.sheet[0], "bold")]
    if inspector.explaining and inspector.explained:
        return [Cell("Why not: " if inspector.other else "Why: ", "dim"), Cell(inspector.explained.title, "bold")]
    if not note:
        return []
    at = rows[0].start if rows and reading.top is not None else reading.focus
    heading, target = note.heading_at(at), Target("action", "full_screen")
    place = [Cell(note.path, "bold", target), Cell(f":{note.line_at(at)}", "dim")]
    below = heading if note.format != "conversation" else note.title
    return [*place, Cell(" › ", "dim"), Cell(below)] if below else place


def _position(reading: Reading, rows: list[Row]) -> Line:
    line, size = [], len(reading.document.text.rstrip("\n"))
    if count := len(reading.marks):
        match = reading.match
        where = f"{count:,} match{'es' * (count > 1)}" if match is None else f"match {match + 1:,}/{count:,}"
        line.append(Cell(f" {where if reading.complete else 'matches…'} ", "dim", Target("action", "next_match")))
    if rows and (rows[0].start or rows[-1].end < size):
        line += [Cell("─", "rule"), Cell(f" {min(rows[-1].end * 100 // max(size, 1), 100)}% ", "dim")]
    return [*line, Cell("─", "rule")]


def _lines(reading: Reading, rows: list[Row], margin: int) -> list[Line]:
    document, text = reading.document, reading.document.text
    lines: list[Line] = []
    number = text.count("\n", 0, rows[0].start) if rows else 0
    styles = {piece: document.styles(piece) for piece in {row.piece for row in rows}}
    for row in rows:
        begins = row.start == 0 or text[row.start - 1] == "\n"
        number += begins or not lines
        here = document.note is not None and row.start <= reading.focus < max(row.end, row.start + 1)
        label = f"{number if begins or not lines or here else '':>{margin - 1}} "
        gutter = Cell(label if margin > 1 else "›" if here else " ", "key" if here else "dim")
        end = row.start + len(text[row.start : row.end].rstrip(" "))
        cells = painted(text, row.start, end, [*styles[row.piece], *_marks(reading, row)])
        lines.append(
            [gutter, Cell(" " * row.indent), *(Cell(cell.text.replace("\t", TAB), cell.ink) for cell in cells)]
        )
    return lines


def _marks(reading: Reading, row: Row) -> list[Styled]:
    marks, current = reading.marks, reading.match
    first = bisect_left(marks, row.start + 1, key=lambda mark: mark[1])
    last = bisect_left(marks, row.end, key=lambda mark: mark[0])
    return [(*marks[index], "current" if index == current else "mark") for index in range(first, last)]
