"""The folders that hold the notes, and the way between a note's path and its file."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

Place = str | os.PathLike[str]
Named = Place | Mapping[str, Place]
"""One folder, or several by their names."""


class Folders:
    """One folder without a name, or several with names. With names, a note's path begins with its folder's."""

    def __init__(self, notes: Named) -> None:
        named = notes if isinstance(notes, Mapping) else {"": notes}
        self._roots = {f"{name}/" if name else "": Path(root) for name, root in named.items()}
        self.names = tuple(filter(None, named))
        self.roots = tuple(self._roots.values())

    def __iter__(self) -> Iterator[tuple[str, Path]]:
        """Each folder's `top` and its place on the disk."""
        return iter(self._roots.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Folders) and self._roots == other._roots

    def __str__(self) -> str:
        return ", ".join(f"{top[:-1]}={root}" if top else str(root) for top, root in self)

    def plain(self) -> str | dict[str, str]:
        """For JSON. `Folders` takes it back."""
        return {top[:-1]: str(root) for top, root in self} if self.names else str(self)

    def overlaps(self, other: "Folders") -> bool:
        return not set(self.roots).isdisjoint(other.roots)

    def top(self, path: str) -> str:
        """What every path in the same folder begins with, such as `work/`. It is empty for a folder without a name."""
        return f"{path.partition('/')[0]}/" if self.names else ""

    def root(self, path: str) -> Path:
        """The folder that holds a note."""
        return self._roots[self.top(path)]

    def file(self, path: str) -> Path:
        return self.root(path) / path.removeprefix(self.top(path))

    def file_name(self, path: str) -> str:
        """`file` as a string, in a tenth of the time."""
        top = self.top(path)
        return f"{str(self._roots[top]).rstrip(os.sep)}/{path.removeprefix(top)}".replace("/", os.sep)

    def path_of(self, file: Place) -> str | None:
        """The path that an absolute file would have as a note. Where folders are nested, the inner one has it."""
        holders = [(top, root) for top, root in self if Path(file).is_relative_to(root)]
        if not holders:
            return None
        top, root = max(holders, key=lambda holder: len(holder[1].parts))
        return top + Path(file).relative_to(root).as_posix()
