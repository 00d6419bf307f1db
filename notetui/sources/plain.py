"""Plain text. Only its opening and its lists are read as markup: elsewhere a `#` or a bracket may mean anything."""

import re
from collections.abc import Iterator

from notetui.note import Note
from notetui.sources import lines
from notetui.sources.dates import note_date
from notetui.sources.decoding import text_of
from notetui.sources.draft import Draft
from notetui.sources.markdown import front_matter
from notetui.sources.markdown.flow import draft_of
from notetui.sources.markdown.reader import title_of
from notetui.sources.metadata import Metadata, aliases_of, name_title, tags_of
from notetui.sources.source import Source

_OPENING = 4000
_MARKED = re.compile(r"(?<=\n\n)# \S.{0,100}")
_UNDERLINED = re.compile(r"(?<=\n\n)\w.{0,100}\n={3,}$", re.MULTILINE)


def read(source: Source) -> Iterator[Note]:
    text = text_of(source)
    properties, body = front_matter.split(text, source)
    metadata = Metadata(properties)
    title, body = _title(metadata, text, body, source.stem)
    draft = Draft("\n" * text.count("\n", 0, body) + text[body:])
    draft.edit(lines.add_blocks(draft, 0, len(draft.prose)))
    yield Note(
        id=source.path,
        path=source.path,
        title=title or name_title(source.stem),
        text=text,
        date=note_date(metadata.all("date", "created"), source),
        format="text",
        type=metadata.first("type") or "note",
        tags=tags_of(metadata.names("tags", "tag", split_at_spaces=True), source),
        aliases=aliases_of(metadata.names("aliases", "alias"), source),
        properties=metadata.properties,
        flow=draft.flow(),
    )


def _title(metadata: Metadata, text: str, body: int, stem: str) -> tuple[str, int]:
    """The title, and where the text goes on after a heading that says no more than it."""
    opening = text[body : body + _OPENING]
    first, _, rest = opening.lstrip().partition("\n")
    underline = rest.partition("\n")[0]
    written = f"{first}\n{underline}" if set(underline.strip()) == {"="} else first
    # Only a heading that is written the same way is its like: elsewhere a `#` may open a comment.
    later = _UNDERLINED if written != first else _MARKED
    another = later.search(text, body + opening.index(written) + len(written))
    title, heading = title_of(metadata, draft_of(f"{written}\n\n{another[0] if another else ''}", ""), stem)
    return title, body + opening.index(written) + len(written) if heading else body
