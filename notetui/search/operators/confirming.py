"""Reading the notes that the index proposes, to keep the rows that truly match."""

from collections.abc import Callable, Iterator

from notetui.errors import Abandoned, QueryError
from notetui.search.operators.finding import Finder
from notetui.search.operators.lines import Lines
from notetui.store import clauses
from notetui.store.addresses import item_of, note_of
from notetui.store.text import TextIndex

_BYTES_A_CHARACTER, _BYTES_A_NOTE = 9, 2500
_SECONDS = 3.0
_SECONDS_A_BYTE = 5e-8
"""About twenty times what an ordinary pattern takes."""


class ReadingLimit:
    """What keeps a search that reads notes from running on: a time for patterns, and a way to call it off."""

    def __init__(self, abandoned: Callable[[], bool] | None = None) -> None:
        """`abandoned` says whether the user has typed past the query."""
        self.abandoned = abandoned
        self._seconds_left = _SECONDS

    def check(self) -> None:
        if self.abandoned and self.abandoned():
            raise Abandoned

    def spend(self, pattern: str, seconds: float, size: int) -> None:
        """A pattern took so long over so many bytes."""
        self._seconds_left += size * _SECONDS_A_BYTE - seconds
        if self._seconds_left < 0:
            raise QueryError(f"The pattern {pattern} runs too long. Make it simpler, or repeat less.")
        self.check()


def confirmed(text: TextIndex, rows: list[int], finder: Finder, limit: ReadingLimit) -> list[int]:
    of_notes: dict[int, list[int]] = {}
    for row in rows:
        of_notes.setdefault(note_of(row), []).append(row)
    found = []
    for lines in _all_lines(text, list(of_notes)):
        limit.check()
        found += [row for row in of_notes[lines.row] if finder(lines, part_of(lines, row))]
    return found


def lines_of(text: TextIndex, row: int) -> Lines:
    """Of the row's note."""
    return next(_all_lines(text, [note_of(row)]))


def part_of(lines: Lines, row: int) -> range:
    """The lines that are the row."""
    if (nth := item_of(row)) is None:
        return lines.whole
    return lines.of_span(lines.note.items[nth].start, lines.note.items[nth].end)


def _all_lines(text: TextIndex, notes: list[int]) -> Iterator[Lines]:
    """Those that are kept, and then the others in one pass over the disk."""
    catalogue, missing = text.catalogue, {}
    for row in notes:
        version = catalogue.digests[catalogue.position(row)]
        if lines := text.unpacked.get((row, version)):
            yield lines
        else:
            missing[row] = version
    for row, data in text.notes.all_stored(clauses.rows(list(missing)), len(missing)) if missing else ():
        lines = Lines(row, data)
        text.unpacked.put((row, missing[row]), lines, _BYTES_A_CHARACTER * len(lines.text) + _BYTES_A_NOTE)
        yield lines
