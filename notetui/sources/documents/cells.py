"""Documents that are JSON, whose cells or cards are Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from notetui.sources.builder import TextRun
from notetui.sources.decoding import tidy
from notetui.sources.documents.elements import Elements
from notetui.sources.documents.runs import fenced, markdown_of, plain
from notetui.sources.metadata import name_title
from notetui.sources.records import Record
from notetui.sources.source import MAX_NOTE_BYTES, MB, Source, Unreadable
from notetui.sources.streams import Fields, as_dict, as_dicts, as_list, as_number, as_text, file_object

MAX_NOTEBOOK_BYTES = 200 * MB  # Most of a large notebook is pictures, which are not kept.
_STAND_IN = re.compile(r"\[?<[^\n]*>\]?")
"""What Python prints for a figure or a widget."""
_MAX_GROUPS = 200
"""Past this many, groups no longer gather their cards, since each card is tried in each."""


def read_notebook(source: Source) -> Iterator[Record]:
    """A Jupyter notebook: its cells, and what they printed."""
    notebook = file_object(source, MAX_NOTEBOOK_BYTES, "a notebook")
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
        elif printed and not (data and _STAND_IN.fullmatch(printed)):
            yield fenced(printed)
        elif html := _joined(data.get("text/html")):
            yield Elements().read(tidy(html)).markdown()
        elif formula := _joined(data.get("text/latex")):
            yield formula


def _joined(value: object) -> str:
    """A notebook's text is a string, or a list of lines."""
    return (as_text(value) or "".join(map(as_text, as_list(value)))).rstrip()


class _Card(NamedTuple):
    top: float
    left: float
    bottom: float
    right: float
    is_group: bool
    markdown: str

    def holds(self, card: "_Card") -> bool:
        return (
            self.top <= card.top and self.left <= card.left and card.bottom <= self.bottom and card.right <= self.right
        )


def read_canvas(source: Source) -> Iterator[Record]:
    """A JSON Canvas, as Obsidian saves it: its cards from top to bottom, group by group, then its arrows' labels."""
    # Obsidian leaves a new canvas empty.
    canvas = file_object(source, MAX_NOTE_BYTES, "a canvas") if source.size else {}
    cards = [card for card in map(_card, as_dicts(canvas.get("nodes"))) if card.markdown]
    groups = sorted((card for card in cards if card.is_group), key=lambda card: card.right - card.left)[:_MAX_GROUPS]

    within: dict[_Card | None, list[str]] = {}
    for card in sorted(cards, key=lambda card: (not card.is_group, card.top, card.left)):
        group = card if card.is_group else next((group for group in groups if group.holds(card)), None)
        within.setdefault(group, []).append(card.markdown)
    grouped = [markdown for group in sorted(filter(None, within)) for markdown in within[group]]
    labels = [f"- {label}" for edge in as_dicts(canvas.get("edges")) if (label := _line(edge.get("label")))]
    yield Record([*within.get(None, ()), "\n".join(labels), *grouped], name_title(source.stem))


def _card(node: Fields) -> _Card:
    left, top, width, height = (as_number(node.get(key)) for key in ("x", "y", "width", "height"))
    return _Card(top, left, top + height, left + width, node.get("type") == "group", _markdown(node))


def _markdown(node: Fields) -> str:
    if label := _line(node.get("label")):
        return f"## {label}"
    if file := as_text(node.get("file")):
        return f"[[{file.removesuffix('.md')}{as_text(node.get('subpath'))}]]"
    if url := as_text(node.get("url")):
        return markdown_of([TextRun(url, link=url)])
    return as_text(node.get("text")).strip()


def _line(label: object) -> str:
    return plain(" ".join(as_text(label).split()))
