"""The terminal UI. Textual is imported only when it runs."""

import sys

from notetui.library import Library

# Python's 5 ms would make each step of painting wait that long behind indexing.
_SWITCH_SECONDS = 0.0005


def run(library: Library, *, query: str = "", pick: bool = False) -> str | None:
    """Shows the UI until the user quits. With `pick`, Enter ends it, and the note's full path is returned."""
    from notetui.tui import terminal
    from notetui.tui.app import NotesApp

    app = NotesApp(library, query=query, pick=pick)
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        with terminal.attached(borrow=pick), terminal.ending_tidily():
            picked = app.run()
    finally:
        app.close()
        sys.setswitchinterval(usual)
    if app.failure:
        raise app.failure
    return picked
