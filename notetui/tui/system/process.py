"""The process of a UI that stays open: its terminal, short pauses between a key and its hits, no hoarded memory."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from notetui import operating_system
from notetui.errors import NotetuiError

# The usual 5 ms would make each step of painting wait that long behind indexing.
_SWITCH_SECONDS = 0.0005
# What one search makes is freed by the next, so with room for a few searches, full collections become rare.
_YOUNG_OBJECTS = 20_000
_NO_TERMINAL = "The UI needs a terminal. In a script, use `notetui search QUERY`; inside $(...), add --pick."
TRIM_SECONDS = 2.0


@contextmanager
def responsive() -> Iterator[None]:
    """Enter it after the imports: the collector then passes over all that they made."""
    switch, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_YOUNG_OBJECTS, *thresholds[1:])
    gc.freeze()
    operating_system.share_one_heap()
    stop = threading.Event()
    threading.Thread(target=_trim_until, args=(stop,), daemon=True).start()
    try:
        yield
    finally:
        stop.set()
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(switch)


def _trim_until(stop: threading.Event) -> None:
    """glibc keeps what each thread has freed, which after loading a model and a graph is about 100 MB."""
    trim = operating_system.memory_trimmer()
    while trim and not stop.wait(TRIM_SECONDS):
        trim(0)


@contextmanager
def attached(*, borrow: bool) -> Iterator[None]:
    """With `borrow`, redirected streams point at the terminal meanwhile, as Textual measures standard output."""
    redirected = [stream for stream in (0, 1, 2) if not os.isatty(stream)]
    if not borrow and {0, 1} & set(redirected):
        raise NotetuiError(_NO_TERMINAL)
    with ExitStack() as undo:
        for stream in redirected:
            try:
                undo.enter_context(operating_system.terminal_as(stream))
            except OSError as error:
                raise NotetuiError(_NO_TERMINAL) from error
        yield


def has_colour() -> bool:
    """An empty NO_COLOR means colour. It is taken away, since Textual asks only whether it is there."""
    if os.environ.get("NO_COLOR") == "":
        del os.environ["NO_COLOR"]
    return "NO_COLOR" not in os.environ


@contextmanager
def ending_tidily() -> Iterator[None]:
    """A closed window or a `kill` unwinds the UI, which restores the terminal and removes private copies."""
    with ExitStack() as undo:
        for number in (getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)):
            usual = signal.signal(number, lambda number, _: sys.exit(128 + number))
            undo.callback(signal.signal, number, usual)
        yield
