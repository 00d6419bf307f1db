"""Search a folder of notes by text, by meaning and by both. The names here are the whole public interface."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from notetui.api import Notes, open
    from notetui.errors import NotetuiError
    from notetui.search.results import Components, Hit, Page, Related

__all__ = ["Components", "Hit", "Notes", "NotetuiError", "Page", "Related", "open"]
__version__ = "2.0.0"


def __getattr__(name: str) -> object:
    """The names are imported at their first use, so that the program is ready for Ctrl+C before it loads anything."""
    if name in __all__:
        from notetui import api, errors
        from notetui.search import results

        return (vars(results) | vars(errors) | vars(api))[name]
    raise AttributeError(f"module 'notetui' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
