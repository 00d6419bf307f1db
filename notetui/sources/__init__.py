"""One reader per format: a file in, notes out."""

from collections.abc import Iterator
from importlib import import_module

from notetui.note import Note, Problem
from notetui.sources.formats import READERS, REVISION, is_password_export, reader_of
from notetui.sources.pictures import has_ocr
from notetui.sources.source import PASSWORDS, Source, Unreadable, fault_of

__all__ = ["ENDINGS", "Source", "abilities", "read"]

ENDINGS = tuple(READERS)


def abilities() -> str:
    """Changes when the same files would be read differently, as when the `pdf` extra is installed."""
    from importlib.util import find_spec

    extras = {"pypdf": "pdf", "cryptography": "crypto"} if find_spec("pypdf") else {}
    return "+".join([REVISION, *(name for module, name in extras.items() if find_spec(module)), *["ocr"] * has_ocr()])


def read(source: Source) -> Iterator[Note]:
    """The file's notes. Bad content is reported in `source.problems`; only a failure to read raises `OSError`."""
    is_empty = True
    for note in _notes(source, source, {}):
        is_empty = False
        yield note
    if source.strays:
        counts = ", ".join(f"{what} ({count:,})" for what, count in source.strays.items())
        source.problems.append(Problem(source.path, f"not understood, and left out: {counts}", skipped=False))
    if is_empty:
        is_asked_for = source.gate and source.name.lower().endswith(source.gate.also_read)
        if is_asked_for and not source.problems and reader_of(source):
            source.warn("in no known form; `also_read` makes no plain text of an ending that has a reader")
        source.problems[:] = [problem._replace(skipped=True) for problem in source.problems]


def _notes(file: Source, source: Source, ids: dict[str, int]) -> Iterator[Note]:
    """`file` is `source`, or lies in that archive. `ids` counts the uses of each id, so that none is used twice."""
    if (name := reader_of(file)) is None:
        return
    from notetui.sources.records import placed

    module, _, function = name.rpartition(".")
    try:
        if is_password_export(file, name):
            raise Unreadable(PASSWORDS)
        for found in getattr(import_module(f"{__name__}.{module}"), function)(file):
            if isinstance(found, Source):
                yield from _notes(found, source, ids)
            elif note := placed(found, file, source, ids):
                yield note
    except Exception as error:
        # Decoders raise all sorts on bad bytes, even an OSError, though then without a number.
        if isinstance(error, OSError) and error.errno is not None:
            raise
        file.problems.append(Problem(file.path, fault_of(error), skipped=False))
    if file is not source:
        source.take_report(file)
