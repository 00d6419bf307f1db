"""The lines above and below the panes: how the query was read, and what the selected hit's score is made of."""

import re

from notetui.notices import Notice
from notetui.tui.model.filters import TOGGLES
from notetui.tui.model.layout import Target
from notetui.tui.model.state import State
from notetui.tui.views.cells import Cell, Line, fit, inked, joined, spread, width_of
from notetui.tui.views.footer import hint


def notice(state: State, width: int) -> Line:
    if state.picker:
        return []
    if state.toggle is not None:
        return [Cell(" " + TOGGLES[state.toggle].about, "dim")]
    if offered := [each for each in state.completions if each.value]:
        values = ([Cell(each.value), Cell(f" {each.notes:,}" if each.notes else "", "dim")] for each in offered)
        return [Cell(" → ", "key"), *joined(values)]
    if state.completions and state.completions[0].about:
        return [Cell(f" {state.completions[0].about}", "dim")]
    first = state.panes.listings[0]
    if first and first.error:
        return [Cell(f" ✗ {first.error}", "error")]
    left = _scope(state)
    # While the index is being made, the prompt's line and the panes' headings say what it still lacks.
    notices = [each for each in state.panes.notices if each.kind != "partial" or not state.index.progress]
    if state.panes.listing and state.panes.listing.weak:
        notices.append(Notice("No note seems to answer this.", "advice"))
    if not notices:
        return left or _invitation(state)
    target = Target("action", "status")
    faults = [Cell(f" ! {each.text}", "warning", target) for each in notices if each.kind != "guess"]
    # The query's reading names the guesses in short, so their sentences come last, and are cut first.
    guesses = [
        Cell(f"{'  ' if left else ' '}{each.text}", "dim" if left else "accent", target)
        for each in notices
        if each.kind == "guess"
    ]
    line = [*fit(left, min(width_of(left), max(width - width_of(faults), width // 3))), *faults, *guesses]
    return spread(line, [Cell(f" {state.keymap.hint('status')} ", "key", target)] * (width_of(line) > width), width)


def _scope(state: State) -> Line:
    if state.trail:
        return _trail(state)
    first = state.panes.listings[0]
    return [Cell(f" {first.understood}", "accent")] if first and first.understood else []


def _invitation(state: State) -> Line:
    """For a line that has nothing else to say."""
    if state.terms.filters:
        return hint(state, "clear_filters", "to clear")
    if state.panes.shown.kind == "list":
        return [Cell(' Try words, a question, "a phrase", -word, tag:work or modified:7d', "dim italic")]
    key = state.keymap.hint("filters")
    return [Cell(" all notes" + f" · {key} to filter" * bool(key), "dim", Target("action", "filters"))]


def _trail(state: State) -> Line:
    steps = [*state.trail[1:], state.panes]
    names = [listing.subject if (listing := panes.listings[0]) else "…" for panes in steps]
    earlier = [[Cell(name, "dim")] for name in ("…" if len(names) > 3 else "results", *names[-3:-1])]
    return [Cell(" "), *joined([*earlier, [Cell(names[-1], "bold")]], " › ")]


def summary(state: State, width: int) -> Line:
    """The selected hit's score as a sum."""
    return spread(_summary(state, width), [Cell("│", "rule")] * state.layout.beside, width)


def _summary(state: State, width: int) -> Line:
    hit, explained = state.panes.hit, state.preview.explained
    if not hit:
        return []
    if state.panes.kind != "rankings" or not hit.score:
        tags = " ".join(f"#{tag}" for tag in hit.tags)
        facts = (f"dated {hit.date}", hit.type * (hit.type != "note"), hit.platform, tags)
        return [Cell(" " + " · ".join(filter(None, facts)), "dim")]
    if not explained:
        return []
    text, target = explained.summary, Target("action", "explain")
    for detail in (r", (#\d+|unranked)", r" \(.*?\)"):  # the panes have these too, and the sum should be whole
        text = re.sub(detail, "", text) if len(text) >= width else text
    # The last hit's sum stays, dimmed, for the moment until this one's comes.
    if explained.id != hit.id:
        return [Cell(f" {explained.title}: " if state.preview.other else " ", "dim"), Cell(text, "dim", target)]
    total, equals, terms = text.partition(" = ")
    parts = [
        [Cell(term, term.split()[0] if term.startswith(("text ", "vector ")) else "")] for term in terms.split(" + ")
    ]
    return inked(
        [Cell(f" {total}", "bold" if equals else ""), Cell(equals, "dim"), *joined(parts, " + ")], target=target
    )
