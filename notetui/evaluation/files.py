"""Reading and writing the evaluation's text files, with errors that say where."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from notetui.errors import NotetuiError, reason
from notetui.library import user_files

_LINES_ABOVE_TABLE = 10


def lines(file: Path) -> Iterator[str]:
    """The lines, ending in LF. Spreadsheets save tab-separated text as UTF-16, so that is read too."""
    try:
        with file.open("rb") as raw:
            wide = raw.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            yield from io.TextIOWrapper(raw, "utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise NotetuiError(f"Can't read {file} ({reason(error)}). Check its name and permissions.") from error
    except UnicodeError as error:
        raise NotetuiError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error


def queries_in(file: Path) -> list[str]:
    """The distinct queries of a file that has one a line."""
    found = list(dict.fromkeys(" ".join(line.split()) for line in lines(file) if line.strip()))
    if not found:
        raise NotetuiError(f"{file} has no queries. Write one on each line.")
    return found


def heading(file: Path, columns: Sequence[str]) -> tuple[int, str, list[int]] | None:
    """The line that names a table's columns, what parts them, and where each stands. `columns` are patterns."""
    for number, line in enumerate(islice(lines(file), _LINES_ABOVE_TABLE), 1):
        for delimiter in "\t;,":
            names = [name.strip(' "\n').lower() for name in line.split(delimiter)]
            places = [next((n for n, name in enumerate(names) if re.fullmatch(each, name)), -1) for each in columns]
            if -1 not in places:
                return number, delimiter, places
    return None


def whole_number(cell: str) -> int | None:
    """A spreadsheet may write 2 as 2.0 or 2,0."""
    match = re.fullmatch(r"([-+]?\d{1,9})(?:[.,]0*)?", cell.strip())
    return int(match[1]) if match else None


def at(file: Path, line: int, message: str) -> NotetuiError:
    return NotetuiError(f"{file}, line {line}: {message}")


def write(file: Path, text: Iterable[str]) -> None:
    """Whole or not at all, and for the owner alone, since these files tell what is in the notes."""
    with writing(file):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        user_files.rewrite(file, "".join(text).encode("utf-8", "replace"))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Check permissions and free space, or name another place."
        raise NotetuiError(f"Can't write {path} ({reason(error)}). {remedy}") from error
