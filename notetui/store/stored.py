"""A note as the bytes that the index keeps of it, and back. The types in `note.py` say what is in them."""

import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import structs

from notetui.note import Aside, Block, Flow, Inline, Note, Span

_T = TypeVar("_T")

_AS_JSON = b"\xc1"
"""The one byte that begins no MessagePack."""
_DEFAULTS = {field.name: field.default for field in structs.fields(Note)}


class Stored(NamedTuple):
    note: Note
    passages: list[Span]


class _Parts(msgspec.Struct, array_like=True):
    """Each is packed by itself, so that it is unpacked only if it is wanted."""

    text: bytes
    prose: bytes | None
    """None if the note has no flow."""
    is_document: bool
    fields: bytes
    blocks: bytes
    inlines: bytes
    asides: bytes


def encoded(note: Note) -> bytes:
    """All that the note is, so that two notes are the same if these bytes are."""
    fields = {name: value for name, value in structs.asdict(note).items() if value != _DEFAULTS[name]} | {"text": ""}
    fields.pop("flow", None)
    prose = pack(note.prose) if note.flow else None
    lists = (pack(list(each)) for each in (note.blocks, note.inlines, note.asides))
    return pack(_Parts(pack(note.text), prose, note.format == "document", pack(fields), *lists))


def packed(data: bytes, passages: list[Span]) -> bytes:
    """`data` is the note, encoded. Deflate packs prose tighter than tantivy's own LZ4."""
    return zlib.compress(pack((msgspec.Raw(data), passages)), 3, -zlib.MAX_WBITS)


def decoded(data: bytes) -> Stored:
    parts, passages = _inflated(data)
    flow = None
    if parts.prose is not None:
        blocks, inlines = _Lazy[Block](parts.blocks, list[Block]), _Lazy[Inline](parts.inlines, list[Inline])
        flow = Flow(unpack(parts.prose, str), blocks, inlines, unpack(parts.asides, tuple[Aside, ...]))
    note = structs.replace(unpack(parts.fields, Note), text=unpack(parts.text, str), flow=flow)
    return Stored(note, unpack(bytes(passages), list[Span]))


def text_of(data: bytes) -> str:
    """Quicker than `decoded`, for going through many notes. A document's prose follows its text."""
    parts = _inflated(data)[0]
    text = unpack(parts.text, str)
    return f"{text}\n{unpack(parts.prose, str)}" if parts.is_document and parts.prose else text


def prose_and_text(data: bytes) -> tuple[str, str]:
    parts = _inflated(data)[0]
    return unpack(parts.prose or parts.text, str), unpack(parts.text, str)


def _inflated(data: bytes) -> tuple[_Parts, msgspec.Raw]:
    return unpack(zlib.decompress(data, -zlib.MAX_WBITS), tuple[_Parts, msgspec.Raw])


def pack(value: object) -> bytes:
    try:
        return msgspec.msgpack.encode(value)
    except UnicodeEncodeError:  # the name of a file may be no Unicode, which only JSON's escapes can hold
        return _AS_JSON + json.dumps(msgspec.to_builtins(value)).encode()


def unpack(data: bytes, kind: type[_T]) -> _T:
    if data.startswith(_AS_JSON):
        return msgspec.convert(json.loads(data[1:]), kind)
    return _decoder(kind).decode(data)  # type: ignore[no-any-return]


_decoder: Any = cache(msgspec.msgpack.Decoder)


class _Lazy(Sequence[_T]):
    """A list that is unpacked when it is first looked at."""

    def __init__(self, data: bytes, kind: type[list[_T]]) -> None:
        self._data, self._kind = data, kind

    @cached_property
    def _all(self) -> list[_T]:
        return unpack(self._data, self._kind)

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, index: Any) -> Any:
        return self._all[index]

    def __iter__(self) -> Iterator[_T]:
        return iter(self._all)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._all == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))
