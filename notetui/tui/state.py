"""All that the screen shows. Commands and replies change it, and the views only read it."""

from collections.abc import Callable

from textual.message import Message

from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.library.history import Filters, History, Search
from notetui.tui.actions import Keymap
from notetui.tui.board import Board
from notetui.tui.browser import Browser
from notetui.tui.completion import Completion, completions
from notetui.tui.editing import Entry
from notetui.tui.inspector import Inspector
from notetui.tui.messages import Answered, Explained, Indexed, Listed, Loaded, Outdated, Reply, Surveyed
from notetui.tui.news import News
from notetui.tui.picker import Picker
from notetui.tui.shape import shape_of


class State:
    def __init__(self, library: Library, query: str, post: Callable[[Message], object], *, pick: bool) -> None:
        self.library, self.pick = library, pick
        self.keymap = Keymap(library.settings.keys)
        self.history = History(library.notes, library.settings.ui.history)
        self.prompt = Entry(query)
        self.browser = Browser(library, self.prompt.text, post)
        self.inspector = Inspector(library, post)
        self.news = News(library, post)
        self.lanes = [*self.browser.lanes, *self.inspector.lanes, *self.news.lanes]
        self.shape = shape_of(80, 24, 1, full=False)
        self.chip: int | None = None
        """Which chip of the filter row has the keys, if one does."""
        self.picker: Picker | None = None
        self._remembered: Search | None = None

    @property
    def board(self) -> Board:
        return self.browser.board

    @property
    def search(self) -> Search:
        return self.board.ask.search

    @property
    def completions(self) -> list[Completion]:
        if self.picker or self.chip is not None or self.prompt.cursor < len(self.prompt.text):
            return []
        return completions(self.prompt.text, self.news.survey.facets if self.news.survey else {})

    def look_for(self, search: Search) -> None:
        if search.query != self.prompt.text:
            self.prompt.set(search.query)
        self.browser.search(search._replace(query=self.prompt.text))
        self.inspector.sheet = None
        # A "why not" stays, to be watched as the query changes.
        self.inspector.full &= self.inspector.other is not None

    def filter(self, filters: Filters) -> None:
        self.look_for(self.search._replace(filters=filters))

    def remember(self, *, used: bool = False) -> None:
        """A search enters the history when it is used or left, and not at every key."""
        board = self.browser.trail[0] if self.browser.trail else self.board
        column, took = board.column, self.browser.took_ms
        if board.ask.kind != "rankings" or self.search == self._remembered or not board.is_current:
            return
        if column and column.page:
            self._remembered = self.search
            found = used or column.page.verdict not in ("none", "weak")
            try:
                self.history.record(self.search, ms=took or column.page.took_ms, found=found)
            except NotetuiError as error:  # no reason not to open the note
                self.news.complain(str(error))

    def receive(self, reply: Reply) -> None:
        match reply:
            case Answered():
                self.browser.receive(reply)
            case Loaded():
                self.inspector.receive_note(reply, self.board)
            case Explained():
                self.inspector.receive_explanation(reply, self.board)
            case Surveyed():
                self.news.survey = reply
            case Listed():
                self.news.titles = reply.titles
            case Indexed():
                self.news.hear(reply.event)
            case Outdated():
                self.news.refresh()
                self.browser.refresh()

    def advance(self) -> None:
        """Starts whatever work the state now calls for."""
        self.board.resize(self.shape.page_size)
        self.browser.advance()
        self.inspector.advance(self.board)
        if self.picker:
            self.picker.advance()
