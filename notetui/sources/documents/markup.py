"""What reStructuredText and AsciiDoc share: a person edits them, so each block stays on its line of the file."""

import re
from collections.abc import Callable, Iterable

from notetui.sources import links
from notetui.sources.builder import Builder, TextRun
from notetui.sources.decoding import text_of
from notetui.sources.flows import plain_draft
from notetui.sources.markdown.front_matter import Properties
from notetui.sources.metadata import keywords
from notetui.sources.records import Record
from notetui.sources.source import MB, Source
from notetui.sources.text_note import Metadata

MAX_CHARACTERS = MB
_DESCRIBED = ("title", "doctitle", "date", "revdate", "created", "tags", "keywords")


class TooComplex(Exception):
    """The markup would take too long to read."""


def record_of(source: Source, walk: Callable[[str, Builder, Properties], object]) -> Record:
    """`walk` puts a text's blocks into the builder, and the fields that describe it into the list."""
    text, builder, fields = text_of(source), Builder(source.path), Properties()
    try:
        if len(text) > MAX_CHARACTERS:
            raise TooComplex
        walk(text, builder, fields)
    except (TooComplex, RecursionError):
        limit = MAX_CHARACTERS // MB
        source.warn(f"searched as plain text: its markup is too tangled, or past the limit of {limit} MB")
        return Record(text=text, draft=plain_draft(text), format="text")
    draft, metadata = builder.finished(text.count("\n")), Metadata(fields)
    links.drop_repeated_addresses(draft)
    return Record(
        text=text,
        draft=draft,
        title=metadata.first("title") or metadata.first("doctitle"),
        dates=metadata.all("date", "revdate", "created"),
        tags=keywords(metadata.all("tags", "keywords")),
        properties=[(name, value) for name, value in fields if name not in _DESCRIBED],
        format="text",
    )


def table_row(cells: Iterable[list[TextRun]]) -> list[TextRun]:
    """The cells on one line, with a tab between them."""
    row: list[TextRun] = []
    for cell in cells:
        row += [TextRun("\t"), *(run._replace(text=re.sub(r"\s", " ", run.text)) for run in cell)]
    return row[1:]
