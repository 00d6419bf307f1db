"""The lines above and below the panes: how the query was read, and what the selected hit's score is made of."""

from notetui.tui.model.layout import Target
from notetui.tui.model.state import State
from notetui.tui.views import figures
from notetui.tui.views.cells import Cell, Line, fit, inked, joined, spread, width_of
from notetui.tui.views.footer import hint


def notice(state: State, width: int) -> Line:
    if state.picker:
        return []
    if state.toggle is not None:
        return [Cell(" " + state.toggle.about, "dim")]
    if offered := [each for each in state.completions if each.value]:
        values = ([Cell(each.value), Cell(f" {each.notes:,}" if each.notes else "", "dim")] for each in offered)
        return [Cell(f" {state.keymap.hint('next_pane') or '→'} ", "key"), *joined(values)]
    if state.completions and state.completions[0].about:
        return [Cell(f" {state.completions[0].about}", "dim")]
    first = state.panes.listings[0]
    if first and first.error:
        return [Cell(f" ✗ {first.error}", "error")]
    left = _trail(state) or ([Cell(f" {first.understood}", "dim")] if first and first.understood else [])
    # The prompt's line says what the index still lacks, and the query's reading has the guesses.
    notices = [each.text for each in state.panes.notices if each.kind not in ("partial", "guess")]
    if state.panes.is_unanswered and state.panes.hit:
        notices.insert(0, "No note seems to answer this.")
    target = Target("action", "status")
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
    """The selected hit's score as a sum, and as much as fits of what else there is to know of it."""
    hit, listing, edge = state.panes.hit, state.panes.listing, [Cell("│", "rule")] * state.layout.beside
    if not hit or not listing:
        return spread([], edge, width)
    line = inked(figures.score_as_sum(hit, listing), target=Target("action", "explain")) if listing.is_ranked else []
    facts = [figures.date_text(hit), hit.type * (hit.type != "note"), hit.platform, *(f"#{tag}" for tag in hit.tags)]
    facts[:0] = (f"in {id}" for id in hit.embedded_in or ())
    room, right = width - width_of([*line, *edge]) - 3, ""
    for fact in filter(None, facts):
        if len(right) + len(fact) + 2 <= room:
            right += f" {fact} "
    return spread([Cell(" "), *line], [Cell(right, "dim"), *edge], width)
