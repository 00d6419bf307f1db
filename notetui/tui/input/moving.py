"""The commands that move about in the panes and the preview. Where the preview fills the window, all move in it."""

from collections.abc import Callable
from functools import partial

from notetui.library import user_files
from notetui.tui.input import menus
from notetui.tui.model.state import State


def move(state: State, by: int) -> None:
    if state.preview.fills_window:
        state.scroll(by)
    else:
        state.preview.other = None
        state.panes.step(by)


def turn(state: State, by: int) -> None:
    if state.preview.fills_window:
        state.scroll(by * max(state.layout.preview_height - 2, 1))
    else:
        state.panes.turn(by)


def go_on(state: State, by: int) -> None:
    viewport = state.preview.viewport
    if not state.preview.fills_window:
        state.panes.go_to(state.panes.wanted + by)
    elif viewport and viewport.document.links:
        viewport.step_link(by, state.layout.preview_size)
    else:
        state.messages.say("There are no links here.")


def scroll(state: State, by: int) -> None:
    state.scroll(by * max(state.layout.preview_height // 3, 1))


def step(state: State, by: int) -> None:
    if viewport := state.preview.viewport:
        state.panes.keep_selection()
        viewport.step(by)


def go_to_end(state: State, by: int) -> None:
    if viewport := state.preview.viewport:
        viewport.scroll_to_end(by, state.layout.preview_size)


def outline(state: State) -> None:
    if (viewport := state.preview.note) and viewport.document.note:
        state.panes.keep_selection()
        state.picker = menus.outline(state, viewport, viewport.document.note)


def mark(state: State) -> None:
    if hit := state.panes.hit:
        if state.marked.pop(hit.id, None) is None:
            state.marked[hit.id] = hit
        state.remember(used=True)
        if not state.preview.fills_window:
            move(state, 1)


def full_screen(state: State) -> None:
    state.panes.keep_selection()
    state.preview.full ^= True
    if state.preview.note:
        state.preview.note.link = None


def wide(state: State) -> None:
    state.panes.keep_selection()
    state.wide, state.preview.full, state.preview.overlay = not state.wide, False, None
    user_files.prefer("wide", state.wide)


_BOTH_WAYS = {
    ("down", "up"): move,
    ("next_page", "previous_page"): turn,
    ("next_pane", "previous_pane"): go_on,
    ("scroll_down", "scroll_up"): scroll,
    ("next_match", "previous_match"): step,
    ("bottom", "top"): go_to_end,
}
COMMANDS: dict[str, Callable[[State], None]] = {
    **{id: partial(do, by=by) for ids, do in _BOTH_WAYS.items() for id, by in zip(ids, (1, -1), strict=True)},
    "outline": outline,
    "mark": mark,
    "full_screen": full_screen,
    "source": lambda state: state.preview.switch_source(state.layout.preview_size),
    "wide": wide,
}
