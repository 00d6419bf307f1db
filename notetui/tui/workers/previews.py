"""The steps that fill the preview."""

from contextlib import suppress
from operator import attrgetter

from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.note import Note, Span
from notetui.rendering.document import Document, HeadedText, RowPosition, pieces
from notetui.search.results import Hit
from notetui.search.search import Search
from notetui.tui.model.panes import Listing
from notetui.tui.model.viewport import Viewport, document_of

# Marks are found this many characters at a time, those round the hit first.
_MARKED_AT_ONCE = 16_000
_NEAR = 4000


def note(library: Library, listing: Listing, hit: Hit, shown: Viewport | None, source: bool) -> Viewport:
    """The best hit seldom changes between keys, so the document that is `shown` may serve again."""
    subject = listing.ask.terms, hit.id
    try:
        found = listing.note(hit, library)
    except NotetuiError as error:
        return Viewport(Document(str(error)), subject=subject)
    document = shown.document if shown and shown.document.note is found else document_of(found, source=source)
    top = RowPosition() if _is_top(listing, hit, found) else None
    viewport = Viewport(document, _anchor(document, hit), top=top, subject=subject)
    if listing.search and listing.ask.kind == "rankings":
        whole = pieces_to_mark(document)
        near = [piece for piece in whole if piece[0] - _NEAR <= viewport.anchor <= piece[1] + _NEAR]
        viewport.marks = [mark for piece in near for mark in marks(listing.search, document, piece)]
        viewport.complete = near == whole
    return viewport


def as_indexed(library: Library, old: Note) -> Note | None:
    """None if it has been deleted or excluded."""
    with suppress(NotetuiError):
        if (found := library.note(old.id)).id == old.id:
            return found
    return None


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


def pieces_to_mark(document: Document) -> list[Span]:
    return list(pieces(document.text, (0, len(document.text)), _MARKED_AT_ONCE))


def marks(search: Search, document: Document, piece: Span) -> list[Span]:
    at, end = piece
    return [(at + start, at + stop) for start, stop in search.highlights(document.text[at:end])]


def explanation(library: Library, listing: Listing, id: str) -> Viewport:
    ask, why = listing.ask, listing.error or "There is no index yet."
    if listing.search:
        view = ask.request(listing.page.mode if listing.page else "hybrid", rerank=ask.rerank).view
        try:
            found = library.explain(listing.search, view, id, attrgetter("text"))
            parts = [
                ("", [found.reason]),
                *((head, lines) if lines else ("", [head]) for head, *lines in found.accounts()),
            ]
            return Viewport(HeadedText(*parts), title=found.title, subject=id)
        except NotetuiError as error:
            why = str(error)
    return Viewport(Document(why), title=id, subject=id)
