"""A Markdown file as a note."""

from collections.abc import Iterator

from notetui.note import Block, Item, Note
from notetui.sources import links, references
from notetui.sources.dates import dated
from notetui.sources.decoding import MAX_LABEL, text_of
from notetui.sources.draft import Draft
from notetui.sources.flows import sections_of, words_of
from notetui.sources.markdown import front_matter, logseq, variants
from notetui.sources.markdown.flow import draft_of
from notetui.sources.markdown.items import items_of, relation
from notetui.sources.metadata import (
    MAX_ITEMS,
    Metadata,
    aliases_of,
    distinct,
    is_placeholder,
    is_title,
    name_title,
    tags_of,
)
from notetui.sources.source import Source


def read(source: Source) -> Iterator[Note]:
    text = text_of(source)
    properties, body = front_matter.split(text, source)
    if "::" in text:
        page, body = logseq.page_properties(text, body)
        properties += page
    metadata = Metadata(properties)
    markdown = variants.words_of_drawing(text[body:]) if metadata.all("excalidraw-plugin") else text[body:]
    draft = draft_of(text[:body] + variants.with_targets_first(markdown, source), source.path, body)
    references.resolve(draft, source)
    if draft.is_partial:
        source.warn("it has too much markup to read it all; the rest is searched as plain text")

    items = items_of(draft, list(_links_of_properties(text[:body], source.path)), source)
    inline_tags = sorted((each.start, each.target) for each in draft.inlines if each.kind == "tag")
    tags = tags_of([*metadata.tags(source.stem), *(name for _, name in inline_tags)], source)
    targets = [*(item.target or "" for item in items), *map(links.note_of, draft.inlines)]
    title, heading = title_of(metadata, draft, source.stem)
    if heading:
        moved = draft.edit([(heading.start, heading.end, "")])
        items = tuple(item._replace(start=moved(item.start), end=moved(item.end)) for item in items)
    flow = draft.flow()
    handles = (metadata.first("permalink").strip("/"), *metadata.ids(source.stem), *logseq.other_names(source.path))
    yield Note(
        id=source.path,
        path=source.path,
        title=title or name_title(logseq.page_name(source.stem).removesuffix(".excalidraw")),
        text=text,
        **dated(metadata.dates(), source),
        type=metadata.first("type") or "note",
        tags=tags,
        aliases=aliases_of(metadata.names("aliases", "alias"), source),
        properties=metadata.properties,
        sections=sections_of(flow),
        items=items,
        links=distinct(targets, MAX_ITEMS, "links", source),
        handles=tuple(filter(None, handles)),
        flow=flow,
        titled_by_heading=bool(heading),
    )


def title_of(metadata: Metadata, draft: Draft, stem: str = "") -> tuple[str, Block | None]:
    """The title that the note gives itself, if any, and the opening heading if that says no more."""
    declared = metadata.first("title")
    first = next((block for block in draft.blocks if block.detail != "comment"), None)
    if first and first.kind == "heading" and first.level == 1 and not (first.quoted or first.detail):
        words = words_of(first, draft.prose)
        tops = sum(
            block.kind == "heading" and block.level == 1 and not (block.quoted or block.detail)
            for block in draft.blocks
        )
        if not is_placeholder(words) and is_title(words, declared, stem, is_alone=tops == 1):
            # A title is cut to a label's length, and the rest of a longer heading must stay searchable.
            return declared or words, first if first.end - first.start <= MAX_LABEL else None
    return declared, None


def _links_of_properties(front: str, path: str) -> Iterator[Item]:
    line = at = 0
    for link in links.WIKI_LINK.finditer(front) if "[[" in front else ():
        # These lines are empty in the prose, so a line's number is its offset.
        line, at = line + front.count("\n", at, link.start()), link.start()
        yield relation(line, line, links.wiki_target(link[1], path))
