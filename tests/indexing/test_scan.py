"""Which files become notes, and what is said of the others."""

import os

import pytest

from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.sources import Source


def ids(library):
    return [id for id, _ in library.titles()]


def problems(library):
    return {problem.path: problem.reason for problem in library.status().problems}


def test_any_name_is_a_note_and_is_found_by_it(make_library, ask):
    names = [
        "🦉.md",
        "plan b.md",
        "plan-b.md",
        "[old] 5% & up.md",
        "SHOUT.MD",
        "cafe\u0301.txt",
        os.fsdecode(b"na\xefve.md"),
    ]
    library = make_library(dict.fromkeys(names, "text"))
    assert sorted(ask(library, "text").ids) == sorted(names)
    assert ask(library, "path:café.txt").ids == ["cafe\u0301.txt"]
    assert ask(library, "shout").ids == ["SHOUT.MD"]


def test_what_is_left_out(make_library):
    left_out = [
        ".trash/a.md",
        ".a.md",
        "x/node_modules/a.md",
        "logseq/bak/a.md",
        "templates/a.md",
        "a.tmp.md",
        "drafts/a.md",
        "a.mp3",
    ]
    kept = ["keep.tmp.md", "private/a.md"]
    files = {**dict.fromkeys(left_out + kept, "text"), ".gitignore": "private/\n"}
    library = make_library({**files, ".notetuiignore": "templates/\r\n*.tmp.md\r\n!keep.tmp.md"}, ignore=["drafts/"])
    assert (ids(library), problems(library)) == (kept, {})


def test_a_note_that_icloud_has_taken_off_the_disk_stays(make_library, write, ask):
    library = make_library({"a/Tax.md": "refund", "Both.md": "here", ".Both.md.icloud": "", "~$Tax.md": "lock"})
    (library.notes / "a/Tax.md").rename(library.notes / "a/.Tax.md.icloud")
    write(library.notes, {".New.md.icloud": "", ".song.mp3.icloud": ""})
    library.sync(vectors=False)
    assert (ids(library), ask(library, "refund").ids) == (["Both.md", "a/Tax.md"], ["a/Tax.md"])
    assert sorted(path for path, why in problems(library).items() if "cloud" in why) == ["New.md", "a/Tax.md"]
    (library.notes / "a/.Tax.md.icloud").unlink()
    library.sync(vectors=False)
    assert ids(library) == ["Both.md"]


def test_a_file_that_reading_would_download_is_not_read(make_library, write, ask, monkeypatch):
    library = make_library({"a.md": "before"})
    write(library.notes, {"a.md": "afterwards"})
    monkeypatch.setattr("notetui.indexing.walk.is_in_the_cloud", lambda status: True)
    library.sync(vectors=False)
    assert (ask(library, "before").ids, list(problems(library))) == (["a.md"], ["a.md"])


def refuse(*_):
    raise PermissionError(13, "Permission denied")


@pytest.mark.parametrize("run", ["sync", "rebuild"])
def test_an_unreadable_file_keeps_its_text_until_it_can_be_read_again(make_library, write, ask, monkeypatch, run):
    library = make_library({"a.md": "before"})
    write(library.notes, {"a.md": "afterwards"})
    with monkeypatch.context() as patch:
        patch.setattr(Source, "note_bytes", refuse)
        assert getattr(library, run)(vectors=False).unread == 1
    assert ask(library, "before").ids == ["a.md"]
    assert "check its permissions" in problems(library)["a.md"]
    library.sync(vectors=False)
    assert (ask(library, "afterwards").ids, problems(library)) == (["a.md"], {})


def test_an_unreadable_folder_is_not_a_deletion(make_library, monkeypatch):
    library, scandir = make_library({"locked/a.md": "a", "b.md": "b"}), os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: refuse() if str(path).endswith("locked/") else scandir(path))
    library.rebuild(vectors=False)
    assert (ids(library), list(problems(library))) == (["b.md", "locked/a.md"], ["locked/"])


def test_a_missing_notes_folder_is_not_a_deletion(make_library, ask, tmp_path):
    library = make_library({"a.md": "apples"})
    library.notes.rename(tmp_path / "away")
    again = Library(index=library.index)
    with pytest.raises(NotetuiError, match="Mount it"):
        again.rebuild(vectors=False)
    assert "as it stands" in again.refresh(vectors=False)[0].text
    assert ask(again, "apples").ids == ["a.md"]
