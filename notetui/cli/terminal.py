"""Writing to the terminal. Whatever comes from a note or a file name goes through `printable` first."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from notetui.text.display import printable


def is_styled() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, **style: Any) -> str:
    return click.style(printable(text), **style) if style and is_styled() else printable(text)


def linked(label: str, file: Path) -> str:
    """Clickable, in the terminals that can; the others show just the label."""
    return f"\x1b]8;;{file.as_uri()}\x1b\\{label}\x1b]8;;\x1b\\" if is_styled() else label


def say(line: str = "") -> None:
    # ASCII only says that no locale is set, as under cron.
    encoding = "utf-8" if sys.stdout.encoding in (None, "ascii") else sys.stdout.encoding
    write(f"{line}\n".encode(encoding, "backslashreplace"))


def say_json(value: object) -> None:
    say(json.dumps(value))


def write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def tell(message: str) -> None:
    """On standard error."""
    print(printable(message), file=sys.stderr, flush=True)


def warn(warnings: Iterable[object]) -> None:
    for warning in dict.fromkeys(map(str, warnings)):
        tell(f"Warning: {warning}")


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
