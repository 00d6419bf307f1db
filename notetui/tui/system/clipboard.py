"""The clipboard. Many terminals ignore the escape sequence that sets it, and none says whether it did."""

import os
import subprocess
from contextlib import suppress

_TMUX_SECONDS = 2


def copy(text: str) -> bool:
    """Through the desktop and through tmux, which drops that sequence by default. True if either took the text."""
    import pyperclip

    is_taken = False
    with suppress(pyperclip.PyperclipException, OSError, ValueError):
        pyperclip.copy(text)
        is_taken = pyperclip.paste() == text  # it says nothing when its program fails
    if os.environ.get("TMUX"):
        with suppress(OSError, subprocess.SubprocessError):
            command = ["tmux", "load-buffer", "-w", "-"]
            subprocess.run(command, input=text.encode(), capture_output=True, timeout=_TMUX_SECONDS, check=True)
            is_taken = True
    return is_taken
