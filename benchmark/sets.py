"""The notes that are measured on. They are always a copy, since one row saves a note among them."""

import hashlib
import json
import os
import random
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from notetui import sources
from notetui.errors import NotetuiError
from notetui.evaluation import beir
from notetui.folders import Folders
from notetui.indexing.exclusions import Policy
from notetui.indexing.walk import scan
from notetui.note import Note
from notetui.settings import Settings
from notetui.store.catalogue import Files
from notetui.text.wording import Wording

_REVISION = 1
"""Raise it when a builder would write other notes, so that kept sets are built again."""
_KILOBYTES = {3000: 100, 1500: 50, 100: 10, 1: 1}
"""Every 3,000th generated note has 100 KB, and so on."""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


@dataclass(frozen=True)
class NoteSet:
    kind: str
    """`notes`, `chats` or `generated`."""
    folder: Path
    """Holds the notes and all that is made from them."""
    count: int
    text_bytes: int

    @property
    def notes(self) -> Path:
        return self.folder / "notes"


def build(name: str, origins: Sequence[Path], work: Path) -> NoteSet:
    """The set, built anew only if its origins have changed."""
    match = re.fullmatch(r"notes|(chats|generated)-([1-9][0-9]{0,6})", name)
    if not match:
        raise NotetuiError(f"There is no set {name!r}. Use notes, chats-5000 or generated-100000, with any number.")
    kind, folder = match[1] or "notes", work / f"{name}-{_digest(origins)}"
    record, state = folder / "set.json", _digest([_REVISION, *map(_state, origins)])
    if record.exists() and (kept := json.loads(record.read_text()))["state"] == state:
        return NoteSet(kind, folder, kept["count"], kept["text_bytes"])

    record.unlink(missing_ok=True)
    notes = folder / "notes"
    for stale in (notes, folder / "baselines"):
        shutil.rmtree(stale, ignore_errors=True)
    notes.mkdir(parents=True)
    if kind == "notes":
        _gather(origins, notes)
        sizes = [len(note.text.encode("utf-8", "replace")) for note in read(notes)]
    else:
        prose = [note for note in read(build("notes", origins, work).notes) if Wording(note).of(0, len(note.prose))]
        writer = _chats if kind == "chats" else _generated
        sizes = list(writer(prose, int(match[2]), notes)) if prose else []
    if not sizes:
        raise NotetuiError(f"There are no notes in {', '.join(map(str, origins))}. Name a notes folder or a BEIR one.")
    record.write_text(json.dumps({"state": state, "count": len(sizes), "text_bytes": sum(sizes)}))
    return NoteSet(kind, folder, len(sizes), sum(sizes))


def read(folder: Path, every: int = 1) -> Iterator[Note]:
    """The notes of every nth file, in the order of the files."""
    for path in _files(folder)[::every]:
        status = (folder / path).stat()
        yield from sources.read(sources.Source(folder, path, status.st_size, status.st_mtime))


def _files(folder: Path) -> list[str]:
    policy = Policy.of(folders := Folders(folder), Settings())
    return sorted(scan(folders, policy, sources.ENDINGS, Path(os.devnull), Files()).readable(""))


def _digest(values: Sequence[object]) -> str:
    return hashlib.sha256(ascii(list(map(str, values))).encode()).hexdigest()[:8]


def _state(origin: Path) -> list[tuple[str, int, int]]:
    paths = [beir.CORPUS] if (origin / beir.CORPUS).is_file() else _files(origin)
    return [(path, (status := (origin / path).stat()).st_size, status.st_mtime_ns) for path in paths]


def _gather(origins: Sequence[Path], notes: Path) -> None:
    for number, origin in enumerate(origins):
        target = notes / origin.name
        target = target.with_name(f"{origin.name}-{number}") if target.exists() else target
        if (origin / beir.CORPUS).is_file():
            beir.write_notes(origin / beir.CORPUS, target)
            continue
        for path in _files(origin):
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(origin / path, target / path)


def _chats(prose: list[Note], count: int, notes: Path) -> Iterator[int]:
    """An archive as claude-memory-mcp writes it, a note to a conversation. Yields the size of each one's text."""
    random.Random(0).shuffle(prose)
    for number in range(count):
        note, day = prose[number % len(prose)], _day(number, count)
        # No speakers are added, so that most passages are the note's own and its vectors can be borrowed.
        content, id = note.prose.strip(), f"conv_{day:%Y%m%d}_{number:06}"
        topics = [note.path.partition("/")[0], *note.tags[:4]]
        chat = {"id": id, "title": note.title, "content": content, "date": str(day), "topics": topics}
        _write(notes / f"conversations/{day:%Y/%m-%B}/{id}.json".lower(), json.dumps({**chat, "created_at": str(day)}))
        yield len(f"{note.title}{content}".encode("utf-8", "replace"))


def _generated(prose: list[Note], count: int, notes: Path) -> Iterator[int]:
    """Runs of real sentences, half of them from the note that lends its title. Yields the size of each note."""
    draw = random.Random(0)
    sentences = [_SENTENCE_END.split(Wording(note).of(0, len(note.prose))) for note in prose]
    for number in range(1, count + 1):
        home = draw.randrange(len(prose))
        size = 1000 * next(kilobytes for every, kilobytes in _KILOBYTES.items() if number % every == 0)
        text = f"---\ndate: {_day(number, count)}\ntags: [topic-{int(draw.paretovariate(1))}]\n---\n"
        # The number keeps passages distinct, so that there are as many vectors as real notes would have.
        text += f"# {prose[home].title[:150]} {number}\n"
        while len(text) < size:
            lender = sentences[home] if draw.random() < 0.5 else draw.choice(sentences)
            start = draw.randrange(len(lender))
            text += "\n" + " ".join(lender[start : start + 3]) + "\n"
        yield _write(notes / f"{number % 100:02}" / f"note-{number}.md", text[:size].rpartition(" ")[0] + "\n")


def _day(number: int, count: int) -> date:
    return date(2023, 1, 1) + timedelta(days=number * 1000 // count)


def _write(file: Path, text: str) -> int:
    file.parent.mkdir(parents=True, exist_ok=True)
    return file.write_bytes(text.encode("utf-8", "replace"))
