"""A script that prepares or searches an index with whichever notetui its environment gives, this one or an earlier.

Searches go through the public API. Preparing uses that version's own `benchmark` package, which knows its internals.
"""

import json
import sys
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import notetui
from benchmark import trust
from notetui.errors import NotetuiError
from notetui.indexing.events import STAGE_NAMES, Event, Progress
from notetui.indexing.job import Job
from notetui.library import Library
from notetui.store.folder import IndexFolder


def answer(mode: str) -> None:
    """For each query on standard input, prints the seconds that its first page took."""
    with notetui.open() as notes:
        for line in sys.stdin:
            query = json.loads(line)
            start = time.perf_counter()
            page = notes.search(query, mode)
            seconds = time.perf_counter() - start
            # A hybrid that had fallen back on text would look fast.
            if mode != "text" and page.vector_coverage < 1:
                sys.exit(f"The vector side is not working. {' '.join(page.warnings)}")
            print(seconds, flush=True)


def prepare(vectors: str, *others: str) -> None:
    """`vectors` is none, real or synthetic. As many as can be are copied from the other indexes."""
    with Library(listener=_Teller()) as library:
        library.sync(vectors=False)
        if vectors == "none":
            return
        lenders = [Path(other) for other in others if _can_open(Path(other))]
        library.lenders = lenders
        library._embedding(Job(lambda _: None))  # which borrows, and embeds nothing yet
        if vectors == "synthetic":
            from benchmark.vectors import make_up
            from notetui.models.loader import Models

            make_up(library.index, Models(library.settings.model, lambda *_: None).embedder(download=True), lenders)
        library.sync()


def first_vectors() -> None:
    """A first run, which ends when it turns from the notes' openings to their passages. A few notes get no openings."""
    stages = set()

    def listener(event: Event) -> None:
        if isinstance(event, Progress):
            stages.add(event.stage)
            if {"openings", "passages"} <= stages:
                raise SystemExit

    with Library(listener=listener) as library:
        library.sync()


def _can_open(index: Path) -> bool:
    """An earlier notetui refuses the index of a later one."""
    with suppress(NotetuiError):
        return IndexFolder(index).manifest() is not None
    return False


class _Teller:
    """Preparing can take many minutes, so it says how far it has got now and then."""

    def __init__(self) -> None:
        self._told = time.monotonic()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress) and time.monotonic() - self._told > 20:
            self._told = time.monotonic()
            print(f"{STAGE_NAMES[event.stage]}: {event.done:,} of {event.total:,}", file=sys.stderr)


if __name__ == "__main__":
    task, vectors, *arguments = sys.argv[1:]
    with trust.any_vectors() if vectors == "synthetic" else nullcontext():
        if task == "prepare":
            prepare(vectors, *arguments)
        elif task == "answer":
            answer(*arguments)
        else:
            first_vectors()
