"""Starting the work that the state calls for: text first, then vector and hybrid, then the rerank."""

import math
import time
from collections.abc import Callable

from notetui.indexing.events import Published
from notetui.search.search import Search
from notetui.tui.model.panes import HYBRID, TEXT, VECTOR, Ask
from notetui.tui.model.replies import Answered, Indexed, Outdated, Reply, Slow
from notetui.tui.model.state import State
from notetui.tui.workers import jobs, previews, rankings
from notetui.tui.workers.worker import Worker

# Long enough for the text hits to be painted without a fight for the interpreter.
_MEANING_REST = 0.02
# A request to a model server can't be taken back, so it waits for a pause in the typing.
_SERVER_REST = 0.25
# The reranker takes about a second, so it waits for a pause in the typing.
_RERANK_REST = 0.35
# An explanation costs more than a preview, so a held arrow key skips it.
_EXPLAIN_REST = 0.04
# Changes to the index that come closer together than this cause one new search.
_REFRESH_REST = 0.15
# The survey and the model give way to the first hits.
_BACKGROUND_REST = 0.1
_SLOW_SECONDS = 0.3

_WORKERS = ("text", "meaning", "rerank", "preview", "marks", "explain", "survey", "options", "refresh", "model")


class Scheduler:
    def __init__(self, state: State, post: Callable[[Reply], object]) -> None:
        self._state, self._library, self._post = state, state.library, post
        # Each kind of job has its own, so that the quicker never waits for the slower.
        self._workers = {name: Worker(name, post) for name in _WORKERS}
        self._sent: Ask | None = None
        self._search: Search | None = None
        """Of the latest words and filters. All their panes, pages and orders come from it, until the index changes."""
        self._is_outdated = False
        self._subjects: dict[str, object] = {}
        """What each worker was last given to work on."""

    def start(self) -> None:
        self._workers["survey"].submit(jobs.survey(self._library), rest=_BACKGROUND_REST)
        self._workers["model"].submit(jobs.load_model(self._library), rest=_BACKGROUND_REST)

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()

    def advance(self) -> None:
        self._state.settle()
        if self._state.panes.ask != self._sent:
            self._fill_panes()
        self._fill_preview()
        self._fill_explanation()
        if (picker := self._state.picker) and self._is_new("options", picker):
            self._workers["options"].submit(jobs.options(picker))

    def _is_new(self, worker: str, subject: object) -> bool:
        before, self._subjects[worker] = self._subjects.get(worker), subject
        return subject != before

    def receive(self, reply: Reply) -> None:
        """Passes a reply on to the state, and starts what was waiting for it."""
        if isinstance(reply, Answered) and reply.ask != self._state.panes.ask:
            return
        self._state.receive(reply)
        match reply:
            case Answered() if not reply.ask.around:
                self._go_on(reply)
            case Indexed(Published()) if not self._is_outdated:
                self._is_outdated = True
                self._workers["refresh"].submit(iter([Outdated()]), rest=_REFRESH_REST)
            case Outdated():
                self._is_outdated = False
                self._workers["survey"].submit(jobs.survey(self._library), rest=_BACKGROUND_REST)
                self._refresh()

    def _fill_panes(self) -> None:
        ask, before = self._state.panes.ask, self._sent
        if before is None or (before.terms.query, before.terms.filters) != (ask.terms.query, ask.terms.filters):
            self._search = None
        self._sent = ask
        # What is still being done for the last key would only hold up this one's text hits.
        for name in ("meaning", "rerank", "preview", "explain"):
            self._workers[name].cancel()
        if ask.around:
            self._workers["meaning"].submit(rankings.related(self._library, ask, ask.around))
        else:
            self._workers["text"].submit(
                rankings.text(self._library, self._state.history, ask, self._search, self._watch(ask))
            )

    def _watch(self, ask: Ask) -> Callable[[], bool]:
        """What a search that reads through notes calls now and then, to learn whether the user has typed past it."""
        due = time.monotonic() + _SLOW_SECONDS

        def is_abandoned() -> bool:
            nonlocal due
            if time.monotonic() > due:
                due = math.inf
                self._post(Slow(ask))
            return self._workers["text"].is_superseded()

        return is_abandoned

    def _refresh(self) -> None:
        """Panes that show rankings by meaning change together with the text pane, so that they never disagree."""
        panes, self._search = self._state.panes, None
        hybrid = panes.listings[HYBRID]
        if hybrid and hybrid.search and panes.answers(HYBRID) and not hybrid.is_text_only:
            job = rankings.every(self._library, panes.ask, hybrid.search)
            self._workers["rerank" if panes.ask.rerank else "meaning"].submit(job)
        else:
            self._sent = None

    def _go_on(self, reply: Answered) -> None:
        ask, hybrid = reply.ask, self._state.panes.listings[HYBRID]
        # Another page of a reranked order must not show the plain order on its way.
        stays = ask.rerank and hybrid is not None and hybrid.reranked and hybrid.ask.terms == ask.terms
        if TEXT in reply.listings:
            self._search = reply.listings[TEXT].search
        if self._search is None or self._state.panes.kind == "list" or len(reply.listings) == 3:
            return
        if TEXT in reply.listings:
            has_vector = hybrid is not None and hybrid.search is self._search and not hybrid.is_text_only
            if waits := self._library.settings.model.url and not has_vector:
                self._state.receive(rankings.meanwhile(self._search, reply.listings[TEXT]))
            job = rankings.meaning(self._library, self._search, ask, hybrid=bool(waits) or not stays)
            self._workers["meaning"].submit(job, rest=_SERVER_REST if waits else _MEANING_REST)
        elif VECTOR in reply.listings and ask.rerank:
            self._workers["rerank"].submit(rankings.rerank(self._search, ask), rest=0 if stays else _RERANK_REST)

    def _fill_preview(self) -> None:
        state = self._state
        listing, hit, viewport = state.panes.listing, state.panes.hit, state.preview.note
        # A new listing may be of a changed index, so the same hit is read again.
        if self._is_new("preview", (listing, hit and hit.id)) and listing and hit:
            size, shown = state.layout.preview_size, viewport.document if viewport else None
            job = previews.note(self._library, listing, hit, size, shown, source=state.preview.source)
            self._workers["preview"].submit(job)
        if listing and viewport and not viewport.complete and self._is_new("marks", viewport):
            search = listing.search if listing.ask.kind == "rankings" else None
            self._workers["marks"].submit(previews.marks(search, viewport))

    def _fill_explanation(self) -> None:
        panes, preview = self._state.panes, self._state.preview
        listing, id = panes.listing, preview.other or (panes.hit and panes.hit.id)
        if not id or panes.ask.around or not preview.explaining:
            self._is_new("explain", None)
            preview.explained = None
        elif listing and panes.answers(panes.pane) and self._is_new("explain", (listing, id)):
            self._workers["explain"].submit(previews.explanation(self._library, listing, id), rest=_EXPLAIN_REST)
