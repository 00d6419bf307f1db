"""`notetui passages`."""

from dataclasses import replace
from typing import Any

import click

from notetui.cli.filter_flags import filter_flags, filters_given
from notetui.cli.options import Opened, json_flag, reading
from notetui.cli.query_command import QueryCommand, literal_flag, mistaken_options, mode_option, query_of
from notetui.cli.terminal import say, say_json, styled, tell, warn
from notetui.search.passages import BUDGET, LEAST_BUDGET, find_passages
from notetui.search.results import Request, mode_named


@click.command(cls=QueryCommand, short_help="Print the passages that best answer a question.")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--budget",
    type=click.IntRange(LEAST_BUDGET),
    default=BUDGET,
    metavar="N",
    help=f"The most characters to print. Default: {BUDGET}.",
)
@mode_option
@literal_flag
@filter_flags
@reading
@json_flag
def passages(opened: Opened, query: tuple[str, ...], **given: Any) -> int:
    """Print the passages that best answer a question, whole, each under its path, lines and heading.

    \b
    Examples:
      notetui passages how long does the dough rest
      notetui passages 'why did we drop redis' --tag work --budget 2000
    """
    mode = mode_named(given["mode"])
    request = Request(query_of(query), mode, filters=filters_given(given), rerank=None, literal=given["literal"])
    warnings = opened.catch_up(vectors=mode != "text", request=request)
    search = opened.library.search(request)
    found = find_passages(search, request.view, given["budget"])
    warnings += mistaken_options(query, str(search.query), "To get less, use --budget.")
    found = replace(found, warnings=[*warnings, *found.warnings])
    if given["as_json"]:
        say_json(found.to_dict())
    elif found.passages:
        say("\n\n".join(f"{styled(each.source, fg='cyan')}\n{each.shown}" for each in found.passages))
    warn(found.warnings)
    if not found.passages:
        tell(str(found))
    return 0 if found.passages else 1
