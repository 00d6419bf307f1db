"""Whether hnswlib can be used on this machine. Where it can't, there is no graph and vectors are scanned exactly.

It is compiled at installation for the processor at hand, and on an older one it kills the process that runs it.
So each build is tried in a process of its own, once for each processor.
"""

import hashlib
import os
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from notetui import locations
from notetui.errors import how_to_add, reason
from notetui.notices import Notice

_TRIAL = """
import sys
sys.path[:] = sys.argv[1:]
import hnswlib
index = hnswlib.Index("ip", 384)
index.init_index(2)
index.add_items([[1.0] * 384, [0.5] * 384])
index.knn_query([1.0] * 384)
"""
_TRIAL_SECONDS = 60
_SLOW_TO_SCAN = 50_000
"""Vectors. From here on, the scan takes longer than all the rest of a hybrid search."""
_NOT_INSTALLED = "it is not installed, and needs a C++ compiler"
_one_at_a_time = threading.Lock()


def absence() -> str | None:
    """Why there can be no graph, or None where there can."""
    with _one_at_a_time:  # a second thread would meet the module half imported
        return _absence()


def slowness(vectors: int) -> Notice | None:
    """Where so many vectors are slow to search for want of a graph."""
    if vectors < _SLOW_TO_SCAN or not (why := absence()):
        return None
    remedy = how_to_add("graph") if why == _NOT_INSTALLED else "build it again, with HNSWLIB_NO_NATIVE=1"
    return Notice(f"Searching by meaning would be faster with hnswlib, but {why}: {remedy}.", "exact_scan")


@cache
def _absence() -> str | None:
    try:
        return _fault()
    except Exception as error:  # a broken build raises all sorts
        return f"it fails to load ({reason(error)})"


def _fault() -> str | None:
    import numpy

    found = find_spec("hnswlib")
    if found is None or found.origin is None:
        return _NOT_INSTALLED
    build = (found.origin, Path(found.origin).stat().st_mtime_ns, numpy.show_config("dicts").get("SIMD Extensions"))
    passed = locations.cache_folder() / "hnswlib" / hashlib.sha256(repr(build).encode()).hexdigest()[:16]
    if not os.path.exists(passed):  # noqa: PTH110
        if why := _failure_of_a_trial():
            return why
        with suppress(OSError):  # then it is tried again next time
            passed.parent.mkdir(parents=True, exist_ok=True)
            passed.touch()
    import hnswlib  # noqa: F401

    return None


def _failure_of_a_trial() -> str | None:
    import subprocess

    command = [sys.executable, "-P", "-c", _TRIAL, *sys.path]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TRIAL_SECONDS)
    if done.returncode == 0:
        return None
    said = done.stderr.decode(errors="replace").strip().splitlines()
    if said and done.returncode == 1:
        raise ImportError(said[-1])
    return "it crashes, as when it was built for another processor"
