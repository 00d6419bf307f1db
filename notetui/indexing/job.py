"""What one run of indexing is asked to put up with, and what it has done."""

import time
from collections.abc import Callable, Sequence
from threading import Event

from msgspec import Struct, field

from notetui.indexing.events import Listener, Progress, Stage
from notetui.note import Problem
from notetui.notices import Notice

_QUIET = 0.04


class Stopped(Exception):
    """The run was asked to stop. Nothing is lost: the next one takes up where it ended."""


class Changes(Struct):
    added: int = 0
    updated: int = 0
    removed: int = 0
    """Those three count notes."""
    embedded: int = 0
    unread: int = 0
    """Files that this run skipped or read only in part."""


class Job(Struct):
    listener: Listener
    stop: Event = field(default_factory=Event)
    hurried: bool = False
    """A search is waiting: wait for no other writer, and leave housekeeping for later."""
    patient: bool = False
    """Though hurried, it waits for another writer of text."""
    polite: bool = False
    """Nobody is waiting for it: give way to whatever else wants the processor."""
    changes: Changes = field(default_factory=Changes)
    problems: list[Problem] = []
    """One for each file that `changes.unread` counts."""
    searched: Callable[[], float] = lambda: 0.0
    """When the last text search began."""
    _resumed: float = 0.0
    _told: float = 0.0
    _said: str = ""
    _standing: Sequence[Notice] = ()

    def say(self, text: str) -> None:
        """Unless it was the last thing said."""
        if text != self._said:
            self._said = text
            self.listener(Notice(text))

    def warn_once(self, standing: Sequence[Notice]) -> None:
        """Of faults that each scan finds again. One that has gone and come back is told anew."""
        for notice in dict.fromkeys(standing):
            if notice not in self._standing:
                self.listener(notice)
        self._standing = standing

    def pause(self) -> None:
        """A point at which the run may stop."""
        if self.stop.is_set():
            raise Stopped

    def give_way(self) -> None:
        """Reading notes is all Python, and would take turns with a search and its painting, word by word."""
        self.pause()
        # Two thirds of the time at most, so that steady searching can't stop indexing.
        if (now := time.monotonic()) - self.searched() < _QUIET and now - self._resumed > _QUIET / 2:
            time.sleep(self.searched() + _QUIET - now)
            self._resumed = time.monotonic()

    def progress(self, stage: Stage, done: int, total: int) -> None:
        self.pause()
        if done in (0, total) or time.monotonic() - self._told > 0.1:
            self._told = time.monotonic()
            self.listener(Progress(stage, done, total))

    def waiting(self, *, must: bool = False) -> Callable[[str], bool]:
        """What to do while another holds a lock."""
        told: set[str] = set()

        def wait(holder: str) -> bool:
            self.pause()
            if self.hurried and not must:
                return False
            if holder not in told:
                told.add(holder)
                self.listener(Notice(f"Waiting for {holder}, which is writing the index.", "waiting"))
            return True

        return wait
