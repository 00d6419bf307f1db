"""Following edits. A notification only says when to look: a scan says what has changed, so none can be missed."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from notetui.errors import NotetuiError, reason
from notetui.indexing.events import Published
from notetui.indexing.exclusions import IGNORE_FILE, OBSIDIAN_FILE
from notetui.indexing.job import Job, Stopped
from notetui.indexing.text import TextIndexer
from notetui.notices import Notice

_FIRST_BATCH = 2000
"""Files. A large first run is published in batches that double, so that search can start at once."""
_TICK = 0.4
_LEAST_BETWEEN_SCANS = 2.0
_RETRY_SECONDS = 60.0
_LAST_WAIT = 10.0
"""Seconds for the embedder to commit its batch. A download can't be stopped, and is not waited for."""


def follow(text: TextIndexer, embed: Callable[[Job], None] | None, job: Job) -> None:
    """Keep the index up to date until the job is stopped. A failure is told once, and tried again."""
    changed = threading.Event()
    worker = None
    if embed:
        worker = threading.Thread(
            target=_embed_on, args=(embed, changed, Job(job.listener, job.stop, polite=True)), daemon=True
        )
        worker.start()
    try:
        with suppress(Stopped):
            _follow_text(text, changed, job)
    finally:
        job.stop.set()
        changed.set()
        if worker:
            worker.join(_LAST_WAIT)


def _follow_text(text: TextIndexer, changed: threading.Event, job: Job) -> None:
    failure = ""
    seen: object = None
    due = 0.0
    for touched, notified in _ticks(text.folders.roots, job):
        try:
            # Nothing notifies of damage to the index, and meanwhile no search can be answered.
            if touched or time.monotonic() > due or not (failure or text.if_sound()):
                batch = _FIRST_BATCH
                while text.update(job, at_most=batch):
                    batch *= 2
                # Network drives and linked folders may notify of nothing, so look now and then in any case.
                took = min(text.scan_seconds, 1.0)
                due = time.monotonic() + (max(_LEAST_BETWEEN_SCANS, 50 * took) if notified else max(_TICK, 5 * took))
                failure = ""
            published = text.reader.folder.manifest_bytes()
            if published != seen:
                seen = published
                changed.set()
                job.listener(Published())
        except (Stopped, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # tantivy's panics are no `Exception`
            due = time.monotonic() + 2.0
            failure = _told(error, failure, job)


def _embed_on(embed: Callable[[Job], None], changed: threading.Event, job: Job) -> None:
    failure = ""
    changed.wait()
    while not job.stop.is_set():
        changed.clear()
        try:
            embed(job)
            failure = ""
        except Stopped:
            return
        except BaseException as error:
            failure = _told(error, failure, job)
        changed.wait(_RETRY_SECONDS)


def _told(error: BaseException, last: str, job: Job) -> str:
    """Even a bug is told, since a thread that died quietly would leave the index stale for good."""
    text = str(error) if isinstance(error, NotetuiError) else f"Indexing failed ({error!r}). Run `notetui doctor`."
    if text != last:
        job.listener(Notice(text))
        job.listener(Published())
    return text


def _ticks(roots: Sequence[Path], job: Job) -> Iterator[tuple[bool, bool]]:
    """Whether something was touched, and whether the system is notifying: at once, and then a few times a second."""
    yield True, False
    import watchfiles

    try:
        for changes in watchfiles.watch(
            *(list(filter(os.path.isdir, roots)) or roots),
            # While its own filter drops every event, it yields nothing, not even at its timeout.
            watch_filter=None,
            # It would poll on WSL, at more cost than our scan.
            force_polling=False,
            debounce=400,
            step=30,
            stop_event=job.stop,
            rust_timeout=int(_TICK * 1000),
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            yield any(_matters(PurePath(path), roots) for _, path in changes), True
    except (OSError, RuntimeError, ValueError) as error:
        job.listener(Notice(f"The system can't notify of edits ({reason(error)}), so the notes are being polled."))
    while not job.stop.wait(_TICK):
        yield False, False


def _matters(path: PurePath, roots: Sequence[Path]) -> bool:
    if path.as_posix().endswith((IGNORE_FILE, OBSIDIAN_FILE)):
        return True
    return any(path.is_relative_to(root) and "/." not in f"/{path.relative_to(root).as_posix()}" for root in roots)
