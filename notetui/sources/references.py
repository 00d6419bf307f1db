"""Logseq's `((block-id))`, which reads as the words of that block, on whatever page it is."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path
from stat import S_ISREG
from typing import TypeVar

from notetui.note import Inline
from notetui.sources import links
from notetui.sources.decoding import label, text_of
from notetui.sources.draft import Draft, Edit
from notetui.sources.markdown.flow import draft_of
from notetui.sources.metadata import MAX_ITEMS
from notetui.sources.org.outline import Outline
from notetui.sources.source import BLOCK, Source, Unreadable

_T = TypeVar("_T")

_ID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_REFERENCE = re.compile(rf"(\{{\{{+embed )?\(\(({_ID})\)\)(?(1) ?\}}\}}+)")
# From the last colon, since a pattern that opens with one sign is many times as quick, and every page is searched.
_DECLARATION = re.compile(rf":(?:(?<=id::)|(?<=:id:)|(?<=:ID:)) ++({_ID})")
_JOPLIN_JOIN = rb"note_id: ([\da-f]{32})"
_PAGES = (".md", ".markdown", ".org")
_MAX_DEPTH = 3


class BlockIds:
    """The blocks that have an id, in the files that are indexed. No other file is opened, so none leaks into a note."""

    def __init__(self, root: Path, stamps: Mapping[str, int], top: str = "") -> None:
        """Of one notes folder, whose paths begin with `top`."""
        self._root, self.paths, self._top = root, stamps, top
        self._words_in = cache(lambda path: dict(_blocks(self._text_of_page(path), path)))

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in sorted(self.paths):
            for id in self.ids_in(path):
                paths.setdefault(id, []).append(path)
        return paths

    def naming(self, id: str) -> Sequence[str]:
        """The pages that declare a block with this id, or the files that join Joplin's note of this id to its tags."""
        return self._named.get(id, ())

    def ids_in(self, path: str) -> tuple[str, ...]:
        return self._ids_of_page(path) if path in self.paths and path.lower().endswith(_PAGES) else ()

    def _ids_of_page(self, path: str) -> tuple[str, ...]:
        return _ids(self._root, path.removeprefix(self._top), self.paths[path])

    def _text_of_page(self, path: str) -> str:
        return _of_page(text_of, self._root, path.removeprefix(self._top)) or ""

    def words(self, id: str) -> str:
        return self._words_in(self.naming(id)[0]).get(id, "")


class MemberIds(BlockIds):
    """The same for the files of an archive."""

    def __init__(self, members: Mapping[str, Source]) -> None:
        super().__init__(Path(), dict.fromkeys(members, 0))
        self._members = members

    def _ids_of_page(self, path: str) -> tuple[str, ...]:
        return _ids_in(self._text_of_page(path).encode())

    def _text_of_page(self, path: str) -> str:
        with suppress(Unreadable):
            return text_of(self._members[path])
        return ""


def resolve(draft: Draft, source: Source) -> None:
    """Put each block's words in the place of its id, as a link to its page."""
    edits: list[Edit] = []
    for match in islice(_REFERENCE.finditer(draft.masked()), MAX_ITEMS) if "((" in draft.prose else ():
        if (page := _page_of(match[2], source)) and (words := _words_of(match[2], source, _MAX_DEPTH)):
            edits.append((*match.span(), words))
            draft.inlines.append(Inline("embed" if match[1] else "link", *match.span(), page))
        elif not page:  # a link that leads nowhere
            draft.inlines.append(Inline("link", *match.span(), f"(({match[2]}))"))
    for at, link in enumerate(draft.inlines):
        if link.target.endswith("))") and (labelled := _REFERENCE.search(link.target)):
            draft.inlines[at] = link._replace(target=_page_of(labelled[2], source) or link.target)
    if edits:
        draft.edit(edits)


def _page_of(id: str, source: Source) -> str:
    path = next(iter(source.graph.naming(id)), None) if source.graph else None
    source.depends_on += [need for need in (BLOCK + id, path) if need and need != source.path]
    return links.file_target(f"/{path}", source.path) if path else ""


def _words_of(id: str, source: Source, depth: int) -> str:
    words = source.graph.words(id) if depth and source.graph and _page_of(id, source) else ""
    return label(_REFERENCE.sub(lambda inner: _words_of(inner[2], source, depth - 1), words))


@lru_cache(200_000)
def _ids(root: Path, path: str, _stamp: int) -> tuple[str, ...]:
    """Every page is looked through, so none is decoded. An id is ASCII, with zeros between in UTF-16."""
    return _ids_in((_of_page(Source.note_bytes, root, path) or b"").replace(b"\0", b""))


def _ids_in(data: bytes) -> tuple[str, ...]:
    pattern = _JOPLIN_JOIN if data[-12:].rstrip().endswith(b"type_: 6") else _DECLARATION.pattern.encode()
    return tuple(map(bytes.decode, re.findall(pattern, data)))


def _of_page(read: Callable[[Source], _T], root: Path, path: str) -> _T | None:
    """None if the page can't be read, which is reported when its own turn comes."""
    try:
        status = os.stat(f"{root}/{path}")  # noqa: PTH116
        return read(Source(root, path, status.st_size, 0)) if S_ISREG(status.st_mode) else None
    except (OSError, Unreadable):
        return None


def _blocks(text: str, path: str) -> Iterator[tuple[str, str]]:
    """Each id with its block's words, short of the block's properties."""
    draft = Outline(text, path).draft if path.lower().endswith(".org") else draft_of(text, path)
    line_starts = [0, *(match.end() for match in re.finditer("\n", draft.prose))]
    line = at = 0
    for match in _DECLARATION.finditer(text) if draft.blocks else ():
        line, at = line + text.count("\n", at, match.start()), match.start()
        # An id follows its block's first words, but stands on the bullet of a block that is code or a table.
        above = bisect_right(draft.blocks, line_starts[line], key=lambda block: block.start) - 1
        block = draft.blocks[min(max(above + text.endswith("- ", 0, at - len("id:")), 0), len(draft.blocks) - 1)]
        words = draft.prose[block.start : min(block.end, block.start + 2000)]
        yield match[1], label(re.split(r"\n\s*+[\w-]++:: ", words, maxsplit=1)[0])
