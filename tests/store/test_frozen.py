"""An index made by an earlier release is converted whole, or not at all."""

import json
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.store.manifest import FORMAT, NAME

INDEXES = Path(__file__).parents[2] / "indexes"
FROZEN = sorted(int(folder.name.rpartition("-")[2]) for folder in INDEXES.glob("format-*"))
OLDER = [number for number in FROZEN if number < FORMAT]
_NEW_PASSAGES = 1
"""The first of Rye.md, which now has its properties."""

pytestmark = pytest.mark.usefixtures("one_model")


def thawed(number, tmp_path):
    """A copy that knows where its notes now are."""
    folder = shutil.copytree(INDEXES / f"format-{number}", tmp_path / "frozen")
    file = folder / "index" / NAME
    index = {**json.loads(file.read_text())["index"], "notes": str((folder / "notes").resolve())}
    file.write_text(json.dumps({"format": number, "crc": zlib.crc32(json.dumps(index).encode()), "index": index}))
    return folder


@pytest.fixture(params=OLDER)
def older(request, tmp_path):
    return thawed(request.param, tmp_path)


def contents(index):
    return {path: path.read_bytes() for path in index.rglob("*") if path.is_file() and "-writer." not in path.name}


def format_of(index):
    return json.loads((index / NAME).read_text())["format"]


@pytest.mark.parametrize("number", FROZEN)
def test_after_reading_its_notes_it_answers_in_every_ranking_by_its_old_vectors(number, tmp_path, ask):
    library = Library(index=thawed(number, tmp_path) / "index")
    library.sync(vectors=False)
    assert format_of(library.index) == FORMAT
    assert ask(library, "TH-2210").ids == ask(library, "title:cooker").ids == ["Oven.md"]
    assert ask(library, "tag:food [status:tried] after:2025-03 path:Rye.md").top.title == "Rye loaf"
    assert ask(library, "category:method").top.context == "for the crust"
    assert ask(library, "platform:claude").ids == ["conversations.json#c1"]
    for mode in ("vector", "hybrid"):
        page = ask(library, "trimming flower bushes", mode)
        assert (page.ids[0], page.total) == ("garden/roses.org", 4)
    assert [hit.id for hit in library.related("Oven.md").backlinks] == ["Rye.md"]
    assert library.sync().embedded == (_NEW_PASSAGES if number < FORMAT else 0)
    assert library.doctor().ok


def test_its_vectors_are_reused_when_its_notes_have_moved(older):
    library = Library((older / "notes").rename(older / "moved"), older / "index", moving=True)
    assert library.rebuild().embedded == _NEW_PASSAGES
    assert library.doctor().ok


def test_without_a_sync_it_stays_untouched_and_says_what_to_run(older, cli):
    before = contents(older / "index")
    done = cli("search", "oven", "--index", older / "index", "--no-sync")
    assert (done.status, contents(older / "index")) == (2, before)
    assert "older release" in done.err
    assert "notetui index" in done.err


@pytest.mark.parametrize("is_mount_point", [False, True])
def test_it_stays_untouched_while_its_notes_are_away(older, ask, is_mount_point):
    before = contents(older / "index")
    (older / "notes").rename(older / "away")
    if is_mount_point:
        (older / "notes").mkdir()
    library = Library(index=older / "index")
    with pytest.raises(NotetuiError, match=r"Mount it|Bring them back"):
        library.refresh(vectors=True)
    assert contents(older / "index") == before
    shutil.copytree(older / "away", older / "notes", dirs_exist_ok=True)
    library.sync(vectors=False)
    assert ask(library, "trimming flower bushes", "vector").total == 4


def test_a_note_whose_passages_changed_is_found_by_an_old_vector_until_they_are_embedded(older, ask):
    roses = older / "notes" / "garden" / "roses.org"
    roses.write_text(roses.read_text().replace("late winter", "February"))
    library = Library(index=older / "index")
    library.sync(vectors=False)
    assert ask(library, "trimming flower bushes", "vector").ids[0] == "garden/roses.org"
    assert library.sync().embedded == _NEW_PASSAGES + 1


def test_a_conversion_that_is_killed_at_any_step_loses_nothing(older, tmp_path, ask):
    saboteur = [sys.executable, Path(__file__).with_name("saboteur.py"), "kill", "text"]
    done = subprocess.run(
        [*saboteur, older / "notes", older / "index", tmp_path / "out"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    left = list(map(Path, done.stdout.splitlines()))
    assert {format_of(index) for index in left} == {format_of(older / "index"), FORMAT}
    for index in left:
        if format_of(index) < FORMAT:
            for path, data in contents(older / "index").items():
                assert (index / path.relative_to(older / "index")).read_bytes() == data
        library = Library(index=index)
        library.sync(vectors=False)
        assert ask(library, "trimming flower bushes", "vector").total == 4
