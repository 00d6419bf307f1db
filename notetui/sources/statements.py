"""What a note's prose states, in any format: its tasks, each of which can be a row, and its fields."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

from notetui.note import Block, Flow, Item, Pairs
from notetui.sources import links
from notetui.sources.decoding import label
from notetui.sources.draft import Draft
from notetui.sources.markdown.front_matter import MAX_PROPERTIES
from notetui.sources.metadata import MAX_ITEMS, at_commas, bounded, unlinked
from notetui.sources.source import Source

_LONGEST = 2000

# Without a space after the colons, `std::vector` and `fe80::1` would be fields.
_KEY = r"(?![\da-f]{1,4}::\S)([^\W\d_][\w./?-]{0,59}+(?: [\w./?-]{1,30}+){0,3}+)::(?![^\s\d\[\])])"
_FIELD = re.compile(
    rf"^[ \t]*+{_KEY}(.*+)"
    rf"|(?<!\w)\[{_KEY}((?:[^\[\]\n]|\[[^\[\]\n]{{0,200}}+\]){{0,{_LONGEST}}}+)\]"
    rf"|(?<!\w)\({_KEY}((?:[^()\n]|\([^()\n]{{0,200}}+\)){{0,{_LONGEST}}}+)\)",
    re.MULTILINE,
)
# The Tasks plugin's signs, Org's and Logseq's words, and those of todo.txt and TaskPaper.
_TASK_DATE = re.compile(
    r"(?:(?P<due>[📅📆🗓]|\bDEADLINE:|\bdue:|@due\()|[⏳⌛]|\bSCHEDULED:)\ufe0f?[ \t]*+<?(?P<day>\d{4}-\d\d?-\d\d?)"
)
_PLANNING = re.compile(r"[ \t]*+\n[ \t]*+(?:DEADLINE|SCHEDULED|CLOSED): .{0,200}+")

_Field = tuple[int, str, str]
"""Where it stands, its key and its value."""


class Statements(NamedTuple):
    tasks: tuple[Item, ...] = ()
    fields: Pairs = ()
    """But for those of the tasks."""
    tags: tuple[str, ...] = ()
    """What its `tags::` fields name."""


def statements_of(flow: Flow, has_fields: bool, source: Source) -> Statements:
    fields = list(bounded(_fields(flow), MAX_ITEMS, "fields", source)) if has_fields and "::" in flow.prose else []
    blocks = [block for block in flow.blocks if block.kind == "task"]
    if not (fields or blocks):
        return Statements()
    tasks = bounded((_task(flow, block, fields) for block in blocks), MAX_ITEMS, "tasks", source)
    tags = (unlinked(name) for _, key, value in fields if key in ("tags", "tag") for name in at_commas(value))
    in_tasks = {field for task in tasks for field in _within(fields, task.start, task.end)}
    own = dict.fromkeys(field[1:] for field in fields if field not in in_tasks)
    return Statements(tasks, bounded(own, MAX_PROPERTIES, "fields", source), tuple(tags))


def _fields(flow: Flow) -> Iterator[_Field]:
    code = [(each.start, each.end) for each in flow.blocks if each.kind == "code"]
    code += [(each.start, each.end) for each in flow.inlines if each.kind == "code"]
    masked = Draft(flow.prose, literal=code).masked()
    for match in _FIELD.finditer(masked):
        value = match.lastindex or 0
        key, (start, end) = label(match[value - 1].lower()), match.span(value)
        yield match.start(value - 1), key, _with_links(flow, start, min(end, start + _LONGEST))


def _with_links(flow: Flow, start: int, end: int) -> str:
    """A span of the prose, with its links in brackets as they are in front matter."""
    low, high = (bisect_left(flow.inlines, at, key=attrgetter("start")) for at in (start, end))
    pieces = []
    for link in flow.inlines[low:high]:
        if links.note_of(link) and start <= link.start and link.end <= end:
            pieces += [flow.prose[start : link.start], "[[", flow.prose[link.start : link.end], "]]"]
            start = link.end
    return label("".join([*pieces, flow.prose[start:end]]), _LONGEST)


def _within(fields: list[_Field], start: int, end: int) -> list[_Field]:
    return fields[bisect_left(fields, start, key=itemgetter(0)) : bisect_left(fields, end, key=itemgetter(0))]


def _task(flow: Flow, block: Block, fields: list[_Field]) -> Item:
    start, end = block.start, min(block.end, block.start + _LONGEST)
    end = planning.end() if (planning := _PLANNING.match(flow.prose, end)) else end
    low, high = (bisect_left(flow.asides, at, key=attrgetter("offset")) for at in (start, end))
    words = [*flow.prose[start:end].split(), *(aside.text for aside in flow.asides[low:high])]
    dates = (
        ("due" if each["due"] else "scheduled", each["day"]) for each in _TASK_DATE.finditer(flow.prose, start, end)
    )
    properties = dict.fromkeys(chain(dates, (field[1:] for field in _within(fields, start, end))))
    return Item("task", start, end, " ".join(words), done=block.done, properties=tuple(properties))
