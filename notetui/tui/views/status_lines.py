"""The lines above and below the panes: the filters, how the query was read, and the selected hit's score."""

from notetui.tui.model import filters
from notetui.tui.model.filters import TOGGLES, Toggle
from notetui.tui.model.layout import MouseTarget
from notetui.tui.model.state import State
from notetui.tui.views import figures
from notetui.tui.views.cells import Cell, Line, fit, inked, joined, spread, width_of
from notetui.tui.views.footer import hint


def filter_row(state: State, width: int) -> list[Line]:
    """Until it is entered it has only the filters that are set. The notice goes on from its last line."""
    entered = state.toggle is not None
    values = {toggle: _value(state, toggle) for toggle in (state.toggles if entered else TOGGLES)}
    toggles = [_toggle(each, value, each == state.toggle) for each, value in values.items() if value or entered]
    between = "  " if entered else " · "
    rows: list[list[Line]] = []
    for toggle in toggles:
        if not rows or width_of(joined([*rows[-1], toggle], between)) >= width:
            rows.append([])
        rows[-1].append(toggle)
    lines = [[Cell(" "), *joined(row, between)] for row in rows]
    if not entered and not state.picker and lines and width_of(lines[-1]) <= width // 2:
        return lines
    return [*lines, []]


def _value(state: State, toggle: Toggle) -> str:
    ask = state.panes.ask
    if toggle == filters.SORT:
        return filters.order_name(ask.terms.sort) * (ask.terms.sort != "relevance")
    return "on" * ask.rerank if toggle.action == "rerank" else filters.shown(ask.terms.filters, toggle)


def _toggle(toggle: Toggle, value: str, has_keys: bool) -> Line:
    label, target = toggle.label, MouseTarget("toggle", place=TOGGLES.index(toggle))
    if has_keys:
        return [Cell(f"{label} {value}".strip(), "key cursor", target)]
    return [Cell(label, "" if value else "dim", target), Cell(f" {value}" if value else "", "key", target)]


def notice(state: State, width: int) -> Line:
    if state.picker:
        return []
    if state.toggle is not None:
        return [Cell(" " + state.toggle.about, "dim")]
    completions = state.completions
    if offered := [each for each in completions if each.value]:
        values = ([Cell(each.value), Cell(f" {each.notes:,}" if each.notes else "", "dim")] for each in offered)
        return [Cell(f" {state.keymap.hint('next_pane') or '→'} ", "key"), *joined(values)]
    if completions and completions[0].about:
        return [Cell(f" {completions[0].about}", "dim")]
    first = state.panes.listings[0]
    if first and first.error:
        return [Cell(f" ✗ {first.error}", "error")]
    left = _trail(state) or ([Cell(f" {first.understood}", "dim")] if first and first.understood else [])
    # The prompt's line says what the index still lacks, and the query's reading has the guesses.
    notices = [each.text for each in state.panes.notices if each.kind not in ("partial", "guess")]
    if state.panes.is_unanswered and state.panes.hit:
        notices.insert(0, "No note seems to answer this.")
    target = MouseTarget("action", "status")
    faults = [Cell(f" {text}", "warning", target) for text in notices]
    room = max(width - width_of(faults), width // 3)
    line = [*fit(left, min(width_of(left), room)), *[Cell(" ·", "dim")] * bool(left and faults), *faults]
    return spread(line, hint(state, "status", "more") * (width_of(line) > width), width)


def _trail(state: State) -> Line:
    if not state.trail:
        return []
    steps = [*(panes for panes, _ in state.trail[1:]), state.panes]
    names = [listing.subject if (listing := panes.listings[0]) else "…" for panes in steps]
    earlier = [[Cell(name, "dim")] for name in ("…" if len(names) > 3 else "results", *names[-3:-1])]
    return [Cell(" "), *joined([*earlier, [Cell(names[-1], "bold")]], " › ")]


def summary(state: State, width: int) -> Line:
    """The selected hit's score as a sum, and as much as fits of when and where it is from."""
    hit, listing, edge = state.panes.hit, state.panes.listing, [Cell("│", "rule")] * state.layout.beside
    if not hit or not listing:
        return spread([], edge, width)
    line = (
        inked(figures.score_as_sum(hit, listing), target=MouseTarget("action", "explain")) if listing.is_ranked else []
    )
    facts = [figures.date_text(hit), hit.platform]
    facts[:0] = (f"in {id}" for id in hit.embedded_in or ())
    room, right = width - width_of([*line, *edge]) - 3, ""
    for fact in filter(None, facts):
        if len(right) + len(fact) + 2 <= room:
            right += f" {fact} "
    return spread([Cell(" "), *line], [Cell(right, "dim"), *edge], width)
