"""One evaluation from start to end."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from notetui import locations
from notetui.errors import NotetuiError
from notetui.evaluation import files, pooling, report, runs, trec, unanswerable
from notetui.evaluation.arms import Arm
from notetui.evaluation.datasets import DataSet
from notetui.evaluation.workspace import Workspace
from notetui.indexing.events import Listener
from notetui.notices import Notice

_RUN_DEPTH = 100


@dataclass(frozen=True)
class Options:
    """The flags of `notetui eval`, by their names."""

    k: int = 10
    checks: bool = False
    off_topic: Path | None = None
    grades: Path | None = None
    pool: Path | None = None
    runs: Path | None = None
    work: Path | None = None


def evaluate(data: DataSet, arms: Sequence[Arm], options: Options, listener: Listener) -> report.Report:
    """The first arm is the baseline."""
    # Whatever can be refused is refused before the long part.
    _keep_out(data, {"--work": options.work, "--pool": options.pool, "--runs": options.runs})
    if options.grades:
        count = pooling.hand_back(options.grades, data)
        listener(Notice(f"Saved the grades of {options.grades} ({count:,}) in {data.judgements.file}."))
    if options.pool:
        pooling.require_replaceable(options.pool, data)
    queries = data.queries()
    if not queries and (options.pool or options.runs):
        raise NotetuiError(
            "There are no queries to run. Judge results in the UI, or name a file with one on each line."
        )
    off_topic = files.queries_in(options.off_topic) if options.off_topic else unanswerable.OFF_TOPIC
    checking = options.checks or options.off_topic or not queries
    plan = runs.Plan(
        arms,
        queries,
        literal=data.is_corpus,
        depth=max(options.k, _RUN_DEPTH),
        pool_depth=pooling.DEPTH if options.pool else 0,
        off_topic=off_topic if checking else None,
    )
    with work_folder(data, options.work) as work:
        found = runs.collect(plan, Workspace(data, work, listener))
    if options.runs:
        trec.write(options.runs, found.rankings, queries)
    if options.pool:
        pooling.require_replaceable(options.pool, data)  # it may have been filled in meanwhile
        count = pooling.write(options.pool, queries, found)
        listener(Notice(f"Wrote the pairs to judge ({count:,}) to {options.pool}. Hand it back with --grades."))
    made = report.build(data.folder, arms, queries, found, options.k)
    if data.is_fixed and data.judgements.all():
        added = f"The set's judgements are joined by yours, from {data.judgements.file}."
        made = replace(made, warnings=[*made.warnings, added])
    return made


@contextmanager
def work_folder(data: DataSet, named: Path | None) -> Iterator[Path]:
    """An index of the user's notes holds their text, so it is kept only in a folder that they named for that."""
    work = named or locations.evaluations()
    _keep_out(data, {"--work": work})
    if named or data.is_corpus:
        yield work
        return
    own = work / locations.label(data.folder)
    with FileLock(own.with_suffix(".lock"), mode=0o600):  # another run would find its index gone
        try:
            yield work
        finally:
            shutil.rmtree(own, ignore_errors=True)


def _keep_out(data: DataSet, written: dict[str, Path | None]) -> None:
    """A corpus is not searched in place, so only notes and the user's index need this."""
    guarded = [*(("notes folder", root) for root in (data.notes.roots if data.notes else ())), ("index", data.index)]
    for flag, path in written.items():
        for what, folder in guarded:
            if path and folder and path.resolve().is_relative_to(folder.resolve()):
                raise NotetuiError(f"{path} is inside the {what} {folder}. Name a place outside it with {flag}.")
