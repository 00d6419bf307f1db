"""The BEIR layout: `corpus.jsonl`, `queries.jsonl` and `qrels/test.tsv`."""

import csv
import hashlib
import json
import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from notetui.errors import NotetuiError
from notetui.evaluation import files

CORPUS = "corpus.jsonl"
QUERIES = "queries.jsonl"
_COLUMNS = (r"(query|q)([-_ ]?id)?", r"(corpus|doc|document)([-_ ]?id)?", r"score|grade|rel|relevance")


def queries(folder: Path) -> dict[str, str]:
    return {id: record["text"] for id, record in _records(folder / QUERIES)}


def _records(file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """(id, object) of each line."""
    seen: set[str] = set()
    for number, line in enumerate(files.lines(file), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise files.at(file, number, "this is not JSON. Write one object on each line.") from error
        if not (
            isinstance(record, dict)
            and type(record.get("_id")) in (str, int)
            and record["_id"] != ""
            and isinstance(record.get("text"), str)
            and isinstance(record.get("title"), str | None)
        ):
            example = '{"_id": "...", "text": "..."}'
            raise files.at(file, number, f"this is not a BEIR record. Write {example}, with strings.")
        id = str(record["_id"])
        if id in seen:
            raise files.at(file, number, f"the id {id!r} is used twice. Give each line its own.")
        seen.add(id)
        yield id, record


def qrels(folder: Path, known_queries: Container[str]) -> dict[str, dict[str, int]]:
    """Grades by query and document, from the test split, or from the only split there is."""
    splits = sorted((folder / "qrels").glob("*.tsv"))
    if not splits:
        return {}
    file = splits[0] if len(splits) == 1 else folder / "qrels" / "test.tsv"
    if file not in splits:
        raise NotetuiError(f"{file.parent} has several splits and no test.tsv. Copy the one to measure to that name.")
    grades: dict[str, dict[str, int]] = {}
    above, delimiter, places = files.heading(file, _COLUMNS) or (0, "\t", [])
    for number, line in enumerate(files.lines(file), 1):
        if number <= above or not line.strip(f"{delimiter} \n"):
            continue
        cells = [cell.strip() for cell in _cells(line.rstrip(), delimiter)]  # a spreadsheet pads its rows with tabs
        cells = [cells[n] for n in places if n < len(cells)] or cells
        gain = files.whole_number(cells[2]) if len(cells) == 3 else None
        if len(cells) == 3 and not grades and cells[0] not in known_queries and not re.search(r"\d", cells[2]):
            continue  # a heading in other words
        if gain is None:
            raise files.at(file, number, "write a query's id, a document's id and a whole number, with tabs between.")
        if cells[0] not in known_queries:
            is_moved = any(cell in known_queries for cell in cells)
            remedy = "Name the columns query-id, corpus-id and score." if is_moved else "Add it, or remove this line."
            raise files.at(file, number, f"the query {cells[0]!r} is not in {QUERIES}. {remedy}")
        grades.setdefault(cells[0], {})[cells[1]] = gain
    return grades


def _cells(line: str, delimiter: str) -> list[str]:
    """BEIR's own files quote an id that holds a quote; files made by other means do not."""
    try:
        return next(csv.reader([line], delimiter=delimiter, strict=True))
    except csv.Error:
        return line.rstrip("\r\n").split(delimiter)


def documents(corpus: Path) -> Iterator[tuple[str, str]]:
    """(id, the document as a Markdown note)."""
    for id, record in _records(corpus):
        title = " ".join((record.get("title") or "").split())
        yield id, (f"# {title}\n\n" if title else "") + record["text"] + "\n"


def write_notes(corpus: Path, folder: Path) -> dict[str, str]:
    """Makes `folder` hold the corpus as notes, touching only what changed. Returns each file's document id."""
    ids: dict[str, str] = {}
    taken: set[str] = set()
    with files.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for id, text in documents(corpus):
            file, data = folder / _file_name(id, taken), text.encode("utf-8", "replace")
            ids[file.name] = id
            if not file.is_file() or file.read_bytes() != data:
                file.write_bytes(data)
        for file in folder.glob("*.md"):
            if file.name not in ids:
                file.unlink()
    if not ids:
        raise NotetuiError(f"{corpus} has no documents. Write one JSON object on each line.")
    return ids


def _file_name(id: str, taken: set[str]) -> str:
    stem = re.sub(r"^\.|[^A-Za-z0-9._-]", "_", id)[:100]
    # Some file systems ignore case.
    if stem != id or stem.lower() in taken:
        stem += "~" + hashlib.sha256(id.encode("utf-8", "surrogatepass")).hexdigest()[:16]
    taken.add(stem.lower())
    return f"{stem}.md"
