"""`notetui search`."""

import dataclasses
import io
import math
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import click
from msgspec.structs import replace

from notetui.cli import formats, queries
from notetui.cli.options import Opened, reading
from notetui.cli.terminal import say, say_json, styled, tell, warn
from notetui.errors import NotetuiError
from notetui.query import parse
from notetui.search.results import MAX_PAGE_SIZE, SORTS, Page, Request, sort_named, sorted_by
from notetui.search.search import Search
from notetui.text.display import printable

if TYPE_CHECKING:
    from notetui.search.present.explanation import Explanation

_PAGE_SIZE = 10
_NO_PAGE = "There is no page {}; the last is {}."
_BATCH = 200
"""Hits that are made at a time for a pipe, whose reader may want only the first."""


@click.command(cls=queries.QueryCommand, short_help="Print a page of one ranking, or every match for a pipe.")
@click.argument("query", nargs=-1)
@queries.options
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
    form, size, sort = formats.Format.asked_for(given), given["size"], sort_named(given["sort"])
    explain, why, library = given["explain"], given["why"], opened.library
    if form.name == "pretty" and (by := sorted_by(sort)) and by[0] != "title":
        form = form._replace(columns=tuple(dict.fromkeys([by[0], *map(str.lower, form.columns)])))
    if form.is_piped and (explain or why):
        raise click.UsageError(f"--explain and --why can't be shown as {form.name}. Use --json, or the default.")
    if not form.is_piped and size and size > MAX_PAGE_SIZE:
        raise click.UsageError(f"--page-size is {MAX_PAGE_SIZE:,} at most. --format grep prints every match.")
    request = replace(
        queries.request(query, given),
        page=given["page"] or 1,
        page_size=min(size or _PAGE_SIZE, MAX_PAGE_SIZE),
        sort=sort,
        rerank=given["rerank"],
        min_similarity=given["min_similarity"],
        only_matches=form.is_piped if given["only_matches"] is None else given["only_matches"],
    )
    if not query and not request.filters and sort == "relevance":
        raise click.UsageError("Missing argument QUERY. To list notes without one, give --sort or a filter.")
    size = size or (None if request.only_matches and not given["page"] else _PAGE_SIZE)
    # A list of notes by their filters needs no model.
    has_words = request.query.startswith("-") or parse(request.query, literal=request.literal).ranked
    vectors = bool(explain or why or (request.mode != "text" and has_words))

    def answer(request: Request, warnings: list[str]) -> bool:
        """True if something was found."""
        if vectors:
            library.warm()
        started, search = time.perf_counter(), library.search(request)
        mistakes = queries.mistaken_options(query, search, "For a number of results, use --limit.")
        warnings = [*warnings, *mistakes, *form.unknown_columns(search)]
        if form.is_piped:
            warn([*warnings, *search.answer(request.view).notices])
            return _pipe(form, search, request, size)
        page = search.page(request.view, request.page, request.page_size)
        page = dataclasses.replace(
            page, took_ms=round((time.perf_counter() - started) * 1000, 2), warnings=warnings + page.warnings
        )
        explained = partial(library.explain, search, request.view)
        if form.name == "json":
            found = page.to_dict()
            for hit in found["hits"] if explain else ():
                hit["explanation"] = explained(hit["id"]).to_dict()
            say_json({**found, "why": explained(why).to_dict()} if why else found)
        elif why:
            say("\n".join(map(printable, explained(why).lines())))
        else:
            _for_people(form, page, search.last_match(request.view), explained if explain else None)
        warn(page.warnings)
        return bool(page.hits or why)

    if query != ("-",):
        return 0 if answer(request, opened.catch_up(vectors=vectors, request=request)) else 1
    for lines in _lines():
        warnings = opened.catch_up(vectors=vectors, wait=True)
        for line in lines:
            try:
                answer(replace(request, query=line), warnings)
                warnings = []
            except NotetuiError as error:
                if form.name == "json":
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


def _pipe(form: formats.Format, search: Search, request: Request, size: int | None) -> bool:
    """Without a size, all."""
    ranking, start = search.answer(request.view).ranking, (request.page - 1) * (size or 0)
    if form.name == "paths":  # which need no note to be read
        catalogue = search.text.catalogue
        paths = list(dict.fromkeys(catalogue.paths[catalogue.position(row.address)] for row in ranking))
        total, found = len(paths), form.paths(list(map(search.text.folders.file_name, paths[start:][:size])))
    else:
        numbers = [request.page] if size else range(1, math.ceil(ranking.total / _BATCH) + 1)
        hits = (hit for number in numbers for hit in search.page(request.view, number, size or _BATCH).hits)
        total, found = ranking.total, form.pipe(hits)
    if size and total and not (found and request.only_matches):
        pages = math.ceil(total / size)
        tell(f"Page {request.page} of {pages}, filler included." if found else _NO_PAGE.format(request.page, pages))
    return found


def _for_people(
    form: formats.Format, page: Page, last_match: int, explained: "Callable[[str], Explanation] | None"
) -> None:
    if explained and page.understood:
        say(styled(page.understood, dim=True))
    for hit in page.hits:
        if hit.rank == max(last_match + 1, page.hits[0].rank):
            say(styled(f"─── nearest{' others' if page.matches else ''} ───", dim=True))
        form.pretty(hit)
        for line in explained(hit.id).lines()[2:] if explained else ():
            say(f"      {printable(line)}")
    if not page.hits:
        tell(_NO_PAGE.format(page.page, page.pages) if page.total else "Nothing found.")
        return
    count = {0: "No match", 1: "1 match"}.get(page.matches, f"{page.matches:,}{'+' * page.more_matches} matches")
    pages = math.ceil(last_match / page.page_size)
    where = f", page {page.page}{f' of {pages}' * (page.page <= pages)}" if max(pages, page.page) > 1 else ""
    tell(f"{count}{where}.{' Nothing seems to answer this query.' * (page.verdict == 'weak')}")
