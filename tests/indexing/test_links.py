"""Which links in the notes folders are followed."""

import os
import tomllib

import pytest

from notetui.library import Library
from notetui.settings import Settings
from tests.indexing.test_scan import ids, problems


@pytest.fixture
def linked(write, tmp_path):
    """A synced library. Files and targets count from the folder above the notes."""

    def linked(files, links, **settings):
        write(tmp_path, {"notes/a.md": "apples", **files})
        for name, target in links.items():
            (tmp_path / name).symlink_to(tmp_path / target)
        settings["follow_links"] = [str(tmp_path / each) for each in settings.get("follow_links", ())]
        library = Library(tmp_path / "notes", tmp_path / "index", settings=Settings().changed(settings, "test"))
        library.sync(vectors=False)
        return library

    return linked


def test_a_link_out_of_the_notes_is_named_with_the_line_that_allows_it(linked, tmp_path):
    files = {"private/.env": "TOKEN", "papers/tax.md": "tax", "notes/.git/x.md": "x", "notes/node_modules/y.md": "y"}
    links = {"notes/env.txt": "private/.env", "notes/papers": "papers", "notes/git": "notes/.git"}
    library = linked(files, {**links, "notes/y.md": "notes/node_modules/y.md", "notes/up": "."})
    assert (ids(library), problems(library).keys()) == (["a.md"], {"env.txt", "papers/", "git/", "y.md", "up/"})
    line = tomllib.loads(problems(library)["papers/"].partition("config: ")[2])
    assert ids(linked({}, {}, **line)) == ["a.md", "papers/tax.md"]
    assert ids(linked({}, {})) == ["a.md"]


def test_no_link_leads_to_a_folder_that_is_always_left_out(linked):
    library = linked({"shared/node_modules/b.md": "b"}, {"notes/s": "shared/node_modules"}, follow_links=["shared"])
    assert (ids(library), problems(library).keys()) == (["a.md"], {"s/"})


@pytest.mark.parametrize(
    ("file", "text", "left"),
    [
        ("far/.notetuiignore", "b.md", ["a.md", "c.md", "vault/d.md"]),
        ("near/.notetuiignore", "c.md", ["a.md", "s/b.md", "vault/d.md"]),
        ("notes/vault/.obsidian/app.json", '{"userIgnoreFilters": ["d"]}', ["a.md", "c.md", "s/b.md"]),
    ],
)
def test_a_first_exclusion_anywhere_is_obeyed_without_a_sync(linked, write, tmp_path, file, text, left):
    files = dict.fromkeys(["far/sub/b.md", "near/c.md", "notes/vault/d.md", "notes/vault/.obsidian/other.json"], "x")
    library = linked(files, {"notes/s": "far/sub", "notes/c.md": "near/c.md"}, follow_links=["far", "near"])
    library.obey_exclusions()
    write(tmp_path, {file: text})
    library.obey_exclusions()
    assert sorted(id for id, _ in library.titles()) == left


def test_under_an_allowed_path_dot_files_and_further_links_stay_out(linked):
    files = {".box/shared/b.md": "b", ".box/shared/.c.md": "c", "private/d.md": "d"}
    links = {"notes/s": ".box/shared", "notes/c.md": ".box/shared/.c.md", ".box/shared/on": "private"}
    library = linked(files, links, follow_links=[".box/shared"])
    assert (ids(library), problems(library).keys()) == (["a.md", "s/b.md"], {"c.md", "s/on/"})


def test_exclusions_hold_for_the_link_and_for_its_target(linked):
    files = dict.fromkeys(["notes/Private/x.md", *(f"shared/sub/{n}.md" for n in "bcde"), "shared/Old/f.md"], "x")
    files |= {"notes/.notetuiignore": "Private/\n/s/b.md", "shared/.notetuiignore": "/sub/c.md\nOld/"}
    links = {"recent": "notes/Private", "x.md": "notes/Private/x.md", "s": "shared/sub", "f.md": "shared/Old/f.md"}
    links = {f"notes/{name}": target for name, target in {**links, "old": "shared/Old"}.items()}
    library = linked(files, links, follow_links=["shared"], ignore=["/sub/d.md"])
    assert (ids(library), problems(library)) == (["a.md", "s/e.md"], {})


def test_a_folder_is_read_once_and_odd_files_are_named(linked):
    links = {"loop": "notes", "alias": "notes/real", "gone.md": "notes/no", "self.md": "notes/self.md"}
    links = {f"notes/{name}": target for name, target in {**links, "s1": "shared", "s2": "shared"}.items()}
    library = linked({"notes/real/b.md": "b", "shared/c.md": "c"}, links, follow_links=["shared"])
    os.mkfifo(library.notes / "pipe.md")
    library.sync(vectors=False)
    assert ids(library) == ["a.md", "real/b.md", "s1/c.md"]
    assert problems(library).keys() == {"gone.md", "self.md", "pipe.md"}


@pytest.mark.parametrize("folder", ["notes/sub", "shared"])
def test_a_deleted_note_is_gone_though_a_link_is_left(linked, tmp_path, folder):
    links = {"notes/latest.md": f"{folder}/old.md", "notes/alias": folder}
    library = linked({f"{folder}/old.md": "old"}, links, follow_links=["shared"])
    assert "latest.md" in ids(library)
    (tmp_path / folder / "old.md").unlink()
    library.sync(vectors=False)
    assert (ids(library), list(problems(library))) == (["a.md"], ["latest.md"])


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_allowed_target_that_is_away_keeps_its_notes(linked, write, ask, tmp_path, mount_point_stays):
    links = {"notes/b.md": "drive/b.md", "notes/d": "drive"}
    library = linked({"drive/b.md": "pears", "drive/c.md": "plums"}, links, follow_links=["drive"])
    (tmp_path / "drive").rename(tmp_path / "unmounted")
    if mount_point_stays:
        (tmp_path / "drive").mkdir()
    for run in (library.sync, library.rebuild):
        run(vectors=False)
        assert (ids(library), problems(library).keys()) == (["a.md", "b.md", "d/b.md", "d/c.md"], {"b.md", "d/"})
    write(library.notes, {".notetuiignore": "c.md"})
    library.sync(vectors=False)
    assert ids(library) == ["a.md", "b.md", "d/b.md"]
    write(tmp_path / "drive", {"b.md": "quinces"})
    library.sync(vectors=False)
    assert (sorted(ask(library, "quinces").ids), problems(library)) == (["b.md", "d/b.md"], {})


def test_a_chat_takes_no_title_from_an_index_that_is_not_let_in(linked):
    files = {"notes/conv_1.json": '{"id": "conv_1", "content": "hello"}'}
    files["private/index.json"] = '{"conversations": [{"id": "conv_1", "title": "Secret"}]}'
    assert linked(files, {"notes/index.json": "private/index.json"}).note("conv_1.json").title != "Secret"
    assert linked({}, {}, follow_links=["private"]).note("conv_1.json").title == "Secret"
