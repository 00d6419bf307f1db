"""The jobs that fill the preview."""

from operator import attrgetter

from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.note import Span
from notetui.rendering.document import Document, PlainText, pieces
from notetui.search.results import Hit
from notetui.search.search import Search
from notetui.tui.model.panes import Listing
from notetui.tui.model.replies import Explained, Loaded, Marked
from notetui.tui.model.viewport import Size, Viewport, document_of
from notetui.tui.workers.worker import Job

# Marks are found this many characters at a time, those round the hit first.
_MARKED_AT_ONCE = 16_000
_NEAR = 4000


def note(library: Library, listing: Listing, hit: Hit, size: Size, shown: Document | None, *, source: bool) -> Job:
    """The best hit seldom changes between keys, so the document that is `shown` may serve again."""
    try:
        found = listing.note(hit, library)
    except NotetuiError as error:
        yield Loaded(listing.ask, hit.id, Viewport(PlainText(str(error))), source)
        return
    document = shown if shown and shown.note is found else document_of(found, source=source)
    viewport = Viewport(document, 0 if listing.ask.kind == "list" and hit.kind == "note" else _anchor(document, hit))
    if listing.search and listing.ask.kind == "rankings":
        whole = list(pieces(document.text, (0, len(document.text)), _MARKED_AT_ONCE))
        near = [piece for piece in whole if piece[0] - _NEAR <= viewport.anchor <= piece[1] + _NEAR]
        viewport.marks = [mark for piece in near for mark in _marks(listing.search, document, piece)]
        viewport.complete = near == whole
    yield None
    viewport.rows(size)  # laid out here, since colouring code takes time that the next key should not wait for
    yield Loaded(listing.ask, hit.id, viewport, source)


def _anchor(document: Document, hit: Hit) -> int:
    """A hit names only a line, which may be enormous, so its snippet says where in it."""
    text, line = document.text, document.offset_of(hit.line)
    end = text.find("\n", line)
    for words in (hit.snippet[start : stop + context] for context in (24, 0) for start, stop in hit.highlights):
        if (found := text.find(words, line, end if end >= 0 else None)) >= 0:
            return found
    return line


def marks(search: Search | None, viewport: Viewport) -> Job:
    document, found = viewport.document, []
    if search:
        for piece in pieces(document.text, (0, len(document.text)), _MARKED_AT_ONCE):
            found += _marks(search, document, piece)
            yield None
    yield Marked(viewport, found)


def _marks(search: Search, document: Document, piece: Span) -> list[Span]:
    at, end = piece
    return [(at + start, at + stop) for start, stop in search.highlights(document.text[at:end])]


def explanation(library: Library, listing: Listing, id: str) -> Job:
    ask, why = listing.ask, listing.error or "There is no index yet."
    if listing.search:
        try:
            found = library.explain(
                listing.search, ask.request("hybrid", rerank=listing.reranked).view, id, attrgetter("text")
            )
            yield Explained(ask, id, found.title, found.lines()[1:])
            return
        except NotetuiError as error:
            why = str(error)
    yield Explained(ask, id, id, [why])
