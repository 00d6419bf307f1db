"""Makes screenshot.svg from the real UI on the sample notes: `python assets/screenshot.py`."""

import asyncio
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from notetui.library import Library
from notetui.settings import Settings
from notetui.tui.app import NotesApp
from notetui.tui.model.panes import HYBRID

ASSETS = Path(__file__).parent
QUERY = "refresh token expired"
SIZE = (120, 39)

# A dark terminal: its background, its foreground, and its first eight colours.
PALETTE = ("#1b1d27", "#d3d7e8", "#15161e", "#f7768e", "#9ece6a", "#e0af68", "#7aa2f7", "#e39ff6", "#5fd4d0", "#a9b1d6")
WIDTH, HEIGHT, MARGIN = 9, 19, 14
# Lines and blocks are drawn, as fonts leave gaps between them: x, y, width and height within the cell.
ACROSS, DOWN = (0, 9, 9, 1), (4, 0, 1, 19)
SHAPES = {
    "─": [ACROSS],
    "│": [DOWN],
    "┬": [ACROSS, (4, 10, 1, 9)],
    "┴": [ACROSS, (4, 0, 1, 9)],
    "┼": [ACROSS, DOWN],
    "┃": [(3, 0, 3, 19)],
    "▌": [(0, 0, 4, 19)],
    "█": [(0, 4, 9, 11)],
    "▒": [(0, 4, 9, 11)],
}


async def photograph(library: Library) -> list[list[Segment]]:
    app = NotesApp(library, query=QUERY, follow=False)
    async with app.run_test(size=SIZE) as pilot:
        while not (app.state.panes.answers(HYBRID) and app.state.preview.has_note(app.state.panes)):
            await pilot.pause(0.1)
        await pilot.pause(0.5)
        return [list(strip) for strip in app.screen._compositor.render_strips()]


def svg(lines: Sequence[Iterable[Segment]], columns: int, palette: Sequence[str] = PALETTE) -> str:
    width, height = columns * WIDTH + 2 * MARGIN, len(lines) * HEIGHT + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
        ' font-family="Menlo, DejaVu Sans Mono, Consolas, monospace" font-size="15">',
        f"<title>notetui searching for {QUERY}</title>",
        f'<rect width="{width}" height="{height}" rx="10" fill="{palette[0]}"/>',
    ]
    for row, line in enumerate(lines):
        x, y = MARGIN, MARGIN + row * HEIGHT
        for text, style, _ in Segment.simplify(line):
            parts += _drawn(text, style or Style(), x, y, palette)
            x += cell_len(text) * WIDTH
    return "\n".join([*parts, "</svg>\n"])


def _colour(colour: Color | None, default: str, palette: Sequence[str]) -> str:
    if colour is None or colour.is_default:
        return default
    if colour.number is not None and colour.number < 16:
        return palette[2 + colour.number % 8]
    return colour.get_truecolor().hex


def _drawn(text: str, style: Style, x: int, y: int, palette: Sequence[str]) -> Iterator[str]:
    ink, paper = _colour(style.color, palette[1], palette), _colour(style.bgcolor, palette[0], palette)
    if style.reverse:
        ink, paper = paper, ink
    if paper != palette[0]:
        yield f'<rect x="{x}" y="{y}" width="{cell_len(text) * WIDTH}" height="{HEIGHT}" fill="{paper}"/>'
    paint = f'fill="{ink}"' + ' opacity=".58"' * bool(style.dim)
    font = ' font-weight="bold"' * bool(style.bold) + ' font-style="italic"' * bool(style.italic)
    font += ' text-decoration="underline"' * bool(style.underline)
    for run in re.finditer(r"([─█▒])\1*|[!-~]+(?: [!-~]+)*|\S", text):
        left, size = x + cell_len(text[: run.start()]) * WIDTH, cell_len(run[0]) * WIDTH
        for dx, dy, width, height in SHAPES.get(run[0][0], []):
            yield f'<rect x="{left + dx}" y="{y + dy}" width="{size - WIDTH + width}" height="{height}" {paint}/>'
        if run[0][0] not in SHAPES:
            yield f'<text x="{left}" y="{y + 14}" textLength="{size}" {paint}{font}>{escape(run[0])}</text>'


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch  # without your own judgements
        with Library(ASSETS / "notes", Path(scratch) / "index", settings=Settings()) as library:
            library.sync()
            lines = asyncio.run(photograph(library))
    (ASSETS / "screenshot.svg").write_text(svg(lines, SIZE[0]), encoding="utf-8")


if __name__ == "__main__":
    main()
