"""Runs the real UI on this process's terminal and uses it from a thread. `benchmark.ui` starts it with a task file."""

import json
import os
import queue
import random
import string
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace
from textual import events

from benchmark import trust
from benchmark.watched import WatchedApp
from notetui import settings
from notetui.library import Library
from notetui.tui.model.panes import TEXT
from notetui.tui.system import process

SAVED = "saved-by-the-benchmark.md"
_BETWEEN_KEYS = 0.12
"""Seconds: a hundred words a minute, so that the last key's vector search may still be running."""
_TYPED_CHARACTERS = 30
_PATIENCE = 120


@dataclass
class Task:
    name: str
    """One of the typist's public methods."""
    count: int
    queries: list[str]
    synthetic: bool


class Typist:
    def __init__(self, library: Library, task: Task) -> None:
        self._library, self._task = library, task
        self._painted: queue.Queue[float] = queue.Queue()
        self.app = WatchedApp(library, on_text_painted=lambda _, seconds: self._painted.put(seconds))

    def idle(self) -> list[float]:
        self._warm()
        return list(islice(self._keys(), self._task.count))

    def indexing(self) -> list[float]:
        """Only keys that are pressed while the UI shows progress count, and only once there are notes to find."""
        index = self.app.state.index
        self._until(lambda: index.status is not None and index.status.notes > 0)
        self._until(lambda: bool(index.progress) or self._is_complete())
        self._settle()
        seconds = []
        for each in islice(self._keys(), self._task.count):
            if index.progress:
                seconds.append(each)
            elif self._is_complete():
                break
        return seconds

    def saved(self) -> list[float]:
        """From saving a note to its hit, for a query that is already typed."""
        self._warm()
        draw, seconds = random.Random(0), []
        for _ in range(self._task.count):
            word = "".join(draw.choices(string.ascii_lowercase, k=14))
            self._search(word)
            time.sleep(0.5 + draw.random() / 2)  # out of step with any timer of the watcher's
            start = time.perf_counter()
            (self._library.notes / SAVED).write_text(f"# A new note\n\nIt holds the word {word}.\n")
            self._until(self._shows_saved_note)
            seconds.append(time.perf_counter() - start)
        return seconds

    def memory(self) -> list[float]:
        """`_resident` with everything loaded, and again after the searches."""
        self._warm()
        before = _resident()
        for number, query in enumerate(islice(cycle(self._task.queries), self._task.count)):
            # Each differs from all the others, so that every cache fills.
            self._search(f"{query} {number}")
        return [*before, *_resident()]

    def _is_complete(self) -> bool:
        status = self.app.state.index.status
        return status is not None and status.vector_coverage == 1

    def _shows_saved_note(self) -> bool:
        listing = self.app.state.panes.listings[TEXT]
        return listing is not None and any(hit.path == SAVED for hit in listing.hits)

    def _warm(self) -> None:
        self._until(lambda: self.app.state.index.status is not None)
        self._library.warm()
        # As long as the UI's own check for changes takes, which began earlier.
        self._library.sync(vectors=False)
        for query in self._task.queries[-3:]:
            self._search(query)

    def _keys(self) -> Iterator[float]:
        for query in cycle(self._task.queries):
            self._clear()
            for character in query[:_TYPED_CHARACTERS].strip():
                due = time.monotonic() + _BETWEEN_KEYS
                self.app.post_message(events.Key("space" if character == " " else character, character))
                yield self._painted.get(timeout=_PATIENCE)
                time.sleep(max(due - time.monotonic(), 0))

    def _search(self, query: str) -> None:
        self.app.post_message(events.Key("ctrl+u", None))
        self.app.post_message(events.Paste(query))
        self._settle()

    def _clear(self) -> None:
        self._search("")
        while not self._painted.empty():
            self._painted.get()

    def _settle(self) -> None:
        self.app.call_from_thread(self.app.settled)  # type: ignore[arg-type]

    def _until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"the UI did not get there in {_PATIENCE} s")
            time.sleep(0.01)


def _resident() -> list[float]:
    """Bytes at rest, when the UI has given back what it has freed. On Linux, also those that are pages of files."""
    time.sleep(process.TRIM_SECONDS + 0.5)
    if sys.platform == "linux":
        return [int(pages) * os.sysconf("SC_PAGE_SIZE") for pages in Path("/proc/self/statm").read_text().split()[1:3]]
    return [int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) * 1024, 0]


def main(file: Path) -> None:
    """Replaces the task in the file with its result."""
    task, own = Task(**json.loads(file.read_text())), settings.load()
    typist = Typist(Library(settings=replace(own, keys={}, ui=replace(own.ui, history=False))), task)

    def work() -> None:
        try:
            file.write_text(json.dumps({"values": getattr(typist, task.name)()}))
        except Exception:
            file.write_text(json.dumps({"error": traceback.format_exc()}))
        os._exit(0)  # without waiting for indexing

    threading.Thread(target=work, daemon=True).start()
    with process.responsive(), trust.any_vectors() if task.synthetic else nullcontext():
        typist.app.run()
    if typist.app.failure:
        raise typist.app.failure


if __name__ == "__main__":
    main(Path(sys.argv[1]))
