"""Indexing behind the server, and what it has to tell the assistant."""

import sys
import threading
import time

from notetui.errors import NotetuiError
from notetui.indexing.events import Event, Progress
from notetui.library import Library
from notetui.notices import Notice
from notetui.text.display import printable

_FIRST_WAIT = 20.0
_BARE_ENVIRONMENT = (
    "This server has found no model. If notetui has one in the user's shell, the server lacks that shell's XDG_* or "
    "HF_HOME variables; `notetui mcp`, typed there, prints settings that have them."
)


class BackgroundSync:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._notices: list[str] = []
        self._reading: Progress | None = None
        self._synced = threading.Event()
        self._patient_until = time.monotonic() + _FIRST_WAIT
        library.listener = self._hear

    def run(self, stop: threading.Event) -> None:
        # The first answer should be as good as that of `notetui search`, but it does not wait for a download.
        try:
            notices = self._library.refresh(vectors=self._library.has_model())
        except NotetuiError as error:
            notices = [error.notice()]
        if not self._library.has_model():
            notices.append(Notice(_BARE_ENVIRONMENT))
        for notice in notices:
            self._hear(notice)
        self._synced.set()
        self._library.follow(stop)

    def prepare_answer(self) -> None:
        """Wait for the first sync, though not long, and for any that a changed exclusion calls for."""
        self._synced.wait(self._patient_until - time.monotonic())
        self._library.obey_exclusions()

    def warnings(self) -> list[str]:
        """What indexing has to say, once."""
        notices, self._notices, reading = self._notices, [], self._reading
        return [*notices, *([f"Still reading the notes: {reading.done:,} of {reading.total:,}."] if reading else [])]

    def _hear(self, event: Event) -> None:
        if isinstance(event, Notice):
            print(printable(event.text), file=sys.stderr, flush=True)
            self._notices = [*self._notices[-4:], event.text]
        elif isinstance(event, Progress) and event.stage == "text":
            self._reading = event if event.done < event.total else None
