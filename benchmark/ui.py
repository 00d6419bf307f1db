"""Rows that drive the real UI, in a process of its own on a terminal. It gets a copy of the index, which it writes."""

import json
import shutil
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from msgspec.structs import replace

from benchmark import targets, terminal
from benchmark.bench import Bench
from benchmark.figures import MB, Figure
from benchmark.typist import SAVED, Task
from benchmark.versions import TODAY, Version, python
from notetui.errors import NotetuiError
from notetui.store.folder import IndexFolder

_RARE_KEY = "ѯ"
_PATIENCE = 60


def start(bench: Bench) -> Iterator[Figure]:
    indexes = {version: _copy(bench, version) for version in bench.versions}
    _, *rounds = (
        [_time_to_a_key(bench, *each) for each in indexes.items()] for _ in range(max(bench.samples // 40, 1) + 1)
    )
    ours, *theirs = bench.of_rounds("start to a prompt that takes keys", rounds)
    yield from bench.beside(ours.held_to("value", targets.START), theirs)


def keys(bench: Bench) -> Iterator[Figure]:
    """Each release is driven by its own typist."""
    ours, *theirs = (
        _key_press(
            bench, each.named("key press to text hits"), _drive(bench, _copy(bench, each), "idle", bench.samples, each)
        )
        for each in bench.versions
    )
    yield from bench.beside(ours, theirs, no_slower_than="1.1")


def keys_indexing(bench: Bench) -> Iterator[Figure]:
    count = max(bench.samples // 2, 1)
    yield _key_press(
        bench, "key press to text hits, in a first run", _drive(bench, bench.empty_index(TODAY), "indexing", count)
    )
    folder = IndexFolder(_copy(bench))
    if manifest := folder.manifest():
        folder.publish(replace(manifest, vectors={}))
    yield _key_press(bench, "key press to text hits, while embedding", _drive(bench, folder.path, "indexing", count))


def saved_note(bench: Bench) -> Iterator[Figure]:
    try:
        seconds = _drive(bench, _copy(bench), "saved", max(bench.samples // 20, 1))
    finally:
        (bench.set.notes / SAVED).unlink(missing_ok=True)
    figure = Figure.of_times("a saved note is found in the open UI", seconds)
    yield figure.held_to("value", bench.targets.saved_note)


def memory(bench: Bench) -> Iterator[Figure]:
    count = bench.samples * 5
    before, mapped_before, after, mapped_after = _drive(bench, _copy(bench), "memory", count)
    yield Figure("memory of the UI with vectors", "MB", max(before, after) / MB).held_to("value", bench.targets.ui_mb)
    growth = Figure(f"its growth in {count:,} searches", "MB", (after - before) / MB)
    yield growth.held_to("value", targets.UI_GROWTH_MB)
    if mapped_after:
        yield Figure("of that, pages of files, which the system may drop", "MB", (mapped_after - mapped_before) / MB)


def _key_press(bench: Bench, what: str, seconds: list[float]) -> Figure:
    return Figure.of_times(what, seconds).held_to("p95", bench.targets.key_press)


def _copy(bench: Bench, version: Version = TODAY) -> Path:
    return Path(shutil.copytree(bench.index(version), bench.empty_index(version)))


def _time_to_a_key(bench: Bench, version: Version, index: Path) -> float:
    """Until the command shows a key that was pressed as it started."""
    started = time.perf_counter()
    with terminal.running(python("-m", "notetui"), version.environment(bench.set.notes, index)) as ui:
        ui.type(_RARE_KEY)
        while _RARE_KEY.encode() not in ui.tail:
            if not ui.read(1) or time.perf_counter() - started > _PATIENCE:
                raise NotetuiError(f"The UI did not take a key. Its last output: {ui.tail[-600:]!r}")
        return time.perf_counter() - started


def _drive(bench: Bench, index: Path, name: str, count: int, version: Version = TODAY) -> list[float]:
    file = bench.scratch / "task.json"
    file.write_text(json.dumps(asdict(Task(name, count, bench.all_queries[:1000], bench.synthetic))))
    command = python("-m", "benchmark.typist", file)
    with terminal.running(command, version.environment(bench.set.notes, index)) as ui:
        while ui.read(1):
            pass
    result = json.loads(file.read_text())
    if "values" not in result:
        raise NotetuiError(f"Driving the UI failed: {result.get('error') or ui.tail[-2000:]!r}")
    return [float(value) for value in result["values"]]
