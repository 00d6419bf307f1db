"""Which notes folder and which index."""

from pathlib import Path

import pytest

from notetui import locations
from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.settings import Settings
from notetui.store.manifest import NAME


@pytest.fixture
def folders(tmp_path, write):
    return [write(tmp_path / name, {"a.md": name}) for name in ("flag", "environment", "config", "current")]


def test_an_argument_beats_the_environment_and_that_the_config_and_that_the_current_folder(folders, monkeypatch):
    flag, environment, config, current = folders
    monkeypatch.chdir(current)
    assert Library().notes == current
    settings = Settings(notes=str(config))
    assert Library(settings=settings).notes == config
    monkeypatch.setenv("NOTETUI_NOTES", str(environment))
    assert Library(settings=settings).notes == environment
    assert Library(flag, settings=settings).notes == flag


@pytest.mark.parametrize("given", [{"notes": ""}, {"index": ""}])
def test_an_empty_name_is_not_the_current_folder(given):
    with pytest.raises(NotetuiError, match="is empty"):
        Library(**given)


def test_each_notes_folder_has_an_index_of_its_own_in_the_cache(folders, tmp_path):
    settings = Settings(notes=str(folders[0]), index=str(tmp_path / "configured"))
    indexes = [Library(folder, settings=settings).index for folder in folders]
    assert (len(set(indexes)), indexes[0]) == (4, tmp_path / "configured")
    assert indexes[1].is_relative_to(locations.cache_folder())


def test_a_home_or_root_folder_must_be_named_outright(monkeypatch, write):
    home = write(Path.home(), {"a.md": "apples"})
    for folder in (home, "/"):
        monkeypatch.chdir(folder)
        with pytest.raises(NotetuiError, match="named outright"):
            Library()
    library = Library(home)
    library.sync(vectors=False)
    assert library.doctor().stale == []
    assert library.titles() == [("a.md", "a")]


def test_an_index_remembers_its_notes_and_only_rebuild_points_it_elsewhere(folders, tmp_path, monkeypatch):
    index = tmp_path / "index"
    Library(folders[0], index).sync(vectors=False)
    monkeypatch.setenv("NOTETUI_NOTES", str(folders[1]))
    assert Library(index=index).notes == folders[0]
    with pytest.raises(NotetuiError, match="notetui rebuild"):
        Library(folders[2], index)
    Library(folders[2], index, moving=True).rebuild(vectors=False)
    assert Library(index=index).note("a.md").text == "config"


def test_an_index_that_has_forgotten_its_notes_does_not_take_the_current_folder(make_library):
    library = make_library({"a.md": "apples"})
    (library.index / NAME).write_text("{")
    with pytest.raises(NotetuiError, match="both --notes and --index"):
        Library(index=library.index)


def test_a_folder_of_other_files_is_refused_untouched(folders, write, tmp_path):
    foreign = write(tmp_path / "app", {"manifest.json": "{}"})
    with pytest.raises(NotetuiError, match="holds other files"):
        Library(folders[0], foreign)
    assert [path.name for path in foreign.iterdir()] == ["manifest.json"]


def test_the_index_may_not_lie_among_the_notes_even_by_a_link(folders, tmp_path):
    (tmp_path / "link").symlink_to(folders[0])
    with pytest.raises(NotetuiError, match="inside the notes folder"):
        Library(folders[0], tmp_path / "link" / ".index")


def test_facets_count_the_values_that_filters_take(make_library):
    library = make_library({"a/b/c.md": "#Work/plans\n- [fact] x", "a/d.md": "---\ntype: Person\n---\n#work"})
    assert library.facets("tag") == [("work", 2), ("work/plans", 1)]
    assert library.facets("path") == [("a/", 2), ("a/b/", 1)]
    assert library.facets("type") == [("note", 1), ("person", 1)]
    assert (library.facets("kind"), library.facets("category")) == ([("note", 2), ("observation", 1)], [("fact", 1)])
