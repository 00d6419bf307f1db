"""Requests in, pages out. Recent searches are kept, so that turning a page searches nothing again."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from notetui.errors import DamageError, ModelError, NotetuiError
from notetui.models.loader import Models
from notetui.query import parse
from notetui.ranking.advice import corrections
from notetui.ranking.results import NOT_RERANKED, TEXT_ONLY, Page, Request
from notetui.ranking.rows import Ranking
from notetui.ranking.search import TextSearch, View
from notetui.settings import Settings
from notetui.store.reader import Reader, Snapshot
from notetui.text import analyzer

if TYPE_CHECKING:
    from notetui.ranking.vector_search import VectorSearch
    from notetui.store.space import Space

NO_INDEX = "There is no index yet. Run `notetui index`."
_KEPT = 12
_KEPT_ROWS = 10_000
"""Finding one note's rank can take a ranking to its end."""
_T = TypeVar("_T", TextSearch, "VectorSearch")


class _Recent(Generic[_T]):
    """The last few searches made for one state of the index."""

    def __init__(self) -> None:
        self._state: object = None
        self._values: dict[Hashable, _T] = {}
        self._lock = threading.Lock()

    def get(self, state: object, key: Hashable, make: Callable[[], _T]) -> _T:
        with self._lock:
            if state is not self._state:
                self._state, self._values = state, {}
            values = self._values
            value = values.get(key)
        value = make() if value is None else value
        with self._lock:
            values[key] = value = values.pop(key, value)
            while len(values) > _KEPT or (len(values) > 1 and sum(each.depth for each in values.values()) > _KEPT_ROWS):
                del values[next(iter(values))]
        return value


class VectorGate:
    """Opens the vector side, and probes it first."""

    def __init__(self, reader: Reader, models: Models) -> None:
        self.reader = reader
        self.models = models
        self._probed: object = None

    def open(self) -> "tuple[Snapshot, Space]":
        embedder = self.models.embedder()
        found = self.reader.with_vectors(embedder.fingerprint)
        if found is None:
            raise NotetuiError(NO_INDEX)
        snapshot, space = found
        listed = snapshot.vectors(embedder.fingerprint)
        if len(space.needed) and not space.vectors_in_use:
            raise ModelError(f"No note has a vector from {embedder.name} yet. Run `notetui index` to make them.")
        if (listed.graph, listed.shards[:1]) != self._probed:
            from notetui.indexing import probe

            probe.check(snapshot, space, embedder)
            self._probed = listed.graph, listed.shards[:1]
        return snapshot, space

    def is_sound(self) -> bool:
        try:
            self.open()
        except NotetuiError:
            return False
        return True


class Found(NamedTuple):
    snapshot: Snapshot
    text: TextSearch
    vectors: "VectorSearch | str | None"
    """Or why there are none; None where the request needs none."""
    view: View
    coverage: float


class Searcher:
    def __init__(self, gate: VectorGate, settings: Settings) -> None:
        self._gate = gate
        self._settings = settings
        self.forget()

    def forget(self) -> None:
        self._texts: _Recent[TextSearch] = _Recent()
        self._vectors: _Recent[VectorSearch] = _Recent()

    def page(self, request: Request) -> Page:
        started = time.perf_counter()
        found = self.find(request)
        ranking, warnings = self.ranking(found, request) if found else (Ranking([], 0), [NO_INDEX])
        start = (request.page - 1) * request.page_size
        stop = start + request.page_size
        rows = ranking.rows(start, stop) if start < ranking.total else []
        before = ranking.rows(start - 1, start) if start and rows else []
        after = ranking.rows(stop, stop + 1) if rows else []
        hits = found.text.hits(rows, start + 1) if found else []
        return Page(
            query=request.query,
            mode=request.mode,
            page=request.page,
            page_size=request.page_size,
            total=ranking.total,
            has_more=stop < ranking.total,
            verdict=ranking.verdict,
            vector_coverage=found.coverage if found else 0.0,
            took_ms=round((time.perf_counter() - started) * 1000, 2),
            warnings=warnings,
            hits=hits,
            understood=str(found.text.query) if found and _has_rows(found.text, request) else "",
            score_before=before[0].score if before else None,
            score_after=after[0].score if after else None,
        )

    def find(self, request: Request) -> Found | None:
        """None if there is no index."""
        query = parse(request.query, request.filters, literal=request.literal, typing=request.typing)
        snapshot = self._gate.reader.snapshot()
        if snapshot is None:
            return None
        space, vectors = None, None
        if request.mode != "text" and query.ranked:
            try:
                snapshot, space = self._gate.open()
            except (ModelError, DamageError) as error:
                if request.mode == "vector" or request.min_similarity is not None:
                    raise
                vectors = str(error)
            else:
                self._gate.models.prefetch(query.meaning)
        text, ranking = snapshot.text, self._settings.ranking
        key = (request.query, request.filters, request.literal, request.typing, date.today())
        search = self._texts.get(
            text, key, lambda: TextSearch(request.query, query, text, ranking, literal=request.literal)
        )
        rerank = request.mode == "hybrid" and (ranking.rerank if request.rerank is None else request.rerank)
        view = View(request.mode, rerank, request.sort, request.min_similarity)
        if space is None:
            coverage = 0.0 if vectors else snapshot.manifest.coverage_by(self._settings.model.name)
            return Found(snapshot, search, vectors, view, coverage)
        from notetui.ranking.vector_search import Meaning, VectorSearch

        models = self._gate.models
        search.ranking()  # while the query is being embedded
        meaning = Meaning(space, models.query_vector, models.embedder().unrelated_cosine)
        live = self._vectors.get(space, key, lambda: VectorSearch(search, meaning, self._rerank))
        return Found(snapshot, search, live, view, snapshot.manifest.coverage(len(space.needed) - len(space.missing)))

    def ranking(self, found: Found, request: Request) -> tuple[Ranking, list[str]]:
        """And its warnings."""
        # Plain words bind nothing, so their spelling is no concern of the vector ranking.
        is_bound = request.mode != "vector" or found.text.query.loose is None
        warnings = [*(corrections(found.text.side) if is_bound else ()), *found.text.warnings]
        if found.snapshot.manifest.analyzer != analyzer.VERSION:
            warnings.append("The index was made with another analyzer and may miss words. Run `notetui index`.")
        if request.rerank and request.mode != "hybrid" and not request.typing:
            warnings.append(f"Only the hybrid ranking is reranked, not the {request.mode} one.")
        if not _has_rows(found.text, request):
            return Ranking([], 0), warnings
        if isinstance(found.vectors, str | None):
            off = [f"{TEXT_ONLY}. {found.vectors}"] if found.vectors else []
            return found.text.ranking(request.sort), [*off, *warnings]
        if found.coverage < 1:
            warnings.append(
                f"Vectors cover {int(found.coverage * 100)}% of the passages; `notetui index` makes the rest."
            )
        try:
            return found.vectors.ranking(found.view), warnings
        except ModelError as error:
            if request.rerank and not request.typing:
                raise
            return found.vectors.ranking(found.view._replace(rerank=False)), [f"{NOT_RERANKED}. {error}", *warnings]

    def text_search(self, request: Request) -> TextSearch | None:
        found = self.find(replace(request, mode="text", min_similarity=None))
        return found.text if found else None

    def _rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        return self._gate.models.reranker().scores(query, passages)


def _has_rows(search: TextSearch, request: Request) -> bool:
    return bool(search.query.ranked or search.query.required or request.typing)
