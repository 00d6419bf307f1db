"""One evaluation from start to end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from notetui.errors import NotetuiError
from notetui.evaluation import files, pooling, report, runs, unanswerable
from notetui.evaluation.arms import Arm
from notetui.evaluation.datasets import DataSet
from notetui.evaluation.workspace import Workspace, keep_out, work_folder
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
    keep_out(data, {"--work": options.work, "--pool": options.pool, "--runs": options.runs})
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
        runs.write_trec(options.runs, found.rankings, queries)
    if options.pool:
        pooling.require_replaceable(options.pool, data)  # it may have been filled in meanwhile
        count = pooling.write(options.pool, queries, found)
        listener(Notice(f"Wrote the pairs to judge ({count:,}) to {options.pool}. Hand it back with --grades."))
    made = report.build(data.folder, arms, queries, found, options.k)
    if data.is_fixed and data.judgements.all():
        added = Notice(f"The set's judgements are joined by yours, from {data.judgements.file}.", "advice")
        made = replace(made, warnings=[*made.warnings, added])
    return made
