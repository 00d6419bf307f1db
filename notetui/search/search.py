"""One search: a query on one snapshot of the index.

The recipe is: parse the query, choose the set of rows, score them by words, score them by meaning, fuse the two,
judge whether anything answers, add the lifts, and present a page. Each step runs once, when something first needs it,
so every pane, page, count, highlight and explanation of a search agrees with every other, however the index changes.

Several threads may share a search. Whatever needs only words never waits for a model.
"""

import threading
import time
from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from notetui.errors import DamageError, ModelError
from notetui.note import Note, Span
from notetui.notices import Notice
from notetui.search import advice, filler
from notetui.search.hybrid.near_miss import likely_to_embed
from notetui.search.lexical.flags import parsed
from notetui.search.lexical.ranking import POOL, Chosen, TextRanker
from notetui.search.lexical.words import QueryWords, are_all_known
from notetui.search.lifts.search_lifts import Lifts
from notetui.search.lifts.time_words import with_time
from notetui.search.present.excerpts import Place
from notetui.search.present.hits import hit
from notetui.search.present.word_finder import WordFinder
from notetui.search.results import Hit, Page, Request, View
from notetui.search.rows import Ranking, Row
from notetui.search.semantic import VectorSource, knows_only_english
from notetui.settings import Settings
from notetui.store.reader import Snapshot

if TYPE_CHECKING:
    from notetui.search.hybrid.ranking import HybridRanker
    from notetui.search.operators.matching import Matcher
    from notetui.search.operators.places import Places
    from notetui.search.present.explanation import Explanation
    from notetui.search.semantic.ranking import VectorRanker
    from notetui.store.vectors import Floats

_LIKELY_HITS = 8
"""So many of the first by text are read ahead, since the hybrid ranking is likely to show them too."""


class Answer(NamedTuple):
    ranking: Ranking
    view: View
    """What the ranking is. That is less than was asked for where a model could not run, and a notice says so."""
    notices: list[Notice]
    vector_coverage: float


