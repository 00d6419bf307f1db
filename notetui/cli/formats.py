"""Hits as people and programs want them."""

import io
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from notetui.cli.terminal import linked, say, styled, tell, write
from notetui.search.results import Hit
from notetui.text.display import printable

PIPED = ("grep", "paths", "csv")
"""The formats that another program reads line by line."""
FORMATS = ("pretty", "json", *PIPED)

_TAGS = 6
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?$)\s*[-+=@－＋＝＠]")


def chosen(given: Mapping[str, Any]) -> str:
    forms = {given["form"], "json" if given["as_json"] else None, "paths" if given["null"] else None} - {None}
    if len(forms) > 1:
        raise click.UsageError("--format, --json and -0 ask for different formats. Give one.")
    return str(forms.pop()) if forms else "pretty"


def pretty(hit: Hit) -> None:
    """Filler is dim all through."""
    kind = "" if hit.kind == "note" else f"  {'done ' if hit.done else ''}{hit.kind}"
    score = f"  {hit.score:.2f}" if hit.components.shares else ""
    heading = f" › {hit.heading}" if hit.heading and not hit.snippet.startswith(hit.heading) else ""
    date = f"  {'modified ' * (hit.date_source == 'file')}{hit.date}"
    tags = [*(f" #{tag}" for tag in hit.tags[:_TAGS]), " …" * (len(hit.tags) > _TAGS)]

    def inked(text: str, **style: object) -> str:
        return styled(text, **(style if hit.is_match else {"dim": True})) if text else ""

    title = inked(f"{hit.rank:>3} ") + inked(hit.title, bold=True) + inked(heading) + inked(kind, fg="yellow")
    say(title + inked(score) + inked(_signals(hit), dim=True))
    place = linked(inked(f"{hit.id if hit.kind == 'note' else hit.path}:{hit.line}", fg="cyan"), Path(hit.file))
    say(f"    {place}{inked(''.join([date, *tags]), dim=True)}")
    if hit.snippet:
        pieces, at = [], 0
        for start, end in hit.highlights:
            pieces += [inked(hit.snippet[at:start]), inked(hit.snippet[start:end], fg="red", bold=True)]
            at = end
        say(f"    {''.join(pieces)}{inked(hit.snippet[at:])}")


def _signals(hit: Hit) -> str:
    """What the score was made from, unless it is that itself. `--explain` has the sum."""
    parts = hit.components
    signals = [f"text {parts.text:.1f}"] if parts.text and parts.text != hit.score else []
    signals += [f"vector {parts.vector:.2f}"] if parts.vector is not None and parts.vector != hit.score else []
    signals += [f"rerank {parts.rerank:.1f}"] if parts.rerank is not None else []
    return f"  ({', '.join(signals)})" if signals else ""


def piped(hits: Iterable[Hit], form: str) -> bool:
    """True if there was a hit."""
    hit = None
    for number, hit in enumerate(hits):
        if form == "csv":
            write(_csv_line(["path", "title"]) * (not number) + _csv_line([hit.path, hit.title]))
        elif fits_a_line(hit.file):
            write(b"%s:%d:%s\n" % (file_name(hit.file), hit.line, printable(hit.snippet or hit.title).encode()))
    return hit is not None


def _csv_line(cells: Sequence[str]) -> bytes:
    """A spreadsheet takes what follows an apostrophe as text."""
    import csv

    line = io.StringIO()
    texts = map(printable, cells)
    csv.writer(line, lineterminator="\n").writerow(f"'{text}" if _FORMULA.match(text) else text for text in texts)
    return line.getvalue().encode()


def paths(files: Sequence[str], *, null: bool) -> bool:
    write(b"".join(file_name(file) + (b"\0" if null else b"\n") for file in files if null or fits_a_line(file)))
    return bool(files)


def fits_a_line(file: str) -> bool:
    """However it were written, a name with a line break would be read as the path of another file, or of none."""
    if has_break := "\n" in file and b"\n" in file_name(file):
        tell(f"Warning: {file!r} is left out, as its name has a line break. Use -0 or --json to get it.")
    return not has_break


def file_name(file: str) -> bytes:
    """A name that opens the file from the current folder, and that no program takes for an option."""
    with suppress(OSError):  # the current folder may be gone
        file = file.removeprefix(os.getcwd().rstrip(os.sep) + os.sep)  # noqa: PTH109
    name = f"./{file}" if file.startswith(("-", "+")) else file
    return os.fsencode(printable(name) if sys.stdout.isatty() else name)
