"""Where Linux, macOS and Windows differ. Nothing else in the package asks which of them it runs on."""

import errno
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

_T = TypeVar("_T")

_SCANNER_SECONDS = 3.0
"""How long a virus scanner or another notetui may hold a file on Windows."""
_M_ARENA_MAX = -8
_DATALESS = 0x4000_0000
"""SF_DATALESS, among a file's flags on macOS."""
_RECALLED = 0x1000 | 0x4_0000 | 0x40_0000
"""OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS, among its attributes on Windows."""


# Files


def flush(path: Path) -> None:
    """Put a file, or a folder's list of names, on the disk for good."""
    if sys.platform == "win32" and path.is_dir():
        return  # a folder can't be opened there, and NTFS journals its names
    descriptor = retried_while_held(lambda: os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY))
    try:
        if sys.platform == "darwin":
            import fcntl

            # There `fsync` stops at the drive's cache. Network drives offer no more than that.
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
                return
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL or not path.is_dir():  # shared drives can't sync a folder
            raise
    finally:
        os.close(descriptor)


def replace(source: Path, target: Path) -> None:
    """Put one file in the place of another, at one stroke."""
    retried_while_held(lambda: source.replace(target))


def retried_while_held(work: Callable[[], _T]) -> _T:
    """Windows refuses to open or replace a file for the moment that another program has it open."""
    deadline = time.monotonic() + _SCANNER_SECONDS
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            return work()
        time.sleep(0.02)
    return work()


def last_change(status: os.stat_result) -> int:
    """When anything about a file last changed, in nanoseconds. Windows keeps its creation where others keep that."""
    return status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns


def is_in_the_cloud(status: os.stat_result) -> bool:
    """Whether a file only stands for one that iCloud or OneDrive would download if it were read."""
    if sys.platform == "darwin":
        return bool(status.st_flags & _DATALESS)
    if sys.platform == "win32":
        return bool(status.st_file_attributes & _RECALLED)
    return False


def true_path(path: Path) -> Path:
    """The one spelling of a path: absolute, through its links, and in the case that it has on the disk."""
    found = Path(os.path.realpath(path))
    if sys.platform == "darwin" and found.is_dir():
        import fcntl

        with suppress(OSError):
            descriptor = os.open(found, os.O_RDONLY)
            try:
                found = Path(os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0")))
            finally:
                os.close(descriptor)
    return found


# This process


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def give_way() -> None:
    """Lower the priority of this thread. Only Linux has one for each thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)


def memory_trimmer() -> Callable[[int], object] | None:
    """The call that makes glibc give back what has been freed. Other systems do that by themselves."""
    if sys.platform == "linux":
        import ctypes

        return getattr(ctypes.CDLL(None), "malloc_trim", None)
    return None


def share_one_heap() -> None:
    """glibc gives each new thread a heap of its own, whose end no trimming gives back."""
    if sys.platform == "linux":
        import ctypes

        if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
            set_option(_M_ARENA_MAX, 1)


# The terminal and other programs


@contextmanager
def terminal_as(stream: int) -> Iterator[None]:
    """Meanwhile the user's terminal stands in for a standard stream that is redirected."""
    device = ("CONOUT$" if stream else "CONIN$") if sys.platform == "win32" else "/dev/tty"
    with ExitStack() as undo:
        terminal = os.open(device, os.O_RDWR)
        undo.callback(os.close, terminal)
        kept = os.dup(stream)
        undo.callback(os.close, kept)
        undo.callback(os.dup2, kept, stream)
        os.dup2(terminal, stream)
        if sys.platform == "win32" and stream == 1:
            # A stream that began as a pipe would go on writing in the machine's old code page.
            undo.callback(setattr, sys, "__stdout__", sys.__stdout__)
            setattr(sys, "__stdout__", undo.enter_context(Path(device).open("w", encoding="utf-8")))  # noqa: B010
        yield


def can_suspend() -> bool:
    return sys.platform != "win32"


def command_words(command: str) -> list[str]:
    """A command line as words. On Windows a backslash is a part of a path, and an apostrophe of a name."""
    import shlex

    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape, words.quotes = "", '"'
    return list(words)


def runnable(program: str, arguments: list[str]) -> list[str] | str:
    """What to hand to `subprocess`, so that each argument arrives as it is. ValueError where one can't."""
    if sys.platform == "win32" and program.lower().endswith((".cmd", ".bat")):
        # cmd.exe reads these, as for `code`. Within quotes it acts on nothing but a quote and a %variable%.
        if any('"' in each for each in arguments) or "".join(arguments).count("%") > 1:
            raise ValueError("cmd.exe would take a part of the name for a variable")
        return " ".join(f'"{each}"' for each in (program, *arguments))
    return [program, *arguments]


def open_address(url: str) -> None:
    """Hand a URL to the program that the desktop has for it, without waiting."""
    if sys.platform == "win32":
        os.startfile(url)  # `explorer` would mangle the query
    else:
        from subprocess import DEVNULL, Popen

        command = ["open" if sys.platform == "darwin" else "xdg-open", url]
        opener = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
        threading.Thread(target=opener.wait, daemon=True).start()


def obsidian_settings() -> Path:
    """The file in which Obsidian lists its vaults."""
    import platformdirs

    return platformdirs.user_config_path("obsidian", appauthor=False, roaming=True) / "obsidian.json"
