"""Keeping the panes in step with what is asked: text first, then vector and hybrid, then the rerank."""

import time
from collections.abc import Callable
from dataclasses import replace

from textual.message import Message

from notetui.library import Library
from notetui.library.history import Search
from notetui.tui import jobs
from notetui.tui.board import HYBRID, TEXT, VECTOR, Ask, Board
from notetui.tui.lanes import Lane
from notetui.tui.messages import Answered

# Long enough for the text hits to be painted without a fight for the interpreter.
_MEANING_REST = 0.02
# The reranker takes about a second, so it waits for a pause in the typing.
_RERANK_REST = 0.35
_REACTION_SECONDS = 0.25


class Browser:
    def __init__(self, library: Library, query: str, post: Callable[[Message], object]) -> None:
        self.library = library
        self.board = Board(Ask(Search(query), library.settings.ranking.rerank))
        self.grades: dict[str, int] = {}
        self.trail: list[Board] = []
        """Where the user was before each step of wandering."""
        # Each has its own, so that the quicker never waits for the slower.
        self._text, self._meaning, self._rerank = self.lanes = [Lane(n, post) for n in ("text", "meaning", "rerank")]
        self._sent: Ask | None = None
        self._shown_at = 0.0

    def search(self, search: Search) -> None:
        """Also ends any wandering."""
        self.board, self.trail = self.trail[0] if self.trail else self.board, []
        self.board.restart(replace(self.board.ask, search=search))

    def wander(self, id: str) -> None:
        self.board.select(self.board.row)
        self.trail.append(self.board)
        self.board = Board(replace(self.board.ask, around=id, page=1), wanted=0)

    def go_back(self) -> None:
        self.board = self.trail.pop()

    def take_what_is_seen(self, at: float) -> None:
        """While the model loads the text pane stands in. A key from someone who has had time to see it means it."""
        board = self.board
        if board.ask.kind == "rankings" and board.answers(TEXT) and at - self._shown_at > _REACTION_SECONDS:
            board.wanted = board.pane

    def refresh(self) -> None:
        """Asks the same again. The rows shown stay current meanwhile."""
        self._sent = None

    def advance(self) -> None:
        self.board.keep_within_pages()
        ask = self.board.ask
        if ask == self._sent:
            return
        self._sent = ask
        if ask.around:
            self._meaning.submit(jobs.related(self.library, ask, ask.around))
        else:
            self._text.submit(jobs.text(self.library, ask))

    def receive(self, reply: Answered) -> None:
        ask = reply.ask
        if ask != self.board.ask:
            return
        if not self.board.answers(TEXT):
            self._shown_at = time.monotonic()
        self.board.receive(reply.columns)
        if reply.grades is not None:
            self.grades = reply.grades
        if ask.kind != "rankings":
            return
        hybrid = self.board.columns[HYBRID]
        # Another page of a reranked order must not show the plain order on its way.
        stays = ask.rerank and hybrid is not None and hybrid.reranked and hybrid.ask.search == ask.search
        if TEXT in reply.columns:
            self._meaning.submit(jobs.meaning(self.library, ask, hybrid=not stays), rest=_MEANING_REST)
        elif VECTOR in reply.columns and ask.rerank:
            self._rerank.submit(jobs.rerank(self.library, ask), rest=0 if stays else _RERANK_REST)

    @property
    def took_ms(self) -> float | None:
        """Of the text search and of the hybrid one, which builds on it."""
        columns = [self.board.columns[pane] for pane in (TEXT, HYBRID)]
        times = [each.page.took_ms for each in columns if each and each.page and each.ask == self.board.shown]
        return sum(times) if times else None

    @property
    def warnings(self) -> list[str]:
        columns = [column for column in self.board.columns if column]
        return list(dict.fromkeys(warning for column in columns for warning in column.warnings))
