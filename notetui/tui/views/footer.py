"""The last line: a message, or the keys that are of most use just now."""

from notetui.tui.model.layout import Target
from notetui.tui.model.state import State
from notetui.tui.views.cells import Cell, Line, spread, width_of

Hints = list[tuple[str, str]]
"""An action's id, or a fixed key after a colon, with its label."""

_BACK, _VIEW, _COPY = ("back", "back"), ("full_screen", "view"), ("copy_path", "copy")
_PANE, _RELATED, _ACTIONS = ("next_pane", "pane"), ("related", "related"), ("palette", "actions")
_SCROLL = [(":↑↓", "scroll"), ("next_page", "page")]


def draw(state: State, width: int) -> Line:
    if state.messages.said:
        text, ink = state.messages.said
        more = hint(state, "status", "more") if ink == "warning" and len(text) >= width else []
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
    key, target = (id[1:], None) if id.startswith(":") else (state.keymap.hint(id), Target("action", id))
    return [Cell(f" {key}", "accent", target), Cell(f" {label} ", "dim", target)] if key else []


def _hints(state: State) -> Hints:
    """The most useful first, as those that don't fit are left out."""
    if picker := state.picker:
        ticks = [(":space", "tick")] * (picker.ticked is not None)
        forgets = [(":delete", "forget")] * bool(picker.option and picker.option.forget)
        return [("open", "choose"), *ticks, *forgets, ("back", "close")]
    if state.toggle is not None:
        return [(":←→", "move"), (":space", "change"), (":backspace", "clear"), ("back", "done")]
    opens = ("open", "pick" if state.pick else "open")
    source = ("source", "rendered" if state.preview.source else "source")
    if state.preview.fills_window:
        return _on_full_screen(state, opens, source)
    if state.preview.visited:
        return [_BACK, opens, _VIEW, _RELATED, _COPY]
    wide = ("wide", "panes" if state.wide else "wide")
    if state.panes.kind == "related":
        return [_BACK, opens, _PANE, ("related", "go on"), wide, _VIEW, _COPY, _ACTIONS]
    folder = [("next_folder", "folder")] * (len(state.library.folders.names) > 1)
    if state.panes.kind == "list":
        return [opens, ("filters", "filters"), *folder, ("recall", "recall"), _VIEW, _ACTIONS, _RELATED, _COPY]
    return [
        *(opens, _PANE, wide, *folder, _VIEW, ("explain", "why"), _ACTIONS, _RELATED, ("next_match", "next match")),
        *(source, ("why_not", "why not"), ("rerank", "rerank"), ("judge", "judge"), _COPY, ("recall", "recall")),
    ]


def _on_full_screen(state: State, opens: tuple[str, str], source: tuple[str, str]) -> Hints:
    preview, note = state.preview, state.preview.note
    if preview.overlay or not note:
        return [_BACK, *_SCROLL]
    if preview.explaining:
        return [_BACK, *_SCROLL, ("full_screen", "with the panes"), ("why_not", "why not")]
    links = [] if note.is_source else [("next_pane", "link")]
    matches = [("next_match", "next match"), ("previous_match", "previous")] if note.marks else []
    return [_BACK, opens, *links, *matches[:1], source, *_SCROLL, *matches[1:]]
