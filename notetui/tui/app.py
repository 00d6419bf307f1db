"""The Textual app: it passes events to the controls, and has the screen redrawn after each change."""

import asyncio
from functools import partial

from textual import events
from textual.app import App
from textual.theme import BUILTIN_THEMES

from notetui import locations
from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.search.results import Hit
from notetui.tui.input.acting import Acting
from notetui.tui.input.controls import Controls
from notetui.tui.model.actions import key_named
from notetui.tui.model.panes import TEXT
from notetui.tui.model.state import State
from notetui.tui.system.editor import Editor
from notetui.tui.system.process import has_colour
from notetui.tui.views.screen import STYLESHEET, SearchScreen
from notetui.tui.workers.index import Follower
from notetui.tui.workers.scheduler import Scheduler

# The terminal's own colours suit it whether it is light or dark.
_THEME_NAMES = {"terminal": "ansi-dark", "dark": "textual-dark", "light": "textual-light"}
# A key waits this long, too short to notice, for its hits. One frame for both comes sooner than a frame for each.
_ECHO_SECONDS = 0.03


class NotesApp(App[list[Hit]]):
    """A wrong key, theme or editor in the settings raises NotetuiError here. Without `follow`, nothing is indexed."""

    CSS = STYLESHEET
    TITLE = "notetui"
    ENABLE_COMMAND_PALETTE = False  # ours is made from the table of actions
    ALLOW_SELECT = False
    AUTO_FOCUS = None

    def __init__(self, library: Library, *, query: str = "", pick: bool = False, follow: bool = True) -> None:
        theme = _theme(library.settings.ui.theme)
        super().__init__(ansi_color=BUILTIN_THEMES[theme].ansi)
        self.theme = theme
        self.state = State(library, query, pick=pick)
        self._scheduler = Scheduler(self.state, self._update, self._handle_exception)
        self._editor = Editor(library.settings.ui.editor)
        self._controls = Controls(self.state, Acting(self, self.state, self._editor), self._scheduler)
        self._search_screen = SearchScreen(self.state)
        self._follow = follow
        self._follower: Follower | None = None
        self._redrawing = False
        self._echo: asyncio.TimerHandle | None = None
        self.failure: Exception | None = None

    def get_default_screen(self) -> SearchScreen:
        return self._search_screen

    def on_ready(self) -> None:
        """The first frame is on the screen, and only now is anything loaded."""
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))
        post = partial(self.call_later, self._scheduler.hear)
        self._follower = Follower(self.state.library, post, follow=self._follow)
        self._update()

    def on_unmount(self) -> None:
        self.close()

    def close(self) -> None:
        """Tells the threads to stop, without waiting for them, and removes the editor's copies."""
        for each in (self._scheduler.jobs, self._follower, self._editor):
            if each:
                each.close()

    async def on_event(self, event: events.Event) -> None:
        # Keys bypass Textual's focus and bindings, whose queues don't keep their order.
        if isinstance(event, events.Key):
            is_text = event.is_printable and not event.key.startswith(("alt+", "ctrl+", "super+"))
            self._controls.press(key_named(event.key), (event.character or "") * is_text, event.time)
        elif isinstance(event, events.Paste):
            self._controls.press("", " ".join(event.text.splitlines()), event.time)
        else:
            await super().on_event(event)
            if not isinstance(event, events.Resize):
                return
        self._update()

    def on_click(self, event: events.Click) -> None:
        self._controls.click(self._search_screen.target_at(*event.screen_offset), double=event.chain == 2)
        self._update()

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._wheel(event, 1)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._wheel(event, -1)

    def _wheel(self, event: events.MouseEvent, by: int) -> None:
        self._controls.wheel(by, over_preview=self._search_screen.preview_region.contains(*event.screen_offset))
        self._update()

    def _update(self) -> None:
        """One drawing serves a whole burst of keys and results."""
        if self._follower:
            self._controls.drain(lambda: self._search_screen.measure(self.size))
            if self.state.panes.answers(TEXT):
                self._draw_soon()
            elif not self._echo:
                self._echo = asyncio.get_running_loop().call_later(_ECHO_SECONDS, self._draw_soon)

    def _draw_soon(self) -> None:
        if self._echo:
            self._echo.cancel()
        self._echo = None
        self._redrawing = self._redrawing or self.call_later(self._redraw)

    def _redraw(self) -> None:
        self._redrawing = False
        self._search_screen.redraw(self.size)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print pages of locals, notes among them. `run` raises the error instead."""
        self.failure = self.failure or error
        super()._handle_exception(error)
        self._exit_renderables.clear()


def _theme(name: str | None) -> str:
    theme = _THEME_NAMES.get(name or "terminal", name or "")
    if theme not in BUILTIN_THEMES:
        names = ", ".join([*_THEME_NAMES, *sorted(BUILTIN_THEMES)])
        raise NotetuiError(f"{locations.config_file()}: ui.theme must be one of {names}, not {name!r}.")
    # Textual would turn a theme's colours to greys, which are colours too.
    return theme if has_colour() else _THEME_NAMES["terminal"]
