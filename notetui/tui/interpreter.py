"""Python's own pauses, which would be the longest waits between a key and its hits."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# The usual 5 ms would make each step of painting wait that long behind indexing.
_SWITCH_SECONDS = 0.0005
# What one search makes is freed by the next, so with room for a few searches, full collections become rare.
_YOUNG_OBJECTS = 20_000


@contextmanager
def responsive() -> Iterator[None]:
    """Enter it after the imports: the collector then passes over all that they made."""
    switch, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_YOUNG_OBJECTS, *thresholds[1:])
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(switch)
