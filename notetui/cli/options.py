"""The options that commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from notetui.errors import NotetuiError

_Command = TypeVar("_Command", bound=Callable[..., Any])
FOLDER = click.Path(file_okay=False, readable=False)


def folders(command: _Command) -> _Command:
    notes = click.option("--notes", type=FOLDER, metavar="DIR", help="The notes folder. Default: the current one.")
    index = click.option("--index", type=FOLDER, metavar="DIR", help="Where its index is kept. Default: in the cache.")
    return notes(index(command))


def json_flag(command: _Command) -> _Command:
    return click.option("--json", "as_json", is_flag=True, help="Print JSON.")(command)


def notes_argument(command: _Command) -> _Command:
    return click.argument("folder", type=FOLDER, metavar="[NOTES]", required=False)(command)


def either(folder: str | None, notes: str | None) -> str | None:
    if folder and notes and folder != notes:
        raise NotetuiError(f"Two notes folders are named, {folder} and {notes}. Give one.")
    return folder or notes
