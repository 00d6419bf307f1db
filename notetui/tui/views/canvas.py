"""The one kind of widget: lines of cells on the Line API, of which only the changed ones are painted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.filter import LineFilter
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from notetui.tui.model.layout import MouseTarget
from notetui.tui.views.cells import Line, fit


@dataclass
class Clicked(Message):
    target: MouseTarget | None
    double: bool


@dataclass
class Wheeled(Message):
    over: str | None
    """The view's id."""
    by: int


class _Strip(Strip):
    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        """A plain strip would cache itself, and that cycle leaves every old line to the garbage collector."""
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else super().divide(cuts)


class Canvas(Widget):
    def __init__(self, id: str, style_of: Callable[[str], Style]) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._style_of = style_of
        self._lines: list[Line] = []
        self._strips: dict[int, Strip] = {}
        self._place: Region | None = None

    def place(self, region: Region) -> None:
        """An empty region hides it."""
        if region != self._place:
            self._place, self._strips = region, {}
            self.display = bool(region)
            self.styles.offset, self.styles.width, self.styles.height = region.offset, region.width, region.height

    def show(self, lines: list[Line]) -> None:
        old, self._lines = self._lines, lines
        height = self._place.height if self._place else 0
        changed = [y for y in range(height) if old[y : y + 1] != lines[y : y + 1]]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(Region(0, changed[0], self.size.width, changed[-1] - changed[0] + 1))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Without Textual's borders and padding, which a canvas doesn't have and which cost as much as the rest."""
        width = self.size.width
        if stale := [y for y in crop.line_range if y not in self._strips or self._strips[y].cell_length != width]:
            filters, background = self._filters
            for y in stale:
                runs = groupby(self._line(y, width), itemgetter(1))
                segments = [Segment("".join([each.text for each in cells]), self._style_of(ink)) for ink, cells in runs]
                for each in filters:
                    segments = each.apply(segments, background)
                self._strips[y] = _Strip(segments, width)
        strips = [self._strips[y] for y in crop.line_range]
        return strips if crop.width == width else [strip.crop(crop.x, crop.right) for strip in strips]

    @cached_property
    def _filters(self) -> tuple[Sequence[LineFilter], Color]:
        """With the background that they need. The theme never changes."""
        return self.get_line_filters(), self.background_colors[1]

    def _line(self, y: int, width: int) -> Line:
        return fit(self._lines[y] if y < len(self._lines) else [], width)

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for cell in self._line(event.y, self.size.width):
            if (x := x - cell_len(cell.text)) < 0:
                self.app.post_message(Clicked(cell.target, double=event.chain == 2))
                return

    def on_mouse_scroll_down(self) -> None:
        self.app.post_message(Wheeled(self.id, 1))

    def on_mouse_scroll_up(self) -> None:
        self.app.post_message(Wheeled(self.id, -1))
