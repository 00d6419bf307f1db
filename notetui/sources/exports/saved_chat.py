"""A conversation that claude-memory-mcp saved in a file of its own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from notetui.sources.decoding import decode, label
from notetui.sources.metadata import at_commas
from notetui.sources.records import Record
from notetui.sources.source import Source, Unreadable
from notetui.sources.streams import Fields, as_dict, as_dicts, as_list, as_text, parsed

_INDEXES = ("index.json", "../index.json", "../../index.json")  # In its own folder, its year's, or `conversations`.
_FIELD = re.compile(r'\{\s*+"(?:id|title|content|date|topics|created_at|tags|platform)"', re.IGNORECASE)
_OWN_ID = re.compile(r'"id"\s*+:\s*+"conv_', re.IGNORECASE)
_BOLD_SPEAKER = re.compile(r"^\*\*(User|Human|Assistant)(?:\*\*:|:\*\*)", re.MULTILINE)


def is_saved(source: Source, head: str, keys: set[str]) -> bool:
    """Whether a file is one of these, by its name or its opening. In their own folder they may lack any field."""
    *folders, name = source.path.lower().split("/")
    has_shape = "topics" in keys or keys >= {"id", "title", "date", "created_at"} or "conversations" in folders
    is_own = _FIELD.match(head) and (_OWN_ID.search(head, 0, 1000) or ("content" in keys and has_shape))
    return bool(is_own or name.startswith("conv_")) and not keys & {"mapping", "chat_messages"}


def chat(entry: Fields, source: Source) -> Iterator[Record]:
    id, content = as_text(entry.get("id")), entry.get("content")
    if not isinstance(content, str):
        if id.startswith("conv_"):
            source.warn("the conversation has no text in its content field")
        return
    if not (entry.get("title") and entry.get("date") and entry.get("topics") is not None):
        entry = _listed(id, source) | {key: value for key, value in entry.items() if value}
    yield Record(
        [_BOLD_SPEAKER.sub(r"\1:", content)],
        as_text(entry.get("title")),
        dates=[as_text(entry.get("date")), as_text(entry.get("created_at"))],
        tags=_names(entry.get("topics")) + _names(entry.get("tags")),
        handles=[label(id or source.stem)],
        format="conversation",
        platform=label(as_text(entry.get("platform")).lower()) or "claude",
    )


def _names(value: object) -> list[str]:
    return at_commas(value) if isinstance(value, str) else list(map(as_text, as_list(value)))


def _listed(id: str, source: Source) -> Fields:
    """What the nearest index says of this conversation, which is still worth having without it."""
    with suppress(OSError, Unreadable):
        if file := next(filter(None, map(source.beside, _INDEXES)), None):
            index = _index(file.note_bytes())
            return index.get(source.name) or index.get(id) or {}
    return {}


@lru_cache(maxsize=1)
def _index(data: bytes) -> dict[str, Fields]:
    """By id and by file name."""
    index = {}
    for entry in as_dicts(as_dict(parsed(decode(data).lstrip("\ufeff"))).get("conversations")):
        name = as_text(entry.get("file_path")).replace("\\", "/").rpartition("/")[2]
        for key in filter(None, (name, as_text(entry.get("id")))):
            index[key] = {field: entry.get(field) for field in ("title", "date", "topics")}
    return index
