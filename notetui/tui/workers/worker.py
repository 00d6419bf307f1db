"""Threads that serve only the latest job. Textual's workers run on when cancelled, and hold up quitting."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from notetui.errors import Abandoned
from notetui.tui.model.replies import Reply

Job = Iterator[Reply | None]
"""A generator. It is dropped at any yield if a newer job waits, so a long one yields None now and then."""


@dataclass
class Finished(Reply):
    worker: "Worker"
    number: int
    failure: BaseException | None


class Worker:
    def __init__(self, name: str, post: Callable[[Reply], object]) -> None:
        self._post = post
        self._changed = threading.Condition()
        self._waiting: tuple[Job, float] | None = None
        self._closed = False
        self._submitted = self._finished = 0
        self._thread = threading.Thread(target=self._serve, name=f"notetui-{name}", daemon=True)

    @property
    def busy(self) -> bool:
        """Until the UI has handled all that the latest job posted."""
        return self._finished != self._submitted

    def submit(self, job: Job, *, rest: float = 0) -> None:
        """The job starts after `rest` seconds, unless another has taken its place by then."""
        with self._changed:
            self._waiting = (job, rest)
            self._submitted += 1
            self._changed.notify()
        if self._submitted == 1:
            self._thread.start()

    def cancel(self) -> None:
        if self.busy:
            self.submit(iter(()))

    def finish(self, reply: Finished) -> None:
        self._finished = reply.number
        if reply.failure:
            raise RuntimeError(f"{self._thread.name} failed with {reply.failure!r}") from reply.failure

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
                self._changed.wait_for(self.is_superseded)
                if self._closed or self._waiting is None:
                    return
                (job, rest), self._waiting, number = self._waiting, None, self._submitted
                if self._changed.wait_for(self.is_superseded, rest):
                    continue
            self._post(Finished(self, number, self._run(job)))

    def _run(self, job: Job) -> BaseException | None:
        try:
            for reply in job:
                if reply:
                    self._post(reply)
                if self.is_superseded():
                    break
        except Abandoned:
            pass
        except BaseException as failure:  # a panic in tantivy is no Exception, and would leave the UI waiting for ever
            return failure
        return None
