"""The screen: where each view goes, and the inks that they draw with."""

from functools import cache
from typing import ClassVar

import textual.screen
from rich.style import Style
from textual.app import ComposeResult
from textual.geometry import Offset, Region, Size
from textual.screen import Screen

from notetui.tui.model.layout import layout_of
from notetui.tui.model.state import State
from notetui.tui.views import footer, panes, preview, prompt, status_lines
from notetui.tui.views.canvas import Canvas
from notetui.tui.views.cells import Line, width_of

# At Textual's 60 frames a second, hits would wait out the frame that echoed their key. An idle screen draws none.
textual.screen.UPDATE_PERIOD = 1 / 250  # type: ignore[misc]

_PANES = ("text", "vector", "hybrid")
_VIEWS = ("prompt", "scope", *_PANES, "summary", "preview", "footer", "picker")


class SearchScreen(Screen[None]):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        *("dim", "bold", "italic", "rule", "cursor", "accent", "key", "folder"),
        *("selected", "selected-mark", "selected-text", "selected-vector"),
        *("mark", "faint-mark", "current"),
        *("text", "vector", "good", "warning", "error"),
        *("title", "heading", "subheading", "quote", "link", "strike", "highlight"),
        *("code", "keyword", "string", "number", "name", "comment"),
    }

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        style_of = cache(self._style_of)
        self._views = {name: Canvas(name, style_of) for name in _VIEWS}
        self._previewed: object = None

    def compose(self) -> ComposeResult:
        yield from self._views.values()

    def on_mount(self) -> None:
        self.redraw(self.app.size)

    def _style_of(self, ink: str) -> Style:
        return Style.chain(
            self.rich_style, *(self.get_component_rich_style(name, partial=True) for name in ink.split())
        )

    def measure(self, size: Size) -> list[Line]:
        """Settles the layout, and returns the filter row, whose height it depends on."""
        state, toggles = self._state, status_lines.filter_row(self._state, size.width)
        state.layout = layout_of(*size, len(toggles) - 1, wide=state.wide, full=state.preview.fills_window)
        state.panes.resize(state.layout.page_size)
        return toggles

    def redraw(self, size: Size) -> None:
        toggles = self.measure(size)
        state, regions = self._state, self._regions(size, len(toggles))
        line, cursor = prompt.draw(state, size.width)
        self.app.cursor_position = Offset(cursor, 0)  # where an input method shows its window
        drawn = {
            "prompt": [line],
            "scope": [*toggles[:-1], [*toggles[-1], *status_lines.notice(state, size.width - width_of(toggles[-1]))]],
            "footer": [footer.draw(state, size.width)],
        }
        if "summary" in regions:
            drawn["summary"] = [status_lines.summary(state, regions["summary"].width)]
        shown = [name for name in _PANES if name in regions]
        for name in shown:
            drawn[name] = panes.draw(state, _PANES.index(name), regions[name].width, last=name == shown[-1])
        if (basis := preview.basis(state)) != self._previewed:
            self._previewed, drawn["preview"] = basis, preview.draw(state)
        if state.picker:
            drawn["picker"] = prompt.picker_box(state.picker, *regions["picker"].size)
        for name, view in self._views.items():
            view.place(regions.get(name, Region()).intersection(size.region))
            if name in drawn:
                view.show(drawn[name])

    def _regions(self, size: Size, notice: int) -> dict[str, Region]:
        """Of the views that show. `notice` is the last line of the filter row."""
        state, layout, (width, height), top = self._state, self._state.layout, size, notice + 1
        regions = {
            "prompt": Region(0, 0, width, 1),
            "scope": Region(0, 1, width, notice),
            "preview": Region(0, top, layout.preview_width, layout.preview_height),
            "footer": Region(0, height - 1, width, 1),
        }
        if not state.preview.fills_window:
            room, x = width - layout.preview_width * layout.beside, 0
            for pane, pane_width in panes.widths(state, room).items():
                regions[_PANES[pane]] = Region(x, top, pane_width, layout.pane_height)
                x += pane_width
            regions["summary"] = Region(0, top + layout.pane_height, room, 1)
            regions["preview"] = regions["preview"].translate(
                (room, 0) if layout.beside else (0, layout.pane_height + 1)
            )
        if state.picker:
            box = prompt.picker_size(state.picker, size)
            regions["picker"] = Region((width - box[0]) // 2, notice, *box)
        return regions
