import io
import json
import time
import zipfile
from datetime import datetime
from typing import NamedTuple

import pytest

from notetui import sources
from notetui.folders import Folders
from notetui.indexing.exclusions import Policy
from notetui.note import Note
from notetui.settings import Settings


class Reading(NamedTuple):
    notes: list[Note]
    source: sources.Source

    @property
    def note(self):
        (note,) = self.notes
        return note

    @property
    def titles(self):
        return [note.title for note in self.notes]

    @property
    def warning(self):
        """Why the file was read only in part."""
        (problem,) = self.source.problems
        assert not problem.skipped
        return problem.reason

    @property
    def refusal(self):
        """Why the file was skipped."""
        (problem,) = self.source.problems
        assert problem.skipped
        assert not self.notes
        return problem.reason

    @property
    def is_passed_over(self):
        return not self.notes and not self.source.problems


class Folder:
    """A notes folder. A file's content is bytes, text, or a tree to be saved as JSON."""

    modified = datetime(2001, 2, 3, 4, 5)

    def __init__(self, root):
        self.root = root

    def write(self, path, content):
        if isinstance(content, dict | list):
            content = json.dumps(content)
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        return file.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, content, path="note.md", size=None, **settings):
        written = self.write(path, content)
        source = sources.Source(self.root, path, written if size is None else size, self.modified.timestamp())
        source.gate = Policy.of(Folders(self.root), Settings(**settings))
        return Reading(list(sources.read(source)), source)

    def note(self, content, path="note.md"):
        """The one note of a file that has nothing wrong with it."""
        reading = self.read(content, path)
        assert reading.source.problems == []
        return reading.note


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture(scope="module")
def reused_folder(tmp_path_factory):
    """For property tests, whose examples share their fixtures."""
    return Folder(tmp_path_factory.mktemp("notes"))


@pytest.fixture(autouse=True)
def set_zone():
    """Local time is UTC, unless a test calls this with another zone."""
    with pytest.MonkeyPatch.context() as patch:

        def set_zone(name):
            patch.setenv("TZ", name)
            time.tzset()

        set_zone("UTC0")
        yield set_zone
    time.tzset()


@pytest.fixture(scope="session")
def chatgpt_chat():
    def build(*said, **fields):
        """One thread. Each of `said` is a message, or the words of the user and the assistant in turn."""
        mapping = {"root": {"parent": None, "message": None}}
        last = "root"
        for number, message in enumerate(said):
            if isinstance(message, str):
                role = "assistant" if number % 2 else "user"
                message = {"author": {"role": role}, "content": {"content_type": "text", "parts": [message]}}
            mapping[str(number)] = {"parent": last, "children": [], "message": message}
            last = str(number)
        chat = {"id": "a", "title": "Preserves", "create_time": 1709985600.5, "current_node": last}
        return chat | {"mapping": mapping} | fields

    return build


@pytest.fixture(scope="session")
def claude_chat():
    def build(*said, **fields):
        messages = [
            {"sender": "assistant" if number % 2 else "human", "text": each} if isinstance(each, str) else each
            for number, each in enumerate(said)
        ]
        return {"uuid": "c", "name": "Bikes", "created_at": "2025-05-05T12:00:00Z", "chat_messages": messages} | fields

    return build


@pytest.fixture(scope="session")
def zip_of():
    def build(members, method=zipfile.ZIP_DEFLATED):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            for name, content in members.items():
                text = content if isinstance(content, str | bytes) else json.dumps(content)
                archive.writestr(zipfile.ZipInfo(name), text, method)
        return data.getvalue()

    return build


@pytest.fixture(scope="session")
def pdf_of():
    def build(*pages, password=None, algorithm="RC4-128", **info):
        """Each page is its one line of text, or None for a page with none, as a scan has."""
        from pypdf import PdfWriter
        from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

        def dictionary(**entries):
            return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

        font = dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
        writer = PdfWriter()
        for words in pages:
            page = writer.add_blank_page(300, 300)
            if words:
                stream = DecodedStreamObject()
                stream.set_data(f"BT /F1 12 Tf 20 200 Td ({words}) Tj ET".encode())
                page.replace_contents(stream)
                page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
        writer.add_metadata({f"/{key}": value for key, value in info.items()})
        if password is not None:
            writer.encrypt(password, "owner", algorithm=algorithm)
        data = io.BytesIO()
        writer.write(data)
        return data.getvalue()

    return build


@pytest.fixture(scope="session")
def outline():
    def describe(note):
        """Each block as its kind, any level and detail, and its words."""
        return [
            f"{block.kind}{block.level or ''}{f'[{block.detail}]' if block.detail else ''} "
            + note.prose[block.start : block.end]
            for block in note.blocks
        ]

    return describe


@pytest.fixture(scope="session")
def marked():
    def describe(note):
        return [(inline.kind, note.prose[inline.start : inline.end]) for inline in note.inlines]

    return describe
