"""`notetui index`, `notetui rebuild` and `notetui indexes`."""

import threading
import time
from collections.abc import Callable, Sequence

import click
from msgspec.structs import asdict

from notetui import locations
from notetui.cli.options import folders, json_flag, notes_argument
from notetui.cli.progress import reporting
from notetui.cli.terminal import counted, say, say_json, tell
from notetui.folders import Named
from notetui.indexing.job import Changes
from notetui.library import Library
from notetui.library.indexes import cached
from notetui.note import Problem
from notetui.operating_system import true_path
from notetui.text.display import printable

_LISTED = 5

_text_only = click.option("--text-only", is_flag=True, help="Leave the vectors and pictures for later.")


@click.command(short_help="Bring the index up to date.")
@notes_argument
@_text_only
@click.option("--watch", is_flag=True, help="Keep running, and follow edits.")
@folders
@json_flag
def index(text_only: bool, watch: bool, notes: Named | None, index: str | None, as_json: bool) -> int:
    """Bring the index up to date, vectors included. It can be interrupted, and takes up where it ended.

    \b
    Examples:
      notetui index ~/notes
      notetui index ~/work ~/private
      notetui index --watch
    """
    with reporting() as listener, Library(notes, index, listener=listener) as library:
        _summarised(library, lambda: library.sync(vectors=not (text_only or watch)), as_json)
        if watch:
            tell(f"Following edits in {library.folders}. Ctrl+C stops.")
            library.follow(threading.Event(), vectors=not text_only)
    return 0


@click.command(short_help="Build a new index and swap it in.")
@notes_argument
@_text_only
@click.option("--reembed", is_flag=True, help="Make every vector again, in place of reusing the verified ones.")
@folders
@json_flag
def rebuild(text_only: bool, reembed: bool, notes: Named | None, index: str | None, as_json: bool) -> int:
    """Build a new index beside the old one, and swap it in. Searches go on meanwhile. This mends any damage.

    \b
    Example, for cron:
      0 4 * * *  notetui rebuild ~/notes
    """
    if text_only and reembed:
        raise click.UsageError("--text-only makes no vectors, and --reembed makes them all. Give one.")
    with reporting() as listener, Library(notes, index, listener=listener, moving=True) as library:
        _summarised(library, lambda: library.rebuild(vectors=not text_only, reembed=reembed), as_json)
    return 0


@click.command(short_help="List or remove the indexes in the cache.")
@click.option("--prune", is_flag=True, help="Remove those whose folders are gone.")
@click.option("--remove", type=click.Path(readable=False), metavar="DIR", help="Remove those that hold this folder.")
@json_flag
def indexes(prune: bool, remove: str | None, as_json: bool) -> int:
    """List the indexes in the cache, with their folders, sizes and last use. Notes, history and judgements stay.

    \b
    Examples:
      notetui indexes --prune
      notetui indexes --remove ~/old-notes
    """
    if remove == "":
        raise click.UsageError("The name after --remove is empty. Give the notes folder.")
    named = true_path(locations.expanded(remove)) if remove else None
    chosen = list(cached(evaluations=True))
    if is_removing := prune or bool(named):
        chosen = [
            each
            for each in chosen
            if (prune and each.is_orphan) or named in (*each.folders.roots, true_path(each.path))
        ]
    rows = [each.to_dict() for each in chosen]
    for each, row in zip(chosen, rows, strict=True):
        if is_removing:
            each.remove()
        if not as_json:
            what = (str(each.folders) or f"{each.path} (its folders are not known)") + " (gone)" * row["gone"]
            say(printable(f"{'Removed ' * is_removing}{row['bytes'] / 1e6:8.1f} MB  {row['last_used'][:10]}  {what}"))
    if as_json:
        say_json({"removed" if is_removing else "indexes": rows})
    elif not rows:
        tell(
            f"There is no index {f'of {named}' if named else 'to prune' if prune else 'yet'} in {locations.indexes()}."
        )
    return int(bool(named and not rows))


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
