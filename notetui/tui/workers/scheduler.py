"""The work that the state calls for: text first, then vector and hybrid, then the rerank; and the preview."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from notetui.errors import NotetuiError
from notetui.indexing.events import Event, Published
from notetui.library.judgements import Judgements
from notetui.note import Note
from notetui.search.results import MODES, Hit
from notetui.search.search import Search
from notetui.tui.model.panes import HYBRID, TEXT, VECTOR, Ask, Listing, Panes
from notetui.tui.model.picker import Picker
from notetui.tui.model.state import State
from notetui.tui.model.viewport import Viewport
from notetui.tui.workers import index, previews, rankings
from notetui.tui.workers.jobs import Jobs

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


class Scheduler:
    def __init__(self, state: State, changed: Callable[[], None], failed: Callable[[Exception], None]) -> None:
        self._state, self._library, self._changed = state, state.library, changed
        self.jobs = Jobs(changed, failed)
        self._words: object = None
        self._search: Search | None = None
        """Of the latest words and filters. All their panes, pages and orders come from it, until the index changes."""
        self._is_outdated = False
        self._refreshes = 0

    def advance(self) -> None:
        state, want = self._state, self.jobs.want
        state.settle()
        panes, preview = state.panes, state.preview
        if (words := (state.terms.query, state.terms.filters)) != self._words:
            self._words, self._search, self._is_outdated = words, None, False
        # What is still being done for the last key's hits would only hold up this one's.
        listing = panes.listing if panes.answers(panes.pane) else None
        want(self._fill_panes, panes, panes.ask, self._refreshes)
        want(self._call_slow, None if panes.answers(TEXT) or panes.ask.around else panes.ask)
        # A new listing may be of a changed index, so the same hit is read again.
        want(self._load_note, listing, panes.hit)
        want(self._reload_linked, preview.visited, self._refreshes)
        want(self._mark_all, preview.note if preview.note and not preview.note.complete else None)
        want(self._explain, listing, preview.to_explain(panes))
        want(self._list_options, state.picker)
        want(self._load_model)
        # A survey runs to its end, as a large index may change again before it is done.
        if self._survey not in self.jobs.running:
            want(self._survey, self._refreshes)

    def hear(self, event: Event) -> None:
        self._state.hear(event)
        if isinstance(event, Published):
            self.jobs.want(self._refresh, self._refreshes + 1)
        self._changed()

    async def _refresh(self, number: int) -> None:
        await asyncio.sleep(_REFRESH_REST)
        self._search, self._is_outdated, self._refreshes = None, True, number

    async def _fill_panes(self, panes: Panes, ask: Ask, _refreshes: int) -> None:
        library, on, hybrid, job = self._library, self.jobs.on, panes.listings[HYBRID], asyncio.current_task()
        assert job
        if ask.around:
            panes.receive(await on("meaning", rankings.related, library, ask, ask.around))
            return
        if self._is_outdated and hybrid and hybrid.search and hybrid.ask == ask and not hybrid.is_text_only:
            # Panes that show rankings by meaning change together with the text pane, so that they never disagree.
            listings = await on("rerank" if ask.rerank else "meaning", rankings.every, library, ask, hybrid.search)
        else:
            listings = await on("text", rankings.text, library, self._state.history, ask, self._search, job.done)
        panes.receive(listings)
        self._search, self._is_outdated = listings[TEXT].search, False
        if self._search and panes.kind != "list" and HYBRID not in listings:
            await self._rank_by_meaning(panes, self._search, listings[TEXT])

    async def _rank_by_meaning(self, panes: Panes, search: Search, first: Listing) -> None:
        ask, on, hybrid = first.ask, self.jobs.on, panes.listings[HYBRID]
        has_vector = hybrid is not None and hybrid.search is search and not hybrid.is_text_only
        if waits := self._library.settings.model.url and not has_vector:
            panes.receive(rankings.meanwhile(search, first))
        # Another page of a reranked order must not show the plain order on its way.
        stays = ask.rerank and hybrid and hybrid.reranked and hybrid.ask.terms == ask.terms and not waits
        self._changed()
        await asyncio.sleep(_SERVER_REST if waits else _MEANING_REST)
        listings, grades = {}, {}
        for pane in (VECTOR,) if stays else (HYBRID, VECTOR):
            with suppress(NotetuiError):  # the listing has it
                await on("meaning", search.answer, ask.request(MODES[pane]).view)
            listings[pane] = await on("meaning", rankings.listing, search, ask, pane)
        with suppress(NotetuiError):  # judging says what is wrong with the file
            grades = await on("meaning", lambda: Judgements(self._library.notes).of(ask.terms.query))
        # All at once, so that the two panes are painted once.
        panes.receive(listings)
        self._state.grades = grades
        if ask.rerank:
            self._changed()
            await asyncio.sleep(0 if stays else _RERANK_REST)
            panes.receive({HYBRID: await on("rerank", lambda: rankings.listing(search, ask, HYBRID, rerank=True))})

    async def _call_slow(self, ask: Ask) -> None:
        await asyncio.sleep(_SLOW_SECONDS)
        self._state.slow = ask

    async def _load_note(self, listing: Listing, hit: Hit) -> None:
        preview, on = self._state.preview, self.jobs.on
        viewport = await on("preview", previews.note, self._library, listing, hit, preview.note, preview.source)
        # Laid out there, since colouring code takes time that the next key should not wait for.
        await on("preview", viewport.rows, self._state.layout.preview_size)
        preview.receive_note(viewport)

    async def _reload_linked(self, shown: Note, _refreshes: int) -> None:
        now = await self.jobs.on("preview", previews.as_indexed, self._library, shown)
        if now != shown:
            self._state.preview.revisit(now, self._state.layout.preview_size)

    async def _mark_all(self, viewport: Viewport) -> None:
        listing, marks = self._state.panes.listing, []
        if listing and listing.search and listing.ask.kind == "rankings":
            for piece in previews.pieces_to_mark(viewport.document):
                marks += await self.jobs.on("marks", previews.marks, listing.search, viewport.document, piece)
        viewport.marks, viewport.complete = marks, True

    async def _explain(self, listing: Listing, id: str) -> None:
        await asyncio.sleep(_EXPLAIN_REST)
        viewport = await self.jobs.on("explain", previews.explanation, self._library, listing, id)
        self._state.preview.receive_explanation(viewport)

    async def _list_options(self, picker: Picker) -> None:
        try:
            picker.fill(await self.jobs.on("options", picker.source))
        except NotetuiError as error:
            picker.fill([])
            self._state.hear(error.notice())

    async def _load_model(self) -> None:
        await asyncio.sleep(_BACKGROUND_REST)
        await self.jobs.on("model", self._library.warm)

    async def _survey(self, _refreshes: int) -> None:
        await asyncio.sleep(_BACKGROUND_REST)
        known = self._state.index
        try:
            known.facets, known.status = await self.jobs.on("survey", index.survey, self._library)
        except NotetuiError as error:
            self._state.hear(error.notice())
