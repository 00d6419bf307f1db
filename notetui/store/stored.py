"""A note as the bytes that the index keeps of it, and back.

The prose and the text are cut into runs of the same lines. Each run is deflated with its prose first, so that its
text costs only what differs. The last run carries the note's other fields too.
"""

import json
import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate, chain
from operator import sub
from typing import Any, NamedTuple

from notetui.note import Aside, Block, Flow, Inline, Item, Note, Section, Span
from notetui.store import packed_spans
from notetui.store.packed_spans import PackedSpans, as_json
from notetui.store.primer import PRIMER

_RAW = -15
"""Deflate without a header. It packs prose tighter than tantivy's own LZ4."""
_RUN = 24_000
"""Characters of text. Deflate finds what is repeated only within 32 KB."""
_MARK = b"\x07"
"""Opens the bytes. No deflate stream, which is what format 1 stored, can begin so."""
# UTF-8 has no use for these bytes.
_NEXT_PART, _NEXT_RUN, _FIELDS_FOLLOW = b"\xff", b"\xfe", b"\xfd"
_DOCUMENT = as_json({"format": "document"})[1:-1]
_LISTS = ("tags", "aliases", "links", "handles")
_FIELDS = tuple(name for name in Note.__dataclass_fields__ if name not in ("text", "flow"))


class Stored(NamedTuple):
    note: Note
    passages: list[Span]


def encoded(note: Note) -> bytes:
    """All that the note is, so that two notes are the same if these bytes are."""
    implied = {"id": note.path, "format": "markdown", "type": "note"}
    fields = {name: value for name in _FIELDS if (value := getattr(note, name)) and value != implied.get(name)}
    blocks = packed_spans.packed(note.blocks)
    head = as_json({**fields, "date": note.date.isoformat(), "flow": len(blocks) if note.flow else None})
    tail = _NEXT_PART.join([head, as_json(note.asides), blocks + packed_spans.packed(note.inlines)])
    return b"".join([_NEXT_RUN.join(_runs(note.prose, note.text)), _FIELDS_FOLLOW, tail])


def _runs(prose: str, text: str) -> Iterator[bytes]:
    in_prose = in_text = 0
    while True:
        text_end = text.find("\n", in_text + _RUN) + 1 or len(text)
        prose_end = len(prose)
        if text_end < len(text):
            lines = re.compile(rf"(?:.*+\n){{{text.count(chr(10), in_text, text_end)}}}+").match(prose, in_prose)
            prose_end = lines.end() if lines else prose_end
        parts = dict.fromkeys((prose[in_prose:prose_end], text[in_text:text_end]))
        yield _NEXT_PART.join(part.encode("utf-8", "surrogatepass") for part in parts)
        if text_end == len(text):
            return
        in_prose, in_text = prose_end, text_end


def packed(data: bytes, passages: list[Span]) -> bytes:
    """`data` is the note, encoded."""
    texts, _, fields = data.partition(_FIELDS_FOLLOW)
    edges = list(chain.from_iterable(passages))
    runs = texts.split(_NEXT_RUN)
    runs[-1] = b"".join([runs[-1], _FIELDS_FOLLOW, as_json(list(map(sub, edges, [0, *edges]))), _NEXT_PART, fields])
    result = [_MARK]
    for run in runs:
        deflater = zlib.compressobj(3, wbits=_RAW, memLevel=7, zdict=PRIMER)
        stream = deflater.compress(run) + deflater.flush()
        result += [len(stream).to_bytes(4), stream]
    return b"".join(result)


def decoded(data: bytes) -> Stored:
    if not data.startswith(_MARK):
        return _of_format_1(data)
    runs, tail = _inflated(data)
    gaps, head, asides, spans = tail.split(_NEXT_PART, 3)
    fields, (prose, text) = json.loads(head), _prose_and_text(runs)
    if (size := fields["flow"]) is not None:
        blocks, inlines = PackedSpans(spans[:size], Block), PackedSpans(spans[size:], Inline)
        fields["flow"] = Flow(
            prose, blocks, inlines, () if asides == b"[]" else tuple(map(Aside._make, json.loads(asides)))
        )
    edges = list(accumulate(json.loads(gaps)))
    return Stored(_note(fields, text), list(zip(edges[::2], edges[1::2], strict=True)))


def text_of(data: bytes) -> str:
    """Quicker than `decoded`, for going through many notes. A document's prose follows its text."""
    if not data.startswith(_MARK):
        return _of_format_1(data).note.text
    runs, tail = _inflated(data)
    text = _joined(runs, -1)
    return f"{text}\n{_joined(runs, 0)}" if _DOCUMENT in tail else text


def prose_and_text(data: bytes) -> tuple[str, str]:
    if not data.startswith(_MARK):
        note = _of_format_1(data).note
        return note.prose, note.text
    return _prose_and_text(_inflated(data)[0])


def _prose_and_text(runs: list[list[bytes]]) -> tuple[str, str]:
    text = _joined(runs, -1)
    return _joined(runs, 0) if any(len(run) > 1 for run in runs) else text, text


def _inflated(data: bytes) -> tuple[list[list[bytes]], bytes]:
    """Each run's prose and, if that differs, its text; and the other fields."""
    runs, tail, at = [], b"", len(_MARK)
    while at < len(data):
        start = at + 4
        at = start + int.from_bytes(data[at:start])
        run, _, tail = zlib.decompressobj(_RAW, PRIMER).decompress(data[start:at]).partition(_FIELDS_FOLLOW)
        runs.append(run.split(_NEXT_PART))
    return runs, tail


def _joined(runs: list[list[bytes]], part: int) -> str:
    return b"".join([run[part] for run in runs]).decode("utf-8", "surrogatepass")


def _note(fields: dict[str, Any], text: str) -> Note:
    fields.setdefault("id", fields["path"])
    fields.setdefault("title", "")
    fields["date"] = datetime.fromisoformat(fields["date"])
    fields |= {name: tuple(fields[name]) for name in _LISTS if name in fields}
    fields["properties"] = tuple(map(tuple, fields.get("properties", ())))
    fields["sections"] = tuple(map(Section._make, fields.get("sections", ())))
    items = fields.get("items", ())
    for item in items:
        item[6] = tuple(item[6])
    fields["items"] = tuple(Item(*item) for item in items)
    return Note(text=text, **fields)


def _of_format_1(data: bytes) -> Stored:
    """Its offsets are into the text, so until its file is read again its prose is the text, markup and all."""
    from notetui.sources.flows import plain_flow

    spans, head, text = zlib.decompress(data, _RAW).decode("utf-8", "surrogatepass").split("\n", 2)
    fields, pieces, at = json.loads(head), [], 0
    for start, end in fields.pop("hidden", ()):
        pieces += [text[at:start], re.sub(".", " ", text[start:end])]
        at = end
    fields["flow"] = plain_flow("".join([*pieces, text[at:]]))
    return Stored(_note(fields, text), [(start, end) for start, end in json.loads(spans)])
