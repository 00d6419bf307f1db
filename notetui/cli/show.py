"""`notetui show` and `notetui passages`, which print what notes say."""

import re
import shutil
import sys
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import replace

from notetui.cli import queries
from notetui.cli.options import Opened, json_flag, reading
from notetui.cli.terminal import say, say_json, styled, tell, warn
from notetui.library.lookup import note_and_part
from notetui.search.passages import BUDGET, LEAST_BUDGET, find_passages
from notetui.text.display import printable, printable_lines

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
@click.option("--outline", is_flag=True, help="Print the headings, each after its line.")
@reading
def show(opened: Opened, name: str, heading: str | None, lines: tuple[int, int | None] | None, outline: bool) -> int:
    """Print a note as notetui reads it: rendered on a terminal, and plain in a pipe.

    NOTE is a path, an id, a title or an alias. After it, #Heading names a section, :A-B some lines, and :LINE the
    paragraph there and the rest of its section.

    \b
    Examples:
      notetui show Sourdough --outline
      notetui show 'OAuth#Refresh tokens'
      notetui show work/auth/OAuth.md:24
    """
    from notetui.rendering import parts

    if heading is not None and lines:
        raise click.UsageError("Give --heading or --lines, not both.")
    warn(opened.catch_up(vectors=False))
    note, ranges = note_and_part(opened.library.note, name, heading)
    ranges = [parts.line_range(note, *lines)] if lines else ranges
    if outline:
        if not (headings := parts.outline(note, ranges)):
            tell(f"{name} has no headings.")
            return 1
        top, width = min(each.level for each in headings), len(str(headings[-1].line))
        for each in headings:
            say(f"{styled(f'{each.line:>{width}}', dim=True)} {'  ' * (each.level - top)}{printable(each.text)}")
        return 0
    chosen = [parts.lines_of(note, *each) for each in ranges] or [parts.whole(note)]
    plain = (printable_lines("\n".join(parts.plain_lines(each))) for each in chosen)
    if text := "\n\n".join(map(_rendered, chosen) if sys.stdout.isatty() else plain):
        say(text)
    return 0


def _rendered(part: "NotePart") -> str:
    from notetui.rendering.document import RowPosition
    from notetui.rendering.note import RenderedNote

    rows = RenderedNote(*part).rows_from(RowPosition(), min(shutil.get_terminal_size().columns, _WIDEST))
    return "\n".join("".join(_inked(run.text, run.ink) for run in row.runs()) for _, row in rows)


def _inked(text: str, ink: str) -> str:
    style = {name: value for each in ink.split() for name, value in _STYLES[each].items()}
    return styled(text, **style) if style and text else printable(text)


@click.command(cls=queries.QueryCommand, short_help="Print the passages that best answer a question.")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--budget",
    type=click.IntRange(LEAST_BUDGET),
    default=BUDGET,
    metavar="N",
    help=f"The most characters to print. Default: {BUDGET}.",
)
@queries.options
@reading
@json_flag
def passages(opened: Opened, query: tuple[str, ...], **given: Any) -> int:
    """Print the passages that best answer a question, whole, each under its path, lines and heading.

    \b
    Examples:
      notetui passages how long does the dough rest
      notetui passages 'why did we drop redis' --tag work --budget 2000
    """
    request = queries.request(query, given)
    warnings = opened.catch_up(vectors=request.mode != "text", request=request)
    search = opened.library.search(request)
    found = find_passages(search, request.view, given["budget"])
    warnings += queries.mistaken_options(query, search, "To get less, use --budget.")
    found = replace(found, warnings=[*warnings, *found.warnings])
    if given["as_json"]:
        say_json(found.to_dict())
    elif found.passages:
        say("\n\n".join(f"{styled(each.source, fg='cyan')}\n{printable_lines(each.text)}" for each in found.passages))
    warn(found.warnings)
    if not found.passages:
        tell(str(found))
    return 0 if found.passages else 1
