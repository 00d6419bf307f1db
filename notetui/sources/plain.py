"""Texts with little or no markup: a plain file, and the words in a picture."""

import re
from collections.abc import Iterator
from itertools import islice

from notetui.note import PICTURE, Block
from notetui.sources import pictures
from notetui.sources.decoding import label, readable, text_of, tidy
from notetui.sources.draft import Draft, marks_round
from notetui.sources.flows import add_blocks, plain_draft
from notetui.sources.markdown import front_matter
from notetui.sources.metadata import MAX_ITEMS
from notetui.sources.records import Record
from notetui.sources.source import Source
from notetui.sources.text_note import Metadata

_OPENS_PARAGRAPH = r"(?<![^\n])(?<![^\n]\n)"
_UNDERLINED = re.compile(rf"{_OPENS_PARAGRAPH}(\w.{{0,200}}+)\n(?:={{3,}}+|-{{3,}}+) *+$", re.MULTILINE)
_ANY_HEADING = re.compile(rf"{_UNDERLINED.pattern}|{_OPENS_PARAGRAPH}#{{1,6}} ++(\S.*+)", re.MULTILINE)


def read(source: Source) -> Iterator[Record]:
    """Only its headings and its lists are read as markup: elsewhere a `#` or a bracket may mean anything."""
    text = text_of(source)
    properties, body = front_matter.split(text, source)
    draft, edits, at = Draft("\n" * text.count("\n", 0, body) + text[body:]), [], 0
    # Unless the text opens with such a heading, a `#` more likely begins a comment.
    pattern = _ANY_HEADING if draft.prose.lstrip().startswith("# ") else _UNDERLINED
    for heading in islice(pattern.finditer(draft.prose), MAX_ITEMS):
        edits += add_blocks(draft, at, heading.start())
        level = 2 if heading[0].endswith("---") else heading[0][:6].count("#") or 1
        words, at = heading.lastindex or 0, heading.end()
        draft.blocks.append(Block("heading", *heading.span(words), level))
        edits += marks_round(heading, words)
    draft.edit([*edits, *add_blocks(draft, at, len(draft.prose))])
    yield Metadata(properties).record(text, draft, "text", source)


def read_picture(source: Source) -> Iterator[Record]:
    """A picture without words is no note."""
    source.check_size(pictures.MAX_BYTES, "a picture")
    if text := tidy(pictures.recognised(source, [1]).get(1, "")):
        yield Record(text=text, draft=plain_draft(text), title=label(readable(source.name)), type=PICTURE)