class Search:
    def __init__(
        self,
        request: Request,
        snapshot: Snapshot,
        settings: Settings,
        meanings: VectorSource,
        abandoned: Callable[[], bool] | None = None,
    ) -> None:
        """Takes the request's words and filters. Each method is told which ranking of them is wanted."""
        self.request = request
        self.text = snapshot.text
        self.settings = settings.ranking
        self._snapshot = snapshot
        self._model = settings.model.name
        self._meanings = meanings
        self._rankings: dict[View, Ranking] = {}
        self._matches: dict[View, filler.Matches] = {}
        self._matchers: list[Matcher] = []
        self._places: Places | None = None
        self._by_meaning: VectorRanker | None = None
        self._meaning_lock = threading.Lock()
        self.query = parsed(request, self.text.notes)
        if not request.literal:
            self.query = with_time(self.query, self.text, date.today())
        needs_vector = request.mode != "text" and self.query.ranked
        if needs_vector and are_all_known(self.query, self.text.notes):
            meanings.prefetch(self.query.meaning)
        self.words = QueryWords(self.text, self.query, settings.synonyms, guess=not request.literal)
        if needs_vector:
            meanings.prefetch(self.words.meaning)
        # The UI asks for text first, and then for the other rankings.
        depth = min(request.page * request.page_size, POOL) if request.mode == "text" and not request.typing else POOL
        chosen = self._chosen(abandoned) if self.query.required or self.query.time else [Chosen(self.text.notes)]
        self.by_words = TextRanker(self.text, self.words, chosen, self.settings, depth)
        self._lifts = Lifts(request, self.query, self.text, self.by_words, settings)

    def _chosen(self, abandoned: Callable[[], bool] | None) -> Iterable[Chosen]:
        """Plain words need none of the operators' code, which takes as long to load as they take to answer."""
        from notetui.search.operators.matching import chosen_by
        from notetui.search.operators.places import Places

        chosen = chosen_by(self.query, self.text, self.words, abandoned)
        self._matchers = list(chosen)
        self._places = Places(self.text, self.words, self._matchers[0])
        return chosen.values()

    # Ranking

    def by_meaning(self) -> "VectorRanker":
        """Raises ModelError or DamageError while the vector side can't run."""
        with self._meaning_lock:
            if self._by_meaning is None:
                from notetui.search.semantic.ranking import VectorRanker

                meaning = self._meanings.open(self.text)
                # Another core is embedding the query, so first comes all that needs no vector.
                pool = self.by_words.ranking.rows(0, POOL)
                if self.request.mode == "hybrid" and self.finder:
                    for stored in self.text.all_cached(row.address for row in pool[:_LIKELY_HITS]):
                        self.finder.roughly(stored.note.prose)
                allowed = [(branch.table, branch.allowed) for branch in self.by_words.branches]
                vector = meaning.embed(self.words.meaning)
                if for_verdict := likely_to_embed(self.words):
                    self._meanings.prefetch(for_verdict)
                self._by_meaning = VectorRanker(
                    self.text, meaning.note_vectors, vector, allowed, meaning.unrelated, self.settings.centroid
                )
                self._lifts.widen(self._by_meaning)
            return self._by_meaning

    @cached_property
    def fused(self) -> "HybridRanker":
        from notetui.search.hybrid.ranking import HybridRanker

        is_foreign = knows_only_english(self._model) and self.words.are_foreign
        settings = self.by_meaning().weighed(self.settings)
        return HybridRanker(self.by_words, self.by_meaning(), self.text, settings, is_foreign=is_foreign)

    def ranking(self, view: View) -> Ranking:
        if view not in self._rankings:
            # Without a lock, since the reranker is slow. Should two threads both make it, they make the same.
            self._rankings.setdefault(view, self._ranked(view))
        return self._rankings[view]

    def _ranked(self, view: View) -> Ranking:
        """A view is one of the three rankings, perhaps thinned out or sorted another way."""
        by_meaning = None if view.mode == "text" else self.by_meaning()
        if view.sort != "relevance" or view.only_matches:
            ranking = self.matches(view).alone() if view.only_matches else self.ranking(view.by_score)
            if view.sort != "relevance":
                from notetui.search import orders

                if by_meaning and not view.only_matches:
                    ranking = filler.worth_sorting(ranking, self.by_words, by_meaning)
                ranking = orders.by(view.sort, ranking, self.text)
            return ranking
        if view.min_similarity is not None:
            whole = self.ranking(view._replace(min_similarity=None))
            rows = [row for row in whole if row.vector is not None and row.vector >= view.min_similarity]
            return self._judged(rows, len(rows))
        if by_meaning is None:
            return self._text_ranking()
        return self._vector_ranking(by_meaning) if view.mode == "vector" else self._hybrid_ranking(view)

    def matches(self, view: View) -> filler.Matches:
        if (view := view.by_score) not in self._matches:
            by_meaning = None if view.mode == "text" else self.by_meaning()
            self._matches[view] = filler.Matches(self.ranking(view), view, self.query, self.by_words, by_meaning)
        return self._matches[view]

    def last_match(self, view: View, depth: int | None = None) -> int:
        """The rank below which there is only filler. If that is past `depth`, the ranking's end stands for it."""
        ranking, view, _, _ = self.answer(view)
        if not ranking.total or view.only_matches or (matches := self.matches(view)).count >= ranking.total:
            return ranking.total
        rows = ranking if depth is None else ranking.rows(0, depth)
        ranks = list(islice((rank for rank, row in enumerate(rows, 1) if row in matches), matches.count))
        return max(ranks, default=0) if depth is None or len(ranks) == matches.count else ranking.total

    def _text_ranking(self) -> Ranking:
        if self.query.ranked:
            return self._lifts.of_text()
        from notetui.search import orders

        listing = orders.last_changed(self.by_words, self.text) if self.query.by_change else self.by_words.ranking
        return orders.twins_together(listing, self.text) if "duplicate" in self.query.states else listing

    def _vector_ranking(self, by_meaning: "VectorRanker") -> Ranking:
        nearest = by_meaning.nearest
        return self._lifts.of_vector(self._judged(nearest, len(nearest.addresses)), by_meaning)

    def _hybrid_ranking(self, view: View) -> Ranking:
        from notetui.search.hybrid.ranking import reordered

        fused = self._lifts.of_hybrid(self._judged(self.fused.rows(), self.fused.total), self.fused)
        rerank = partial(self._meanings.rerank, self.words.meaning) if view.rerank else None
        return reordered(fused, self.text, self.by_meaning(), self.settings, rerank)

    def _embed(self, words: str) -> "Floats":
        return self._meanings.open(self.text).embed(words)

    def _judged(self, rows: Iterable[Row], total: int) -> Ranking:
        from notetui.search.hybrid.verdict import judged

        return judged(Ranking(rows, total), self.query, self.by_words, self.by_meaning(), self._embed)

    # Answering

    def answer(self, view: View) -> Answer:
        """The ranking that was asked for, or the nearest to it that can be had, and what there is to say of it."""
        notices, insists = self._advice(view), view.rerank and not self.request.typing
        rerank = self.settings.rerank if view.rerank is None else view.rerank
        view = view._replace(rerank=rerank and view.mode == "hybrid")
        by_words = view._replace(mode="text", rerank=False, min_similarity=None)
        coverage = self._snapshot.manifest.coverage_by(self._model)
        if not self._has_rows(view) or self.words.are_absent_symbols:
            return Answer(Ranking([], 0), by_words, notices, coverage)
        if view.mode == "text" or not self.query.ranked:
            return Answer(self.ranking(by_words), by_words, notices, coverage)
        try:
            coverage = self.by_meaning().note_vectors.coverage
        except (ModelError, DamageError) as error:
            if view.mode == "vector" or view.min_similarity is not None:
                raise
            off = error.notice("text_only", "Text ranking only.")
            return Answer(self.ranking(by_words), by_words, [off, *notices], 0.0)
        notices += advice.on_vectors(self._snapshot, self._model, coverage)
        try:
            return Answer(self.ranking(view), view, notices, coverage)
        except ModelError as error:
            if insists or not view.rerank:
                raise
            view = view._replace(rerank=False)
            return Answer(self.ranking(view), view, [error.notice("not_reranked", "Not reranked."), *notices], coverage)

    def _has_rows(self, view: View) -> bool:
        is_listing = self.request.typing or (view.sort != "relevance" and not self.request.query.strip())
        return bool(self.query.ranked or self.query.required or is_listing)

    def _advice(self, view: View) -> list[Notice]:
        # Plain words bind nothing, so their spelling is no concern of the vector ranking.
        is_bound = view.mode != "vector" or self.query.loose is None
        notices = [
            *(self.words.notices() if is_bound else ()),
            *self._advice_on_query,
            *advice.on_view(view, self.text),
            *self._lifts.notices(),
        ]
        if view.rerank and view.mode != "hybrid" and not self.request.typing:
            notices.append(Notice(f"Only the hybrid ranking is reranked, not the {view.mode} one.", "advice"))
        return notices

    @cached_property
    def _advice_on_query(self) -> list[Notice]:
        return advice.on_query(self.request.query, self.query, self._snapshot, self._matchers)

    @property
    def depth(self) -> int:
        """How many rows its longest ranking holds by now."""
        return max((ranking.depth for ranking in list(self._rankings.values())), default=0)

    # Presenting

    def page(self, view: View, number: int, size: int, word: Callable[[Notice], str] = str) -> Page:
        """`word` makes a sentence of each notice."""
        started = time.perf_counter()
        ranking, given, notices, coverage = self.answer(view)
        matches = self.matches(given) if ranking.total and not view.only_matches else None
        start, stop = (number - 1) * size, number * size
        rows = ranking.rows(start, stop) if start < ranking.total else []
        before = ranking.rows(start - 1, start) if start and rows else []
        after = ranking.rows(stop, stop + 1) if rows else []
        understood = " · ".join(filter(None, [self.query.described(view.sort), self.guessed]))
        return Page(
            query=self.request.query,
            mode=view.mode,
            page=number,
            page_size=size,
            total=ranking.total,
            has_more=stop < ranking.total,
            verdict=ranking.verdict,
            vector_coverage=coverage,
            warnings=list(map(word, notices)),
            hits=self._hits(rows, start + 1, matches),
            understood=understood if self._has_rows(view) else "",
            score_before=before[0].score if before else None,
            score_after=after[0].score if after else None,
            matches=min(matches.count, ranking.total) if matches else ranking.total,
            more_matches=bool(matches and matches.go_on),
            took_ms=round((time.perf_counter() - started) * 1000, 2),
        )

    def _hits(self, rows: list[Row], first_rank: int, matches: filler.Matches | None) -> list[Hit]:
        matching = {row.address: row.text for row in rows if row.text}
        fields = self.by_words.fields(matching) if matching else {}
        # A name is an exact match, but a row that was ranked by meaning does not know whether it is one.
        exact = [row.address for row in rows if not row.words or row.words.tier] if self.query.ranked else []
        named = self.by_words.named(exact) if exact else set()
        self.text.all_cached(row.address for row in rows)
        return [
            hit(
                self.text,
                rank,
                row,
                fields.get(row.address, {}),
                self.finder,
                self.place(row.address),
                is_named=row.address in named,
                is_match=not matches or row in matches,
            )
            for rank, row in enumerate(rows, first_rank)
        ]

    def order(self, view: View, depth: int) -> list[tuple[str, float]]:
        """The ids and scores of a ranking's first rows."""
        return [(self.text.catalogue.id_of(row.address), row.score) for row in self.answer(view).ranking.rows(0, depth)]

    def note(self, id: str) -> Note | None:
        """The note of a hit, as this search saw it."""
        address = self.text.catalogue.row_of(id)
        return None if address is None else self.text.cached(address).note

    @property
    def guessed(self) -> str:
        """What was taken for what, as in "taking sourdogh as sourdough". Empty if nothing was guessed."""
        return self.words.guessed

    @cached_property
    def finder(self) -> WordFinder | None:
        return WordFinder(self.words.ranked, self.by_words.rarities, self.words.meaning) if self.query.ranked else None

    def place(self, address: int) -> Place | None:
        """Where in a row its operators matched."""
        return self._places.of(address, self.finder) if self._places else None

    def highlights(self, text: str) -> list[Span]:
        """Where the query's words and patterns are in any text."""
        marks = [(mark.start, mark.end) for mark in self.finder.exactly(text)] if self.finder else []
        return self._places.marks(text, marks) if self._places else marks

    def explain(self, address: int, view: View, word: Callable[[Notice], str] = str) -> "Explanation":
        """Where a row stands in each ranking, and why."""
        from notetui.search.present.explanation import explain, reason

        _, given, notices, _ = self.answer(view._replace(mode="hybrid"))
        off = next((word(notice) for notice in notices if notice.kind == "text_only"), None)
        fused = self.fused if given.mode == "hybrid" else None
        found = explain(address, self._matchers, self.text, self.by_words, fused or off, self.ranking, given)
        found.sums |= self._lifts.reasons(address)
        shown = given._replace(mode=view.mode, rerank=False) if fused and view.mode != "hybrid" else given
        if rank := found.ranks[shown.mode]:
            found.reason = reason(rank, self.ranking(shown), shown, self.text, self.by_words)
        else:
            found.reason = f"It is no hit: {found.absent[shown.mode]}."
        return found
