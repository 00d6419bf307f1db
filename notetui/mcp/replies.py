"""A tool's reply as JSON that is small enough for an assistant's context."""

import json
import math
from typing import Any

from notetui.search.results import Hit

Reply = dict[str, Any]

MOST_CHARACTERS = 40_000
MOST_TOKENS = 25_000
"""Claude Code's cap on a reply."""
ROOM_FOR_WARNING = 400
_PLAIN = b"abcdefghijklmnopqrstuvwxyz "
_LONGEST_VALUE = 2000
_LONGEST_LIST = 200


def tokens(text: str) -> int:
    """More than a client will count. No token is less than a byte, and only small Latin letters are sure to merge."""
    data = text.encode("utf-8", "replace")
    others = len(data.translate(None, _PLAIN))
    return others + math.ceil((len(data) - others) * MOST_TOKENS / MOST_CHARACTERS)


def beginning(text: str, room: int) -> str:
    """As much of it as takes this many tokens of JSON, where a quote or a line feed takes two characters."""
    text = text[:MOST_CHARACTERS]
    while (size := tokens(as_json(text))) > room:
        text = text[: len(text) * room // size]
    return text


def compact(hit: Hit) -> Reply:
    """Without what is empty, and with no more digits than mean something."""
    found = hit.to_dict()
    signals = {name: value for name, value in found["components"].items() if name != "fields"}
    rounded = {name: round(value, 3) if isinstance(value, float) else value for name, value in signals.items()}
    rounded["shares"] = {name: round(share, 3) for name, share in hit.components.shares.items()}
    found |= {"score": round(hit.score, 3), "components": rounded, "highlights": None}
    return {name: value for name, value in found.items() if value not in (None, [], {}, "")}


def as_json(value: object) -> str:
    # The bytes of a file name that is not UTF-8 become JSON's escapes.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace").decode()


def written(reply: Reply) -> str:
    """If it is too long, its longest lists lose their ends, and a warning says which."""
    if tokens(whole := as_json(reply)) <= MOST_TOKENS:
        return whole
    asked = {name: len(value) for name, value in reply.items() if isinstance(value, list | dict)}
    reply = _clipped(reply)
    while tokens(as_json(reply)) > MOST_TOKENS - ROOM_FOR_WARNING:
        name = max(reply, key=lambda name: tokens(as_json(reply[name])))
        items = list(longest.items()) if isinstance(longest := reply[name], dict) else longest
        items = items[: len(items) - 1 - len(items) // 50]
        reply[name] = dict(items) if isinstance(longest, dict) else items
    kept = [f"{len(reply[name])} of the {count} {name}" for name, count in asked.items() if len(reply[name]) < count]
    what = f"Only the first {' and '.join(kept)} fit; ask for fewer at a time." if kept else "Long values were cut."
    more = {"has_more": True} if kept and "has_more" in reply else {}
    return as_json({**reply, **more, "warnings": [*reply["warnings"], f"The reply was too long. {what}"]})


def _clipped(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _clipped(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_clipped, value[:_LONGEST_LIST]))
    return f"{value[:_LONGEST_VALUE]}…" if isinstance(value, str) and len(value) > _LONGEST_VALUE else value
