"""One evaluation from start to end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from notetui.errors import NotetuiError, QueryError
from notetui.evaluation import checks, files, pooling, report, runs, unanswerable
from notetui.evaluation.arms import Arm
from notetui.evaluation.datasets import DataSet, JudgedQuery
from notetui.evaluation.workspace import Workspace, keep_out, workspace_of
from notetui.indexing.events import Listener
from notetui.library import Library
from notetui.notices import Notice
from notetui.search.results import Request
from notetui.settings import RankingSettings

_RUN_DEPTH = 100
_OPENING_CHARACTERS = 200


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
    with workspace_of(data, options.work, listener) as workspace:
        found = _collect(workspace, arms, queries, options, off_topic if checking else None)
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


def _collect(
    workspace: Workspace,
    arms: Sequence[Arm],
    queries: list[JudgedQuery],
    options: Options,
    off_topic: Sequence[str] | None,
) -> runs.Runs:
    """Without `off_topic`, the checks that need no labels are left out."""
    found = runs.Runs({arm.name: {} for arm in arms})
    literal, depth = workspace.data.is_corpus, max(options.k, _RUN_DEPTH)
    probes: checks.Probes = {}

    def ask(query: JudgedQuery, arm: Arm, library: Library) -> None:
        try:
            rows = library.order(Request(query.text, arm.mode, literal=literal), depth)
        except QueryError as error:
            rows = []
            found.refused[query.id] = str(error)
        found.rankings[arm.name][query.id] = [(workspace.judged_id(row), score) for row, score in rows]
        for row, _ in rows[: pooling.DEPTH] if options.pool else ():
            if (id := workspace.judged_id(row)) not in found.descriptions:
                note = library.note(row)
                found.descriptions[id] = note.title, " ".join(note.prose.split())[:_OPENING_CHARACTERS]

    for group in _sharing_a_library(arms):
        with workspace.library(group[0].settings, vectors=any(arm.uses_vectors for arm in group)) as library:
            found.ids.update(workspace.judged_id(id) for id, _ in library.titles())
            runs.require_notes(found.ids, queries, library)
            tuned = [(arm, library.tuned(arm.settings.ranking)) for arm in group]
            for arm, each in tuned:
                runs.admit(arm, each)
            # Query by query, so that the arms share its vector while it is cached.
            for query, (arm, each) in product(queries, tuned):
                ask(query, arm, each)
            if off_topic is not None:
                probes = probes or checks.drawn(library, off_topic, [each.text for each in queries if each.answerable])
                found.checks |= checks.run(tuned, probes, literal=literal)
            # Hybrid falls back on text without raising, so a side that died on the way would go unseen.
            for arm, each in tuned:
                runs.admit(arm, each)
    return found


def _sharing_a_library(arms: Sequence[Arm]) -> list[list[Arm]]:
    """Only the ranking's settings can be changed in an open library."""
    groups: dict[str, list[Arm]] = {}
    for arm in arms:
        groups.setdefault(repr(replace(arm.settings, ranking=RankingSettings())), []).append(arm)
    return list(groups.values())
