"""Plain text. Only its headings and its lists are read as markup: elsewhere a `#` or a bracket may mean anything."""

import re
from collections.abc import Iterator
from itertools import islice

from notetui.note import Block, Note
from notetui.sources import lines
from notetui.sources.dates import dated
from notetui.sources.decoding import text_of
from notetui.sources.draft import Draft
from notetui.sources.flows import sections_of
from notetui.sources.markdown import front_matter
from notetui.sources.markdown.reader import title_of
from notetui.sources.metadata import MAX_ITEMS, Metadata, aliases_of, name_title, tags_of
from notetui.sources.source import Source

_OPENS_PARAGRAPH = r"(?<![^\n])(?<![^\n]\n)"
_UNDERLINED = re.compile(rf"{_OPENS_PARAGRAPH}(\w.{{0,200}}+)\n(?:={{3,}}+|-{{3,}}+) *+$", re.MULTILINE)
_ANY_HEADING = re.compile(rf"{_UNDERLINED.pattern}|{_OPENS_PARAGRAPH}#{{1,6}} ++(\S.*+)", re.MULTILINE)


def read(source: Source) -> Iterator[Note]:
    text = text_of(source)
    properties, body = front_matter.split(text, source)
    metadata = Metadata(properties)
    draft = _draft("\n" * text.count("\n", 0, body) + text[body:])
    title, heading = title_of(metadata, draft, source.stem)
    if heading:
        draft.edit([(heading.start, heading.end, "")])
    flow = draft.flow()
    yield Note(
        id=source.path,
        path=source.path,
        title=title or name_title(source.stem),
        text=text,
        **dated(metadata.dates(), source),
        format="text",
        type=metadata.first("type") or "note",
        tags=tags_of(metadata.tags(source.stem), source),
        aliases=aliases_of(metadata.names("aliases", "alias"), source),
        properties=metadata.properties,
        handles=tuple(metadata.ids(source.stem)),
        sections=sections_of(flow),
        flow=flow,
        titled_by_heading=bool(heading),
    )


def _draft(prose: str) -> Draft:
    draft, edits, at = Draft(prose), [], 0
    # Unless the text opens with such a heading, a `#` more likely begins a comment.
    pattern = _ANY_HEADING if prose.lstrip().startswith("# ") else _UNDERLINED
    for heading in islice(pattern.finditer(prose), MAX_ITEMS):
        edits += lines.add_blocks(draft, at, heading.start())
        (start, end), at = heading.span(heading.lastindex or 0), heading.end()
        draft.blocks.append(
            Block("heading", start, end, 2 if heading[0].endswith("---") else heading[0][:6].count("#") or 1)
        )
        edits += [(heading.start(), start, ""), (end, at, "")]
    draft.edit([*edits, *lines.add_blocks(draft, at, len(prose))])
    return draft
