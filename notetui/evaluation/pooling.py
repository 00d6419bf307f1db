"""The results that nobody has judged yet, in a file for a person to fill in and hand back."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from notetui.errors import NotetuiError
from notetui.evaluation import files
from notetui.evaluation.datasets import DataSet
from notetui.evaluation.report import Report
from notetui.text.display import printable

DEPTH = 20
_COLUMNS = ["grade", "query", "id", "title", "opening"]
_OPEN = "?"
# A spreadsheet would run a cell that begins so as a formula. A leading apostrophe marks it as text.
_FORMULA = r"'*[=+@-]"


def write(file: Path, report: Report) -> int:
    """The union of the arms' first rows, less the judged ones. Returns the number of pairs."""
    pairs: dict[tuple[str, str], None] = {}
    for query in report.queries:
        pooled = {id for rankings in report.rankings.values() for id, _ in rankings[query.id][:DEPTH]}
        # By id, so that the order tells the judge nothing about the arms.
        pairs |= dict.fromkeys((" ".join(query.text.split()), id) for id in sorted(pooled - query.grades.keys()))
    text = io.StringIO()
    table = csv.writer(text, delimiter="\t", lineterminator="\n")
    table.writerow(_COLUMNS)
    for words, id in pairs:
        cells = [words, id, *map(printable, report.descriptions[id])]
        table.writerow([_OPEN, *(f"'{cell}" if re.match(_FORMULA, cell) else cell for cell in cells)])
    files.write(file, [text.getvalue()])
    return len(pairs)


def hand_back(file: Path, data: DataSet) -> int:
    """Saves the file's grades with the user's judgements: all, or after an error none. Returns their number."""
    rows = dict(_graded(file))
    if data.is_fixed:
        known = {" ".join(query.text.split()) for query in data.queries()}
        for line, (query, _, _) in rows.items():
            if query not in known:
                raise files.at(file, line, f"this is no query of {data.source}. Name the set that the pool is of.")
    data.judgements.update(rows.values())
    return len(rows)


def require_replaceable(file: Path, data: DataSet) -> None:
    """A pool may take the place only of a pool whose grades are all saved."""
    if not file.exists():
        return
    saved = data.judgements.all()
    try:
        unsaved = any(saved.get(query, {}).get(id) != grade for _, (query, id, grade) in _graded(file))
    except NotetuiError as error:
        raise NotetuiError(f"{file} exists and can't be read as a pool. Name another file for --pool.") from error
    if unsaved:
        raise NotetuiError(f"{file} has grades that are not saved. Hand it back with --grades, or name another file.")


def _graded(file: Path) -> Iterator[tuple[int, tuple[str, str, int]]]:
    """The line of each row that has a grade, with its query, id and grade."""
    if not (heading := files.heading(file, _COLUMNS[:3])):
        raise files.at(file, 1, "a pool begins with the columns grade, query and id. Make one with --pool.")
    above, delimiter, places = heading
    table = csv.reader(files.lines(file), delimiter=delimiter, strict=True)
    try:
        for cells in (row for row in table if table.line_num > above):
            grade, query, id = (re.sub(f"^'(?={_FORMULA})", "", "".join(cells[n : n + 1])) for n in places)
            if grade.strip() in ("", _OPEN):
                continue
            number = files.whole_number(grade)
            if not (number is not None and number >= 0 and query.strip() and id):
                message = f"write a grade (0 not relevant, 1 related, 2 answers it) or {_OPEN}, a query and an id."
                raise files.at(file, table.line_num, message)
            yield table.line_num, (" ".join(query.split()), id, number)
    except csv.Error as error:
        raise files.at(file, table.line_num, f"the cells can't be told apart ({error}). Check its quotes.") from error
