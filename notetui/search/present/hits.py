"""A row as the user sees it."""

from notetui.note import LINKS_TO, Item, Note, Span
from notetui.search.present.excerpts import Place
from notetui.search.present.snippets import excerpt, of_properties, opening, snippet
from notetui.search.present.word_finder import WordFinder
from notetui.search.results import Components, Hit
from notetui.search.rows import Row
from notetui.store.addresses import item_of
from notetui.store.schema import day_at
from notetui.store.stored import Stored
from notetui.store.text import TextIndex

_LINK_CONTEXT = 60


def hit(
    text: TextIndex,
    rank: int,
    row: Row,
    fields: dict[str, float],
    finder: WordFinder | None,
    place: Place | None = None,
    *,
    is_named: bool = False,
    is_match: bool = True,
) -> Hit:
    """`place` is where an operator matched. A note that `is_named` by the query is shown from its top."""
    stored = text.cached(row.address)
    note = stored.note
    item = None if (nth := item_of(row.address)) is None else note.items[nth]
    if place:
        shown = excerpt(place.text, (0, len(place.text)), finder, place.marks)
        shown.offset = item.start if item else place.start + shown.offset * place.is_prose
    elif item:
        shown = excerpt(note.prose, _span_of(note, item), finder)
        # A link among the properties is an item too.
        shown = shown if shown.text else of_properties(note, finder)
        shown.offset = item.start
    elif finder and is_named:
        shown = opening(note, finder)
    else:
        shown = snippet(note, finder, nearest_passage(stored, row))
    about = item or next((i for i in note.items if i.start <= shown.offset < i.end and i.relation != LINKS_TO), None)
    return Hit(
        rank=rank,
        id=text.catalogue.id_of(row.address),
        path=note.path,
        line=note.line_at(shown.offset),
        kind=item.kind if item else "note",
        title=note.title,
        heading=note.heading_at(shown.offset),
        snippet=shown.text,
        highlights=shown.highlights,
        type=note.type,
        tags=list(note.tags),
        platform=note.platform,
        date=note.date.date().isoformat(),
        date_source=note.date_source,
        properties=note.properties_of(item),
        score=row.score,
        components=Components(row.text, fields, row.vector, row.rerank, dict(row.shares)),
        category=about.category if about else None,
        context=about.context if about else None,
        relation=about.relation if about else None,
        target=about.target if about else None,
        done=about.done if about and about.kind == "task" else None,
        file=text.folders.file_name(note.path),
        modified=day_at(text.catalogue.modified(text.catalogue.position(row.address))).isoformat(),
        is_match=is_match,
        embedded_in=_showing(text, row.address) if note.is_picture else None,
    )


def nearest_passage(stored: Stored, row: Row) -> Span | None:
    """The text of the row's nearest vector."""
    if row.similarity is None:
        return None
    at = max(row.similarity.slot - 1, 0)
    if at < len(stored.passages):
        return stored.passages[at]
    item = stored.note.items[at - len(stored.passages)]
    return item.start, item.end


def _showing(text: TextIndex, picture: int) -> list[str]:
    from notetui.search.links import Links

    return sorted(map(text.catalogue.id_of, Links(text).to(picture)))


def _span_of(note: Note, item: Item) -> Span:
    """A bare link says little without the words round it."""
    if item.relation != LINKS_TO:
        return item.start, item.end
    before = note.prose[max(item.start - _LINK_CONTEXT, 0) : item.start]
    before = before.rpartition("\n")[2] if "\n" in before or len(before) < _LINK_CONTEXT else before.partition(" ")[2]
    after = note.prose[item.end : item.end + 200].partition("\n")[0]
    return item.start - len(before), item.end + len(after)
