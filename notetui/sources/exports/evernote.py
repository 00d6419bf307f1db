"""An Evernote export: many notes in one file, streamed so that attachments are never held.

Evernote writes XML that is not well formed, at which a parser would stop for good. So each note is cut out by its tags.
"""

import re
from collections.abc import Iterator
from html import unescape

from notetui.sources.decoding import label
from notetui.sources.documents.elements import Elements
from notetui.sources.documents.runs import task
from notetui.sources.records import Record, key_from
from notetui.sources.source import MAX_NOTE_BYTES, MB, Source, Unreadable, too_large
from notetui.sources.streams import head_of, pieces_of

MAX_FILE_BYTES = 16 * 1024 * MB  # Most of it is attachments, which are passed over quickly.
_LONGEST_TAG = 100
_BOUNDARY = re.compile(r"(</?(?:note|(?:alternate-)?data(?= encoding|>)|recognition|en-export)(?:\s[^<>]{0,60}+)?>)")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|([^<]++|<)", re.DOTALL)
_TASK_FIELDS = ("title", "taskStatus", "dueDate")
_CONTROLS = re.compile(r"[\0-\x08\x0b-\x1f]")


def read(source: Source) -> Iterator[Record]:
    source.check_size(MAX_FILE_BYTES, "an Evernote export")
    if "<en-export" not in head_of(source):
        raise Unreadable("not an Evernote export")
    for xml in _notes(source):
        title = label("".join(_texts(xml, "title")[:1])) or "Untitled"
        try:
            yield _record(xml, title, source)
        except Unreadable as error:
            source.warn(f"{title[:60]!r} was left out: {error}")


def _notes(source: Source) -> Iterator[str]:
    """What stands in each `note`, without its attachments, and cut off just past the limit of size."""
    held: list[str] = []
    size, rest, is_kept = 0, "", False
    for piece in pieces_of(source):
        *parts, last = _BOUNDARY.split(rest + piece)
        cut = last.find("<", max(len(last) - _LONGEST_TAG, 0))
        last, rest = (last, "") if cut < 0 else (last[:cut], last[cut:])
        for text, tag in zip([*parts[::2], last], [*parts[1::2], ""], strict=True):
            if is_kept and size <= MAX_NOTE_BYTES:
                held.append(text)
                size += len(text)
            if tag.startswith(("<note", "</note", "</en-export")):
                yield from ["".join(held)] if size else ()
                held, size, is_kept = [], 0, tag[1] == "n"
            elif tag:
                is_kept = bool(held) and (tag[1] == "/" or tag[-2] == "/")
    if held:
        source.warn("the XML is cut short or damaged; export it again")


def _record(xml: str, title: str, source: Source) -> Record:
    if len(xml) > MAX_NOTE_BYTES:
        raise too_large(MAX_NOTE_BYTES, "a note")
    before, _, rest = xml.partition("<content>")
    content, closed, after = rest.rpartition("</content>")
    if rest and not closed:
        content, after = rest, rest
        source.warn(f"the content of {title[:60]!r} has no end")
    page, xml = Elements().read(_unwrapped(content)), before + after
    tasks = (["".join(_texts(each, tag)[:1]) for tag in _TASK_FIELDS] for each in _inside(xml, "task"))
    own = xml.partition("<task>")[0]
    names = {"author": "author", "source": "source-url", "attachment": "file-name"}
    return Record(
        [page.markdown(), "\n".join(task(words, is_done=state == "completed", due=due) for words, state, due in tasks)],
        title,
        # An export gives its notes no ids, and these two outlast edits to the others.
        key_from(f"{title}{_texts(own, 'created')}"),
        _texts(own, "created") + _texts(own, "updated"),
        _texts(xml, "tag"),
        properties=[(name, value) for name, tag in names.items() for value in _texts(xml, tag)],
    )


def _inside(xml: str, tag: str) -> list[str]:
    return [part.partition(f"</{tag}>")[0] for part in xml.split(f"<{tag}>")[1:]]


def _texts(xml: str, tag: str) -> list[str]:
    return [_unwrapped(part).strip() for part in _inside(xml, tag)]


def _unwrapped(xml: str) -> str:
    """The text that XML holds. Evernote 10 writes a `]]>` in a note in this way."""
    parts = _CDATA.findall(_CONTROLS.sub("", xml).replace("]]<![CDATA[>]]>", "]]&gt;"))
    return "".join(literal or unescape(escaped) for literal, escaped in parts)
