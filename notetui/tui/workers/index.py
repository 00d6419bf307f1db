"""The work that concerns the index as a whole: keeping it up to date behind the UI, and surveying it."""

import threading
import time
from collections.abc import Callable

from notetui.errors import NotetuiError
from notetui.indexing.events import Event, Progress
from notetui.library import Library
from notetui.library.narrowing import PROPERTIES
from notetui.library.status import Status
from notetui.notices import Notice
from notetui.tui.model.filters import FACETS, Facets, unlinked

_COMPLETED_PROPERTIES, _COMPLETED_VALUES = 150, 100
_PROGRESS_SECONDS = 0.2


def survey(library: Library) -> tuple[Facets, Status]:
    facets = {name: library.facets(name) for name in (*FACETS, "links", PROPERTIES)}
    for name in (PROPERTIES + key for key, _ in facets[PROPERTIES][:_COMPLETED_PROPERTIES]):
        facets[name] = [(unlinked(value), count) for value, count in library.facets(name)[:_COMPLETED_VALUES]]
    return facets, library.status()


class Follower:
    def __init__(self, library: Library, post: Callable[[Event], object], *, follow: bool) -> None:
        """Without `follow` it only passes on what the library tells, as of a reranker's download."""
        self._library, self._post = library, post
        self._stop = threading.Event()
        self._told = 0.0
        self._former = library.listener
        library.listener = self._hear
        if follow:
            threading.Thread(target=self._follow, name="notetui-follow", daemon=True).start()

    def close(self) -> None:
        self._stop.set()
        self._library.listener = self._former

    def _follow(self) -> None:
        try:
            self._library.follow(self._stop)
        except NotetuiError as error:
            self._hear(Notice(str(error)))

    def _hear(self, event: Event) -> None:
        if isinstance(event, Progress) and 0 < event.done < event.total:
            if time.monotonic() - self._told < _PROGRESS_SECONDS:
                return
            self._told = time.monotonic()
        self._post(event)
