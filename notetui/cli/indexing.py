"""`notetui index`, `rebuild` and `doctor`."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict

import click

from notetui.cli.options import either, folders, json_flag, notes_argument
from notetui.cli.progress import reporting
from notetui.cli.terminal import counted, say, say_json, styled, tell
from notetui.indexing.job import Changes
from notetui.library import Library
from notetui.note import Problem
from notetui.text.display import printable

_LISTED = 5

_text_only = click.option("--text-only", is_flag=True, help="Leave the vectors for later.")


@click.command(short_help="Bring the index up to date.")
@notes_argument
@_text_only
@click.option("--watch", is_flag=True, help="Keep running, and follow edits.")
@folders
@json_flag
def index(folder: str | None, text_only: bool, watch: bool, notes: str | None, index: str | None, as_json: bool) -> int:
    """Bring the index up to date, vectors included. It can be interrupted, and takes up where it ended.

    \b
    Examples:
      notetui index ~/notes
      notetui index --watch
    """
    with reporting() as listener, Library(either(folder, notes), index, listener=listener) as library:
        _summarised(library, lambda: library.sync(vectors=not (text_only or watch)), as_json)
        if watch:
            tell(f"Following edits in {library.notes}. Ctrl+C stops.")
            library.follow(threading.Event(), vectors=not text_only)
    return 0


@click.command(short_help="Build a new index and swap it in.")
@notes_argument
@_text_only
@click.option("--reembed", is_flag=True, help="Make every vector again, in place of reusing the verified ones.")
@folders
@json_flag
def rebuild(
    folder: str | None, text_only: bool, reembed: bool, notes: str | None, index: str | None, as_json: bool
) -> int:
    """Build a new index beside the old one, and swap it in. Searches go on meanwhile. This mends any damage.

    \b
    Example, for cron:
      0 4 * * *  notetui rebuild ~/notes
    """
    if text_only and reembed:
        raise click.UsageError("--text-only makes no vectors, and --reembed makes them all. Give one.")
    with reporting() as listener, Library(either(folder, notes), index, listener=listener, moving=True) as library:
        _summarised(library, lambda: library.rebuild(vectors=not text_only, reembed=reembed), as_json)
    return 0


def _summarised(library: Library, work: Callable[[], Changes], as_json: bool) -> None:
    started = time.monotonic()
    changes = work()
    status, seconds = library.status(), round(time.monotonic() - started, 1)
    if as_json:
        say_json({**status.to_dict(), **asdict(changes), "seconds": seconds})
    else:
        say(
            f"{counted(status.notes, 'note')}: {changes.added:,} added, {changes.updated:,} changed, "
            f"{changes.removed:,} removed. {counted(changes.embedded, 'vector')} made; "
            f"vectors cover {int(status.vector_coverage * 100)}%. {seconds} s."
        )
    _sum_up(status.problems)


def _sum_up(problems: Sequence[Problem]) -> None:
    groups: dict[tuple[bool, str], list[str]] = {}
    for problem in problems:
        groups.setdefault((problem.skipped, problem.reason), []).append(problem.path)
    ordered = sorted(groups.items(), key=lambda group: (not group[0][0], -len(group[1])))
    for (skipped, why), paths in ordered[:_LISTED]:
        others = f" and {counted(len(paths) - 3, 'other')}" if len(paths) > 3 else ""
        tell(f"{'Skipped' if skipped else 'Read in part'}: {', '.join(paths[:3])}{others}: {why}")
    if len(groups) > _LISTED or any(len(paths) > 3 for paths in groups.values()):
        tell(f"`notetui doctor` lists all {len(problems):,}.")


@click.command(short_help="Prove that each ranking works.")
@notes_argument
@folders
@json_flag
def doctor(folder: str | None, notes: str | None, index: str | None, as_json: bool) -> int:
    """Prove with live probes that each ranking works, and list stale and skipped files. Changes nothing."""
    from notetui.library.history import History

    with Library(either(folder, notes), index) as library:
        found = library.doctor()
        history = History(library.notes, library.settings.ui.history).summary()
    if as_json:
        say_json({**found.to_dict(), "history": history})
        return 0 if found.ok else 1
    status = found.status
    say(printable(f"Notes  {status.folder}"))
    say(printable(f"Index  {status.index}"))
    counts = (status.notes, "note"), (status.observations, "observation"), (status.relations, "relation")
    say(f"       {', '.join(counted(*each) for each in (*counts, (status.passages, 'passage')))}")
    say(
        f"       text {status.text_bytes / 1e6:.1f} MB, vectors {status.vector_bytes / 1e6:.1f} MB, "
        f"covering {int(status.vector_coverage * 100)}%\n"
    )
    for check in found.checks:
        mark = styled("ok   ", fg="green") if check.ok else styled("FAULT", fg="red", bold=True)
        say(f"{mark}  {check.name:15} {printable(check.detail)}")
    _list("Stale", found.stale)
    _list("Skipped", [f"{each.path}: {each.reason}" for each in status.problems if each.skipped])
    _list("Read in part", [f"{each.path}: {each.reason}" for each in status.problems if not each.skipped])
    if history["p50_ms"] is not None:
        times = f"median {history['p50_ms']:.0f} ms, 95th percentile {history['p95_ms']:.0f} ms"
        say(f"\nSearches in the history: {history['searches']:,}; {times}")
    _list("Queries that found nothing", history["found_nothing"])
    return 0 if found.ok else 1


def _list(heading: str, lines: Sequence[str]) -> None:
    if lines:
        say(f"\n{styled(heading, bold=True)}")
    for line in lines:
        say(f"  {printable(line)}")
