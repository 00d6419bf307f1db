"""The one widget: it puts the views' lines together, and paints those that have changed."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from operator import itemgetter
from typing import ClassVar

import textual.screen
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset, Region, Size
from textual.screen import Screen
from textual.strip import Strip

from notetui.tui.model.layout import MouseTarget, layout_of
from notetui.tui.model.state import State
from notetui.tui.views import footer, panes, preview, prompt, status_lines
from notetui.tui.views.cells import Line, beside, fit, split, width_of

# At Textual's 60 frames a second, hits would wait out the frame that echoed their key. An idle screen draws none.
textual.screen.UPDATE_PERIOD = 1 / 250  # type: ignore[misc]
STYLESHEET = files("notetui.tui").joinpath("notetui.tcss").read_text(encoding="utf-8")


class _Strip(Strip):
    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        """A plain strip would cache itself, and that cycle leaves every old line to the garbage collector."""
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else super().divide(cuts)


class SearchScreen(Screen[None]):
    COMPONENT_CLASSES: ClassVar[set[str]] = set(re.findall(r"> \.([\w-]+)", STYLESHEET))  # the inks

    def __init__(self, state: State) -> None:
        super().__init__()
        self.auto_links = False
        self._state = state
        self._style = cache(self._style_of)
        self._lines: list[Line] = []
        self._strips: dict[int, Strip] = {}
        self._preview: list[Line] = []
        self._preview_basis: object = None
        self.preview_region = Region()

    def on_mount(self) -> None:
        self.redraw(self.app.size)

    def measure(self, size: Size) -> list[Line]:
        """Settles the layout, and returns the filter row, whose height it depends on."""
        state, toggles = self._state, status_lines.filter_row(self._state, size.width)
        state.layout = layout_of(*size, len(toggles) - 1, wide=state.wide, full=state.preview.fills_window)
        state.panes.resize(state.layout.page_size)
        return toggles

    def redraw(self, size: Size) -> None:
        old, self._lines = self._lines, self._draw(size)
        changed = [y for y, line in enumerate(self._lines) if old[y : y + 1] != [line]]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(*(Region(0, y, size.width, 1) for y in changed))

    def _draw(self, size: Size) -> list[Line]:
        *toggles, last = self.measure(size)
        state, layout, (width, height) = self._state, self._state.layout, size
        typed, cursor = prompt.draw(state, width)
        self.app.cursor_position = Offset(cursor, 0)  # where an input method shows its window
        head = [typed, *toggles, [*last, *status_lines.notice(state, width - width_of(last))]]
        if (basis := preview.basis(state)) != self._preview_basis:
            self._preview_basis, self._preview = basis, preview.draw(state)
        room = width - layout.preview_width * layout.beside
        hits = [] if state.preview.fills_window else [*panes.draw(state, room), status_lines.summary(state, room)]
        if hits and layout.beside:
            body, corner = beside(hits, self._preview), (room, len(head))
        else:
            body, corner = hits + self._preview, (0, len(head) + len(hits))
        self.preview_region = Region(*corner, layout.preview_width, layout.preview_height)
        lines = [*(head + body + [[]] * height)[: height - 1], footer.draw(state, width)]
        box = prompt.picker_box(state.picker, size) if state.picker else []
        for y, line in zip(range(len(head) - 1, height), box, strict=False):
            left, rest = split(fit(lines[y], width), (width - width_of(line)) // 2)
            lines[y] = [*left, *line, *split(rest, width_of(line))[1]]
        return lines

    def render_lines(self, crop: Region) -> list[Strip]:
        """Without Textual's borders and padding, which the screen doesn't have and which cost as much as the rest."""
        width, filters, background = self.size.width, self.get_line_filters(), self.background_colors[1]
        for y in crop.line_range:
            if y not in self._strips or self._strips[y].cell_length != width:
                runs = groupby(self._line(y), itemgetter(1))
                segments = [Segment("".join([each.text for each in cells]), self._style(ink)) for ink, cells in runs]
                for each in filters:
                    segments = each.apply(segments, background)
                self._strips[y] = _Strip(segments, width)
        return [self._strips[y].crop(crop.x, crop.right) for y in crop.line_range]

    def _line(self, y: int) -> Line:
        return fit(self._lines[y] if y < len(self._lines) else [], self.size.width)

    def _style_of(self, ink: str) -> Style:
        own = (self.get_component_rich_style(name, partial=True) for name in ink.split())
        return Style.chain(self.rich_style, *own)

    def target_at(self, x: int, y: int) -> MouseTarget | None:
        return next((cell.target for cell in split(self._line(y), x)[1]), None)
