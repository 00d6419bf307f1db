"""Plain text. Only its headings and its lists are read as markup: elsewhere a `#` or a bracket may mean anything."""

import re
from collections.abc import Iterator
from itertools import islice

from notetui.note import Block, Note
from notetui.sources.decoding import text_of
from notetui.sources.draft import Draft
from notetui.sources.flows import add_blocks
from notetui.sources.markdown import front_matter
from notetui.sources.metadata import MAX_ITEMS, Metadata
from notetui.sources.source import Source
from notetui.sources.text_note import text_note

_OPENS_PARAGRAPH = r"(?<![^\n])(?<![^\n]\n)"
_UNDERLINED = re.compile(rf"{_OPENS_PARAGRAPH}(\w.{{0,200}}+)\n(?:={{3,}}+|-{{3,}}+) *+$", re.MULTILINE)
_ANY_HEADING = re.compile(rf"{_UNDERLINED.pattern}|{_OPENS_PARAGRAPH}#{{1,6}} ++(\S.*+)", re.MULTILINE)


def read(source: Source) -> Iterator[Note]:
    text = text_of(source)
    properties, body = front_matter.split(text, source)
    yield text_note(source, text, _draft("\n" * text.count("\n", 0, body) + text[body:]), Metadata(properties), "text")


def _draft(prose: str) -> Draft:
    draft, edits, at = Draft(prose), [], 0
    # Unless the text opens with such a heading, a `#` more likely begins a comment.
    pattern = _ANY_HEADING if prose.lstrip().startswith("# ") else _UNDERLINED
    for heading in islice(pattern.finditer(prose), MAX_ITEMS):
        edits += add_blocks(draft, at, heading.start())
        (start, end), at = heading.span(heading.lastindex or 0), heading.end()
        draft.blocks.append(
            Block("heading", start, end, 2 if heading[0].endswith("---") else heading[0][:6].count("#") or 1)
        )
        edits += [(heading.start(), start, ""), (end, at, "")]
    draft.edit([*edits, *add_blocks(draft, at, len(prose))])
    return draft
