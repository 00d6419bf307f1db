"""Keys and clicks, handled strictly in order. A key that needs results waits for those of the whole query."""

import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from notetui.library.history import SearchTerms
from notetui.tui.input import menus, moving, searching
from notetui.tui.input.acting import Acting, follow
from notetui.tui.model import filters
from notetui.tui.model.actions import ACTIONS, READER_KEYS, Action
from notetui.tui.model.filters import SORT, TOGGLES, Toggle
from notetui.tui.model.layout import MouseTarget
from notetui.tui.model.picker import Picker
from notetui.tui.model.state import State
from notetui.tui.workers.scheduler import Scheduler

# Escape is part of a burst of keys until this long has passed, and then it cancels the wait.
_PATIENCE_SECONDS = 1.0
_PICKER_MOVES = {"down": 1, "up": -1, "next_page": 10, "previous_page": -10}
_TOGGLE_MOVES = {"right": 1, "left": -1, "tab": 1, "shift+tab": -1}


class Stroke(NamedTuple):
    key: str = ""
    text: str = ""
    """What it types, or what was pasted."""
    action: Action | None = None
    at: float = 0.0


class Controls:
    def __init__(self, state: State, acting: Acting, scheduler: Scheduler) -> None:
        self._state, self._keymap, self._acting, self._scheduler = state, state.keymap, acting, scheduler
        self.held: deque[Stroke] = deque()

    def press(self, key: str, text: str, at: float) -> None:
        picker = self._state.picker
        is_editing = self._keymap.is_for_editing(key, picker.prompt if picker else self._state.prompt)
        action = None if is_editing else self._keymap.action(key)
        if action and action.id == "quit":
            self.held.clear()
            self._acting.quit()
        elif action and action.id == "back" and self.held and at - self.held[0].at > _PATIENCE_SECONDS:
            self.held.clear()
        else:
            edits = not action and (text or key == "backspace") and self._state.has_prompt
            if edits and all(each.action and each.action.looks for each in self.held):
                self.held.clear()
            if action and action.needs != "nothing" and not (self.held or self._state.picker):
                self._state.panes.take_what_is_seen(at)
            self.held.append(Stroke(key, "" if action else text, action, at))

    def run(self, action: Action) -> None:
        """As if its key were pressed, ahead of any that wait."""
        self.held.appendleft(Stroke(action=action, at=time.monotonic()))

    def drain(self, measure: Callable[[], object]) -> None:
        """Any key may change the layout, and with it the size of a page, so the window is measured after each."""
        measure()
        self._scheduler.advance()
        while self.held and self._is_ready(self._next()):
            self._state.messages.hush()
            with self._state.messages.reporting():
                self._handle(self.held.popleft())
            measure()
            self._scheduler.advance()

    def _next(self) -> Stroke:
        """What a letter or Tab means is known only when its turn comes."""
        state, stroke = self._state, self.held[0]
        if (
            state.preview.is_being_read
            and not (state.picker or state.toggle)
            and stroke.key
            and stroke.text in READER_KEYS
        ):
            self.held[0] = stroke._replace(text="", action=ACTIONS[READER_KEYS[stroke.text]])
        elif stroke.key == "tab" and state.ghost:
            self.held[0] = stroke._replace(key="right", action=None)
        return self.held[0]

    def _is_ready(self, stroke: Stroke) -> bool:
        state, action = self._state, stroke.action
        if state.picker:
            narrows = bool(stroke.text) and not (state.picker.ticked and stroke.key == "space")
            return state.picker.options is not None or narrows or (action is not None and action.id == "back")
        if not action or action.needs == "nothing" or state.toggle is not None or state.preview.overlay:
            return True
        if not state.panes.is_current or action.needs == "hits":
            return state.panes.is_current
        note = state.preview.note
        return state.preview.has_note(state.panes) and (action.needs == "note" or not note or note.complete)

    def _handle(self, stroke: Stroke) -> None:
        state = self._state
        if state.picker:
            self._in_picker(state.picker, stroke)
        elif state.toggle is not None and self._in_filter_row(state.toggle, stroke):
            return
        elif stroke.action:
            self._do(stroke.action.id)
        else:
            self._in_prompt(stroke)

    def _do(self, id: str) -> None:
        if id == "palette":
            self._state.picker = menus.palette(self._state, self.run)
        elif id == "back":
            if not searching.back(self._state) and self._state.pick:
                self._acting.quit()
        elif command := moving.COMMANDS.get(id) or searching.COMMANDS.get(id):
            command(self._state)
        else:
            getattr(self._acting, id)()

    def _in_prompt(self, stroke: Stroke) -> None:
        state = self._state
        if stroke.key == "right" and state.ghost:
            state.prompt.set(state.completions[0].query)
        else:
            state.prompt.press(stroke.key, stroke.text)
        if state.prompt.text != state.terms.query:
            if not state.prompt.text and len(state.terms.query) > 1:
                state.remember()
            state.look_for(state.terms._replace(query=state.prompt.text))

    def _in_picker(self, picker: Picker, stroke: Stroke) -> None:
        id = stroke.action.id if stroke.action else None
        if id in _PICKER_MOVES:
            picker.move(_PICKER_MOVES[id])
        elif id == "open":
            self._state.picker = self._state.toggle = None
            picker.accept()
        elif picker.ticked and stroke.key in ("space", "tab"):
            picker.tick()
        elif stroke.key == "delete" and picker.prompt.is_at_end:
            picker.forget()
        elif id == "back":
            self._state.picker = None
        elif id is None:
            picker.press(stroke.key, stroke.text)

    def _in_filter_row(self, toggle: Toggle, stroke: Stroke) -> bool:
        """Whether the row had a use for the key. If not, the key leaves the row and does what it always does."""
        state, toggles = self._state, self._state.toggles
        id = stroke.action.id if stroke.action else None
        if stroke.key in _TOGGLE_MOVES:
            state.toggle = toggles[(toggles.index(toggle) + _TOGGLE_MOVES[stroke.key]) % len(toggles)]
        elif stroke.key == "space" or id in ("open", "down"):
            self._open_toggle(toggle)
        elif stroke.text and (toggle.names or toggle == SORT):
            self._open_toggle(toggle)
            self.held.appendleft(stroke)
        elif stroke.key in ("backspace", "delete"):
            sort = "relevance" if toggle == SORT else state.terms.sort
            state.look_for(SearchTerms(state.terms.query, filters.without(state.terms.filters, toggle), sort))
        else:
            state.toggle = None
            if stroke.action and id not in ("back", "filters", "up"):
                self.held.appendleft(stroke)  # it may have results to wait for
            return stroke.action is not None
        return True

    def _open_toggle(self, toggle: Toggle) -> None:
        state = self._state
        if toggle.action:
            self._do(toggle.action)
        else:
            state.picker = menus.of_toggle(state, toggle)

    def click(self, target: MouseTarget | None, *, double: bool) -> None:
        state, picker = self._state, self._state.picker
        state.messages.hush()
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
            state.picker = state.toggle = None
            if target and not picker:
                self._click_on(target, double=double)

    def _click_on(self, target: MouseTarget, *, double: bool) -> None:
        state = self._state
        if target.what == "toggle":
            self._open_toggle(TOGGLES[target.place])
        elif target.what == "link":
            with self._state.messages.reporting():
                follow(state, target.name)
        elif target.what == "prompt":
            state.prompt.cursor = min(target.place, len(state.prompt.text))
        else:
            state.panes.go_to(target.place)
            if target.what == "hit":
                state.preview.other = None
                state.panes.select(target.row)
                if double:
                    self.run(ACTIONS["open"])

    def wheel(self, by: int, *, over_preview: bool) -> None:
        if self._state.picker:
            self._state.picker.move(by)
        elif over_preview:
            self._state.scroll(3 * by)
        elif self._state.panes.is_current:
            self._state.panes.step(by)
