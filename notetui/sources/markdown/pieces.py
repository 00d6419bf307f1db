"""The parser's events for a text, a piece at a time: all at once, they could take 100 times the text's memory."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pyromark import Markdown, Options

_SIZE = 512 * 1024

PARSER = Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_WIKILINKS
)


class ParsedPiece(NamedTuple):
    start: int
    """Where it begins in the whole text."""
    line: int
    """How many lines lie before its first."""
    text: str
    events: Iterable[Any]


def pieces(text: str) -> Iterator[ParsedPiece]:
    """Each ends where a block does, unless one block fills it."""
    start, line, fence = 0, 0, ""
    while len(text) - start > _SIZE:
        limit = start + _SIZE
        end = text.rfind("\n", start, limit) + 1 or text.rfind(" ", start, limit) + 1 or limit
        piece = fence + text[start:end]
        events: deque[Any] = deque(PARSER.events_with_range(piece), 2)
        last = _last_block(piece, events)
        if last > len(piece) // 8 + len(fence):
            piece, end, reopened = piece[:last], start + last - len(fence), ""
        else:
            reopened = _open_fence(piece[last:], events)
        yield ParsedPiece(start, line - bool(fence), piece, PARSER.events_with_range(piece))
        start, line, fence = end, line + text.count("\n", start, end), reopened
    piece = fence + text[start:]
    yield ParsedPiece(start, line - bool(fence), piece, PARSER.events_with_range(piece))


def _last_block(piece: str, events: deque[Any]) -> int:
    """Where the line starts that opens the last outermost block, or the last item if that is a list."""
    if not events:
        return 0
    _, span = events[-2] if len(events) > 1 and events[-2][0] == {"End": "Item"} else events[-1]
    return piece.rfind("\n", 0, len(piece.encode()[: span["start"]].decode())) + 1


def _open_fence(block: str, events: deque[Any]) -> str:
    """The line with which the next piece must begin to go on with this one's code."""
    opening = block.partition("\n")[0][:100]
    is_code = events and events[-1][0] == {"End": "CodeBlock"} and opening.startswith(("```", "~~~"))
    is_open = is_code and events[-2][1]["end"] == events[-1][1]["end"]
    return f"{opening}\n" if is_open else ""
