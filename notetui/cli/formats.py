"""Hits as people and programs want them."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import click

from notetui.cli.options import json_flag
from notetui.cli.terminal import linked, say, styled, tell, write
from notetui.search.results import Hit
from notetui.search.search import Search
from notetui.text.display import printable

_PIPED = ("grep", "paths", "csv")
_OF_ANY_HIT = ("path", "title", "line", "heading", "snippet", "tags", "type", "date", "modified", "score")
"""Columns that need no property."""
_TAGS = 6
_FORMULA = r"(?!-\d+(\.\d+)?$)\s*[-+=@－＋＝＠]"


def format_options(command: Callable[..., int]) -> Callable[..., int]:
    options = (
        json_flag,
        click.option("--columns", multiple=True, metavar="A,B", help="Print these properties with each hit."),
        click.option("-0", "--null", is_flag=True, help="Print paths, each ended by a NUL, for xargs -0."),
        click.option(
            "--format",
            "form",
            type=click.Choice(("pretty", "json", *_PIPED)),
            help="For a pipe: grep (path:line:text), paths or csv.",
        ),
    )
    return reduce(lambda wrapped, option: option(wrapped), options, command)


class Format(NamedTuple):
    name: str
    null: bool = False
    columns: tuple[str, ...] = ()

    @classmethod
    def asked_for(cls, given: Mapping[str, Any]) -> "Format":
        """By the `format_options`."""
        names = {given["form"], "json" if given["as_json"] else None, "paths" if given["null"] else None} - {None}
        if len(names) > 1:
            raise click.UsageError("--format, --json and -0 ask for different formats. Give one.")
        columns = dict.fromkeys(filter(None, map(str.strip, ",".join(given["columns"]).split(","))))
        if columns and "paths" in names:
            raise click.UsageError("A list of paths has no room for --columns. Use --format csv.")
        return cls(str(names.pop()) if names else "pretty", given["null"], tuple(columns))

    @property
    def is_piped(self) -> bool:
        """Whether another program reads it line by line."""
        return self.name in _PIPED

    def unknown_columns(self, search: Search) -> list[str]:
        """A warning for each that no note has."""
        if not (names := [name for name in self.columns if name.lower() not in _OF_ANY_HIT]):
            return []
        from notetui.search.operators.advice import on_names

        return list(map(str, on_names(names, search.text)))

    def pretty(self, hit: Hit) -> None:
        """Filler is dim all through."""
        kind = "" if hit.kind == "note" else f"  {'done ' if hit.done else ''}{hit.kind}"
        score = f"  {hit.score:.2f}" if hit.components.shares else ""
        heading = f" › {hit.heading}" if hit.heading and not hit.snippet.startswith(hit.heading) else ""
        heading += f" in {', '.join(hit.embedded_in)}" if hit.embedded_in else ""
        date = f"  {'modified ' * (hit.date_source == 'file')}{hit.date}"
        tags = [*(f" #{tag}" for tag in hit.tags[:_TAGS]), " …" * (len(hit.tags) > _TAGS)]

        def inked(text: str, **style: object) -> str:
            return styled(text, **(style if hit.is_match else {"dim": True})) if text else ""

        title = inked(f"{hit.rank:>3} ") + inked(hit.title, bold=True) + inked(heading) + inked(kind, fg="yellow")
        say(title + inked(score) + inked(_signals(hit), dim=True) + inked(self._labelled(hit), fg="green"))
        place = linked(inked(f"{hit.id if hit.kind == 'note' else hit.path}:{hit.line}", fg="cyan"), Path(hit.file))
        say(f"    {place}{inked(''.join([date, *tags]), dim=True)}")
        if hit.snippet:
            pieces, at = [], 0
            for start, end in hit.highlights:
                pieces += [inked(hit.snippet[at:start]), inked(hit.snippet[start:end], fg="red", bold=True)]
                at = end
            say(f"    {''.join(pieces)}{inked(hit.snippet[at:])}")

    def pipe(self, hits: Iterable[Hit]) -> bool:
        """True if there was a hit."""
        if self.name == "paths":
            return self.paths(list(dict.fromkeys(hit.file for hit in hits)))
        columns = ["path", "title", *(name for name in self.columns if name not in ("path", "title"))]
        hit = None
        for number, hit in enumerate(hits):
            if self.name == "csv":
                write(_csv_line(columns) * (not number) + _csv_line([_cell(hit, name) for name in columns]))
            elif fits_a_line(hit.file):
                text = printable((hit.snippet or hit.title) + self._labelled(hit))
                write(b"%s:%d:%s\n" % (file_name(hit.file), hit.line, text.encode()))
        return hit is not None

    def paths(self, files: Sequence[str]) -> bool:
        end = b"\0" if self.null else b"\n"
        write(b"".join(file_name(file) + end for file in files if self.null or fits_a_line(file)))
        return bool(files)

    def _labelled(self, hit: Hit) -> str:
        return "".join(f"  {name}: {cell}" for name in self.columns if (cell := _cell(hit, name)))


def _cell(hit: Hit, column: str) -> str:
    """A note's own property of that name comes first, but for what the hit has more fully."""
    name = column.lower()
    value = None if name in ("path", "title", "tags") else hit.properties.get(name)
    value = getattr(hit, name) if value is None and name in _OF_ANY_HIT else value
    return ", ".join(filter(None, value)) if isinstance(value, list) else "" if value is None else str(value)


def _signals(hit: Hit) -> str:
    """What the score was made from, unless it is that itself. `--explain` has the sum."""
    parts = hit.components
    signals = [f"text {parts.text:.1f}"] if parts.text and parts.text != hit.score else []
    signals += [f"vector {parts.vector:.2f}"] if parts.vector is not None and parts.vector != hit.score else []
    signals += [f"rerank {parts.rerank:.1f}"] if parts.rerank is not None else []
    return f"  ({', '.join(signals)})" if signals else ""


def _csv_line(cells: Sequence[str]) -> bytes:
    """A spreadsheet takes what follows an apostrophe as text."""
    import csv

    line = io.StringIO()
    texts = map(printable, cells)
    csv.writer(line, lineterminator="\n").writerow(f"'{text}" if re.match(_FORMULA, text) else text for text in texts)
    return line.getvalue().encode()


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
