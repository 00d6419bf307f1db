"""The jobs that fill the preview."""

from operator import attrgetter

from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.note import Note, Span
from notetui.rendering.document import Document, HeadedText, PlainText, RowPosition, pieces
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
    viewport = Viewport(document, _anchor(document, hit), top=RowPosition() if _is_top(listing, hit, found) else None)
    if listing.search and listing.ask.kind == "rankings":
        whole = list(pieces(document.text, (0, len(document.text)), _MARKED_AT_ONCE))
        near = [piece for piece in whole if piece[0] - _NEAR <= viewport.anchor <= piece[1] + _NEAR]
        viewport.marks = [mark for piece in near for mark in _marks(listing.search, document, piece)]
        viewport.complete = near == whole
    yield None
    viewport.rows(size)  # laid out here, since colouring code takes time that the next key should not wait for
    yield Loaded(listing.ask, hit.id, viewport, source)


def _is_top(listing: Listing, hit: Hit, note: Note) -> bool:
    """Whether the hit is the note as a whole, as one is that was listed or asked for by its name."""
    if hit.kind != "note" or (note.blocks and hit.line > note.line_at(note.blocks[0].end)):
        return False
    search = listing.search
    row = search.text.catalogue.row_of(hit.id) if search and hit.highlights else None
    return not search or row is None or bool(search.by_words.named([row]))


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
        view = ask.request(listing.page.mode if listing.page else "hybrid", rerank=ask.rerank).view
        try:
            found = library.explain(listing.search, view, id, attrgetter("text"))
            parts = [
                ("", [found.reason]),
                *((head, lines) if lines else ("", [head]) for head, *lines in found.accounts()),
            ]
            yield Explained(ask, id, found.title, Viewport(HeadedText(*parts)))
            return
        except NotetuiError as error:
            why = str(error)
    yield Explained(ask, id, id, Viewport(PlainText(why)))
