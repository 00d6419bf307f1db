"""`notetui search`."""

import io
import math
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

import click

from notetui.cli import formats
from notetui.cli.options import Opened, reading
from notetui.cli.queries import (
    QueryCommand,
    filter_flags,
    filters_given,
    literal_flag,
    mistaken_options,
    mode_option,
    query_of,
)
from notetui.cli.terminal import say, say_json, styled, tell, warn
from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.search.results import MAX_PAGE_SIZE, SORTS, Page, Request, mode_named, sort_named, sorted_by
from notetui.search.search import Search
from notetui.text.display import printable

_PAGE_SIZE = 10
_BATCH = 200
"""Hits that are made at a time for a pipe, whose reader may want only the first."""


@click.command(cls=QueryCommand, short_help="Print a page of one ranking, or every match for a pipe.")
@click.argument("query", nargs=-1)
@mode_option
@click.option("--page", type=click.IntRange(1), metavar="N", help="From 1.")
@click.option(
    "--limit", "--page-size", "size", type=click.IntRange(1), metavar="N", help="Default: 10, or all for a pipe."
)
@click.option(
    "--sort",
    default="relevance",
    metavar="NAME[:desc]",
    shell_complete=lambda _, __, begun: [name for name in (*SORTS, "title") if name.startswith(begun)],
    help="relevance (the default), newest, oldest, modified, title, or a property.",
)
@click.option("--rerank/--no-rerank", default=None, help="Let the cross-encoder weigh the top hybrid hits.")
@click.option("--min-similarity", type=float, metavar="COSINE", help="Drop the rows under this cosine.")
@click.option(
    "--only-matches/--no-only-matches",
    default=None,
    help="Drop the filler, which neither has the words nor is near in meaning. A pipe's formats do by default.",
)
@literal_flag
@filter_flags
@click.option("--explain", is_flag=True, help="Show how each score comes about.")
@click.option("--why", metavar="PATH", help="Show where one note stands in each ranking, or what shut it out.")
@formats.format_options
@reading
def search(opened: Opened, query: tuple[str, ...], **given: Any) -> int:
    """Print a page of one ranking, or every match for a pipe. With - as QUERY, answer each line of standard input.

    \b
    Examples:
      notetui search oauth refresh
      notetui search '"machine learning" tag:work after:last-month' --mode text
      notetui search sourdough --why recipes/Bread.md
      notetui search INC-2041 --format grep
      notetui search --type book --sort rating:desc --columns author,rating --format csv
    """
    printer = _Printer.asked_for(given)
    request = Request(
        query_of(query),
        mode_named(given["mode"]),
        printer.page,
        min(printer.size or _BATCH, MAX_PAGE_SIZE),
        filters_given(given),
        sort_named(given["sort"]),
        given["rerank"],
        given["literal"],
        min_similarity=given["min_similarity"],
        only_matches=printer.only_matches,
    )
    if not query and not request.filters and request.sort == "relevance":
        raise click.UsageError("Missing argument QUERY. To list notes without one, give --sort or a filter.")
    library, vectors = opened.library, request.mode != "text" or printer.explain or bool(printer.why)

    def answer(request: Request, warnings: list[str]) -> bool:
        if vectors:
            library.warm()
        started, search = time.perf_counter(), library.search(request)
        warnings = [*warnings, *mistaken_options(query, str(search.query), "For a number of results, use --limit.")]
        warnings += printer.form.unknown_columns(search)
        if printer.form.is_piped:
            return printer.pipe(search, request, warnings)
        page = search.page(request.view, request.page, request.page_size)
        took = round((time.perf_counter() - started) * 1000, 2)
        return printer.show(library, search, request, replace(page, took_ms=took, warnings=warnings + page.warnings))

    if query != ("-",):
        return 0 if answer(request, opened.catch_up(vectors=vectors, request=request)) else 1
    for lines in _lines():
        warnings = opened.catch_up(vectors=vectors, wait=True)
        for line in lines:
            try:
                answer(replace(request, query=line), warnings)
                warnings = []
            except NotetuiError as error:
                if printer.form.name == "json":
                    say_json({"query": line, "error": str(error)})
                else:
                    tell(f"{line}: {error}")
    return 0


