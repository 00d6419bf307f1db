"""Keys and clicks, handled strictly in order. A key that needs results waits for those of the whole query."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from notetui.errors import NotetuiError
from notetui.tui import filters, menus
from notetui.tui.actions import ACTIONS, Action
from notetui.tui.commands import Commands
from notetui.tui.editing import Entry
from notetui.tui.filters import CHIPS
from notetui.tui.messages import Target
from notetui.tui.picker import Picker
from notetui.tui.state import State

# Escape is part of a burst of keys until this long has passed, and then it cancels the wait.
_PATIENCE_SECONDS = 1.0
_PICKER_MOVES = {"down": 1, "up": -1, "next_page": 10, "previous_page": -10}
_CHIP_MOVES = {"right": 1, "left": -1, "tab": 1, "shift+tab": -1}


class Stroke(NamedTuple):
    key: str = ""
    text: str = ""
    """What it types, or what was pasted."""
    action: Action | None = None
    at: float = 0.0


class Controls:
    def __init__(self, state: State, commands: Commands) -> None:
        self._state, self._commands = state, commands
        self.held: deque[Stroke] = deque()
        self.typed_at: float | None = None
        """When the key that last changed the query came, on the monotonic clock."""

    def press(self, key: str, text: str, at: float) -> None:
        action = self._state.keymap.action(key)
        if action and action.id == "quit":
            self._commands.quit()
        elif action and action.id == "back" and self.held and at - self.held[0].at > _PATIENCE_SECONDS:
            self.held.clear()
        else:
            edits = not action and (text or key == "backspace") and not self._state.picker
            if edits and all(each.action and each.action.looks for each in self.held):
                self.held.clear()
            if action and action.needs != "nothing" and not (self.held or self._state.picker):
                self._state.browser.take_what_is_seen(at)
            self.held.append(Stroke(key, "" if action else text, action, at))

    def run(self, action: Action) -> None:
        """As if its key were pressed, ahead of any that wait."""
        self.held.appendleft(Stroke(action=action, at=time.monotonic()))

    def drain(self) -> None:
        self._state.advance()
        while self.held and self._is_ready(self.held[0]):
            self._state.news.hush()
            with self._reporting():
                self._handle(self.held.popleft())
            self._state.advance()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except NotetuiError as error:
            self._state.news.complain(str(error))

    def _is_ready(self, stroke: Stroke) -> bool:
        state, action = self._state, stroke.action
        if state.picker:
            narrows = bool(stroke.text) and not (state.picker.ticked and stroke.key == "space")
            return state.picker.options is not None or narrows or (action is not None and action.id == "back")
        if not action or action.needs == "nothing" or state.chip is not None or state.inspector.sheet:
            return True
        if not state.board.is_current or action.needs == "hits":
            return state.board.is_current
        note = state.inspector.note
        return state.inspector.has_note(state.board) and (action.needs == "note" or not note or note.complete)

    def _handle(self, stroke: Stroke) -> None:
        state = self._state
        if state.picker:
            self._in_picker(state.picker, stroke)
        elif state.chip is not None and self._in_filter_row(state.chip, stroke):
            return
        elif stroke.action and stroke.action.id == "palette":
            state.picker = menus.palette(state, self.run)
        elif stroke.action:
            getattr(self._commands, stroke.action.id)()
        else:
            self._in_prompt(stroke)

    def _in_prompt(self, stroke: Stroke) -> None:
        state = self._state
        if stroke.key == "right" and (completions := state.completions):
            state.prompt.set(completions[0].query)
        else:
            _edit(state.prompt, stroke)
        if state.prompt.text != state.search.query:
            if not state.prompt.text and len(state.search.query) > 1:
                state.remember()
            state.look_for(state.search._replace(query=state.prompt.text))
            self.typed_at = stroke.at

    def _in_picker(self, picker: Picker, stroke: Stroke) -> None:
        id = stroke.action.id if stroke.action else None
        if id in _PICKER_MOVES:
            picker.move(_PICKER_MOVES[id])
        elif id == "open":
            self._state.picker = self._state.chip = None
            picker.accept()
        elif picker.ticked and stroke.key in ("space", "tab"):
            picker.tick()
        elif stroke.key == "delete" and picker.entry.cursor == len(picker.entry.text):
            picker.forget()
        elif id == "back":
            self._state.picker = None
        elif id is None:
            if picker.just_ticked and stroke.text:
                picker.entry.set("")
            picker.just_ticked &= not stroke.text
            _edit(picker.entry, stroke)

    def _in_filter_row(self, index: int, stroke: Stroke) -> bool:
        """Whether the row had a use for the key. If not, the key leaves the row and does what it always does."""
        state, chip = self._state, CHIPS[index]
        id = stroke.action.id if stroke.action else None
        if stroke.key in _CHIP_MOVES:
            state.chip = (index + _CHIP_MOVES[stroke.key]) % len(CHIPS)
        elif stroke.key == "space" or id in ("open", "down"):
            self._open_chip(index)
        elif stroke.text and not chip.action:
            self._open_chip(index)
            self.held.appendleft(stroke)
        elif stroke.key in ("backspace", "delete"):
            old = state.search.filters
            if not chip.action:
                state.filter(filters.with_values(old, chip.facet, ()) if chip.facet else filters.with_dates(old, ""))
        else:
            state.chip = None
            if stroke.action and id not in ("back", "filters", "up"):
                self.held.appendleft(stroke)  # it may have results to wait for
            return stroke.action is not None
        return True

    def _open_chip(self, index: int) -> None:
        state, chip = self._state, CHIPS[index]
        if chip.action:
            getattr(self._commands, chip.action)()
        else:
            state.picker = menus.facet(state, chip.facet, chip.about) if chip.facet else menus.date(state)

    def click(self, target: Target | None, *, double: bool) -> None:
        state, picker = self._state, self._state.picker
        state.news.hush()
        if picker and target and target.what == "option":
            picker.row = target.row
            picker.move(0)
            if picker.ticked:
                picker.tick()
            else:
                self.run(ACTIONS["open"])
        elif target and target.what == "action":
            self.run(ACTIONS[target.name])
        else:
            state.picker = state.chip = None
            if target and not picker:
                self._click_on(target, double=double)

    def _click_on(self, target: Target, *, double: bool) -> None:
        state = self._state
        if target.what == "chip":
            self._open_chip(target.place)
        elif target.what == "prompt":
            state.prompt.cursor = min(target.place, len(state.prompt.text))
        else:
            state.board.go_to(target.place)
            if target.what == "hit":
                state.inspector.other = None
                state.board.select(target.row)
                if double:
                    self.run(ACTIONS["open"])

    def wheel(self, over: str | None, by: int) -> None:
        if self._state.picker:
            self._state.picker.move(by)
        elif over == "reader":
            self._commands.scroll(3 * by)
        elif self._state.board.is_current:
            self._state.board.step(by)


def _edit(entry: Entry, stroke: Stroke) -> None:
    if stroke.text:
        entry.insert(stroke.text)
    else:
        entry.press(stroke.key)
