"""Rows of queries, and the size of the index.

Each query goes to the baseline and to each version in turn, so that a slow minute of the machine slows them alike.
A version answers from a new process, which is asked no query twice.
"""

import json
import math
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path

from benchmark import baselines, sets, targets, vectors
from benchmark.bench import DRIVER, Bench
from benchmark.figures import MB, Figure
from benchmark.versions import Version, python
from notetui.errors import NotetuiError
from notetui.query import filter_text
from notetui.search.results import Mode

_FILTER_SHARES = (0.5, 0.1, 0.01)
_WARM_UP = 5


def text(bench: Bench) -> Iterator[Figure]:
    yield from _against_fts5(bench, "text query with snippets", "text", [""], targets.TEXT_OF_FTS5)


def languages(bench: Bench) -> Iterator[Figure]:
    what = "text query in other languages"
    if not bench.foreign:
        yield Figure.of_times(what, [])
        return
    _, rounds = _in_turns(bench.in_other_languages(), lambda _: None, "text", [""])
    ours, *theirs = bench.of_rounds(what, rounds)
    yield from bench.beside(ours, theirs, targets.SEARCHES_AS)


def hybrid(bench: Bench) -> Iterator[Figure]:
    yield from _against_fts5(bench, "hybrid query", "hybrid", [""], targets.HYBRID_OF_FTS5)
    release = targets.SEARCHES_AS if bench.is_large else ""
    yield from _against_fts5(
        bench, "hybrid query, filtered", "hybrid", _filters(bench), targets.HYBRID_OF_FTS5, release
    )


def vector(bench: Bench) -> Iterator[Figure]:
    stored = vectors.stored(bench.index(), bench.embedder)
    with baselines.vec(bench.set.folder / "baselines" / f"vec-{bench.vectors}.db", stored) as search:
        seconds, rounds = _in_turns(bench, lambda query: search(bench.embedder.query(query)), "vector", [""])
    yield (baseline := Figure.of_times("baseline: sqlite-vec query", seconds))
    ours, *theirs = bench.of_rounds("vector query with snippets", rounds)
    ours = ours.over(baseline, "sqlite-vec")
    yield from bench.beside(_of_chats(bench, ours) or ours, theirs)


def size(bench: Bench) -> Iterator[Figure]:
    yield (notes := Figure("the notes' text", "MB", bench.set.text_bytes / MB))
    for version in bench.versions:
        index = bench.index(version)
        for part, pattern in (("text", "text-*/**/*"), ("vectors", "*.vectors"), ("graph", "*.graph")):
            yield Figure(version.named(f"on disk: {part}"), "MB", _megabytes(index, pattern)).over(notes, "the text")
        whole = Figure(version.named("whole index on disk"), "MB", _megabytes(index, "**/*")).over(notes, "the text")
        yield whole if version.name else whole.held_to("ratio", targets.INDEX_OF_TEXT)


@contextmanager
def answering(version: Version, notes: Path, index: Path, mode: Mode, vectors: str) -> Iterator[Callable[[str], float]]:
    """A function from a query to the seconds that the version takes over it."""
    command, pipe = python(DRIVER, "answer", vectors, mode), subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=version.environment(notes, index)) as driver:

        def seconds(query: str) -> float:
            assert driver.stdin and driver.stdout
            print(json.dumps(query), file=driver.stdin, flush=True)
            if not (line := driver.stdout.readline()):
                raise NotetuiError(version.named(f"the {mode} search for {query!r} failed."))
            return float(line)

        yield seconds


def _against_fts5(
    bench: Bench, what: str, mode: Mode, filters: Sequence[str], target: float, release: str = ""
) -> Iterator[Figure]:
    with baselines.fts5(bench.set.folder / "baselines" / "fts5.db", sets.read(bench.set.notes)) as search:
        seconds, rounds = _in_turns(bench, search, mode, filters)
    yield (baseline := Figure.of_times("baseline: FTS5 query with snippets", seconds))
    ours, *theirs = (figure.over(baseline, "FTS5") for figure in bench.of_rounds(what, rounds))
    yield from bench.beside(_of_chats(bench, ours) or ours.held_to("ratio", target), theirs, release)


def _in_turns(
    bench: Bench, baseline: Callable[[str], object], mode: Mode, filters: Sequence[str]
) -> tuple[list[float], list[list[float]]]:
    """For each query, the seconds of the baseline, which gets no filter, and those of each version."""
    indexes = {version: bench.index(version, vectors=mode != "text") for version in bench.versions}
    # These load code and files. The added word keeps them from being cached answers to any that is measured.
    warm_up = [f"{query} again" for query in bench.all_queries[-_WARM_UP:]]
    seconds, rounds = [], []
    with ExitStack() as stack:
        askers = [
            stack.enter_context(answering(version, bench.set.notes, index, mode, bench.vectors))
            for version, index in indexes.items()
        ]
        for query, filter in zip(warm_up + bench.queries, cycle(filters)):
            start = time.perf_counter()
            baseline(query)
            seconds.append(time.perf_counter() - start)
            rounds.append([ask(f"{filter} {query}".strip()) for ask in askers])
    return seconds[len(warm_up) :], rounds[len(warm_up) :]


def _megabytes(index: Path, pattern: str) -> float:
    return sum(file.stat().st_size for file in index.glob(pattern) if file.is_file()) / MB


def _filters(bench: Bench) -> list[str]:
    """The folders or tags nearest to a half, a tenth and a hundredth of the notes, as each takes another path."""
    shares = {filter_text("tag", [tag]): count for tag, count in bench.library.facets("tag")}
    shares |= {filter_text("path", [path]): count for path, count in bench.library.facets("path")}
    return [
        min(shares, key=lambda each: abs(math.log(shares[each] / bench.set.count / share))) for share in _FILTER_SHARES
    ]


def _of_chats(bench: Bench, figure: Figure) -> Figure | None:
    return figure.held_to("p95", targets.query_of_chats(bench.set.count)) if bench.set.kind == "chats" else None
