"""The errors that users see. Each message names the cause and the remedy, in a line or two."""


class NotetuiError(Exception):
    """Something that the user can put right."""


class QueryError(NotetuiError):
    """The query cannot be answered as it is written."""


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
