"""The prompt, and at its right the time taken and how far indexing has got."""

from rich.cells import cell_len

from notetui.tui.editing import Entry
from notetui.tui.messages import Target
from notetui.tui.state import State
from notetui.tui.views.cells import Cell, Line, joined, spread, width_of


def draw(state: State, width: int) -> tuple[Line, int]:
    """The line, and the cursor's column."""
    entry, status = state.prompt, _status(state)
    ghost = "" if entry.text else "Search your notes"
    if completions := state.completions:
        ghost = completions[0].query[len(entry.text) :]
    if cell_len(entry.text) + 5 > width - width_of(status):
        status = []
    has_keys = state.picker is None and state.chip is None
    line, cursor = typed(entry, ghost, width - width_of(status), has_keys=has_keys)
    return spread(line, status, width), cursor


def typed(entry: Entry, ghost: str, width: int, *, has_keys: bool = True) -> tuple[Line, int]:
    """A line being typed, scrolled so that its cursor shows."""
    start = max(entry.cursor - width, 0)
    while start < entry.cursor and cell_len(entry.text[start : entry.cursor]) > width - 5:
        start += 1
    line = [Cell("… " if start else "❯ ", "key" if has_keys else "dim")]
    for at, character in enumerate((entry.text + (ghost or " "))[start : start + width], start):
        ink = "cursor" if at == entry.cursor and has_keys else "bold" if at < len(entry.text) else "dim"
        line.append(Cell(character, ink, Target("prompt", place=at)))
    return line, 2 + cell_len(entry.text[start : entry.cursor])


def _status(state: State) -> Line:
    survey, took, progress = state.news.survey, state.browser.took_ms, state.news.progress
    parts: list[Line] = []
    if took is not None and state.board.shown.kind == "rankings":
        parts.append([Cell(f"{took:.0f} ms", "dim")])
    if progress:
        parts.append([Cell(progress, "accent")])
    elif survey:
        parts.append([Cell(f"{survey.notes:,} note{'s' * (survey.notes != 1)}", "dim")])
        if survey.notes:
            parts.append([Cell(f"vectors {int(survey.coverage * 100)}%", "dim" if survey.coverage == 1 else "warning")])
    if skipped := sum(problem.skipped for problem in survey.problems) if survey else 0:
        parts.append([Cell(f"{skipped:,} skipped", "warning")])
    target = Target("action", "status")
    return [cell._replace(target=target) for cell in (Cell(" "), *joined(parts), Cell(" "))]
