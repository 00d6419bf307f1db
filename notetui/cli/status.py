"""`notetui status` and `notetui doctor`. Neither changes anything."""

from collections.abc import Sequence

import click
from msgspec.structs import asdict

from notetui.cli.options import folders, json_flag, notes_argument
from notetui.cli.terminal import counted, say, say_json, styled, warn
from notetui.errors import how_to_add
from notetui.folders import Named
from notetui.library import Library
from notetui.library.status import Status
from notetui.sources.pictures import has_ocr
from notetui.text.display import printable

_LISTED = 20


@click.command(short_help="Count what is indexed and what is passed over.")
@notes_argument
@folders
@json_flag
def status(notes: Named | None, index: str | None, as_json: bool) -> int:
    """Count the notes, and the files that are not searched: passed over, excluded or skipped. Changes nothing."""
    with Library(notes, index) as library:
        found, census = library.status(), library.census()
    if as_json:
        say_json({**found.to_dict(), **asdict(census), "warnings": list(map(str, census.warnings))})
    else:
        _overview(found)
        if census.stale:
            say(f"\nFiles that are new, changed or gone: {len(census.stale):,}. `notetui index` takes them in.")
        if census.unread_pictures:
            remedy = "`notetui index` reads them" if has_ocr() else f"They need the ocr extra: {how_to_add('ocr')}"
            say(f"\nPictures and scanned pages that are not read: {census.unread_pictures:,}. {remedy}.")
        if census.pictures_without_words:
            say(f"\nPictures in which OCR found no words: {census.pictures_without_words:,}.")
        endings = [f"{count:>7,}  {ending or 'no ending'}" for ending, count in census.passed_over.items()]
        _list("Passed over, as notetui does not read such files", endings)
        more = len(census.excluded) - _LISTED
        excluded = [*census.excluded[:_LISTED], *([f"and {more:,} more, which --json lists"] if more > 0 else [])]
        _list("Excluded by your patterns or by Obsidian's", excluded)
        _problems(found)
    warn(census.warnings)
    return 0


@click.command(short_help="Prove that each ranking works.")
@notes_argument
@folders
@json_flag
def doctor(notes: Named | None, index: str | None, as_json: bool) -> int:
    """Prove with live probes that each ranking works, and list stale and skipped files. Changes nothing."""
    from notetui.library.history import History

    with Library(notes, index) as library:
        found = library.doctor()
        history = History(library.notes, library.settings.ui.history).summary()
    if as_json:
        say_json({**found.to_dict(), "history": history})
    else:
        _overview(found.status)
        say()
        for check in found.checks:
            mark = styled("ok   ", fg="green") if check.ok else styled("FAULT", fg="red", bold=True)
            say(f"{mark}  {check.name:15} {printable(check.detail)}")
        _list("Stale", found.stale)
        _problems(found.status)
        if history["p50_ms"] is not None:
            times = f"median {history['p50_ms']:.0f} ms, 95th percentile {history['p95_ms']:.0f} ms"
            say(f"\nSearches in the history: {history['searches']:,}; {times}")
        _list("Queries that found nothing", history["found_nothing"])
    warn(found.warnings)
    return 0 if found.ok else 1


def _overview(status: Status) -> None:
    places = [f"{each['name']}: {each['path']} ({counted(each['notes'], 'note')})" for each in status.folders]
    for n, place in enumerate(places or [status.folder]):
        say(printable(f"{'' if n else 'Notes':7}{place}"))
    say(printable(f"Index  {status.index}"))
    counts = (status.notes, "note"), (status.observations, "observation"), (status.relations, "relation")
    say(f"       {', '.join(counted(*each) for each in (*counts, (status.passages, 'passage')))}")
    say(
        f"       text {status.text_bytes / 1e6:.1f} MB, vectors {status.vector_bytes / 1e6:.1f} MB, "
        f"covering {int(status.vector_coverage * 100)}%"
    )


def _problems(status: Status) -> None:
    _list("Skipped", [f"{each.path}: {each.reason}" for each in status.problems if each.skipped])
    _list("Read in part", [f"{each.path}: {each.reason}" for each in status.problems if not each.skipped])


def _list(heading: str, lines: Sequence[str]) -> None:
    if lines:
        say(f"\n{styled(heading, bold=True)}")
    for line in lines:
        say(f"  {printable(line)}")
