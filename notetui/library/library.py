"""The notes and their index: sync, search, related, doctor."""

import copy
import dataclasses
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from notetui import locations
from notetui import settings as config
from notetui.errors import BusyError, DamageError, ModelError, NoIndexError, NotetuiError
from notetui.folders import Named, Place
from notetui.indexing.events import Event, Listener, Progress
from notetui.indexing.job import Changes, Job
from notetui.indexing.pictures import PictureReader
from notetui.indexing.text import TextIndexer
from notetui.library import filing, folders, indexes
from notetui.library.lookup import row_of
from notetui.library.recent_searches import RecentSearches
from notetui.library.vector_gate import VectorGate
from notetui.models.loader import Models
from notetui.note import Note
from notetui.notices import Notice
from notetui.search.results import Page, Related, Request, View
from notetui.search.search import Search
from notetui.settings import RankingSettings, Settings
from notetui.sources import ENDINGS
from notetui.store.addresses import note_of
from notetui.store.folder import IndexFolder
from notetui.store.reader import Reader
from notetui.store.text import TextIndex

if TYPE_CHECKING:
    from notetui.indexing.embedding import Embedding
    from notetui.library.doctor import Checkup
    from notetui.library.status import Census, Status
    from notetui.search.present.explanation import Explanation
    from notetui.search.related import Unsaved


