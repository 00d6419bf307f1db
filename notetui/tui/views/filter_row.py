"""The filter row. Until it is entered it has only the filters that are set, and it wraps before it hides one."""

from notetui.tui.model import filters
from notetui.tui.model.filters import TOGGLES, Toggle
from notetui.tui.model.layout import Target
from notetui.tui.model.state import State
from notetui.tui.views.cells import Cell, Line, joined, width_of


def draw(state: State, width: int) -> list[Line]:
    """The notice goes on from the last line, which is empty if the filters leave it too little room."""
    entered = state.toggle is not None
    values = {toggle: _value(state, toggle) for toggle in (state.toggles if entered else TOGGLES)}
    toggles = [_toggle(each, value, each == state.toggle) for each, value in values.items() if value or entered]
    rows: list[list[Line]] = []
    for toggle in toggles:
        if not rows or width_of(joined([*rows[-1], toggle])) >= width:
            rows.append([])
        rows[-1].append(toggle)
    lines = [[Cell(" "), *joined(row)] for row in rows]
    if not entered and not state.picker and lines and width_of(lines[-1]) <= width // 2:
        return lines
    return [*lines, []]


def _value(state: State, toggle: Toggle) -> str:
    ask = state.panes.ask
    if toggle == filters.SORT:
        return filters.order_name(ask.terms.sort) * (ask.terms.sort != "relevance")
    return "on" * ask.rerank if toggle.action == "rerank" else filters.shown(ask.terms.filters, toggle)


def _toggle(toggle: Toggle, value: str, has_keys: bool) -> Line:
    label, target = toggle.label, Target("toggle", place=TOGGLES.index(toggle))
    if has_keys:
        return [Cell(f"{label} {value}".strip(), "key cursor", target)]
    return [Cell(label, "" if value else "dim", target), Cell(f" {value}" if value else "", "key", target)]
