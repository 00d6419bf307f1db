"""`notetui search` and `notetui related`."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

import click

from notetui.cli import formats
from notetui.cli.filter_flags import filter_flags, filters_given
from notetui.cli.options import folders, json_flag
from notetui.cli.progress import reporting
from notetui.cli.query_command import QueryCommand, literal_flag, mistaken_options, mode_option, query_of
from notetui.cli.terminal import counted, say, say_json, styled, tell
from notetui.errors import NotetuiError
from notetui.folders import Named
from notetui.library import Library
from notetui.search.results import MAX_PAGE_SIZE, SORTS, Page, Request, mode_named, sort_named
from notetui.text.display import printable

if TYPE_CHECKING:
    from io import BufferedReader

    from notetui.search.present.explanation import Explanation


@click.command(cls=QueryCommand, short_help="Print one page of one ranking.")
@click.argument("query", nargs=-1)
@mode_option
@click.option("--page", type=click.IntRange(1), default=1, metavar="N", help="From 1.")
@click.option("--page-size", type=click.IntRange(1, MAX_PAGE_SIZE), default=10, metavar="N", help="Default: 10.")
@click.option("--sort", type=click.Choice(SORTS), default="relevance", help="Default: relevance.")
@click.option("--rerank/--no-rerank", default=None, help="Let the cross-encoder weigh the top hybrid hits.")
@click.option("--min-similarity", type=float, metavar="COSINE", help="Drop the rows under this cosine.")
@click.option("--only-matches", is_flag=True, help="Drop the rows that neither have the words nor are near in meaning.")
@literal_flag
@filter_flags
@click.option("--explain", is_flag=True, help="Show how each score comes about.")
@click.option("--why", metavar="PATH", help="Show where one note stands in each ranking, or what shut it out.")
@click.option("--format", "form", type=click.Choice(formats.FORMATS), help="grep is path:line:text. Default: pretty.")
@click.option("-0", "--null", is_flag=True, help="Print paths, each ended by a NUL, for xargs -0.")
@click.option("--no-sync", is_flag=True, help="Answer from the index as it stands.")
@folders
@json_flag
def search(query: tuple[str, ...], **given: Any) -> int:
    """Print one page of one ranking. With - as QUERY, answer each line of standard input.

    \b
    Examples:
      notetui search oauth refresh
      notetui search '"machine learning" tag:work after:last-month' --mode text
      notetui search sourdough --why recipes/Bread.md
      notetui search INC-2041 --only-matches --format grep
      notetui search --sort modified
    """
    forms = {given["form"], "json" if given["as_json"] else None, "paths" if given["null"] else None} - {None}
    if len(forms) > 1:
        raise click.UsageError("--format, --json and -0 ask for different formats. Give one.")
    printer = _Printer(str(forms.pop()) if forms else "pretty", given["null"], given["explain"], given["why"])
    if printer.form in ("grep", "paths") and (printer.explain or printer.why):
        raise click.UsageError(f"--explain and --why can't be shown as {printer.form}. Use --json, or the default.")
    request = Request(
        query_of(query),
        mode_named(given["mode"]),
        given["page"],
        given["page_size"],
        filters_given(given),
        sort_named(given["sort"]),
        given["rerank"],
        given["literal"],
        min_similarity=given["min_similarity"],
        only_matches=given["only_matches"],
    )
    if not query and not request.filters and request.sort == "relevance":
        raise click.UsageError("Missing argument QUERY. To list notes without one, give --sort or a filter.")
    vectors = request.mode != "text" or printer.explain or bool(printer.why)
    with reporting() as listener, Library(given["notes"], given["index"], listener=listener) as library:
        refresh = partial(library.refresh, vectors=vectors, sync=not given["no_sync"], wait=query == ("-",))
        if given["no_sync"]:
            library.require_index()

        def answer(request: Request, *, is_fresh: bool = False) -> bool:
            warnings = [] if is_fresh else list(map(str, refresh(request=request)))
            if vectors:
                library.warm()
            started, search = time.perf_counter(), library.search(request)
            page = search.page(request.view, request.page, request.page_size)
            took = round((time.perf_counter() - started) * 1000, 2)
            warnings += mistaken_options(query, page.understood, "For a number of results, use --page-size.")
            page = replace(page, took_ms=took, warnings=[*warnings, *page.warnings])
            return printer.print(page, partial(library.explain, search, request.view))

        if query != ("-",):
            return 0 if answer(request) else 1
        is_fresh = False
        for line, is_new in _lines():
            try:
                answer(replace(request, query=line), is_fresh=is_fresh and not is_new)
                is_fresh = True
            except NotetuiError as error:
                is_fresh = False
                if printer.form == "json":
                    say_json({"query": line, "error": str(error)})
                else:
                    tell(f"{line}: {error}")
    return 0


def _lines() -> Iterator[tuple[str, bool]]:
    """Each with whether it may have been written after the one before was read, and so after the look for edits."""
    rest = b""
    for data in chain(iter(cast("BufferedReader", sys.stdin.buffer).read1, b""), [None]):
        *lines, rest = (rest + (data or b"\n" * bool(rest))).split(b"\n")
        for n, line in enumerate(lines):
            yield line.decode("utf-8-sig", "replace").rstrip("\r"), not n


@dataclass(frozen=True)
class _Printer:
    form: str
    null: bool
    explain: bool
    why: str | None

    def print(self, page: Page, explain: "Callable[[str], Explanation]") -> bool:
        """True if something was found."""
        why = explain(self.why) if self.why else None
        if self.form == "json":
            found = page.to_dict()
            for hit in found["hits"] if self.explain else ():
                hit["explanation"] = explain(hit["id"]).to_dict()
            say_json({**found, "why": why.to_dict()} if why else found)
        elif why:
            for line in why.lines():
                say(printable(line))
        elif self.form == "grep":
            formats.grep(page.hits)
        elif self.form == "paths":
            formats.paths(page.hits, null=self.null)
        else:
            self._pretty(page, explain)
        for warning in page.warnings:
            tell(f"Warning: {warning}")
        if page.verdict == "weak" and self.form != "json" and not why:
            tell("Nothing seems to answer this query; these are only the nearest notes.")
        return bool(page.hits or why)

    def _pretty(self, page: Page, explain: "Callable[[str], Explanation]") -> None:
        if self.explain and page.understood:
            say(styled(page.understood, dim=True))
        for hit in page.hits:
            formats.pretty(hit)
            for line in explain(hit.id).lines()[2:] if self.explain else ():
                say(f"      {printable(line)}")
        if page.hits:
            tell(
                f"{counted(page.total, 'result')}, {page.mode}, page {page.page} of {page.pages}, {page.took_ms:.0f} ms"
            )
        else:
            tell(f"There is no page {page.page}; the last is {page.pages}." if page.total else "Nothing found.")


@click.command(short_help="Similar notes, links and backlinks of one note.")
@click.argument("path", type=click.Path(readable=False))
@click.option(
    "--limit",
    type=click.IntRange(1, 199),
    default=10,
    metavar="N",
    help="Of similar notes, and of mentions. Default: 10.",
)
@click.option("--no-sync", is_flag=True, help="Answer from the index as it stands.")
@folders
@json_flag
def related(path: str, limit: int, no_sync: bool, notes: Named | None, index: str | None, as_json: bool) -> int:
    """Print the notes that are like one note, those it links to, those that link to it, and those that only name it.

    \b
    Example:
      notetui related auth/OAuth.md
    """
    with reporting() as listener, Library(notes, index, listener=listener) as library:
        warnings = list(map(str, library.refresh(vectors=True, sync=not no_sync)))
        found = library.related(path, limit)
    found = replace(found, warnings=[*warnings, *found.warnings])
    if as_json:
        say_json(found.to_dict())
    else:
        lists = {"Similar": found.similar, "Links": found.links, "Backlinks": found.backlinks}
        for heading, hits in {**lists, "Mentions without a link": found.mentions}.items():
            say(styled(heading if hits else f"{heading}: none", bold=True, underline=True))
            for hit in hits:
                formats.pretty(hit)
        if found.unresolved:
            say(printable(f"Links to no note: {', '.join(found.unresolved)}"))
    for warning in found.warnings:
        tell(f"Warning: {warning}")
    return 0 if found.similar or found.links or found.backlinks or found.mentions else 1
