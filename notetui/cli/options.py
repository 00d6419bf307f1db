"""The options that commands share."""

import os
from collections.abc import Callable, Sequence
from functools import reduce, wraps
from typing import Any, NamedTuple, TypeVar, cast

import click

from notetui import locations
from notetui.cli.progress import reporting
from notetui.cli.terminal import tell
from notetui.errors import NotetuiError
from notetui.folders import Named
from notetui.library import Library
from notetui.search.results import Hit, Request

_Command = TypeVar("_Command", bound=Callable[..., Any])
FOLDER = click.Path(file_okay=False, readable=False)
notes_argument = click.argument("places", type=FOLDER, metavar="[NOTES]...", nargs=-1)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class FrontEnds(NamedTuple):
    browse: Callable[[Library, str, bool], list[Hit]]
    serve: Callable[[Library], None]


def folders(command: _Command) -> _Command:
    """The command gets `notes` and `index`. The first is what --notes, --folder or the argument NOTES has named."""

    @wraps(command)
    def with_notes(*args: Any, notes: Sequence[str], folder: Sequence[str], **others: Any) -> Any:
        places = others.pop("places", ())
        # A script's unset variable must not stand for the current folder.
        if "" in (*notes, *folder, *places, others["index"]):
            raise click.UsageError("A folder's name is empty. For the current folder, write a dot.")
        return command(*args, notes=_named(notes, folder, places), **others)

    options = (
        click.option("--index", type=FOLDER, metavar="DIR", help="Where the index is kept. Default: in the cache."),
        click.option(
            "--folder",
            type=FOLDER,
            multiple=True,
            metavar="[NAME=]DIR",
            help="One of several folders to search as one. Repeat it.",
        ),
        click.option(
            "--notes", type=FOLDER, multiple=True, metavar="DIR", help="The notes folder. Default: the current one."
        ),
    )
    return cast("_Command", reduce(lambda wrapped, option: option(wrapped), options, with_notes))


class Opened(NamedTuple):
    library: Library
    may_sync: bool

    def catch_up(self, *, vectors: bool, request: Request | None = None, wait: bool = False) -> list[str]:
        """Take in the edits to the notes, or at least a change of what is excluded. Gives the warnings."""
        notices = self.library.refresh(vectors=vectors, request=request, sync=self.may_sync, wait=wait)
        self.library.require_index()
        return list(map(str, notices))


def reading(command: Callable[..., int]) -> Callable[..., int]:
    """For a command that answers from the index. It takes the folders and --no-sync, and gets an `Opened` first."""

    @wraps(command)
    def with_library(notes: Named | None, index: str | None, no_sync: bool, **given: Any) -> int:
        with reporting() as listener, Library(notes, index, listener=listener) as library:
            return command(Opened(library, not no_sync), **given)

    return click.option("--no-sync", is_flag=True, help="Answer from the index as it stands.")(folders(with_library))


def _named(notes: Sequence[str], folders: Sequence[str], places: Sequence[str]) -> Named | None:
    if len(notes) > 1:
        tell(f"Warning: only the last --notes, {notes[-1]}, is searched. Use --folder for each of several folders.")
    if folders or len(places) > 1:
        if notes:
            raise click.UsageError("--notes names the only folder. For several, give each with --folder.")
        return _by_name([*places, *folders])
    if places and notes and places[0] != notes[-1]:
        raise NotetuiError(
            f"Two notes folders are named, {places[0]} and {notes[-1]}. Give one, or each with --folder."
        )
    return next(iter(places or notes[-1:]), None)


def _by_name(given: Sequence[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for each in given:
        name, sign, place = each.partition("=")
        if not sign or "/" in name or os.sep in name or os.path.isdir(each):  # noqa: PTH112
            name, place = os.path.basename(os.path.abspath(locations.expanded(each))), each  # noqa: PTH100, PTH119
        if found.setdefault(name, place) != place:
            raise NotetuiError(f"{found[name]} and {place} would both be called {name}. Name one, as in other={place}.")
    return found
