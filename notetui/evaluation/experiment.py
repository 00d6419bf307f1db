"""One evaluation from start to end."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from notetui.errors import NotetuiError, QueryError
from notetui.evaluation import checks, files, pooling, unanswerable
from notetui.evaluation.arms import Arm
from notetui.evaluation.datasets import DataSet, JudgedQuery
from notetui.evaluation.report import Report, write_trec
from notetui.evaluation.workspace import keep_out, workspace_of
from notetui.indexing.events import Listener
from notetui.library import Library
from notetui.notices import Notice
from notetui.search.results import Request
from notetui.settings import RankingSettings

_RUN_DEPTH = 100
_OPENING_CHARACTERS = 200


class Options(Struct, frozen=True):
    """The flags of `notetui eval`, by their names."""

    k: int = 10
    checks: bool = False
    off_topic: Path | None = None
    grades: Path | None = None
    pool: Path | None = None
    runs: Path | None = None
    work: Path | None = None


def evaluate(data: DataSet, arms: Sequence[Arm], options: Options, listener: Listener) -> Report:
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
    probes: checks.Probes = {}
    with workspace_of(data, options.work, listener) as workspace:
        report = Report(workspace, arms, queries, options.k)
        for group in _sharing_a_library(arms):
            with workspace.admitted(group, queries) as libraries:
                # Query by query, so that the arms share its vector while it is cached.
                for query, (arm, library) in product(queries, libraries):
                    _ask(report, query, arm, library, pooled=pooling.DEPTH if options.pool else 0)
                if checking:
                    probes = probes or checks.drawn(libraries[0][1], off_topic, [each.text for each in report.measured])
                    report.checks |= checks.run(libraries, probes, literal=data.is_corpus)
    if options.runs:
        write_trec(options.runs, report.rankings, queries)
    if options.pool:
        pooling.require_replaceable(options.pool, data)  # it may have been filled in meanwhile
        count = pooling.write(options.pool, report)
        listener(Notice(f"Wrote the pairs to judge ({count:,}) to {options.pool}. Hand it back with --grades."))
    return report


def _ask(report: Report, query: JudgedQuery, arm: Arm, library: Library, *, pooled: int) -> None:
    workspace, rows = report.workspace, []
    try:
        rows = library.order(Request(query.text, arm.mode, literal=workspace.data.is_corpus), max(report.k, _RUN_DEPTH))
    except QueryError as error:
        report.refused[query.id] = str(error)
    report.rankings[arm.name][query.id] = [(workspace.judged_id(row), score) for row, score in rows]
    for row, _ in rows[:pooled]:
        if (id := workspace.judged_id(row)) not in report.descriptions:
            note = library.note(row)
            report.descriptions[id] = note.title, " ".join(note.prose.split())[:_OPENING_CHARACTERS]


def _sharing_a_library(arms: Sequence[Arm]) -> list[list[Arm]]:
    """Only the ranking's settings can be changed in an open library."""
    groups: dict[str, list[Arm]] = {}
    for arm in arms:
        groups.setdefault(repr(replace(arm.settings, ranking=RankingSettings())), []).append(arm)
    return list(groups.values())
