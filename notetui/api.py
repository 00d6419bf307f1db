"""notetui for Python programs."""

import os
import warnings
from itertools import chain, islice
from typing import Any, Self

from msgspec.structs import replace

from notetui.errors import NotetuiError
from notetui.folders import Named
from notetui.indexing.events import Event
from notetui.library import Library
from notetui.library.lookup import note_or_draft
from notetui.notices import Notice
from notetui.search.results import MAX_PAGE_SIZE, Page, Related, Request, mode_named, sort_named


class Notes:
    """A folder of notes and its index. Any number of threads may search it at once."""

    def __init__(self, notes: Named | None = None, index: str | os.PathLike[str] | None = None) -> None:
        self._library: Library | None = Library(notes, index, listener=_warn)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._library:
            self._library.close()
        self._library = None

    def sync(self, *, text_only: bool = False) -> None:
        """Bring the index up to date, vectors included. The first time, this downloads the model."""
        self._open.sync(vectors=not text_only)

    def search(
        self,
        query: str,
        mode: str = "hybrid",
        page: int = 1,
        page_size: int = 10,
        *,
        sort: str = "relevance",
        rerank: bool | None = None,
        literal: bool = False,
        min_similarity: float | None = None,
        only_matches: bool = False,
    ) -> Page:
        """One page of one ranking, from the index as it stands."""
        asked = (query, mode_named(mode), page, page_size, "", sort_named(sort), rerank, literal)
        return self._open.page(Request(*asked, min_similarity=min_similarity, only_matches=only_matches))

    def search_conversations(self, query: str, limit: int = 10) -> list[dict[str, Any]]:
        """Conversations only, as claude-memory-mcp's callers expect them: those that match, or have a word."""
        library = self._open
        if not query.strip() or limit < 1:
            return []
        asked = Request(query, page_size=min(limit, MAX_PAGE_SIZE), filters="type:conversation")
        page = library.page(asked)
        # A list has no place for them, and a ranking that is off or partial must not pass unseen.
        for warning in page.warnings if page.vector_coverage < 1 else ():
            warnings.warn(warning, stacklevel=2)
        rest = (library.page(replace(asked, page=number)) for number in range(2, page.pages + 1))
        every = (hit for each in chain([page], rest) for hit in each.hits)
        hits = islice((hit for hit in every if hit.is_match or hit.components.text), limit)
        return [
            {
                "id": note.handles[0] if note.handles else note.id.removeprefix(f"{note.path}#"),
                "title": hit.title,
                "date": note.date.isoformat(),
                "topics": hit.tags,
                "score": hit.score,
                "preview": hit.snippet,
                "file_path": hit.file,
            }
            for hit, note in ((hit, library.note(hit.id)) for hit in hits)
        ]

    def related(self, id: str | os.PathLike[str] | None = None, limit: int = 10, *, text: str | None = None) -> Related:
        """Similar notes, links and backlinks of one note; or of a draft, given as its file or as `text`."""
        from notetui.search.related import Unsaved

        library = self._open
        if (id is None) == (text is None) or limit < 1:
            raise NotetuiError("Give a note or a text, not both, and a limit of 1 or more.")
        asked = Unsaved(text or "") if id is None else note_or_draft(library.note, library.file, os.fspath(id))
        return library.related(asked, limit)

    def describe(self) -> dict[str, Any]:
        """The tags, types, folders and properties, with counts."""
        return self._open.overview()

    @property
    def _open(self) -> Library:
        """With nothing in its index that has been excluded since."""
        if self._library is None:
            raise NotetuiError("These notes have been closed. Call notetui.open again.")
        self._library.obey_exclusions()
        return self._library


def open(notes: Named | None = None, index: str | os.PathLike[str] | None = None) -> Notes:
    """`notes` is a folder, or several by their names. What is not given is found as the command line finds it."""
    return Notes(notes, index)


def _warn(event: Event) -> None:
    if isinstance(event, Notice):
        warnings.warn(event.text, stacklevel=2)
