"""The UI, with what it takes to time it and to wait for it. The tests use it too."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from textual import events

from notetui.library import Library
from notetui.tui.app import NotesApp
from notetui.tui.model.panes import TEXT


class WatchedApp(NotesApp):
    """`on_text_painted(query, seconds)` is called when the frame that holds a query's text hits has been made, with the
    time since the last key of that query came. A query that is typed over before then is not reported.
    """

    def __init__(
        self, library: Library, on_text_painted: Callable[[str, float], None] | None = None, **options: Any
    ) -> None:
        self._on_text_painted = on_text_painted
        self._typed_at: float | None = None
        super().__init__(library, **options)

    async def on_event(self, event: events.Event) -> None:
        before = self.state.terms.query
        await super().on_event(event)
        if isinstance(event, events.Key | events.Paste) and self.state.terms.query != before:
            self._typed_at = event.time

    def _redraw(self) -> None:
        super()._redraw()
        self.post_display_hook()

    def post_display_hook(self) -> None:
        if self._on_text_painted and self._typed_at and self.state.panes.answers(TEXT) and self._is_painted():
            seconds, self._typed_at = time.monotonic() - self._typed_at, None
            self._on_text_painted(self.state.terms.query, seconds)

    def _is_painted(self) -> bool:
        """The screen drops the strip of each line that changes, and makes it again as it is painted."""
        screen = self._search_screen
        return not (self._redrawing or self._echo) and all(y in screen._strips for y in range(screen.size.height))

    async def settled(self) -> None:
        """Returns when every key so far has been handled and every search answered. Indexing may go on."""
        while True:
            handled = asyncio.Event()
            self.call_later(handled.set)
            await handled.wait()
            if self._follower and not self._scheduler.jobs.running and self._is_painted():
                return
            await asyncio.sleep(0.002)
