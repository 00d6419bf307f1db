"""How the window is shared out, and what a cell of it stands for to the mouse."""

from typing import Literal, NamedTuple

# The prompt, the notice, the summary and the footer; then a pane's heading and its foot.
_STATUS_LINES = 4
PANE_FRAME = 2


class Layout(NamedTuple):
    one_pane: bool
    beside: bool
    """Whether the preview stands beside the panes, and not below."""
    pane_height: int
    hit_height: int
    preview_width: int
    preview_height: int
    """Its heading included. 0 where there is no room for it."""
    page_size: int
    has_spare_lines: bool
    """For the rule above the filler and, where a hit has one line, for the selected hit's snippet."""

    @property
    def preview_size(self) -> tuple[int, int]:
        """Below its heading."""
        return self.preview_width, self.preview_height - 1


def layout_of(width: int, height: int, filter_lines: int, *, wide: bool, full: bool) -> Layout:
    """`full` gives the preview the whole window. That leaves the pages as they are, and so does one line of filters."""
    room = max(height - _STATUS_LINES - filter_lines, PANE_FRAME + 1)
    rows = max(height - _STATUS_LINES - max(filter_lines, 1) - PANE_FRAME, 1)
    beside = width >= 160
    # In a wide pane one line holds a snippet.
    hit_height = 3 if rows >= 36 and not wide else 2 if rows >= (14 if wide or beside else 23) else 1
    rows = rows if beside or rows < 10 else rows * 3 // 5 - (hit_height == 1)
    spare = 0 if rows < 5 else 1 + (hit_height == 1)
    page_size = (rows - spare) // hit_height
    pane_height = room if beside else page_size * hit_height + spare + PANE_FRAME
    preview = (min(width * 41 // 100, 100), room + 1) if beside else (width, room - pane_height)
    preview = (width, room + 1) if full else preview
    return Layout(wide or width < 72, beside, pane_height, hit_height, *preview, page_size, spare > 0)


class MouseTarget(NamedTuple):
    what: Literal["action", "hit", "pane", "toggle", "option", "prompt", "link"]
    name: str = ""
    place: int = 0
    row: int = 0
