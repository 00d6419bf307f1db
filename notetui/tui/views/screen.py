"""The screen: where each view goes, and the inks that they draw with."""

from typing import ClassVar

from rich.style import Style
from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Offset, Size
from textual.screen import Screen

from notetui.tui.shape import shape_of
from notetui.tui.state import State
from notetui.tui.views import bars, chips, panes, picker, prompt, reader
from notetui.tui.views.canvas import Canvas

_VIEWS = ("prompt", "chips", "notice", "panes", "reader", "footer", "picker")


class SearchScreen(Screen[None]):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        *("dim", "bold", "italic", "rule", "cursor", "accent", "key", "selected", "mark", "current"),
        *("text", "vector", "hybrid", "good", "warning", "error", "heading", "code", "link"),
    }

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._inks: dict[str, Style] = {}
        self._views = {name: Canvas(name, self._style_of) for name in _VIEWS}
        self._body = Container(self._views["panes"], self._views["reader"], id="body")
        self._arranged: object = None

    def compose(self) -> ComposeResult:
        views = self._views
        yield from (views["prompt"], views["chips"], views["notice"], self._body, views["footer"], views["picker"])

    def on_mount(self) -> None:
        self.redraw(self.app.size)

    @property
    def is_painted(self) -> bool:
        return self._views["panes"].is_painted

    def _style_of(self, ink: str) -> Style:
        if ink not in self._inks:
            inks = (self.get_component_rich_style(name, partial=True) for name in ink.split())
            self._inks[ink] = Style.chain(self.rich_style, *inks)
        return self._inks[ink]

    def measure(self, size: Size) -> None:
        state = self._state
        self._chips = chips.draw(state, size.width)
        state.shape = shape_of(*size, len(self._chips), full=state.inspector.fills_window)

    def redraw(self, size: Size) -> None:
        state, views, width = self._state, self._views, size.width
        self.measure(size)
        state.board.resize(state.shape.page_size)
        self._arrange(size)
        line, cursor = prompt.draw(state, width)
        views["prompt"].show([line])
        self.app.cursor_position = Offset(cursor, 0)  # where an input method shows its window
        views["chips"].show(self._chips)
        views["notice"].show([bars.notice(state, width)])
        views["footer"].show([bars.footer(state, width)])
        if not state.inspector.fills_window:
            views["panes"].show_once((panes.basis(state), size), lambda: panes.draw(state, width))
        views["reader"].show_once((reader.basis(state), size), lambda: reader.draw(state))
        if state.picker:
            views["picker"].show(picker.draw(state.picker, *picker.size_in(state.picker, size)))

    def _arrange(self, size: Size) -> None:
        state, views = self._state, self._views
        shape, full = state.shape, state.inspector.fills_window
        box = state.picker and picker.size_in(state.picker, size)
        if (shape, full, box, size, len(self._chips)) == self._arranged:
            return
        self._arranged = (shape, full, box, size, len(self._chips))
        self._body.set_class(shape.beside, "-beside")
        views["chips"].styles.height = len(self._chips)
        views["panes"].display = not full
        views["panes"].styles.height = shape.pane_height + 1
        views["reader"].styles.width = shape.reader_width
        views["picker"].display = box is not None
        if box:
            styles = views["picker"].styles
            styles.width, styles.height = box
            styles.offset = ((size.width - box[0]) // 2, len(self._chips) + 1)
