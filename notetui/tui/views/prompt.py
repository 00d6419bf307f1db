"""Where the user types: the prompt, with the state of the index at its right, and a picker's box."""

from rich.cells import cell_len
from textual.geometry import Size

from notetui.tui.model.layout import MouseTarget
from notetui.tui.model.panes import TEXT
from notetui.tui.model.picker import Picker
from notetui.tui.model.state import State
from notetui.tui.model.text_field import TextField
from notetui.tui.views.cells import Cell, Line, fit, inked, joined, selected, spread, width_of

# Its two borders and its prompt.
_FRAME = 3


def draw(state: State, width: int) -> tuple[Line, int]:
    """The line, and the cursor's column."""
    field, status = state.prompt, _status(state)
    ghost = state.ghost if field.text else 'Search by words, a question, "a phrase" or tag:work'
    if cell_len(field.text) + 5 > width - width_of(status):
        status = []
    line, cursor = typed(field, ghost, width - width_of(status), has_keys=state.has_prompt)
    return spread(line, status, width), cursor


def typed(field: TextField, ghost: str, width: int, *, has_keys: bool = True) -> tuple[Line, int]:
    """A line being typed, scrolled so that its cursor shows."""
    start = max(field.cursor - width, 0)
    while start < field.cursor and cell_len(field.text[start : field.cursor]) > width - 5:
        start += 1
    line = [Cell("… " if start else "❯ ", "key" if has_keys else "dim")]
    for at, character in enumerate((field.text + (ghost or " "))[start : start + width], start):
        ink = "cursor" if at == field.cursor and has_keys else "bold" if at < len(field.text) else "dim"
        line.append(Cell(character, ink, MouseTarget("prompt", place=at)))
    return line, 2 + cell_len(field.text[start : field.cursor])


def _status(state: State) -> Line:
    """Nothing, as a rule. It is the one place that shows indexing."""
    status, parts = state.index.status, []
    if state.marked:
        parts.append([Cell(f"{len(state.marked):,} marked", "accent")])
    if state.slow == state.panes.ask and not state.panes.answers(TEXT):
        parts.append([Cell("searching…", "dim")])
    if progress := state.index.progress:
        parts.append([Cell(progress, "dim")])
    elif status and status.notes and status.vector_coverage < 1:
        parts.append([Cell(f"vectors {int(status.vector_coverage * 100)}%", "dim")])
    if skipped := sum(problem.skipped for problem in status.problems) if status else 0:
        parts.append([Cell(f"{skipped:,} skipped", "dim")])
    return inked([Cell(" "), *joined(parts), Cell(" ")], target=MouseTarget("action", "status"))


def picker_box(picker: Picker, window: Size) -> list[Line]:
    """It doesn't shrink as the list is narrowed, which would make the screen jump."""
    inner = (window.width if window.width < 120 else 84) - 2
    room = max(min(len(picker.options or ()) + (picker.typed is not None), window.height * 3 // 5 - _FRAME), 1)
    first = picker.row - picker.row % room
    rows = [_option(picker, row, inner) for row in range(first, min(first + room, len(picker.shown)))]
    rows = rows or [[Cell(" …" if picker.options is None else f" {picker.empty}", "dim")]]
    field = [Cell(" "), *typed(picker.prompt, "" if picker.prompt.text else "Type to narrow", inner - 1)[0]]
    count = [Cell(f" {picker.row + 1:,}/{len(picker.shown):,} ", "dim")] * bool(picker.shown)
    body = [fit(line, inner) for line in (field, *rows, *[[]] * (room - len(rows)))]
    return [
        _framed("╭╮", fit([Cell("─", "rule"), Cell(f" {picker.title} ", "bold")], inner, "─")),
        *(_framed("││", line) for line in body),
        _framed("╰╯", spread([], [*count, Cell("─", "rule")], inner, "─")),
    ]


def _framed(edges: str, line: Line) -> Line:
    return [Cell(edges[0], "rule"), *line, Cell(edges[1], "rule")]


def _option(picker: Picker, row: int, width: int) -> Line:
    option, is_selected = picker.shown[row], row == picker.row
    label = [Cell("▌" if is_selected else " ", "key"), Cell(option.label)]
    if picker.ticked:
        label.insert(1, Cell("[x] ", "key") if option.label in picker.ticked() else Cell("[ ] ", "dim"))
    detail = [Cell(f" {option.detail} ", "dim")]
    detail = fit(detail, min(width_of(detail), max(width - width_of(label), width // 3)))
    line = inked(spread(label, detail, width), target=MouseTarget("option", row=row))
    return selected(line) if is_selected else line
