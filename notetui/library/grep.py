"""Every line that matches a pattern. A text file is read as it is written; anything else as it reads."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from notetui.indexing.scan import stamp
from notetui.note import Note
from notetui.search.operators.confirming import lines_of, part_of
from notetui.search.search import Search
from notetui.store.addresses import note_of
from notetui.store.text import TextIndex
from notetui.text.patterns import Pattern

_TEXT_FILES = (".md", ".markdown", ".mdx", ".txt", ".org", ".rst", ".adoc", ".asciidoc")


class MatchingLines(NamedTuple):
    """The matches in one note."""

    id: str
    path: str
    file: str
    lines: list[str]
    """All of the note's."""
    matching: list[int]
    """Places in `lines`."""


def grep(search: Search, pattern: Pattern, *, invert: bool = False) -> Iterator[MatchingLines]:
    """In the rows that the search's filters allow, by path. With `invert`, the lines that don't match."""
    text, catalogue = search.text, search.text.catalogue
    roots = {top: os.fspath(root) for top, root in text.folders}
    allowed = _allowed(search)
    for id, position in sorted(catalogue.positions.items(), key=lambda each: (catalogue.paths[each[1]], each[1])):
        row, path = catalogue.row(position), catalogue.paths[position]
        if allowed is not None and row not in allowed:
            continue
        top = text.folders.top(path)
        file = f"{roots[top]}{os.sep}{path[len(top) :]}"
        data = _from_file(text, path, file)
        lines, matching = _in_note(text.load(row).note, pattern) if data is None else _in_bytes(data, pattern)
        if invert:
            lines = lines or _lines(_as_bytes(text.load(row).note) if data is None else data)
            matching = sorted(set(range(len(lines))).difference(matching))
        if matching and allowed is not None and row not in allowed[row]:
            parts = {n for item in allowed[row] for n in part_of(lines_of(text, row), item)}
            matching = [n for n in matching if n in parts]
        if matching:
            yield MatchingLines(id, path, file, lines, matching)


def _in_bytes(data: bytes, pattern: Pattern) -> tuple[list[str], list[int]]:
    """The lines, if any matches, and which do."""
    matching = list(pattern.lines(data + b"\n" * (data[-1:] not in (b"", b"\n"))))
    return _lines(data) if matching else [], matching


def _lines(data: bytes) -> list[str]:
    return data.decode("utf-8", "replace").removesuffix("\n").split("\n") if data else []


def _as_bytes(note: Note) -> bytes:
    return (note.text if note.is_file_text else note.prose).encode("utf-8", "replace")


def _in_note(note: Note, pattern: Pattern) -> tuple[list[str], list[int]]:
    """A chat or document is searched as it reads, and then as its Markdown, which adds checkboxes and addresses."""
    written, in_written = _in_bytes(note.text.encode("utf-8", "replace"), pattern)
    if note.is_file_text or note.prose == note.text:
        return written, in_written
    _, in_read = _in_bytes(_as_bytes(note), pattern)
    if not in_read and not in_written:
        return [], []
    lines = note.prose.split("\n")
    for n in set(in_written).difference(in_read):
        lines[n] = written[n]
    return lines, sorted({*in_read, *in_written})


def _allowed(search: Search) -> dict[int, list[int]] | None:
    """Each note's rows. None if there is no filter."""
    if not search.query.required:
        return None
    found: dict[int, list[int]] = {}
    for branch in search.by_words.branches:
        for row in branch.table.rows(branch.allowed):
            found.setdefault(note_of(row), []).append(row)
    return found


def _from_file(text: TextIndex, path: str, file: str) -> bytes | None:
    """The index leaves out data URIs and the like, so it is not the file's own text. None where it has to do."""
    files = text.catalogue.files
    # The index keeps what it last read of a file that is now locked, or only in the cloud.
    if not path.lower().endswith(_TEXT_FILES) or any(skipped for _, skipped in files.problems.get(path, ())):
        return None
    try:
        # What has changed since the scan may be a link to anywhere by now.
        if stamp(os.stat(file)) != files.stamps[path]:  # noqa: PTH116
            return None
        with open(file, "rb", buffering=0) as opened:  # noqa: PTH123
            data = opened.readall()
        # A file in another encoding is read as the index decoded it.
        data = data if data.isascii() else data.decode("utf-8-sig").encode()
    except (OSError, UnicodeDecodeError):
        return None
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
