"""The terminal UI. Textual is imported only when it runs."""

from notetui.library import Library
from notetui.search.results import Hit
from notetui.tui.system import process


def run(library: Library, *, query: str = "", pick: bool = False) -> list[Hit]:
    """Shows the UI until the user quits. With `pick`, Enter returns the marked hits or the selected one."""
    from notetui.tui.app import NotesApp

    app = NotesApp(library, query=query, pick=pick)
    try:
        with process.responsive(), process.attached(borrow=pick), process.ending_tidily():
            picked = app.run()
    finally:
        app.close()
    if app.failure:
        raise app.failure
    return picked or []
