"""The last line: a message, or the keys that are of most use just now."""

from notetui.tui.model.layout import MouseTarget
from notetui.tui.model.state import State
from notetui.tui.views.cells import Cell, Line, spread, width_of

Hints = list[tuple[str, str]]
"""An action's id, or a fixed key after a colon, with its label."""

_BACK, _VIEW, _COPY = ("back", "back"), ("full_screen", "read"), ("copy_block", "copy")
_PANE, _FILTER, _ACTIONS = ("next_pane", "pane"), ("filters", "filter"), ("palette", "actions")


def draw(state: State, width: int) -> Line:
    if state.messages.said:
        text, ink = state.messages.said
        more = hint(state, "status", "more") if text in state.messages.notices and len(text) >= width else []
        return spread([Cell(f" {text}", ink)], more, width)
    if (viewport := state.preview.viewport) and viewport.link:
        return [*hint(state, "open", "follow"), Cell(f" {viewport.link.link}")]
    last = [] if state.picker or state.preview.overlay else hint(state, "help", "help")
    line, room = [], width - width_of(last)
    for id, label in _hints(state):
        cells = hint(state, id, label)
        if (room := room - width_of(cells)) < 0:
            break
        line += cells
    return spread(line, last, width)


def hint(state: State, id: str, label: str) -> Line:
    key, target = (id[1:], None) if id.startswith(":") else (state.keymap.hint(id), MouseTarget("action", id))
    return [Cell(f" {key}", "", target), Cell(f" {label} ", "dim", target)] if key else []


def _hints(state: State) -> Hints:
    """The most useful first, as those that don't fit are left out."""
    if picker := state.picker:
        ticks = [(":space", "tick")] * (picker.ticked is not None)
        forgets = [(":delete", "forget")] * bool(picker.option and picker.option.forget)
        return [("open", "choose"), *ticks, *forgets, ("back", "close")]
    if state.toggle is not None:
        return [(":←→", "move"), (":space", "change"), (":backspace", "clear"), ("back", "done")]
    opens = ("open", "pick" if state.pick else "open")
    if state.preview.fills_window:
        return _on_full_screen(state, opens)
    if state.marked:
        return [opens, ("mark", "mark"), ("copy_link", "copy links"), ("copy_path", "copy paths"), _ACTIONS]
    if state.preview.visited or state.panes.kind == "related":
        return [_BACK, opens, _PANE, ("related", "go on"), _VIEW, _ACTIONS]
    own = [("mark", "mark")] * state.pick + [("clear_filters", "clear")] * state.is_narrowed
    if state.panes.kind == "list":
        return [opens, *own, _FILTER, ("sort", "sort"), ("recall", "recall"), _VIEW, _ACTIONS]
    own += [("new_note", "new note")] * state.panes.is_unanswered
    return [opens, *own, _PANE, _FILTER, _ACTIONS, _COPY, _VIEW, ("explain", "why")]


def _on_full_screen(state: State, opens: tuple[str, str]) -> Hints:
    preview, note = state.preview, state.preview.note
    moves = [(":q", "back"), (":j k", "scroll")] if preview.is_being_read else [_BACK, (":↑↓", "scroll")]
    if preview.overlay or not note:
        return moves
    if preview.explaining:
        return [*moves, ("full_screen", "with the panes"), ("why_not", "why not")]
    links = [("next_pane", "link")] * (not note.is_source)
    source = ("source", "rendered" if preview.source else "source")
    return [*moves, opens, *[(":n", "match")] * bool(note.marks), (":o", "outline"), *links, _COPY, source]
