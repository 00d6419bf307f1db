"""An EPUB book: its chapters, in reading order, as one note."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from notetui.sources.documents.elements import Elements
from notetui.sources.documents.html import page_text
from notetui.sources.documents.package import LOCKED, Element, Package, opened, texts
from notetui.sources.records import Record
from notetui.sources.source import Source, Unreadable

_ENCRYPTION = "META-INF/encryption.xml"


def read(source: Source) -> Iterator[Record]:
    with opened(source) as package:
        root = package.xml("META-INF/container.xml").find(".//{*}rootfile")
        name = "" if root is None else root.get("full-path", "")
        contents = package.xml(name)
        chapters = _chapters(contents, posixpath.dirname(name))
        if not _encrypted(package).isdisjoint(chapters):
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


def _encrypted(package: Package) -> set[str]:
    """Free books list their fonts here too."""
    if _ENCRYPTION not in package.names:
        return set()
    return {unquote(entry.get("URI", "")) for entry in package.xml(_ENCRYPTION).iter("{*}CipherReference")}
