"""The words in pictures and scanned pages. OCR takes seconds, so a reader only looks up what it has recognised."""

import hashlib
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO

from notetui import operating_system
from notetui.sources.source import MB, Source

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
MAX_BYTES = 50 * MB
WANTED = "ocr?"
"""With a page's number after it, what a file depends on while that page waits for OCR."""
USED = "ocr="
"""With its key after it, what a file depends on when it has a recognised page."""
FAULT = "\0"
"""Begins what is kept of a page that OCR can't read, so that it is not tried again. The reason follows."""


@cache
def has_ocr() -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, ("rapidocr", "pypdfium2")))


class Recognised:
    """A file for each page, named by the content that it is of, so that it outlives a rebuild and a move."""

    def __init__(self, index: Path) -> None:
        self.folder = index / "pictures"

    def get(self, key: str, page: int) -> str | None:
        with suppress(OSError, UnicodeError):
            return (self.folder / key / str(page)).read_text("utf-8")
        return None

    def put(self, key: str, page: int, text: str) -> None:
        (folder := self.folder / key).mkdir(parents=True, exist_ok=True)
        (folder / "new").write_text(text, "utf-8", "replace")
        operating_system.flush(folder / "new")
        operating_system.replace(folder / "new", folder / str(page))

    def keep_only(self, needs: Mapping[str, Iterable[str]]) -> None:
        used = {*chain(*needs.values())}
        for folder in list(self.folder.glob("*/*")):
            if f"{USED}{folder.parent.name}/{folder.name}" not in used:
                shutil.rmtree(folder, ignore_errors=True)
                with suppress(OSError):  # it has others of that size
                    folder.parent.rmdir()


def key_of(file: IO[bytes], size: int) -> str:
    return f"{size}/{hashlib.file_digest(file, 'sha256').hexdigest()[:32]}"  # type: ignore[call-overload]


def waiting(needs: Mapping[str, Iterable[str]]) -> dict[str, list[int]]:
    """The pages that wait for OCR, by the paths of their files."""
    pages = ((path, [int(each[len(WANTED) :]) for each in of if each.startswith(WANTED)]) for path, of in needs.items())
    return {path: numbers for path, numbers in pages if numbers}


def recognised(source: Source, pages: Iterable[int]) -> dict[int, str]:
    """The words of those pages that have been through OCR. The others are asked for."""
    if source.index is None:  # as in an archive
        return {}
    store, found = Recognised(source.index), {}
    with source.open() as file:
        # Hashing a folder of new photographs would hold up the notes, and the size tells that most are new.
        key = key_of(file, source.size) if (store.folder / str(source.size)).exists() else ""
    source.depends_on += [USED + key] if key else []
    for page in pages:
        if (text := store.get(key, page) if key else None) is None:
            source.depends_on.append(f"{WANTED}{page}")
        elif text.startswith(FAULT):
            source.warn(text[1:])
        elif text:
            found[page] = text
    return found
