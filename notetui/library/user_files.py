"""Writing the user's own data: privately, whole or not at all, and one process at a time."""

import json
import os
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from notetui import locations, operating_system
from notetui.errors import NotetuiError, reason


@contextmanager
def locked(file: Path, patience: float) -> Iterator[None]:
    """Waits `patience` seconds for another process. A failure to write, here or within, names the file."""
    from filelock import FileLock, Timeout

    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock"), timeout=patience, mode=0o600):
            yield
    except Timeout as error:
        raise NotetuiError(f"Another process is holding {file}. Try again when it has finished.") from error
    except OSError as error:
        raise NotetuiError(
            f"Can't save to {file} ({reason(error)}). Check its folder's permissions and free space."
        ) from error


def read(file: Path) -> bytes:
    """One that is not there holds nothing."""
    try:
        return file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise NotetuiError(f"Can't read {file} ({reason(error)}). Check its permissions.") from error


def rewrite(file: Path, data: bytes) -> None:
    target = file.resolve()  # a link into a synced folder stays a link
    handle, temporary = tempfile.mkstemp(".tmp", target.name, target.parent)  # readable by its owner alone
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(data)
        operating_system.flush(Path(temporary))
        operating_system.replace(Path(temporary), target)
    finally:
        Path(temporary).unlink(missing_ok=True)


def preferences() -> dict[str, Any]:
    """What the UI remembers between runs. A damaged file holds nothing, and the next choice replaces it."""
    try:
        return dict(json.loads(locations.preferences_file().read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def prefer(name: str, value: object) -> None:
    """Apart from the config, which only the user writes."""
    with locked(file := locations.preferences_file(), patience=2):  # short, as the UI waits
        rewrite(file, json.dumps({**preferences(), name: value}).encode())


def configure(file: Path, table: str, values: Mapping[str, Any]) -> None:
    """Sets keys of one table of the config, and leaves the rest as it is. A key set to None becomes a comment."""
    import tomlkit.items

    try:
        old = file.read_bytes().decode("utf-8-sig") if file.exists() else None
        document = tomlkit.parse((old or "").replace("\r\n", "\n"))
        for key, value in values.items():
            keys = document.setdefault(table, tomlkit.table())
            if value is not None:
                keys[key] = value
                continue
            former = tomlkit.item(keys.item(key) if isinstance(keys, tomlkit.items.Table) else keys[key])
            del keys[key]
            remark = f"{table}.{key} = {former.as_string()} {former.trivia.comment}"
            document.add(tomlkit.comment(" ".join(remark.split("\n")).strip()))
        mode = None if old is None else stat.S_IMODE(file.stat().st_mode)
        file.parent.mkdir(parents=True, exist_ok=True)
        rewrite(file, tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in (old or "") else "\n").encode())
        if mode is not None:
            file.chmod(mode)
    except (OSError, ValueError) as error:
        wanted = ", ".join(f"{key} = {json.dumps(value)}" for key, value in values.items() if value is not None)
        raise NotetuiError(f"Can't save to {file} ({reason(error)}). Set {wanted} under [{table}] yourself.") from error
