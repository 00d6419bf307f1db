"""A web page: its title and the text that a browser shows."""

import re
from collections.abc import Iterator

import webencodings
from bs4.dammit import EncodingDetector

from notetui.sources.decoding import decode, tidy
from notetui.sources.documents.elements import Elements
from notetui.sources.records import Record
from notetui.sources.source import Source
from notetui.sources.streams import head_of

_DATES = ("article:published_time", "date", "dcterms.date", "dc.date", "dcterms.created", "created")
_KEEP = re.compile(r'"(?:isTrashed|\w+TimestampUsec)"')
_NO_CODE_PAGE = ("utf-8", "utf-16le", "utf-16be", "replacement")


def read(source: Source) -> Iterator[Record]:
    if _repeats_export(source):
        return
    page = Elements().read(page_text(source.note_bytes(), source))
    yield Record(
        [page.markdown()],
        page.title,
        dates=[page.meta.get(name, "") for name in _DATES],
        keywords=[page.meta.get("keywords", "")],
        properties=[(name, page.meta.get(name, "")) for name in ("author", "description")],
    )


def _repeats_export(source: Source) -> bool:
    """ChatGPT and Google Keep write each note as a page too."""
    if source.name == "chat.html":
        return bool(source.beside("conversations.json") or source.beside("conversations-000.json"))
    twin = source.beside(f"{source.stem}.json", may_appear=False)
    return bool(twin and _KEEP.search(head_of(twin)))


def page_text(data: bytes, source: Source, charset: str | None = None) -> str:
    """In the code page that it declares, as browsers read that, unless it has since been saved as Unicode."""
    charset = charset or EncodingDetector.find_declared_encoding(data[:100_000], True, search_entire_document=True)
    declared = webencodings.lookup(charset or "")
    is_utf8 = data.decode(errors="ignore").encode() == data and b"\x1b$" not in data  # ISO-2022 is valid UTF-8 too.
    if is_utf8 or not declared or declared.name in _NO_CODE_PAGE:
        return tidy(decode(data, source))
    return tidy(webencodings.decode(data, declared, "replace")[0])
