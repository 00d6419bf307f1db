"""Past and saved searches, and the notes opened after them. They can't be made again, so no index holds them.

Each file has one JSON object a line, oldest first: `{"format": 1, "query": …, "filters": {name: [values]}, "sort": …}`,
in the history also `"at"`, `"ms"` and `"found"`, and for an opened note `"at"` and `"id"`. Later releases may add keys.
A line that is damaged, or of another format, is passed over and kept.
"""

import json
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from notetui import locations
from notetui.errors import NotetuiError
from notetui.library import user_files
from notetui.search.results import Sort
from notetui.text.tokens import fold

Filters = tuple[tuple[str, tuple[str, ...]], ...]
"""Filter names with their values."""

_FORMAT = 1
# Some four thousand searches.
_MAX_BYTES = 512 * 1024
# Short, as the UI waits.
_PATIENCE_SECONDS = 2
_HALF_LIFE_DAYS = 30
_FAINTEST = 0.02
_MOST_NOTES = 10


class OpenedNote(NamedTuple):
    query: str
    """As `comparable` gives it."""
    id: str
    day: date


class SearchTerms(NamedTuple):
    query: str
    filters: Filters = ()
    sort: Sort = "relevance"


class History:
    """With `enabled` false, nothing is recorded or recalled. Saving a search is deliberate, and still works."""

    def __init__(self, notes: Path, enabled: bool) -> None:
        self.enabled = enabled
        self.file = locations.data_folder(notes) / "history.jsonl"
        self.saved_file = self.file.with_name("saved.jsonl")
        self.opened_file = self.file.with_name("opened.jsonl")

    def record(self, search: SearchTerms, *, ms: float, found: bool) -> None:
        self._log(self.file, search, ms=round(ms, 1), found=found)

    def opened(self, search: SearchTerms, id: str) -> None:
        """The user opened this hit of the search."""
        if search.query.strip():
            self._log(self.opened_file, search, id=id)

    def _log(self, file: Path, search: SearchTerms, **more: object) -> None:
        if not self.enabled:
            return
        at = datetime.now().astimezone().isoformat(timespec="seconds")
        with user_files.locked(file, _PATIENCE_SECONDS):
            if _append(file, _line(search, at=at, **more)) > _MAX_BYTES:
                _rewrite(file, user_files.read(file)[-_MAX_BYTES // 2 :].splitlines()[1:])

    def habits(self, typed: str) -> tuple[tuple[str, float], ...]:
        """For `Request.habits`. It is asked at each key press, so the file is parsed only when it has changed."""
        return strengths(_openings(user_files.read(self.opened_file) if self.enabled else b""), typed, date.today())

    def recent(self) -> list[SearchTerms]:
        """Each search once, the latest first."""
        return list(dict.fromkeys(search for search, _ in self._past()))

    def saved(self) -> list[SearchTerms]:
        """The latest first."""
        return list(dict.fromkeys(search for search, _ in _entries(self.saved_file)))

    def save(self, search: SearchTerms) -> None:
        with user_files.locked(self.saved_file, _PATIENCE_SECONDS):
            if len(user_files.read(self.saved_file)) > _MAX_BYTES:
                raise NotetuiError(f"{self.saved_file} is full. Forget some saved searches first.")
            if search not in self.saved():
                _append(self.saved_file, _line(search))

    def unsave(self, search: SearchTerms) -> None:
        _remove(self.saved_file, search.__eq__)

    def forget(self, search: SearchTerms) -> None:
        """Takes the search out of the history and the saved searches, and forgets what was opened for its words."""
        self.unsave(search)
        _remove(self.file, search.__eq__)
        _remove(self.opened_file, lambda past: comparable(past.query) == comparable(search.query))

    def summary(self) -> dict[str, Any]:
        """How many searches there were, how long they took, and the latest ten that last found nothing."""
        past = self._past()
        times = sorted(entry["ms"] for _, entry in past if _is_time(entry.get("ms")))
        last_found = {search.query: entry.get("found") for search, entry in reversed(past)}
        missed = dict.fromkeys(search.query for search, _ in past if last_found[search.query] is False)
        return {
            "searches": len(past),
            "p50_ms": _percentile(times, 0.5),
            "p95_ms": _percentile(times, 0.95),
            "found_nothing": list(missed)[:10],
        }

    def _past(self) -> list[tuple[SearchTerms, dict[str, Any]]]:
        return _entries(self.file) if self.enabled else []


def _is_time(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < math.inf


def _percentile(ordered: list[float], share: float) -> float | None:
    return ordered[math.ceil(share * len(ordered)) - 1] if ordered else None


def _line(search: SearchTerms, **more: object) -> bytes:
    entry = {"format": _FORMAT, "query": search.query, "filters": dict(search.filters), "sort": search.sort, **more}
    return json.dumps(entry, ensure_ascii=False).encode("utf-8", "backslashreplace")


def _parsed(line: bytes) -> tuple[SearchTerms, dict[str, Any]] | None:
    with suppress(ValueError, RecursionError, TypeError, KeyError, msgspec.ValidationError):
        entry = json.loads(line)
        if entry["format"] == _FORMAT:
            written = entry["query"], entry.get("filters", {}), entry.get("sort", "relevance")
            query, filters, sort = msgspec.convert(written, tuple[str, dict[str, tuple[str, ...]], str])
            return SearchTerms(query, tuple(filters.items()), sort), entry
    return None


def _entries(file: Path) -> list[tuple[SearchTerms, dict[str, Any]]]:
    """The latest first."""
    return [entry for line in reversed(user_files.read(file).splitlines()) if (entry := _parsed(line))]


@lru_cache(1)
def _openings(data: bytes) -> list[OpenedNote]:
    found = []
    for search, entry in filter(None, map(_parsed, data.splitlines())):
        with suppress(KeyError, TypeError, ValueError):
            found.append(OpenedNote(comparable(search.query), str(entry["id"]), date.fromisoformat(entry["at"][:10])))
    return found


def _append(file: Path, line: bytes) -> int:
    """The file's size afterwards."""
    file.touch(0o600)
    with file.open("a+b") as stream:
        stream.seek(max(stream.tell() - 1, 0))
        # A line that a crash cut short must not swallow this one.
        opening = b"" if stream.read(1) in (b"", b"\n") else b"\n"
        stream.write(opening + line + b"\n")
        return stream.tell()


def _remove(file: Path, is_unwanted: Callable[[SearchTerms], bool]) -> None:
    with user_files.locked(file, _PATIENCE_SECONDS):
        lines = user_files.read(file).splitlines()
        kept = [line for line in lines if not (entry := _parsed(line)) or not is_unwanted(entry[0])]
        if kept != lines:
            _rewrite(file, kept)


def _rewrite(file: Path, lines: list[bytes]) -> None:
    user_files.rewrite(file, b"".join(line + b"\n" for line in lines))


def comparable(query: str) -> str:
    return " ".join(fold(query).split())


def strengths(openings: Iterable[OpenedNote], typed: str, today: date) -> tuple[tuple[str, float], ...]:
    """How strongly the notes that were opened after past searches belong to what is being typed, the strongest first.

    One fresh opening gives a half, and each more gives half of what is left.
    """
    typed = comparable(typed)
    counts: dict[str, float] = {}
    for query, id, day in openings if typed else ():
        if agreement := _agreement(typed, query):
            counts[id] = counts.get(id, 0.0) + agreement * 0.5 ** (max((today - day).days, 0) / _HALF_LIFE_DAYS)
    found = sorted(((round(1 - 0.5**count, 2), id) for id, count in counts.items()), reverse=True)
    return tuple((id, strength) for strength, id in found[:_MOST_NOTES] if strength >= _FAINTEST)


def _agreement(typed: str, past: str) -> float:
    """People open a note as soon as it shows, so a past query too may stop within its last word."""
    if past.startswith(typed):
        return (1 + len(typed) / len(past)) / 2
    return len(past) / len(typed) if typed.startswith(past) and " " not in typed[len(past) :] else 0.0
