"""Lines of styled text. Nothing here reads markup, and `fit` makes every character harmless."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from notetui.note import Span
from notetui.rendering.rows import wrapped
from notetui.text.display import printable
from notetui.tui.model.layout import MouseTarget


class Cell(NamedTuple):
    text: str
    ink: str = ""
    """Classes of the stylesheet, with spaces between."""
    target: MouseTarget | None = None


Line = list[Cell]

# Harmless and one column wide: most Latin text, and the UI's own signs. Measuring the rest is slow.
_NARROW = re.compile("[ -~À-ɏ·–—−●‘’“”…‹›↑↓─-▓▸•◦]*")
_LIGHTER = {
    **dict.fromkeys(("mark", "faint-mark"), "selected-mark"),
    **dict.fromkeys(("text", "accent", "key"), "selected-text"),
    "vector": "selected-vector",
}


def width_of(line: Iterable[Cell]) -> int:
    return _width("".join([cell.text for cell in line]))


def _width(text: str) -> int:
    return len(text) if text.isascii() or _NARROW.fullmatch(text) else cell_len(printable(text))


def fit(line: Line, width: int, fill: str = " ") -> Line:
    """Exactly that wide: padded, or cut with an ellipsis."""
    whole = "".join([cell.text for cell in line])
    if len(whole) <= width and _NARROW.fullmatch(whole):
        fitted, room = [cell for cell in line if cell.text], width - len(whole)
    else:
        fitted, room = _cut(line, width)
    return [*fitted, Cell(fill * room, "" if fill == " " else "rule")] if room > 0 else fitted


def _cut(line: Line, width: int) -> tuple[Line, int]:
    """What fits, and the room that is left."""
    fitted: Line = []
    room, cells = width, [cell for cell in line if cell.text]
    for index, (whole, ink, target) in enumerate(cells, 1):
        if room <= 0:
            break
        size = _width(text := printable(whole[: 8 * width]))
        if size > room or (size == room and index < len(cells)):
            text = set_cell_size(text, room - 1).rstrip(" …·") + "…"
            return [*fitted, Cell(text, ink, target)], room - _width(text)
        fitted.append(Cell(text, ink, target))
        room -= size
    return fitted, room


def split(line: Line, column: int) -> tuple[Line, Line]:
    """Each half of a wide character becomes a space."""
    for index, cell in enumerate(line):
        if (size := _width(cell.text)) > column:
            left, right = (cell._replace(text=each.text) for each in Segment(cell.text).split_cells(max(column, 0)))
            return [*line[:index], left], [right, *line[index + 1 :]]
        column -= size
    return line, []


def beside(*blocks: list[Line]) -> list[Line]:
    return [list(chain(*lines)) for lines in zip_longest(*blocks, fillvalue=())]


def spread(left: Line, right: Line, width: int, fill: str = " ") -> Line:
    """One at each end. The left one is cut first."""
    size = width_of(right)
    return [*fit(left, width - size, fill), *fit(right, min(size, width))]


def joined(parts: Iterable[Line], between: str = " · ") -> Line:
    return [cell for part in parts if part for cell in (Cell(between, "dim"), *part)][1:]


def inked(line: Line, ink: str = "", target: MouseTarget | None = None) -> Line:
    """With an ink beneath each cell's own, and a target for those that have none."""
    return [Cell(cell.text, f"{ink} {cell.ink}", cell.target or target) for cell in line]


def selected(line: Line) -> Line:
    """On the selection's background, where nothing is dim and a colour needs a lighter shade."""
    return [
        Cell(
            text, " ".join([ink.replace("dim", ""), "selected", *(_LIGHTER.get(each, "") for each in ink.split())]), to
        )
        for text, ink, to in line
    ]


def marked(text: str, at: int, marks: Sequence[Span], ink: str = "", mark_ink: str = "mark") -> Line:
    """The marks are in order and disjoint. `at` is the text's offset in the whole that they are of."""
    line, done = [], 0
    for start, end in marks:
        if end - at > done and start - at < len(text):
            start = max(start - at, done)
            line += [Cell(text[done:start], ink), Cell(text[start : end - at], mark_ink)]
            done = end - at
    return [*line, Cell(text[done:], ink)]


def paragraph(text: str, width: int, ink: str) -> list[Line]:
    return [[Cell(" "), Cell(parts[-1].text, ink)] for parts in wrapped(text, (0, len(text)), width - 2)]