def _lines() -> Iterator[list[str]]:
    """As many as are waiting. One look for edits, made after they were read, serves them all."""
    begun = b""
    while chunk := cast("io.BufferedReader", sys.stdin.buffer).read1() or b"\n" * bool(begun):
        *lines, begun = (begun + chunk).split(b"\n")
        if lines:
            yield [line.decode("utf-8-sig", "replace").rstrip("\r") for line in lines]


class _Printer(NamedTuple):
    """Each way of printing gives True if something was found."""

    form: formats.Format
    explain: bool
    why: str | None
    only_matches: bool
    page: int
    size: int | None
    """None for all."""

    @classmethod
    def asked_for(cls, given: dict[str, Any]) -> "_Printer":
        form, size = formats.Format.asked_for(given), given["size"]
        is_piped = form.is_piped
        if form.name == "pretty" and (by := sorted_by(sort_named(given["sort"]))) and by[0] != "title":
            form = form._replace(columns=tuple(dict.fromkeys([by[0], *map(str.lower, form.columns)])))
        if is_piped and (given["explain"] or given["why"]):
            raise click.UsageError(f"--explain and --why can't be shown as {form.name}. Use --json, or the default.")
        if not is_piped and size and size > MAX_PAGE_SIZE:
            raise click.UsageError(f"--page-size is {MAX_PAGE_SIZE:,} at most. --format grep prints every match.")
        only_matches = is_piped if given["only_matches"] is None else given["only_matches"]
        size = size or (None if is_piped and only_matches and not given["page"] else _PAGE_SIZE)
        return cls(form, given["explain"], given["why"], only_matches, given["page"] or 1, size)

    def pipe(self, search: Search, request: Request, warnings: list[str]) -> bool:
        ranking, _, notices, _ = search.answer(request.view)
        warn([*warnings, *notices])
        size, total = self.size or _BATCH, ranking.total
        if self.form.name == "paths":
            catalogue = search.text.catalogue
            paths = dict.fromkeys(catalogue.paths[catalogue.position(row.address)] for row in ranking)
            files = list(map(search.text.folders.file_name, paths))
            total = len(files)
            found = self.form.paths(files[(self.page - 1) * size :][: self.size])
        else:
            numbers = [self.page] if self.size else range(1, math.ceil(total / size) + 1)
            found = self.form.pipe(hit for n in numbers for hit in search.page(request.view, n, size).hits)
        if not found and total:
            tell(f"There is no page {self.page}; the last is {math.ceil(total / size)}.")
        elif found and not self.only_matches:
            tell(f"Page {self.page} of {math.ceil(total / size)}, filler included.")
        return found

    def show(self, library: Library, search: Search, request: Request, page: Page) -> bool:
        explain = partial(library.explain, search, request.view)
        why = explain(self.why) if self.why else None
        if self.form.name == "json":
            found = page.to_dict()
            for each in found["hits"] if self.explain else ():
                each["explanation"] = explain(each["id"]).to_dict()
            say_json({**found, "why": why.to_dict()} if why else found)
        elif why:
            say("\n".join(map(printable, why.lines())))
        else:
            if self.explain and page.understood:
                say(styled(page.understood, dim=True))
            last_match = search.last_match(request.view)
            for hit in page.hits:
                if hit.rank == max(last_match + 1, page.hits[0].rank):
                    say(styled(f"─── nearest{' others' * bool(page.matches)} ───", dim=True))
                self.form.pretty(hit)
                for line in explain(hit.id).lines()[2:] if self.explain else ():
                    say(f"      {printable(line)}")
            tell(_summary(page, last_match))
        warn(page.warnings)
        return bool(page.hits or why)


def _summary(page: Page, last_match: int) -> str:
    if not page.hits:
        return f"There is no page {page.page}; the last is {page.pages}." if page.total else "Nothing found."
    count = (
        f"{page.matches:,}{'+' * page.more_matches} match{'es' * (page.matches != 1)}" if page.matches else "No match"
    )
    pages = math.ceil(last_match / page.page_size)
    where = f", page {page.page}{f' of {pages}' * (page.page <= pages)}" if max(pages, page.page) > 1 else ""
    return f"{count}{where}.{' Nothing seems to answer this query.' * (page.verdict == 'weak')}"
