"""The code that is measured: this checkout, and earlier releases of it. Each runs only in processes of its own."""

import io
import os
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from notetui.errors import NotetuiError

CHECKOUT = Path(__file__).parents[1]
RELEASES = {"1.0": "add1930", "1.1": "553ed28"}


@dataclass(frozen=True)
class Version:
    code: Path
    """The folder that holds its `notetui` and `benchmark`."""
    name: str = ""
    """A release's number, or a commit. Empty for this checkout."""

    def named(self, what: str) -> str:
        return f"{self.name}: {what}" if self.name else what

    def environment(self, notes: Path, index: Path) -> dict[str, str]:
        # An installed package has its bytecode, without which every import is several times slower.
        kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        return {**kept, "PYTHONPATH": str(self.code), "NOTETUI_NOTES": str(notes), "NOTETUI_INDEX": str(index)}


TODAY = Version(CHECKOUT)


def python(*arguments: str | Path) -> list[str]:
    """A command that finds its packages by the version's environment, and not by the current folder."""
    return [sys.executable, "-P", *map(str, arguments)]


def earlier(revision: str, work: Path) -> Version:
    wanted = f"{RELEASES.get(revision, revision)}^{{commit}}"
    commit = _git("rev-parse", "--short", "--verify", "--end-of-options", wanted).decode().strip()
    code = work / f"code-{commit}"
    if not code.exists():
        with tarfile.open(fileobj=io.BytesIO(_git("archive", commit, "notetui", "benchmark"))) as archive:
            archive.extractall(code.with_suffix(".part"), filter="data")
        code.with_suffix(".part").rename(code)
    return Version(code, next((name for name, each in RELEASES.items() if commit.startswith(each)), commit))


def _git(*arguments: str) -> bytes:
    done = subprocess.run(["git", "-C", CHECKOUT, *arguments], capture_output=True, check=False)
    if done.returncode:
        raise NotetuiError(
            f"--against needs a release or a commit of this checkout. git says: {done.stderr.decode().strip()}"
        )
    return done.stdout
