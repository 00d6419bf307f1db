"""Rows that run a whole process, from its start to its exit."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmark import launcher, targets, vectors
from benchmark.bench import DRIVER, Bench
from benchmark.figures import MB, Figure
from benchmark.versions import TODAY, Version, python
from notetui.errors import NotetuiError

INDEX_TEXT = python("-m", "notetui", "index", "--text-only")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the process, or of the largest that it started."""
    status: int


def first_run(bench: Bench) -> Iterator[Figure]:
    tiny = bench.scratch / "tiny"
    tiny.mkdir()
    (tiny / "note.md").write_text("---\ntags: [warm]\n---\n# Compiles the code\n\nAs installing does.\n")
    costs: dict[Version, list[Cost]] = {version: [] for version in bench.versions}
    for version in costs:
        run(version, tiny, bench.empty_index(version), INDEX_TEXT)
    for _ in range(2 if bench.samples >= 100 and not bench.is_large else 1):
        for version, found in costs.items():
            index = bench.empty_index(version)
            found.append(run(version, bench.set.notes, index, INDEX_TEXT))
            if not bench.kept_index(version).exists():
                index.rename(bench.kept_index(version))
    ours, *theirs = (
        Figure(version.named("first run, until all text is searchable"), "s", fmean(cost.seconds for cost in found))
        for version, found in costs.items()
    )
    bench.first_runs = {version.name: figure for version, figure in zip(bench.earlier, theirs, strict=True)}
    yield from bench.beside(ours, theirs, targets.INDEXES_AS)
    for version, found in costs.items():
        yield Figure(version.named("memory of its largest process"), "MB", max(cost.megabytes for cost in found))


def first_vectors(bench: Bench) -> Iterator[Figure]:
    fingerprint, index = bench.embedder.fingerprint, bench.empty_index(TODAY)  # the download is not timed
    cost = run(TODAY, bench.set.notes, index, python(DRIVER, "first-vectors", "real"))
    if lacking := vectors.notes_without(index, fingerprint):
        raise NotetuiError(f"{lacking:,} notes have no vector, though the first vectors were said to be made.")
    figure = Figure("first run, until every note has a vector", "s", cost.seconds)
    if text := bench.first_runs.get(targets.SEARCHES_AS):
        figure = figure.over(text, f"{targets.SEARCHES_AS}'s text").held_to("ratio", targets.FIRST_VECTORS_OF_TEXT)
    yield figure


def text_process(bench: Bench) -> Iterator[Figure]:
    queries = bench.queries[: max(bench.samples // (20 if bench.is_large else 10), 1)]
    indexes = {version: bench.index(version, vectors=False) for version in bench.versions}
    _, *rounds = (
        [run(version, bench.set.notes, index, command) for version, index in indexes.items()]
        for command in (python("-m", "notetui", "search", "--mode=text", "--", q) for q in [queries[0], *queries])
    )
    seconds = [[cost.seconds for cost in costs] for costs in rounds]
    ours, *theirs = bench.of_rounds("search --mode text, whole process", seconds)
    yield from bench.beside(ours.held_to("value", bench.targets.text_process), theirs, targets.SEARCHES_AS)
    ours, *theirs = (
        Figure(version.named("memory of a text search, peak"), "MB", max(costs[n].megabytes for costs in rounds))
        for n, version in enumerate(indexes)
    )
    yield from bench.beside(ours.held_to("value", bench.targets.text_process_mb), theirs)


def run(version: Version, notes: Path, index: Path, command: Sequence[str]) -> Cost:
    launch = [sys.executable, "-I", "-S", launcher.__file__, *command]
    done = subprocess.run(launch, env=version.environment(notes, index), capture_output=True, text=True, check=True)
    status, seconds, peak = done.stdout.split()
    # A search that finds nothing ends with 1, and so does a crash.
    if status not in ("0", "1") or "Traceback" in done.stderr:
        raise NotetuiError(f"`{' '.join(command)}` ended with status {status}: {done.stderr.strip()}")
    return Cost(float(seconds), int(peak) / MB, int(status))
