"""The table of the shapes that a JSON entry may have, and the reading of a file by it."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from notetui.sources.exports import chatgpt, claude, saved_chat
from notetui.sources.records import Record
from notetui.sources.source import MAX_EXPORT_BYTES, Source
from notetui.sources.streams import Fields, as_dict, entries, head_of


class Shape(NamedTuple):
    records: Callable[[Fields, Source], Iterable[Record]]
    keys: set[str]
    """An entry has them all."""
    inner: frozenset[str] = frozenset()
    """Keys further in, without which a file is some other program's."""


SHAPES = (
    Shape(chatgpt.chat, {"mapping"}, frozenset({"parent"})),
    Shape(claude.chat, {"chat_messages"}),
    Shape(claude.design_chat, {"uuid", "messages"}, frozenset({"role", "title"})),
    Shape(claude.project, {"uuid", "docs"}),
    Shape(claude.project, {"uuid", "prompt_template"}),
    Shape(claude.memories, {"conversations_memory"}),
    Shape(claude.memories, {"project_memories"}),
    Shape(claude.memories, {"memory_files"}),
)
_SAVED_CHAT = Shape(saved_chat.chat, set())
_KEY = re.compile(r'"(\w++)"\s*+:')
_EXPORT_NAME = re.compile(
    r"(?:^|/)(?:conversations(?:[-_ ]\(?\d+\)?)?|(?:projects|memories|design_chats)/[\da-f-]{36})\.json$", re.IGNORECASE
)


def read(source: Source) -> Iterator[Record]:
    """Another program's JSON is passed over quietly, unless it has an export's name."""
    head = head_of(source)
    keys = set(_KEY.findall(head.lower()))
    is_expected = bool(_EXPORT_NAME.search(source.path))
    shapes = [_SAVED_CHAT] if saved_chat.is_saved(source, head, keys) else SHAPES
    if not is_expected and not any(keys >= shape.keys | shape.inner for shape in shapes):
        return
    source.check_size(MAX_EXPORT_BYTES, "an export")

    def shape_of(entry: object) -> Shape | None:
        return next((shape for shape in shapes if as_dict(entry).keys() >= shape.keys), None)

    for entry in entries(source, shape_of):
        if shape := shape_of(entry):
            is_expected = True
            yield from shape.records(as_dict(entry), source)
        else:
            source.pass_over("entries of no known shape")
    if not is_expected:
        source.strays.clear()
