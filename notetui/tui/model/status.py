"""What the UI knows of the index, and what it has to tell the user."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from notetui.errors import NotetuiError
from notetui.indexing.events import STAGE_NAMES, Event, Progress, Stage
from notetui.library.status import Status
from notetui.notices import Notice
from notetui.tui.model.filters import Facets

# A notice comes unasked, so the next key must not take it away unread.
_NOTICE_SECONDS = 6


class Messages:
    def __init__(self) -> None:
        self.notices: deque[str] = deque(maxlen=20)
        self.said: tuple[str, str] | None = None
        """The message that shows, and its ink."""
        self._said_until = 0.0
        self._is_about_waiting = False

    def say(self, text: str, ink: str = "") -> None:
        self.said, self._said_until, self._is_about_waiting = (text, ink), 0, False

    def complain(self, text: str, ink: str = "error") -> None:
        self.say(text, ink)
        if text not in self.notices:
            self.notices.append(text)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """An error that the user can put right becomes a message."""
        try:
            yield
        except NotetuiError as error:
            self.complain(str(error))

    def hear(self, event: Event) -> None:
        """What indexing tells of itself is seldom a fault, so it does not look like one."""
        if isinstance(event, Notice):
            self.complain(event.text, "dim")
            self._said_until, self._is_about_waiting = time.monotonic() + _NOTICE_SECONDS, event.kind == "waiting"
        elif self._is_about_waiting:
            self.said = None

    def hush(self) -> None:
        if time.monotonic() >= self._said_until:
            self.said = None


class IndexState:
    def __init__(self) -> None:
        self.status: Status | None = None
        self.facets: Facets = {}
        """Both are empty until the index has been surveyed."""
        self._progress: dict[Stage, Progress] = {}

    def hear(self, event: Event) -> None:
        if isinstance(event, Notice):
            self._progress.clear()  # work that has failed reports no end, and work that goes on reports again
        elif isinstance(event, Progress):
            self._progress.pop(event.stage, None)
            if event.done < event.total:
                self._progress[event.stage] = event

    @property
    def progress(self) -> str | None:
        for stage, done, total in reversed(self._progress.values()):
            return f"{STAGE_NAMES[stage]} {done * 100 // total}%"
        return None
