"""The filter row. It gives up what is unset before anything else, and wraps before it hides an active filter."""

from notetui.tui import filters
from notetui.tui.filters import CHIPS, Chip
from notetui.tui.messages import Target
from notetui.tui.state import State
from notetui.tui.views.cells import Cell, Line, fit, joined, width_of


def draw(state: State, width: int) -> list[Line]:
    values = [_value(state, chip) for chip in CHIPS]
    everything = range(len(CHIPS))
    needed = [index for index in everything if values[index]]
    if state.chip is not None:
        # As many neighbours as fit, so that the arrows have somewhere to go.
        spare = sorted(everything, key=lambda index: -abs(index - (state.chip or 0)))
        needed.append(state.chip)
    else:
        spare = list(reversed(everything))
    tries = [(list(everything), True), *((sorted({*needed, *spare[n:]}), False) for n in range(len(CHIPS) + 1))]
    for indexes, verbose in tries:
        chips = [_chip(state, index, values[index], verbose=verbose) for index in indexes]
        if width_of(line := joined(chips)) < width:
            return [[Cell(" "), *line]]
    rows: list[list[Line]] = [[]]
    for chip in chips:
        if rows[-1] and width_of(joined([*rows[-1], chip])) >= width:
            rows.append([])
        rows[-1].append(chip)
    return [fit([Cell(" "), *joined(row)], width) for row in rows]


def _value(state: State, chip: Chip) -> str:
    ask = state.board.ask
    if chip.action == "sort":
        return "" if ask.search.sort == chip.unset else ask.search.sort
    return "on" * ask.rerank if chip.action else filters.shown(ask.search.filters, chip)


def _chip(state: State, index: int, value: str, *, verbose: bool) -> Line:
    chip, target = CHIPS[index], Target("chip", place=index)
    text = f" {value or chip.unset}" if value or verbose else ""
    if index == state.chip:
        return [Cell(chip.label + text, "key cursor", target)]
    return [Cell(chip.label, "" if value else "dim", target), Cell(text, "key" if value else "dim", target)]
