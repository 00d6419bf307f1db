"""Threads that serve only the latest job. Textual's workers run on when cancelled, and hold up quitting."""

import threading
from collections.abc import Callable, Iterator

from notetui.errors import Abandoned
from notetui.tui.model.replies import Failed, Reply

Job = Iterator[Reply | None]
"""A generator. It is dropped at any yield if a newer job waits, so a long one yields None now and then."""


class Worker:
    def __init__(self, name: str, post: Callable[[Reply], object]) -> None:
        self._post = post
        self._changed = threading.Condition()
        self._waiting: tuple[Job, float] | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name=f"notetui-{name}", daemon=True)
        self.busy = False

    def submit(self, job: Job, *, rest: float = 0) -> None:
        """The job starts after `rest` seconds, unless another has taken its place by then."""
        with self._changed:
            self._waiting, self.busy = (job, rest), True
            self._changed.notify()
        if self._thread.ident is None:
            self._thread.start()

    def cancel(self) -> None:
        if self.busy:
            self.submit(iter(()))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def is_superseded(self) -> bool:
        """Whether the job that runs is no longer wanted."""
        return self._closed or self._waiting is not None

    def _serve(self) -> None:
        while True:
            with self._changed:
                self.busy = self._waiting is not None
                self._changed.wait_for(self.is_superseded)
                if self._closed or self._waiting is None:
                    return
                (job, rest), self._waiting = self._waiting, None
                if self._changed.wait_for(self.is_superseded, rest):
                    continue
            self._run(job)

    def _run(self, job: Job) -> None:
        try:
            for reply in job:
                if reply:
                    self._post(reply)
                if self.is_superseded():
                    break
        except Abandoned:
            pass
        except BaseException as failure:  # a panic in tantivy is no Exception, and would leave the UI waiting for ever
            self._post(Failed(self._thread.name, failure))
