"""History and judgements follow their notes."""

import shutil

import pytest

from notetui import locations
from notetui.library import Library
from notetui.library.history import History, SearchTerms
from notetui.library.judgements import Judgements
from tests.store.test_frozen import thawed

NOTES = {"a.md": "apples", "b/c.md": "cherries", "d.md": "dates"}
STORED = ({"fruit": {"a.md": 2}}, [SearchTerms("past")], [SearchTerms("saved")])
NOTHING = ({}, [], [])


def store(notes):
    with Library(notes) as library:
        Judgements(library.notes).set("fruit", "a.md", 2)
        History(library.notes, True).record(SearchTerms("past"), ms=1, found=True)
        History(library.notes, True).save(SearchTerms("saved"))
    return notes


def stored(notes, index=None):
    with Library(notes, index, moving=True) as library:
        history = History(library.notes, True)
        return Judgements(library.notes).all(), history.recent(), history.saved()


@pytest.fixture
def notes(write, tmp_path):
    return store(write(tmp_path / "notes", NOTES))


def test_they_follow_a_rename_a_move_to_another_disk_and_the_way_back(notes, write, tmp_path):
    renamed = write(notes.rename(tmp_path / "renamed"), {"a.md": "more apples", "new.md": "new"})
    assert stored(renamed) == STORED
    shutil.copytree(renamed, tmp_path / "disk/x")
    shutil.rmtree(renamed)
    assert stored(tmp_path / "disk/x") == stored((tmp_path / "disk/x").rename(notes)) == STORED


def test_they_follow_though_other_notes_have_taken_the_old_name(notes, write, tmp_path):
    old = notes.rename(tmp_path / "old")
    assert (stored(write(notes, {"z.md": "new"}) and old), stored(notes)) == (STORED, NOTHING)


def test_they_follow_and_so_do_the_vectors_though_a_link_is_left_in_the_old_place(notes, tmp_path, one_model):
    Library(notes).sync()
    notes.symlink_to(notes.rename(tmp_path / "moved"))
    assert (stored(notes), Library(notes).sync().embedded) == (STORED, 0)


def test_a_copy_or_a_stranger_takes_nothing(notes, write, tmp_path):
    assert (stored(shutil.copytree(notes, tmp_path / "copy")), stored(notes)) == (NOTHING, STORED)
    shutil.rmtree(notes)
    assert stored(write(tmp_path / "stranger", dict.fromkeys(NOTES, "other" * 3))) == NOTHING


def test_a_folder_that_was_away_while_its_copy_was_opened_has_them_again(notes, tmp_path):
    copy = shutil.copytree(notes, tmp_path / "copy")
    away = notes.rename(tmp_path / "unplugged")
    assert stored(copy) == stored(away.rename(notes)) == stored(copy) == STORED


def test_those_of_several_folders_follow_too_and_stay_apart(write, tmp_path):
    folders = store({"a": write(tmp_path / "a", NOTES), "b": write(tmp_path / "b", {"x.md": "x"})})
    folders["a"] = folders["a"].rename(tmp_path / "c")
    assert (stored(folders["a"]), stored(folders)) == (NOTHING, STORED)


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize("is_cached", [False, True])
def test_what_an_earlier_release_stored_follows_by_its_index(tmp_path, number, is_cached):
    folder = thawed(number, tmp_path)
    Judgements(folder / "notes").set("fruit", "a.md", 2)
    if is_cached:
        shutil.move(folder / "index", locations.indexes() / locations.label(folder / "notes"))
    moved = (folder / "notes").rename(tmp_path / "moved")
    Library(moved, None if is_cached else folder / "index", moving=True).rebuild(vectors=False)
    assert stored(moved)[0] == STORED[0]


def test_they_stay_when_the_folder_that_they_are_filed_with_is_taken_out(write, tmp_path):
    a, b, c = (write(tmp_path / name, {f"{name}.md": name}) for name in "abc")
    store({"a": a, "b": b})
    assert (stored({"b": b, "c": c}), stored({"c": c}), stored(b)) == (STORED, NOTHING, NOTHING)