class Library:
    """Any method may be called from any thread. This class serves the front ends; scripts use `notetui.open`."""

    def __init__(
        self,
        notes: Named | None = None,
        index: Place | None = None,
        *,
        settings: Settings | None = None,
        listener: Listener | None = None,
        moving: bool = False,
    ) -> None:
        self.settings = settings or config.load()
        self.folders, self.as_named, self.index, former = folders.resolve(notes, index, self.settings, moving=moving)
        indexes.mark_used(self.index)
        if former != self.folders:  # they may have moved, and the index that tells so is about to change
            filing.identity(self.folders, self.index)
        filing.record(self.folders)
        self.listener = listener
        self._reader = Reader(IndexFolder(self.index))
        self._models = Models(self.settings.model, lambda done, total: self._tell(Progress("download", done, total)))
        followed = None if settings else locations.config_file()
        self._indexer = TextIndexer(self.folders, self._reader, self.settings, former, followed)
        self.lenders: list[Path] = []
        """Other indexes, from which vectors and recognised words are copied, besides those in the cache."""
        self._pictures = PictureReader(self._indexer, self._lenders)
        self._gate = VectorGate(self._reader, self._models)
        self._recent = RecentSearches()
        self._may_borrow = True
        self._searched = 0.0
        self._has_refreshed_vectors = False

    @cached_property
    def notes(self) -> Path:
        """The notes folder. For several it is a path that only stands for them, so find files with `file`."""
        key = filing.identity(self.folders, self.index)
        filing.record(self.folders)
        return key

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.forget()
        self._reader.close()
        filing.record(self.folders)

    def forget(self) -> None:
        """Empty the caches of rankings and query vectors."""
        self._recent = RecentSearches()
        self._models.forget()

    def tuned(self, ranking: RankingSettings) -> "Library":
        """The same index and models, searched with other settings."""
        other = copy.copy(self)
        other.settings = replace(self.settings, ranking=ranking)
        other._recent = RecentSearches()
        return other

    # Indexing

    def sync(self, *, vectors: bool = True) -> Changes:
        job = Job(self._tell)
        self._indexer.update(job)
        if vectors:
            self._after_text(job, lambda embedding: embedding.update())
        self._has_notes(job)
        return job.changes

    def rebuild(self, *, vectors: bool = True, reembed: bool = False) -> Changes:
        job = Job(self._tell)
        self._indexer.update(job, rebuild=True)
        if vectors:
            self._after_text(job, lambda embedding: embedding.rebuild(reembed=reembed))
        self._has_notes(job)
        return job.changes

    def refresh(
        self, *, vectors: bool, request: Request | None = None, sync: bool = True, wait: bool = False
    ) -> list[Notice]:
        """As much of a sync as a search can wait for, the hits of `request` first. Faults come back as notices.

        It waits for another writer only if told to, or if the index holds what is now excluded.
        Without `sync` it does nothing, unless an exclusion has changed.
        """
        if not sync and not ((snapshot := self._reader.snapshot()) and self._indexer.has_other_exclusions(snapshot)):
            return []
        notices: list[Notice] = []

        def collect(event: Event) -> None:
            if isinstance(event, Notice) and event.kind != "waiting":
                notices.append(event)
            else:
                self._tell(event)

        job = Job(collect, hurried=True, patient=wait)
        try:
            self._indexer.update(job)
        except NotetuiError as error:
            if not self._indexer.may_stand():
                raise
            notices.append(error.notice(opening="Answering from the index as it stands."))
        if job.problems:
            first = min(job.problems, key=lambda each: (not each.skipped, each.path))
            counted = f"Files skipped or read only in part: {len(job.problems):,}. `notetui doctor` lists them."
            notices.append(Notice(f"{counted} {first.path}: {first.reason}"))
        if request and (count := sum(map(len, self._pictures.waiting().values()))):
            notices.append(
                Notice(f"Pictures and scanned pages not read yet: {count:,}.", "partial", needs_indexing=True)
            )
        if self._has_notes(job) and vectors and sync and (not self._has_refreshed_vectors or job.changes != Changes()):
            self._has_refreshed_vectors = True
            try:
                if request and self._lacks_vectors():
                    self.search(request)  # the embedder begins with the hits of the latest search
                self._embedding(job).update(probed=self._gate.is_sound())
            except (ModelError, BusyError):
                pass  # the search says for itself that vectors are off or partial
            except NotetuiError as error:
                notices.append(error.notice())
        return notices

    def obey_exclusions(self) -> None:
        """For a program that runs on, and answers from the index as it stands."""
        for notice in self.refresh(vectors=False, sync=False):
            self._tell(notice)

    def follow(self, stop: threading.Event, *, vectors: bool = True) -> None:
        """Sync, and keep in sync until `stop` is set."""
        from notetui.indexing.watch import follow

        def embed(job: Job) -> None:
            try:
                if self._has_notes(job):
                    self._embedding(job).update(probed=self._gate.is_sound())
            finally:
                self._pictures.read_some(job)  # what it publishes has this called again

        job = Job(self._tell, stop, polite=True, searched=lambda: self._searched)
        follow(self._indexer, embed if vectors else None, job)

    def _embedding(self, job: Job) -> "Embedding":
        embedder = self._models.embedder(download=True)
        from notetui.indexing.embedding import Embedding

        embedding = Embedding(self._reader, embedder, job, lambda: self._recent.first_hits())
        if self._may_borrow and self._lacks_vectors():
            with suppress(DamageError):  # which is mended next
                for lender in self._lenders(is_new=not self._reader.required().manifest.vectors):
                    embedding.borrow(lender)
        self._may_borrow = False
        return embedding

    def _lenders(self, *, is_new: bool = True) -> list[Path]:
        return [*self.lenders, *indexes.lenders(self.folders, self.index, is_new=is_new)]

    def _after_text(self, job: Job, embed: "Callable[[Embedding], None]") -> None:
        """The vectors, then the pictures, then theirs."""
        try:
            if len(self._text().catalogue):
                embed(self._embedding(job))
        except ModelError as error:
            self._pictures.read_all(job)
            raise ModelError(f"{error} Text search works without it.") from error
        if self._pictures.read_all(job):
            self._after_text(job, lambda embedding: embedding.update())

    def _lacks_vectors(self) -> bool:
        snapshot = self._reader.snapshot()
        return snapshot is not None and snapshot.manifest.coverage_by(self.settings.model.name) < 1

    def _has_notes(self, job: Job) -> bool:
        if len(self._text().catalogue):
            return True
        if not self._pictures.waiting():
            job.say(f"There are no notes in {self.folders}. Add some ({' '.join(ENDINGS)}), or name another folder.")
        return False

    def _tell(self, event: Event) -> None:
        if self.listener:
            self.listener(event)

    # Searching

    def require_index(self) -> None:
        """Raise unless there is a sound text index."""
        self._text()

    def has_model(self) -> bool:
        """Whether vectors can be made without a download."""
        return self._models.is_at_hand()

    def warm(self) -> None:
        """Load the vector side now. If it can't be, a search will say why."""
        self._gate.is_sound()

    def search(self, request: Request, abandoned: Callable[[], bool] | None = None) -> Search:
        """The search for the request's words and filters, on the index as it is now.

        One that reads through notes raises `Abandoned` as soon as `abandoned` is true.
        """
        if request.mode == "text":
            self._searched = time.monotonic()
        snapshot = self._reader.required()
        return self._recent.get(
            snapshot, request, lambda: Search(request, snapshot, self.settings, self._gate, abandoned)
        )

    def page(self, request: Request) -> Page:
        """For a front end that wants just one page of a search. Without an index it is empty, and says so."""
        started = time.perf_counter()
        try:
            page = self.search(request).page(request.view, request.page, request.page_size)
        except NoIndexError as error:
            page = Page.empty(request, str(error))
        return dataclasses.replace(page, took_ms=round((time.perf_counter() - started) * 1000, 2))

    def order(self, request: Request, depth: int) -> list[tuple[str, float]]:
        """For one that wants just the ids and scores of a ranking's first rows."""
        return self.search(request).order(request.view, depth)

    def explain(self, search: Search, view: View, name: str, word: Callable[[Notice], str] = str) -> "Explanation":
        """Why the note of this name stands where it does in a search."""
        return search.explain(row_of(search.text, name), view, word)

    def related(self, name: "str | Unsaved", limit: int = 10, word: Callable[[Notice], str] = str) -> Related:
        from notetui.search import related

        text, nearest, notices = self._text(), [], []
        row = note_of(row_of(text, name)) if isinstance(name, str) else None
        note, faults = (text.cached(row or 0).note, []) if isinstance(name, str) else related.read(name, text)
        try:
            vectors, _, unrelated = self._gate.open(text)
            snapshot, embedder = self._reader.required(), self._models.embedder()
            centroid = vectors.centroids([row])[0] if row else related.centroid_of(note, snapshot, embedder)
            nearest = related.similar(text, vectors, centroid, unrelated) if centroid.any() else []
            if not centroid.any() or len(vectors.missing):
                lacking = f"{'Some notes have' if centroid.any() else 'This note has'} no vector yet"
                notices.append(Notice(f"{lacking}, so similar notes may be missing.", "partial", needs_indexing=True))
        except (ModelError, DamageError) as error:
            notices.append(error.notice("text_only", "Links only."))
        return related.related(text, note, row, nearest, limit, [word(each) for each in (*faults, *notices)])

    # Looking

    def file(self, path: str) -> Path:
        """Where the note with this path is on the disk."""
        snapshot = self._reader.snapshot()
        return (snapshot.text.folders if snapshot else self.folders).file(path)

    def note(self, id: str) -> Note:
        """As it was indexed. Takes the id of any row, or the path, title or alias of a note."""
        text = self._text()
        return text.cached(row_of(text, id)).note

    def linked(self, origin: Note, link: str) -> Note | None:
        """The note that one of a note's links leads to."""
        from notetui.search.links import Links

        text = self._text()
        row = Links(text).resolve(link, origin.path)
        return None if row is None else text.cached(row).note

    def titles(self) -> list[tuple[str, str]]:
        """The id and title of every note."""
        snapshot = self._reader.snapshot()
        if snapshot is None:
            return []
        catalogue = snapshot.text.catalogue
        return sorted((id, catalogue.names_at(position)[0]) for id, position in catalogue.positions.items())

    def facets(self, name: str) -> list[tuple[str, int]]:
        from notetui.library import narrowing

        snapshot = self._reader.snapshot()
        return narrowing.of_rows(snapshot.text, name) if snapshot else []

    def overview(self) -> dict[str, Any]:
        from notetui.library.narrowing import overview

        return overview(self._text())

    def status(self) -> "Status":
        from notetui.library.status import status

        return status(self._indexer, self._reader.snapshot())

    def census(self) -> "Census":
        from notetui.library.status import census

        return census(self._indexer, self._reader.snapshot())

    def doctor(self) -> "Checkup":
        from notetui.library.doctor import Doctor

        # A reader of its own, so that it proves what is on the disk and not what was once loaded.
        reader = Reader(self._reader.folder)
        return Doctor(TextIndexer(self.folders, reader, self.settings), VectorGate(reader, self._models)).examine()

    def _text(self) -> TextIndex:
        return self._reader.required().text
