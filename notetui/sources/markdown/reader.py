"""A Markdown file as a note."""

import re
from collections.abc import Iterator

from notetui.note import Item, Note
from notetui.sources import links, references
from notetui.sources.decoding import text_of
from notetui.sources.markdown import front_matter, logseq, variants
from notetui.sources.markdown.flow import draft_of
from notetui.sources.markdown.items import items_of, relation
from notetui.sources.metadata import (
    Metadata,
)
from notetui.sources.source import Source
from notetui.sources.text_note import text_note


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
    items = items_of(draft, list(_links_of_properties(text[:body], source.path)), source)
    yield text_note(source, text, draft, metadata, "markdown", items)


def _links_of_properties(front: str, path: str) -> Iterator[Item]:
    line = at = 0
    front = re.sub(r"`[^`\n]*+`", "", front)
    for link in links.WIKI_LINK.finditer(front):
        # These lines are empty in the prose, so a line's number is its offset.
        line, at = line + front.count("\n", at, link.start()), link.start()
        yield relation(line, line, links.wiki_target(link[1], path))
