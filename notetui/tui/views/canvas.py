"""The one kind of widget: lines of cells on the Line API, of which only the changed ones are painted."""

from collections.abc import Callable

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from notetui.tui.messages import Clicked, Wheeled
from notetui.tui.views.cells import Line, fit


class Canvas(Widget):
    def __init__(self, id: str, style_of: Callable[[str], Style]) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._style_of = style_of
        self._lines: list[Line] = []
        self._basis: object = None
        self._waiting = False

    @property
    def is_painted(self) -> bool:
        return not (self._waiting and self.display and self.region.overlaps(self.screen.region))

    def show(self, lines: list[Line]) -> None:
        old, self._lines = self._lines, lines
        changed = [y for y in range(max(len(old), len(lines))) if old[y : y + 1] != lines[y : y + 1]]
        if changed:
            self._waiting |= changed[0] < self.size.height
            self.refresh(Region(0, changed[0], self.size.width, changed[-1] - changed[0] + 1))

    def show_once(self, basis: object, draw: Callable[[], list[Line]]) -> None:
        """For the costly views: draws only if what the drawing is based on has changed."""
        if basis != self._basis:
            self._basis = basis
            self.show(draw())

    def render_lines(self, crop: Region) -> list[Strip]:
        self._waiting = False
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = fit(self._lines[y] if y < len(self._lines) else [], self.size.width)
        return Strip([Segment(cell.text, self._style_of(cell.ink)) for cell in line], self.size.width)

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for cell in fit(self._lines[event.y] if event.y < len(self._lines) else [], self.size.width):
            if (x := x - cell_len(cell.text)) < 0:
                self.app.post_message(Clicked(cell.target, double=event.chain == 2))
                return

    def on_mouse_scroll_down(self) -> None:
        self.app.post_message(Wheeled(self.id, 1))

    def on_mouse_scroll_up(self) -> None:
        self.app.post_message(Wheeled(self.id, -1))
