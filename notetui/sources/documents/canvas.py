"""A JSON Canvas, as Obsidian saves it: its cards from top to bottom, group by group, then its arrows' labels."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from notetui.sources.builder import TextRun
from notetui.sources.documents.runs import markdown_of, plain
from notetui.sources.metadata import name_title
from notetui.sources.records import Record
from notetui.sources.source import MAX_NOTE_BYTES, Source
from notetui.sources.streams import Fields, as_dicts, as_text, file_object

_MAX_GROUPS = 200
"""Past this many, groups no longer gather their cards, since each card is tried in each."""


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


def read(source: Source) -> Iterator[Record]:
    # Obsidian leaves a new canvas empty.
    canvas = file_object(source, MAX_NOTE_BYTES, "a canvas") if source.size else {}
    cards = [card for card in map(_card, as_dicts(canvas.get("nodes"))) if card.markdown]
    groups = sorted((card for card in cards if card.is_group), key=lambda card: card.right - card.left)[:_MAX_GROUPS]

    def place(card: _Card) -> tuple[object, ...]:
        group = card if card.is_group else next((group for group in groups if group.holds(card)), None)
        return (group or (), not card.is_group, card.top, card.left)

    loose: list[str] = []
    grouped: list[str] = []
    for card in sorted(cards, key=place):
        (grouped if card.is_group or grouped else loose).append(card.markdown)
    labels = [f"- {label}" for edge in as_dicts(canvas.get("edges")) if (label := _line(edge.get("label")))]
    yield Record([*loose, "\n".join(labels), *grouped], name_title(source.stem))


def _card(node: Fields) -> _Card:
    left, top, width, height = (_number(node.get(key)) for key in ("x", "y", "width", "height"))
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


def _number(value: object) -> float:
    with suppress(ValueError):
        return float(as_text(value))
    return 0.0
