"""A conversation that claude-memory-mcp saved in a file of its own."""

import json
import posixpath
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from notetui.note import Note
from notetui.sources.chats.conversation import opening_words, properties_of
from notetui.sources.dates import note_date
from notetui.sources.decoding import decode, label, tidy
from notetui.sources.json_values import as_dict, as_list, as_text
from notetui.sources.markdown.dialogue import dialogue_flow
from notetui.sources.metadata import at_commas, name_title, tags_of
from notetui.sources.source import MAX_NOTE_BYTES, Source, Unreadable

_INDEX = "index.json"
_FOLDERS_UP = 3  # The file's own folder, its year's, and `conversations`.
_FIELD = re.compile(r'\{\s*+"(?:id|title|content|date|topics|created_at|tags|platform)"', re.IGNORECASE)
_OWN_ID = re.compile(r'"id"\s*+:\s*+"conv_', re.IGNORECASE)
_BOLD_SPEAKER = re.compile(r"^\*\*(User|Human|Assistant)(?:\*\*:|:\*\*)", re.MULTILINE)


def looks_archived(source: Source, opening: str) -> bool:
    """Whether a file is one of ours by its name or first bytes, so that damage to it is worth a word."""
    return source.stem.lower().startswith("conv_") or bool(
        _FIELD.match(opening) and (_OWN_ID.search(opening, 0, 1000) or _is_in_archive(source))
    )


def may_be_archived(opening: str) -> bool:
    return bool(_FIELD.match(opening)) and '"content"' in opening.lower()


def _is_in_archive(source: Source) -> bool:
    return "conversations" in source.path.lower().split("/")[:-1]


def note(entry: dict[str, Any], source: Source, is_expected: bool) -> Note | None:
    """None for JSON of another shape. Where a conversation `is_expected`, any object with content is one."""
    entry = _lower_keys(entry)
    if not isinstance(entry.get("content"), str):
        if is_expected and as_text(entry.get("id")).startswith("conv_"):
            raise Unreadable("the conversation has no text in its content field")
        return None
    if not is_expected and not ("topics" in entry or entry.keys() >= {"id", "title", "date", "created_at"}):
        return None
    if not (entry.get("title") and entry.get("date") and entry.get("topics") is not None):
        entry = {
            **_listed(as_text(entry.get("id")), source),
            **{key: value for key, value in entry.items() if value},
            "content": entry["content"],
        }

    text = _BOLD_SPEAKER.sub(r"\1:", tidy(entry["content"]))
    title = label(as_text(entry.get("title"))) or opening_words(text) or name_title(source.stem)
    date = note_date([as_text(entry.get("date")), as_text(entry.get("created_at"))], source)
    platform = label(as_text(entry.get("platform")).lower()) or "claude"
    return Note(
        id=source.path,
        path=source.path,
        title=title,
        text=text,
        date=date,
        format="conversation",
        type="conversation",
        tags=tags_of(_names(entry.get("topics")) + _names(entry.get("tags")), source),
        platform=platform,
        properties=properties_of(title, date, platform),
        handles=(label(as_text(entry.get("id")), 200) or name_title(source.stem),),
        flow=dialogue_flow(text),
    )


def _lower_keys(entry: object) -> dict[str, Any]:
    return {key.lower(): value for key, value in as_dict(entry).items()}


def _names(value: object) -> list[str]:
    return at_commas(value) if isinstance(value, str) else list(map(as_text, as_list(value)))


def _listed(its_id: str, source: Source) -> dict[str, Any]:
    """What the nearest index says of this conversation."""
    folder = source.path
    for _ in range(_FOLDERS_UP):
        folder = posixpath.dirname(folder)
        path = posixpath.join(folder, _INDEX)
        source.depends_on.append(path)
        try:
            if source.may_read(path):
                stat = (file := Path(source.file_at(path))).stat()
                index = _index(file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
                return index.get(posixpath.basename(source.path)) or index.get(its_id) or {}
        except OSError:
            break  # The conversation is still worth having.
        if folder == source.top.rstrip("/"):
            break
    return {}


@lru_cache(maxsize=2)
def _index(file: Path, size: int, *_times: int) -> dict[str, dict[str, Any]]:
    """By id and by file name. The size and times only key the cache."""
    if size > MAX_NOTE_BYTES:
        return {}
    try:
        tree = json.loads(decode(file.read_bytes()), strict=False)
    except (ValueError, RecursionError, Unreadable):
        return {}
    index = {}
    for entry in map(_lower_keys, as_list(_lower_keys(tree).get("conversations"))):
        name = as_text(entry.get("file_path")).replace("\\", "/").rpartition("/")[2]
        for key in filter(None, (name, as_text(entry.get("id")))):
            index[key] = {field: entry.get(field) for field in ("title", "date", "topics")}
    return index
