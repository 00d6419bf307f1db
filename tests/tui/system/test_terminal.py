"""The real command on a real pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import termios
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from notetui import tui
from notetui.errors import NotetuiError
from tests.tui.user import PATIENCE

# Takes its standard error as its controlling terminal, as a shell's child would have it.
MAIN = "import fcntl, termios; fcntl.ioctl(2, termios.TIOCSCTTY, 0); from notetui.__main__ import main; main()"


@contextmanager
def started(library, *arguments, captured=False):
    keyboard, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
    command = [sys.executable, "-c", MAIN, "--notes", library.notes, "--index", library.index, *arguments]
    environment = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
    output = subprocess.PIPE if captured else terminal
    process = subprocess.Popen(
        command, stdin=terminal, stdout=output, stderr=terminal, env=environment, start_new_session=True
    )
    os.close(terminal)
    try:
        yield process, keyboard
    finally:
        process.kill()
        process.communicate()
        os.close(keyboard)


def read(keyboard, until=None):
    """What is drawn up to that text, or up to the end."""
    drawn = b""
    with suppress(OSError):
        while not (until and until.encode() in drawn):
            assert select.select([keyboard], [], [], PATIENCE)[0], drawn
            if not (more := os.read(keyboard, 65536)):
                break
            drawn += more
    assert not until or until.encode() in drawn, drawn
    return drawn.decode(errors="replace")


def test_pick_inside_a_substitution_uses_the_whole_terminal_and_prints_only_the_path(vault):
    with started(vault, "--pick", captured=True) as (process, keyboard):
        os.write(keyboard, b"sourdough\r")
        drawn = read(keyboard)
        assert process.communicate(timeout=PATIENCE)[0].decode() == f"{vault.notes / 'home/Bread.md'}\n"
        assert process.returncode == 0
    assert re.search(r"\x1b\[50;1H", drawn), "the footer is on the last of the terminal's 50 lines"


def test_pick_prints_the_line_of_every_marked_hit(vault):
    with started(vault, "--format", "grep", "--pick", "--query", "tag:auth", captured=True) as (process, keyboard):
        read(keyboard, "Cookies")
        os.write(keyboard, b"\x1b[1;2C\x1b[1;2C\r")
        read(keyboard)
        assert process.communicate(timeout=PATIENCE)[0].decode().splitlines()[1:] == [
            f"{vault.notes}/work/Cookies.md:8:The browser keeps a cookie, never a token."
        ]


def test_the_editor_gets_the_terminal_and_gives_it_back(vault, program, monkeypatch):
    arguments = program("vim", "test -t 0 && test -t 1 && echo editing now")
    monkeypatch.setenv("EDITOR", "vim")
    with started(vault) as (process, keyboard):
        read(keyboard, "Cookies")
        os.write(keyboard, b"\r")
        assert "editing now" in read(keyboard, "\x1b[?1049h")
        os.write(keyboard, b"vet")
        read(keyboard, "today")
        os.write(keyboard, b"\x11")
        assert "Traceback" not in read(keyboard)
        assert process.wait(PATIENCE) == 0
    assert arguments()[1] == str(vault.notes / "work/OAuth.md")


def test_the_whole_screen_comes_back_after_a_suspension(vault):
    with started(vault) as (process, keyboard):
        read(keyboard, "Cookies")
        os.write(keyboard, b"\x1a")
        read(keyboard, "\x1b[?1049l")
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        assert "Cookies" in read(keyboard, "\x1b[50;1H")


def test_a_kill_restores_the_terminal_and_removes_the_private_copy(vault, editor):
    with started(vault, "--query", "vet") as (process, keyboard):
        read(keyboard, "today")
        os.write(keyboard, b"\r")
        read(keyboard, "\x1b[?1049h")
        copy = Path(editor()[1])
        assert copy.exists()
        process.terminate()
        assert "\x1b[?1049l" in read(keyboard)
        assert process.wait(PATIENCE) == 143
    assert not copy.exists()


def test_without_a_terminal_the_remedy_is_named(vault, capfd):
    usual = sys.getswitchinterval()
    with pytest.raises(NotetuiError, match="notetui search"):
        tui.run(vault)
    assert sys.getswitchinterval() == usual
