"""Running only the latest job of each kind.

A job is a coroutine on the UI's own thread, so it may change the state. It hands each slow step to another thread, and
is dropped between two steps as soon as it is no longer wanted. Textual's thread workers would run on to their end.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from notetui.errors import NotetuiError

_Job = Callable[..., Awaitable[None]]
_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


class Jobs:
    def __init__(self, changed: Callable[[], None], failed: Callable[[Exception], None]) -> None:
        """One of the two is called at the end of each job that was not dropped."""
        self._changed, self._failed = changed, failed
        self.running: dict[_Job, asyncio.Task[None]] = {}
        self._subjects: dict[_Job, tuple[object, ...]] = {}
        self._threads: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))

    def want(self, job: _Job, *subject: object) -> None:
        """Runs `job(*subject)` in place of the last, unless that had the same subject. A None among it wants no job."""
        if self._subjects.get(job) == subject:
            return
        self._subjects[job] = subject
        if last := self.running.pop(job, None):
            last.cancel()
        if None not in subject:
            self.running[job] = asyncio.create_task(self._run(job, subject))

    async def _run(self, job: _Job, subject: tuple[object, ...]) -> None:
        try:
            await job(*subject)
            if self.running.get(job) is asyncio.current_task():
                del self.running[job]
            self._changed()
        except Exception as failure:
            self._failed(failure)

    async def on(self, thread: str, step: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """Each name is a thread of its own, so that a quick kind of step never waits for a slow one."""

        def guarded() -> _Result:
            try:
                return step(*arguments)
            except NotetuiError:
                raise
            except BaseException as failure:  # a panic in tantivy is no Exception, and would leave the UI waiting
                raise RuntimeError(f"notetui-{thread} failed with {failure!r}") from failure

        return await asyncio.wrap_future(self._threads[thread].submit(guarded))

    def close(self) -> None:
        """It waits for no step."""
        for task in self.running.values():
            task.cancel()
        self._threads.clear()
