"""Runs a command on copies of an index, ending it at another point each time. Prints the copies' folders.

usage: saboteur.py kill|fail|full text|sync|rebuild|reembed NOTES INDEX OUT

kill sends SIGKILL, and fail raises ENOSPC, at the nth change to the index's folder. full limits the size of every file,
so that the writes of tantivy and hnswlib fail too.
"""

import errno
import itertools
import os
import resource
import shutil
import signal
import sys
import traceback
from functools import cache
from pathlib import Path

from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.models.loader import Models
from notetui.models.network import Network
from notetui.settings import ModelSettings

how, command, notes, base, out = sys.argv[1:]
CHANGES = {"os.rename", "os.mkdir", "os.rmdir", "os.chmod", "shutil.rmtree"}


def run(library):
    if command in ("text", "sync"):
        library.sync(vectors=command == "sync")
    else:
        library.rebuild(reembed=command == "reembed")


def rehearse():
    """One whole run before the forks, so that none of them has to import code, load the model or run it."""
    load, compute = Models.embedder, Network.run
    embedder = cache(lambda: load(Models(ModelSettings(), print)))
    output = cache(lambda network, sequences: compute(network, list(map(list, sequences))))
    Models.embedder = lambda self, download=False: embedder()
    Network.run = lambda self, sequences: output(self, tuple(map(tuple, sequences)))
    with Library(notes, shutil.copytree(base, Path(out, "rehearsal"))) as library:
        run(library)


def sabotage(step):
    steps, alike = itertools.count(), itertools.count()

    def hook(event, arguments):
        writes = event == "open" and isinstance(arguments[2], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        # Files are linked and removed by the dozen, and one is much like the next.
        some = event in ("os.link", "os.remove") and next(alike) % 12 == 0
        if (event in CHANGES or writes or some) and next(steps) == step:
            if how == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, "No space left on device")

    if how == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (30 * 2**step,) * 2)
    else:
        sys.addaudithook(hook)
    return steps


def attempt(index, step):
    """0 if it ran to its end untouched, 1 if it gave a clear error or got by."""
    library = Library(notes, index)
    steps = sabotage(step)
    try:
        run(library)
    except NotetuiError as error:
        return 1 if "Free some space" in str(error) else 2
    return int(how != "full" and next(steps) > step)


rehearse()
for step in itertools.count():
    index = Path(out, str(step))
    shutil.copytree(base, index)
    if (child := os.fork()) == 0:
        try:
            os._exit(attempt(index, step))
        except BaseException:
            traceback.print_exc()
            os._exit(3)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 1, -signal.SIGKILL), f"step {step} ended with {status}"
    print(index, flush=True)
    if status == 0:
        break
