"""`notetui show`."""

import re
import shutil
import sys
from typing import TYPE_CHECKING, Any

import click

from notetui.cli.options import folders
from notetui.cli.progress import reporting
from notetui.cli.terminal import say, styled, tell
from notetui.folders import Named
from notetui.library import Library
from notetui.text.display import printable

if TYPE_CHECKING:
    from notetui.rendering.parts import NotePart

# Longer lines are hard to read.
_WIDEST = 100
# The terminal's own colours, which suit it whether it is light or dark.
_STYLES: dict[str, dict[str, Any]] = {
    **{ink: {ink: True} for ink in ("bold", "dim", "italic")},
    **{ink: {"fg": "bright_blue"} for ink in ("accent", "quote", "keyword")},
    **{ink: {"fg": "green"} for ink in ("good", "code", "string")},
    **{ink: {"fg": "red"} for ink in ("warning", "error", "number")},
    **{ink: {"dim": True} for ink in ("rule", "comment")},
    "name": {"fg": "cyan"},
    "title": {"bold": True, "underline": True},
    "heading": {"fg": "bright_blue", "bold": True},
    "subheading": {"fg": "cyan", "bold": True},
    "link": {"fg": "bright_blue", "underline": True},
    "strike": {"strikethrough": True},
    "highlight": {"reverse": True},
}


def _line_range(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int | None] | None:
    if text is None:
        return None
    if found := re.fullmatch(r"([0-9]{0,12})(?:([-–:])([0-9]{0,12}))?", text.replace(" ", "")):
        first, last = int(found[1] or 1), found[3] if found[2] else found[1]
        if (found[1] or last) and first >= 1 and (not last or int(last) >= first):
            return first, int(last) if last else None
    raise click.BadParameter(f"{text!r} is no range of lines. They count from 1: write 10-20, 10- or 10.")


@click.command(short_help="Print a note as it reads.")
@click.argument("name", metavar="NOTE", type=click.Path(readable=False))
@click.option("--heading", metavar="TEXT", help="Print only what is under this heading.")
@click.option("--lines", metavar="A-B", callback=_line_range, help="Print only these lines of the file.")
@click.option("--no-sync", is_flag=True, help="Answer from the index as it stands.")
@folders
def show(
    name: str,
    heading: str | None,
    lines: tuple[int, int | None] | None,
    no_sync: bool,
    notes: Named | None,
    index: str | None,
) -> int:
    """Print a note as notetui reads it: rendered on a terminal, and plain in a pipe.

    NOTE is a path, an id, a title or an alias.

    \b
    Examples:
      notetui show Sourdough
      notetui show work/auth/OAuth.md --heading 'Refresh tokens'
    """
    from notetui.rendering import parts

    if heading is not None and lines:
        raise click.UsageError("Give --heading or --lines, not both.")
    with reporting() as listener, Library(notes, index, listener=listener) as library:
        warnings = library.refresh(vectors=False, sync=not no_sync)
        note = library.note(name)
    if heading is not None:
        chosen = parts.under_heading(note, heading)
    else:
        chosen = [parts.lines_of(note, *lines) if lines else parts.whole(note)]
    if text := "\n\n".join(map(_rendered if sys.stdout.isatty() else _plain, chosen)):
        say(text)
    for warning in warnings:
        tell(f"Warning: {warning}")
    return 0


def _plain(part: "NotePart") -> str:
    from notetui.rendering.parts import plain_lines

    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in plain_lines(part))


def _rendered(part: "NotePart") -> str:
    from notetui.rendering.document import RowPosition
    from notetui.rendering.note import RenderedNote

    rows = RenderedNote(*part).rows_from(RowPosition(), min(shutil.get_terminal_size().columns, _WIDEST))
    return "\n".join("".join(_inked(run.text, run.ink) for run in row.runs()) for _, row in rows)


def _inked(text: str, ink: str) -> str:
    style = {name: value for each in ink.split() for name, value in _STYLES[each].items()}
    return styled(text, **style) if style and text else printable(text)
