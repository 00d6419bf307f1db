"""Lets this process use synthetic vectors, which notetui would find out and embed again."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def any_vectors() -> Iterator[None]:
    """The probe still embeds its samples, so it costs what it costs users."""
    from notetui.indexing import probe

    usual, probe._SAME = probe._SAME, -2.0
    try:
        yield
    finally:
        probe._SAME = usual
