"""What the user says answers their queries. It can't be made again, so it lives outside the index."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from notetui import locations
from notetui.errors import NotetuiError, reason
from notetui.library import user_files

_FORMAT = 1
_PATIENCE_SECONDS = 10


class Judgements:
    """Grades by query and row id: 0 is not relevant, and higher is better.

    The file is `{"format": 1, "queries": {query: {id: grade}}}`. Other keys are kept, for later releases to add.
    """

    def __init__(self, notes: Path) -> None:
        self.file = locations.data_folder(notes) / "judgements.json"

    def all(self) -> dict[str, dict[str, int]]:
        queries: dict[str, dict[str, int]] = self._read()["queries"]
        return queries

    def of(self, query: str) -> dict[str, int]:
        return self.all().get(_tidy(query), {})

    def set(self, query: str, id: str, grade: int | None) -> None:
        """None takes the judgement back."""
        self.update([(query, id, grade)])

    def update(self, judged: Iterable[tuple[str, str, int | None]]) -> None:
        """Several of `set`: all of them, or after an error none."""
        # Read under the lock, so that what another process has just judged is kept.
        with user_files.locked(self.file, _PATIENCE_SECONDS):
            document = self._read()
            for query, id, grade in judged:
                _apply(document["queries"], _tidy(query), id, grade)
            # A file name that is not UTF-8 holds lone surrogates, whose backslash form is a JSON escape too.
            data = json.dumps(document, ensure_ascii=False, indent=1).encode("utf-8", "backslashreplace")
            user_files.rewrite(self.file, data + b"\n")

    def _read(self) -> dict[str, Any]:
        if not (data := user_files.read(self.file)) and not self.file.exists():
            return {"format": _FORMAT, "queries": {}}
        try:
            document = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise self._damaged(reason(error)) from error
        if not isinstance(document, dict) or type(document.get("format")) is not int:
            raise self._damaged("it names no format")
        if document["format"] > _FORMAT:
            raise NotetuiError(f"{self.file} was written by a later notetui. Upgrade to use its judgements.")
        if not isinstance(document.get("queries"), dict):
            raise self._damaged("it has no table of queries")
        for query, grades in document["queries"].items():
            if not isinstance(grades, dict) or not all(map(_is_grade, grades.values())):
                raise self._damaged(f"the grades of {query!r} are not whole numbers from 0")
        return document

    def _damaged(self, why: str) -> NotetuiError:
        return NotetuiError(f"{self.file} is damaged ({why}) and was left as it is. Correct it, or move it away.")


def _tidy(query: str) -> str:
    """Case is kept, as `OR` and `or` are different queries."""
    return " ".join(query.split())


def _is_grade(value: object) -> bool:
    return type(value) is int and value >= 0


def _apply(queries: dict[str, dict[str, int]], query: str, id: str, grade: int | None) -> None:
    if not query:
        raise NotetuiError("An empty query can't be judged. Type a query first.")
    if grade is None:
        queries.get(query, {}).pop(id, None)
        if not queries.get(query):
            queries.pop(query, None)
    elif _is_grade(grade):
        queries.setdefault(query, {})[id] = grade
    else:
        raise NotetuiError(f"A grade is a whole number from 0 (not relevant) up, not {grade!r}.")
