"""A Jupyter notebook: its cells, and what they printed."""

import re
from collections.abc import Iterator

from notetui.sources.decoding import tidy
from notetui.sources.documents.elements import Elements
from notetui.sources.documents.runs import fenced
from notetui.sources.records import Record
from notetui.sources.source import MB, Source, Unreadable
from notetui.sources.streams import Fields, as_dict, as_dicts, as_list, as_text, file_object

MAX_FILE_BYTES = 200 * MB  # Most of a large notebook is pictures, which are not kept.
_STAND_IN = re.compile(r"\[?<[^\n]*>\]?")
"""What Python prints for a figure or a widget."""


def read(source: Source) -> Iterator[Record]:
    notebook = file_object(source, MAX_FILE_BYTES, "a notebook")
    if "cells" not in notebook:
        raise Unreadable("not a notebook of version 4; open it in Jupyter and save it")
    metadata = as_dict(notebook.get("metadata"))
    language = as_dict(metadata.get("language_info")).get("name") or as_dict(metadata.get("kernelspec")).get("language")
    parts = [part for cell in as_dicts(notebook["cells"]) for part in _parts(cell, as_text(language))]
    yield Record(
        parts,
        title=as_text(metadata.get("title")),
        dates=[as_text(metadata.get("date"))],
        properties=[("author", as_text(author.get("name"))) for author in as_dicts(metadata.get("authors"))],
    )


def _parts(cell: Fields, language: str) -> Iterator[str]:
    text, kind = _joined(cell.get("source")), cell.get("cell_type")
    if text:
        yield text if kind == "markdown" else fenced(text, language if kind == "code" else "")
    for output in as_dicts(cell.get("outputs")):
        data = as_dict(output.get("data"))
        error = ": ".join(filter(None, (as_text(output.get(key)) for key in ("ename", "evalue"))))
        printed = _joined(output.get("text")) or _joined(data.get("text/plain")) or error
        if markdown := _joined(data.get("text/markdown")):
            yield markdown
        elif printed and not _STAND_IN.fullmatch(printed):
            yield fenced(printed)
        elif html := _joined(data.get("text/html")):
            yield Elements().read(tidy(html)).markdown()
        elif formula := _joined(data.get("text/latex")):
            yield formula


def _joined(value: object) -> str:
    """A notebook's text is a string, or a list of lines."""
    return (as_text(value) or "".join(map(as_text, as_list(value)))).rstrip()
