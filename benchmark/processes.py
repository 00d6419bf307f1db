"""Rows that run the installed command, from its start to its exit."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmark import launcher
from benchmark.bench import Bench
from benchmark.figures import MB, Figure
from notetui.errors import NotetuiError


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def first_run(bench: Bench) -> Iterator[Figure]:
    tiny = bench.scratch / "tiny"
    tiny.mkdir()
    (tiny / "note.md").write_text("---\ntags: [warm]\n---\n# Compiles the code\n\nAs installing does.\n")
    _run(tiny, bench.scratch / "tiny-index", "index", "--text-only")
    index = bench.scratch / "first-index"
    cost = _run(bench.set.notes, index, "index", "--text-only")
    if not bench.index.exists():
        index.rename(bench.index)
    figure = Figure("first run, until all text is searchable", "s", cost.seconds)
    yield figure.held_to("value", bench.scaled(bench.targets.first_run) / 1000)
    yield Figure("memory of the first run", "MB", cost.megabytes)


def text_process(bench: Bench) -> Iterator[Figure]:
    # With its vectors, as a user's index has them.
    notes, index = bench.library.notes, bench.library.index
    queries = bench.queries[: max(bench.samples // (20 if bench.is_large else 10), 1)]
    _, *costs = (_run(notes, index, "search", "--mode", "text", "--", query) for query in [queries[0], *queries])
    figure = Figure.of_times("search --mode text, whole process", [cost.seconds for cost in costs])
    yield figure.held_to("value", bench.scaled(bench.targets.text_process))
    memory = Figure("memory of a text search, peak", "MB", max(cost.megabytes for cost in costs))
    yield memory.held_to("value", bench.targets.text_process_mb)


def command() -> str:
    found = shutil.which("notetui", path=sysconfig.get_path("scripts"))
    if not found:
        raise NotetuiError("notetui is not installed for this Python. Run `pip install -e '.[bench]'`.")
    return found


def environment(notes: Path, index: Path) -> dict[str, str]:
    # An installed package has its bytecode, without which every import is several times slower.
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return {**kept, "NOTETUI_NOTES": str(notes), "NOTETUI_INDEX": str(index)}


def _run(notes: Path, index: Path, *arguments: str) -> Cost:
    launch = [sys.executable, "-I", "-S", launcher.__file__, command(), *arguments]
    done = subprocess.run(launch, env=environment(notes, index), capture_output=True, text=True, check=True)
    status, seconds, peak = done.stdout.split()
    # A search that finds nothing ends with 1, and so does a crash.
    if status not in ("0", "1") or "Traceback" in done.stderr:
        raise NotetuiError(f"`notetui {' '.join(arguments)}` ended with status {status}: {done.stderr.strip()}")
    return Cost(float(seconds), int(peak) / MB)
