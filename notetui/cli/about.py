"""`notetui related` and `notetui describe`, which tell what lies round one note, and what there is in all."""

import sys
from dataclasses import replace
from typing import Any

import click

from notetui.cli import formats
from notetui.cli.options import Opened, json_flag, reading
from notetui.cli.terminal import counted, say, say_json, styled, warn
from notetui.library.lookup import draft_in, note_or_draft
from notetui.search.results import Request
from notetui.text.display import printable


@click.command(short_help="Similar notes, links and backlinks of a note or a draft.")
@click.argument("name", metavar="NOTE|FILE|-", type=click.Path(readable=False, allow_dash=True))
@click.option(
    "--limit",
    type=click.IntRange(1, 199),
    default=10,
    metavar="N",
    help="Of similar notes, and of mentions. Default: 10.",
)
@formats.format_options
@reading
def related(opened: Opened, name: str, limit: int, **given: Any) -> int:
    """Print the notes that are like one note, those it links to, those that link to it, and those that only name it.

    It may be a file that is not indexed, or - for standard input. A pipe's formats list each of those notes once.

    \b
    Examples:
      notetui related auth/OAuth.md
      notetui related - --format paths < draft.md
    """
    printed, library = formats.Format.asked_for(given), opened.library
    warnings = opened.catch_up(vectors=True)
    found = library.related(
        draft_in(sys.stdin.buffer) if name == "-" else note_or_draft(library.note, library.file, name), limit
    )
    warnings += printed.unknown_columns(library.search(Request("", "text")))
    found = replace(found, warnings=[*warnings, *found.warnings])
    lists = {
        "Similar": found.similar,
        "Links": found.links,
        "Backlinks": found.backlinks,
        "Mentions without a link": found.mentions,
    }
    each_once = {hit.id: hit for hits in lists.values() for hit in hits if hit.is_match}.values()
    if printed.name == "json":
        say_json(found.to_dict())
    elif printed.is_piped:
        printed.pipe(each_once)
    else:
        for heading, hits in lists.items():
            say(styled(heading if hits else f"{heading}: none", bold=True, underline=True))
            for hit in hits:
                printed.pretty(hit)
        suggested = [printable(hit.id) if hit.is_match else styled(hit.id, dim=True) for hit in found.suggested]
        for heading, names in {
            "Suggested, as they are similar and not linked": suggested,
            "Links to no note": list(map(printable, found.unresolved)),
        }.items():
            if names:
                say(f"{styled(heading, bold=True, underline=True)}: {', '.join(names)}")
    warn(found.warnings)
    return 0 if (each_once if printed.is_piped else any(lists.values())) else 1


@click.command(short_help="Print the tags, types, folders and properties, with counts.")
@reading
@json_flag
def describe(opened: Opened, as_json: bool) -> int:
    """Print what there is to filter and sort by: the commonest tags, types, folders and properties, with counts."""
    warnings = opened.catch_up(vectors=False)
    found = opened.library.overview()
    if as_json:
        say_json({**found, "warnings": warnings})
    else:
        dates = found["dates"]
        say(counted(found["notes"], "note") + (f", from {dates['first']} to {dates['last']}" if dates else ""))
        for name, total in found["totals"].items():
            if total:
                say(f"\n{styled(name.capitalize(), bold=True)}")
            for value, count in found[name].items():
                examples = ", ".join(found["property_values"].get(value, ())) if name == "properties" else ""
                say(f"{count:>7,}  {printable(value)}{styled(f'  {examples}', dim=True) if examples else ''}")
            if rarer := total - len(found[name]):
                say(f"{'':9}and {counted(rarer, 'rarer one')}")
    warn(warnings)
    return 0 if found["notes"] else 1
