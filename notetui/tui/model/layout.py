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

    @property
    def page_size(self) -> int:
        return max((self.pane_height - PANE_FRAME) // self.hit_height, 1)

    @property
    def preview_size(self) -> tuple[int, int]:
        """Below its heading."""
        return self.preview_width, self.preview_height - 1


def layout_of(width: int, height: int, filter_lines: int, *, wide: bool, full: bool) -> Layout:
    """`full` gives the preview the whole window. That leaves the pages as they are, and so does one line of filters."""
    room = max(height - _STATUS_LINES - filter_lines, PANE_FRAME + 1)
    rows = max(height - _STATUS_LINES - max(filter_lines, 1) - PANE_FRAME, 1)
    beside = width >= 160
    if beside:
        pane_height, hit_height = room, min(max(rows // 9, 1), 3 if wide else 4)
        preview = (min(width * 41 // 100, 100), room + 1)
    else:
        hit_height = 3 if rows >= 42 else 2 if rows >= 23 or (wide and rows >= 14) else 1
        rows = rows if rows < 10 else rows // 2 if hit_height == 1 else rows * 3 // 5
        pane_height = rows - rows % hit_height + PANE_FRAME
        preview = (width, room - pane_height)
    return Layout(wide or width < 72, beside, pane_height, hit_height, *((width, room + 1) if full else preview))


class Target(NamedTuple):
    what: Literal["action", "hit", "pane", "toggle", "option", "prompt", "link"]
    name: str = ""
    place: int = 0
    row: int = 0
