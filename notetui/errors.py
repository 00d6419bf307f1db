"""The errors that users see. Each message names the cause and the remedy, in a line or two."""

from notetui.notices import Notice, NoticeKind


class NotetuiError(Exception):
    """Something that the user can put right."""

    def __init__(self, *args: object, needs_indexing: bool = False) -> None:
        super().__init__(*args)
        self._needs_indexing = needs_indexing

    def __str__(self) -> str:
        return str(self.notice())

    def notice(self, kind: NoticeKind = "indexing", opening: str = "") -> Notice:
        """For a failure that the work goes on without."""
        return Notice(f"{opening} {super().__str__()}".lstrip(), kind, self._needs_indexing)


class NoIndexError(NotetuiError):
    def __init__(self, why: str = "There is no index yet.") -> None:
        super().__init__(why, needs_indexing=True)


class QueryError(NotetuiError):
    """The query cannot be answered as it is written."""


class Abandoned(Exception):
    """Nobody waits for this search any more. It is no error, and the user never sees it."""


class ModelError(NotetuiError):
    """A model is missing, damaged or cannot run."""


class DamageError(NotetuiError):
    """The index is not what was written."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"The index is damaged: {fault}. Run `notetui rebuild` to mend it.")
        self.fault = fault


class BusyError(NotetuiError):
    """Another process is writing to the index."""


def reason(error: BaseException) -> str:
    """The cause of a library's or the system's error, in one short line."""
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return (text.strip().splitlines() or [type(error).__name__])[0][:200]


def how_to_add(extra: str) -> str:
    """Never by our name, which on a package registry is not ours."""
    return f"in notetui's checkout, run `python3 run.py install {extra}`, or give pipx or uv `.[{extra}]`"
