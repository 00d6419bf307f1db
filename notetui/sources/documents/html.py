"""Documents that are HTML: a page, and a book of them."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

import webencodings
from bs4.dammit import EncodingDetector

from notetui.sources.decoding import decode, tidy
from notetui.sources.documents.elements import Elements
from notetui.sources.documents.package import LOCKED, Element, opened, texts
from notetui.sources.metadata import keywords
from notetui.sources.records import Record
from notetui.sources.source import Source, Unreadable
from notetui.sources.streams import head_of

_DATES = ("article:published_time", "date", "dcterms.date", "dc.date", "dcterms.created", "created")
_KEEP = re.compile(r'"(?:isTrashed|\w+TimestampUsec)"')
_NO_CODE_PAGE = ("utf-8", "utf-16le", "utf-16be", "replacement")


def read_page(source: Source) -> Iterator[Record]:
    """A web page: its title and the text that a browser shows."""
    if _repeats_export(source):
        return
    page = Elements().read(page_text(source.note_bytes(), source))
    yield Record(
        [page.markdown()],
        page.title,
        dates=[page.meta.get(name, "") for name in _DATES],
        tags=keywords([page.meta.get("keywords", "")]),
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


def read_book(source: Source) -> Iterator[Record]:
    """An EPUB book: its chapters, in reading order, as one note."""
    with opened(source) as package:
        root = package.xml("META-INF/container.xml").find(".//{*}rootfile")
        name = "" if root is None else root.get("full-path", "")
        contents = package.xml(name)
        chapters = _chapters(contents, posixpath.dirname(name))
        # Free books encrypt their fonts too.
        encrypted = package.optional("META-INF/encryption.xml").iter("{*}CipherReference")
        if not {unquote(entry.get("URI", "")) for entry in encrypted}.isdisjoint(chapters):
            raise Unreadable(LOCKED)
        book = Elements(follows_links=False)
        for chapter in chapters:
            if chapter in package.names:
                book.read(page_text(package.data(chapter), source))
            else:
                source.warn(f"its chapter {chapter[:80]!r} is missing")
    yield Record(
        [book.markdown()],
        title=next(iter(texts(contents, "title")), ""),
        dates=texts(contents, "date"),
        tags=texts(contents, "subject"),
        properties=[("author", author) for author in texts(contents, "creator")],
    )


def _chapters(contents: Element, folder: str) -> list[str]:
    files = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", "")))).lstrip("/")
        for item in contents.iter("{*}item")
        # The table of contents only repeats the headings.
        if "nav" not in item.get("properties", "").split() and not item.get("media-type", "").startswith("image/")
    }
    listed = (files.get(entry.get("idref")) for entry in contents.iter("{*}itemref"))
    return list(dict.fromkeys(filter(None, listed)))
