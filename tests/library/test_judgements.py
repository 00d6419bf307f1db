import json
import os
import stat
import subprocess
import sys

import pytest
from filelock import FileLock

from notetui.errors import NotetuiError
from notetui.library import judgements as module
from notetui.library.judgements import Judgements


@pytest.fixture
def notes(tmp_path):
    return tmp_path / "notes"


@pytest.fixture
def judged(notes):
    judgements = Judgements(notes)
    judgements.set("oauth", "a.md", 2)
    return judgements


def test_reading_creates_nothing(notes):
    judgements = Judgements(notes)
    assert (judgements.all(), judgements.of("oauth")) == ({}, {})
    assert not judgements.file.parent.exists()


def test_grades_outlive_the_object_and_belong_to_one_folder(judged, notes, tmp_path):
    judged.set("oauth", "b.md", 0)
    assert Judgements(notes).all() == {"oauth": {"a.md": 2, "b.md": 0}}
    assert Judgements(tmp_path / "other").all() == {}
    assert not notes.exists()


def test_spacing_does_not_make_another_query_but_case_does(judged):
    judged.set(" cats  OR dogs ", "a.md", 1)
    assert judged.of("cats OR\tdogs") == {"a.md": 1}
    assert judged.of("cats or dogs") == {}


def test_taking_back_the_last_grade_drops_the_query(judged):
    judged.set("never judged", "a.md", None)
    judged.set("oauth", "a.md", None)
    assert judged.all() == {}


def test_any_file_name_survives(judged):
    judged.set("café 東京", "caf\udce9\n.md", 1)
    assert judged.of("café 東京") == {"caf\udce9\n.md": 1}


@pytest.mark.parametrize(("query", "grade"), [(" ", 1), ("q", -1), ("q", True), ("q", 1.5)])
def test_one_bad_judgement_saves_none_of_its_batch(judged, query, grade):
    with pytest.raises(NotetuiError, match=r"empty query|whole number"):
        judged.update([("good", "a.md", 1), (query, "a.md", grade)])
    assert judged.all() == {"oauth": {"a.md": 2}}


def test_only_the_owner_can_read_them(judged):
    assert stat.S_IMODE(judged.file.stat().st_mode) == 0o600
    assert stat.S_IMODE(judged.file.parent.stat().st_mode) == 0o700


def test_the_first_format_is_read_and_keys_of_later_releases_are_kept(judged):
    judged.file.write_text('{"format": 1, "queries": {"q": {"a.md": 1}}, "later": [1]}')
    judged.set("q", "b.md", 0)
    assert json.loads(judged.file.read_text()) == {"format": 1, "queries": {"q": {"a.md": 1, "b.md": 0}}, "later": [1]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 1,\n "queries": {', "damaged.*line 2"),
        ("[]", "names no format"),
        ('{"format": 1}', "no table of queries"),
        ('{"format": 1, "queries": {"q": {"a.md": "2"}}}', "grades of 'q'"),
        ('{"format": 2, "queries": []}', "later notetui"),
    ],
)
def test_a_file_that_is_not_understood_is_never_overwritten(judged, content, message):
    judged.file.write_text(content)
    with pytest.raises(NotetuiError, match=message):
        judged.set("q", "a.md", 1)
    assert judged.file.read_text() == content


def test_a_file_that_cannot_be_read_is_not_taken_for_none(notes):
    Judgements(notes).file.mkdir(parents=True)
    with pytest.raises(NotetuiError, match="Can't read"):
        Judgements(notes).all()


def test_a_full_disk_leaves_the_old_file_and_no_litter(judged, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(NotetuiError, match="No space left"):
        judged.set("q", "b.md", 1)
    assert judged.all() == {"oauth": {"a.md": 2}}
    assert not list(judged.file.parent.glob("*.tmp"))


def test_a_link_stays_a_link(judged, tmp_path):
    judged.file.symlink_to(judged.file.rename(tmp_path / "synced.json"))
    judged.set("q", "b.md", 1)
    assert "b.md" in (tmp_path / "synced.json").read_text()


def test_a_writer_that_never_lets_go_is_reported(judged, monkeypatch):
    monkeypatch.setattr(module, "_PATIENCE_SECONDS", 0)
    with FileLock(judged.file.with_suffix(".lock")), pytest.raises(NotetuiError, match="Another process"):
        judged.set("q", "b.md", 1)


def test_two_processes_lose_none_of_each_others_grades(notes):
    script = """if True:
        import pathlib, sys
        from notetui.library.judgements import Judgements
        print(flush=True), input()
        for n in range(40):
            Judgements(pathlib.Path(sys.argv[1])).set("q", f"{sys.argv[2]}{n}", 1)
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with (
        subprocess.Popen([sys.executable, "-c", script, notes, "a"], **pipes) as first,
        subprocess.Popen([sys.executable, "-c", script, notes, "b"], **pipes) as second,
    ):
        first.stdout.readline(), second.stdout.readline()
        first.stdin.write(b"\n"), second.stdin.write(b"\n")
    assert len(Judgements(notes).of("q")) == 80
