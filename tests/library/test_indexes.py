"""`notetui indexes`."""

import json
import os
import shutil

import pytest

from notetui import locations
from notetui.library import Library
from notetui.store.folder import IndexFolder


@pytest.fixture
def libraries(write, tmp_path):
    a, b = (write(tmp_path / name, {"a.md": "apples"}) for name in "ab")
    found = [Library(a), Library(b), Library({"a": a, "b": b})]
    for each in found:
        each.sync(vectors=False)
    return found


def listed(cli):
    return json.loads(cli("indexes", "--json").out)["indexes"]


def test_each_is_listed_with_its_folders_size_and_last_use(libraries, cli, write):
    for each in libraries:
        os.utime(each.index, (86_400 * 400,) * 2)
    Library(libraries[0].notes)
    write(locations.indexes(), {"z-damaged/notetui-manifest.json": "{"})
    rows = listed(cli)
    assert [(len(row["folders"]), row["last_used"][:4] == "1971") for row in rows[:3]] == [(1, 0), (1, 1), (2, 1)]
    assert all(row["bytes"] > 0 and not row["gone"] for row in rows)
    lines = cli("indexes").out.splitlines()
    assert (lines[1].endswith(f"1971-02-05  {libraries[1].notes}"), "not known" in lines[3]) == (True, True)


def test_prune_removes_those_whose_folders_are_all_gone(libraries, cli):
    assert (cli("indexes", "--prune").status, len(listed(cli))) == (0, 3)
    shutil.rmtree(libraries[0].notes)
    assert cli("indexes", "--prune").out.startswith("Removed")
    assert [each.index.exists() for each in libraries] == [False, True, True]


def test_remove_takes_every_index_that_holds_the_folder_and_none_that_is_being_written(libraries, cli):
    notes = libraries[0].notes
    with IndexFolder(libraries[0].index).locked("embedder", lambda _: False):
        assert "being written" in cli("indexes", "--remove", notes).err
    assert [cli("indexes", "--remove", each).status for each in (f"{notes}/", notes, "")] == [0, 1, 2]
    assert ([each.index.exists() for each in libraries], (notes / "a.md").exists()) == ([False, True, False], True)


def test_a_folder_that_has_moved_embeds_nothing(write, tmp_path, one_model):
    Library(write(tmp_path / "a", {"a.md": "apples"})).sync()
    moved = Library((tmp_path / "a").rename(tmp_path / "b"))
    assert (moved.sync().embedded, moved.status().vector_coverage) == (0, 1)
