"""The terminal UI. Textual is imported only when it runs."""

from notetui.library import Library
from notetui.tui.system import process


def run(library: Library, *, query: str = "", pick: bool = False) -> str | None:
    """Shows the UI until the user quits. With `pick`, Enter ends it, and the note's full path is returned."""
    from notetui.tui.app import NotesApp

    app = NotesApp(library, query=query, pick=pick)
    try:
        with process.responsive(), process.attached(borrow=pick), process.ending_tidily():
            picked = app.run()
    finally:
        app.close()
    if app.failure:
        raise app.failure
    return picked
