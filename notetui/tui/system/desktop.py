"""The desktop: its clipboard, its browser, and Obsidian."""

import json
import os
import subprocess
from collections import Counter
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from notetui import operating_system
from notetui.errors import NotetuiError, reason
from notetui.library import Library
from notetui.note import Note
from notetui.text.display import printable

_TMUX_SECONDS = 2


def copy(text: str) -> bool:
    """Through the desktop and through tmux, which drops OSC 52 by default. True if either took the text."""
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


def open_url(url: str) -> None:
    """A link in a note. Other schemes are refused, since some of them run programs."""
    if not url.lower().startswith(("http://", "https://", "mailto:")):
        raise NotetuiError(f"Only web and mail links are opened, and {printable(url)} is neither.")
    _hand_over(url)


def open_in_obsidian(library: Library, path: str) -> None:
    _hand_over(f"obsidian://open?path={quote(os.fsencode(_known_to_obsidian(library, path)), safe='')}")


def _known_to_obsidian(library: Library, path: str) -> Path:
    """Obsidian knows a vault by the path that it was opened with, and follows no link to find it."""
    file = library.file(path)
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        for vault in json.loads(operating_system.obsidian_settings().read_bytes())["vaults"].values():
            if file.is_relative_to(real := operating_system.true_path(Path(vault["path"]))):
                return Path(vault["path"], file.relative_to(real))
    return library.as_named.file(path) if library.folders.path_of(file) == path else file


def _hand_over(url: str) -> None:
    try:
        operating_system.open_address(url)
    except FileNotFoundError as error:
        raise NotetuiError(f"The program that opens links, {error.filename}, is not installed.") from error
    except (OSError, ValueError) as error:
        raise NotetuiError(f"The desktop can't open the link ({reason(error)}).") from error


def wiki_links(library: Library, notes: list[Note]) -> list[str]:
    """By the file's name, or by its path where another note in its folder has that name."""

    def name_in_folder(path: str) -> tuple[str, str]:
        return library.folders.top(path), path.rpartition("/")[2].casefold()

    def target(note: Note) -> str:
        top, _ = key = name_in_folder(note.path)
        return (note.path.removeprefix(top) if counts[key] > 1 else note.path.rpartition("/")[2]).removesuffix(".md")

    counts = Counter(name_in_folder(id) for id, _ in library.titles())
    return [f"[[{note.title if note.format == 'conversation' else target(note)}]]" for note in notes]
