"""What the user keeps out."""

import io
import json
import os
import random
import shutil
import subprocess
import zipfile

import pytest
from msgspec.structs import replace

import notetui
from notetui import locations
from notetui.errors import NotetuiError
from notetui.folders import Folders
from notetui.indexing.events import Progress
from notetui.indexing.exclusions import Policy
from notetui.indexing.walk import scan
from notetui.library import Library
from notetui.settings import Settings
from notetui.store.catalogue import Files
from notetui.store.folder import IndexFolder
from notetui.store.reader import Reader
from notetui.store.vectors import Shard
from tests.indexing.test_scan import ids
from tests.indexing.test_watch import following, soon

NOTES = {"a.md": "heron", "Private/diary.md": "heron"}


def obsidian(*filters):
    return json.dumps({"userIgnoreFilters": filters})


def configure(write, text):
    write(locations.config_file().parent, {"config.toml": text})


def scanned(named, **settings):
    folders = Folders(named)
    found = scan(
        folders, Policy.of(folders, replace(Settings(), **settings)), (".md",), folders.roots[0] / "no", Files()
    )
    return sorted(path for path in found.stamps if path.endswith(".md")), [each.text for each in found.warnings]


NAMES = ["a", "b", "ab", "A", "7", "é", "a b", "[a]", "!a", "#a", "-", "b "]
PIECES = [
    *NAMES,
    *[
        "*",
        "*",
        "*",
        "?",
        "/",
        "/",
        "/",
        ".md",
        "*.md",
        "[ab]",
        "[!a]",
        "[^a-c]",
        "[c-a]",
        "[]a]",
        "[a-]",
        "[[:digit:]]",
        "[[:upper:]]",
        "[a/b]",
    ],
]
PIECES += ["\\[a]", "\\!a", "\\#a", "\\ ", " ", "\t", "[", "\\", "[[:no:]]", "??", "/**/", "/**/", "[\\]]", "[[:a]"]


def drawn_pattern(draw):
    body = "".join(draw.choices(PIECES, k=draw.choice((1, 1, 2, 2, 3, 4))))
    if "**" in body.replace("/**/", ""):  # releases of git disagree on `a**/b`
        return drawn_pattern(draw)
    return draw.choice(("", "", "", "/", "**/", "!", "!", "!/")) + body + draw.choice(("", "", ".md", "/", "/**"))


@pytest.mark.skipif(not shutil.which("git"), reason="git is the reference")
def test_patterns_mean_what_they_mean_to_git(write, tmp_path):
    draw, cases, compared = random.Random(24), int(os.environ.get("GIT_CASES", 200)), 0
    for case in range(cases):
        paths = ["/".join(draw.choices(NAMES[: draw.choice((3, 12))], k=draw.randint(1, 3))) for _ in range(12)]
        files = {f"{path}.md": "" for path in paths}
        for folder in {"", *(path[: path.rfind("/") + 1] for path in draw.sample(paths, 2))}:
            lines = (drawn_pattern(draw) for _ in range(draw.randint(1, 4)))
            files[f"{folder}.notetuiignore"] = draw.choice(("\n", "\r\n")).join(lines) + "\n"
        write(tmp_path / str(case), files)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    command = ["git", "-c", "core.ignorecase=false", "ls-files", "-zo", "--exclude-per-directory=.notetuiignore"]
    kept = [each for each in subprocess.check_output(command, cwd=tmp_path).decode().split("\0") if each[-3:] == ".md"]
    for case in range(cases):
        for below in ("", *(f"{each.name}/" for each in (tmp_path / str(case)).glob("a") if each.is_dir())):
            found, warnings = scanned(tmp_path / str(case) / below)
            expected = sorted(each.removeprefix(top) for each in kept if each.startswith(top := f"{case}/{below}"))
            if any("taken to mean" in each for each in warnings):
                assert set(found) <= set(expected)
            else:
                assert found == expected, case
                compared += 1
    assert compared > cases


def test_a_pattern_of_many_stars_is_quick(write, tmp_path):
    path = "a/" * 30 + "a" * 200 + ".md"
    write(tmp_path, {path: "", ".notetuiignore": f"{'*a' * 30}*b\n{'**/a/' * 20}b"})
    assert scanned(tmp_path) == ([path], [])


@pytest.mark.parametrize(
    "pattern",
    [
        "./Private/",
        "private/",
        "{}/Private/",
        "Private/  # diary",
        " Private/",
        "Private\\diary.md",
        '"Private/"',
        "*Y.MD",
    ],
)
@pytest.mark.parametrize("in_config", [False, True])
def test_a_near_miss_is_taken_as_meant_with_a_warning(write, tmp_path, pattern, in_config):
    pattern = pattern.format(tmp_path)
    write(tmp_path, NOTES | ({} if in_config else {".notetuiignore": pattern}))
    found, [warning] = scanned(tmp_path, ignore=(pattern,) * in_config)
    assert (found, pattern in warning, "config.toml" in warning) == (["a.md"], True, in_config)


def test_a_pattern_that_matches_or_begins_with_a_sign_is_not_guessed_at(write, tmp_path):
    write(tmp_path, {**NOTES, "z/private/a.md": "", "B.md": "", ".notetuiignore": "private/\nB.md\n!b.md\n!./B.md"})
    assert scanned(tmp_path) == (["Private/diary.md", "a.md"], [])


@pytest.mark.parametrize("pattern", ["[Draft", "old\\", "!", "[[:no:]]/"])
def test_a_wrong_pattern_is_a_warning_with_its_file_and_line_and_the_others_hold(write, tmp_path, pattern):
    found, [warning] = scanned(write(tmp_path, {"a.md": "", "b.md": "", ".notetuiignore": f"#\n{pattern}\nb.md\n"}))
    assert (found, warning.startswith(f"{tmp_path}/.notetuiignore, line 2:")) == (["a.md"], True)


def test_doctor_warns_of_a_wrong_pattern_in_the_config_and_finds_no_fault(cli, write, tmp_path, one_model):
    configure(write, "ignore = ['[Draft*']")
    notes = write(tmp_path / "notes", {"a.md": "apples"})
    cli("index", notes)
    done = cli("doctor", notes)
    assert (done.status, "config.toml, ignore: the pattern [Draft*" in done.err) == (0, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_ignore_file_reads_the_same_however_it_was_saved(write, tmp_path, encoding):
    write(tmp_path, {"a.md": "", "Cafe\u0301/b.md": "", "c.md": "", ".notetuiignore": "Café/\rc.md".encode(encoding)})
    assert scanned(tmp_path) == (["a.md"], [])


@pytest.mark.parametrize("pattern", [r"/^Priv[^]*\.md$/", r"/\Private\/\w/", r"/\x50rivate\/diar\y/"])
def test_a_pattern_of_obsidian_is_read_as_javascript_reads_it(write, tmp_path, pattern):
    assert scanned(write(tmp_path, {**NOTES, ".obsidian/app.json": obsidian(pattern)})) == (["a.md"], [])


def test_obsidian_excludes_by_prefix_and_by_pattern_from_the_top_of_each_vault(write, tmp_path):
    out = ["Archive/a.md", "archive/b.md", "Drafts 2.md", "x/plan.TMP.md", "inner/Old/a.md"]
    kept = ["Old/a.md", "Templates/day.md", "x/Archive/a.md"]
    settings = {
        ".obsidian/app.json": obsidian("Archive/", "Drafts", r"/\.tmp\.md$/", "Templates/", " "),
        "inner/.obsidian/app.json": obsidian("Old/"),
        ".notetuiignore": "*\n!*/\n!*.md\n!Templates/",
    }
    assert scanned(write(tmp_path, dict.fromkeys(out + kept, "text") | settings)) == (kept, [])
    assert scanned(tmp_path / "x") == (["Archive/a.md"], [])


@pytest.mark.parametrize(("written", "found"), [("/(/", 1), ("/^(a|aa)+$/", 0)])
def test_an_obsidian_pattern_that_cannot_be_used_is_named(write, tmp_path, written, found):
    paths, [warning] = scanned(write(tmp_path, {f"{'a' * 60}.md": "", ".obsidian/app.json": obsidian(written)}))
    assert (len(paths), written in warning) == (found, True)


def test_the_configs_patterns_hold_however_the_folder_is_named(write, tmp_path):
    write(tmp_path / "vault", {"Journal/a.md": "", "Journal/Private/b.md": "", "Journal/c.md": ""})
    (tmp_path / "link").symlink_to(tmp_path / "vault")
    config = {"folders": {"v": str(tmp_path / "link")}, "ignore": ("v/Journal/Private/", "/Journal/c.md")}
    for named in (tmp_path, tmp_path / "vault", tmp_path / "vault/Journal", {"other": tmp_path / "vault"}):
        assert [path[-4:] for path in scanned(named, **config)[0]] == ["a.md"]
    found, [warning] = scanned(tmp_path / "vault/Journal/Private", **config)
    assert (found, "is left out" in warning) == ([], True)


def test_no_ignore_file_lets_in_what_the_config_keeps_out(write, tmp_path):
    files = dict.fromkeys(["clone/a.secret.md", "clone/b.secret.md", "clone/c.secret.md", "Old/d.md"], "")
    write(tmp_path, {**files, "clone/.notetuiignore": "!a*\nc*", ".obsidian/app.json": obsidian("Old/")})
    assert scanned(tmp_path, ignore=("*.secret.md", "![bc].secret.md", "!Old/")) == (
        ["Old/d.md", "clone/b.secret.md"],
        [],
    )


def test_exclusions_hold_inside_an_archive(write, tmp_path):
    write(tmp_path, {".notetuiignore": "Private/\n/Journal/b.md"})
    out = ["x/Private/a.md", "Journal/b.md", ".trash/c.md", "x/node_modules/d.md", "v/e.md", "w/f.md"]
    own = {"v/.notetuiignore": b"e.md", "w/.obsidian/app.json": b"{"}
    policy, archive = Policy.of(Folders(tmp_path), Settings()), str(tmp_path / "in/a.zip")
    assert policy.admitted(archive, [*out, *own, "e.md"], own.__getitem__) == ["e.md"]
    write(tmp_path, {".obsidian/app.json": "{"})
    with pytest.raises(OSError, match="exclusions"):
        policy.admitted(archive, ["e.md"], own.__getitem__)


def test_they_hold_however_an_archive_spells_its_paths(make_library):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in ("./Private/a.md", "Private\\b.md", "/Private/c.md", "./d.md"):
            archive.writestr(name, f"Words of {name}")
    library = make_library({".notetuiignore": "/Private/", "all.zip": data.getvalue()})
    assert [id for id, _ in library.titles()] == ["all.zip#d.md"]


def _no_file(file):
    file.unlink()
    file.symlink_to("nowhere")


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        *((".obsidian/app.json", each) for each in ('{"userIgnoreFilters": ["Priv', "", "[]", obsidian(1), _no_file)),
        (".notetuiignore", "Private/".encode("utf-16-le")),
        (".notetuiignore", lambda file: file.rename(file.with_name(f".{file.name}.icloud"))),
        ("../config/notetui/config.toml", "ignore = ['Priv"),
    ],
)
def test_while_exclusions_cannot_be_read_nothing_new_is_let_in(write, ask, name, spoil):
    sound = {"json": obsidian("Private/"), "toml": "ignore = ['Private/']"}.get(name[-4:], "Private/")
    notes = write(locations.expanded("~/notes"), {**NOTES, "gone.md": "heron", name: sound})
    library = Library(notes)
    library.sync(vectors=False)
    spoil(notes / name) if callable(spoil) else write(notes, {name: spoil})
    (write(notes, {"a.md": "heron again", "new.md": "heron"}) / "gone.md").unlink()
    [warning] = library.refresh(vectors=False)
    assert (ids(library), ask(library, "again").ids, name[-8:] in warning.text) == (["a.md"], ["a.md"], True)
    (notes / name).unlink(missing_ok=True)
    write(notes, {name: sound})
    assert (library.refresh(vectors=False), ids(library)) == ([], ["a.md", "new.md"])


CHANGES = {
    "file": lambda write, notes: write(notes, {".notetuiignore": "Private/"}),
    "nested": lambda write, notes: write(notes, {"Private/.notetuiignore": "*"}),
    "above": lambda write, notes: write(notes.parent, {".notetuiignore": "Private/"}),
    "obsidian": lambda write, notes: write(notes, {".obsidian/app.json": obsidian("Private/")}),
    "config": lambda write, _: configure(write, "ignore = ['Private/']"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_python_object_obeys_a_changed_exclusion_without_a_sync(write, tmp_path, change):
    with notetui.open(write(tmp_path / "notes", NOTES)) as notes:
        notes.sync(text_only=True)
        write(tmp_path / "notes", {"unseen.md": "heron"})
        assert notes.search("heron", "text").total == 2
        CHANGES[change](write, tmp_path / "notes")
        assert "Private/diary.md" not in [hit.id for hit in notes.search("heron", "text").hits]


def test_a_follower_obeys_a_changed_config(write, tmp_path, monkeypatch):
    monkeypatch.setattr("notetui.indexing.watch._LEAST_BETWEEN_SCANS", 0.1)
    library = Library(write(tmp_path / "notes", NOTES))
    with following(library, vectors=False):
        soon(lambda: len(ids(library)) == 2)
        CHANGES["config"](write, None)
        soon(lambda: ids(library) == ["a.md"])


@pytest.mark.parametrize("command", ["search heron --mode text", "grep heron", "show diary", "related diary"])
@pytest.mark.parametrize("is_away", [False, True])
def test_no_sync_shows_nothing_that_is_now_excluded(cli, write, tmp_path, command, is_away):
    cli("index", write(tmp_path / "notes", NOTES), "--index", tmp_path / "index", "--text-only")
    CHANGES["config"](write, None)
    if is_away:
        (tmp_path / "notes").rename(tmp_path / "away")
    done = cli(*command.split(), "--no-sync", "--index", tmp_path / "index")
    assert ("diary" in done.out, "a.md" in done.out, done.status) == (
        False,
        "heron" in command,
        2 * ("diary" in command),
    )


def test_an_index_that_cannot_give_up_an_excluded_note_does_not_answer(make_library, write, monkeypatch):
    library = make_library(NOTES)
    monkeypatch.setattr(IndexFolder, "publish", lambda *_: library.notes.mkdir())
    write(library.notes, {".notetuiignore": "Other/"})
    assert "as it stands" in library.refresh(vectors=False)[0].text
    write(library.notes, {".notetuiignore": "Private/"})
    with pytest.raises(NotetuiError, match="Can't write"):
        library.refresh(vectors=False)


@pytest.mark.parametrize("moment", [Progress("passages", 2, 2), Progress("graph", 0, 2)])
def test_a_note_that_is_excluded_while_all_are_embedded_again_leaves_no_vector(make_library, write, one_model, moment):
    library = make_library({"a.md": "heron", "Private/b.md": "egret"}, True)

    def exclude(event):
        if event == moment:
            write(library.notes, {".notetuiignore": "Private/"})
            Library(index=library.index).obey_exclusions()

    library.listener = exclude
    library.rebuild(reembed=True)
    [listed] = IndexFolder(library.index).manifest().vectors.values()
    assert (ids(library), sum(len(Shard.load(library.index, each)) for each in listed.shards)) == (["a.md"], 1)


def test_an_empty_mount_point_is_no_exclusion_and_costs_no_vector(make_library, tmp_path, one_model):
    library = make_library({**NOTES, ".notetuiignore": "Private/"}, True)
    library.notes.rename(tmp_path / "away")
    library.notes.mkdir()
    library.sync()
    (tmp_path / "away").replace(library.notes)
    assert (library.sync().embedded, library.status().vector_coverage) == (0, 1)


@pytest.mark.parametrize("how", ["pattern", "move"])
def test_a_newly_excluded_note_leaves_the_files_of_the_index(make_library, write, one_model, how):
    block = "64a1b2c3-0000-4000-8000-000000000001"
    files = {f"{n}.md": f"note {n}" for n in range(60)} | {"Old/deep/x.md": "x", ".notetuiignore": "Old/"}
    library = make_library({**files, "qzjx.md": f"- xylophones\n  id:: {block}", "quote.md": f"(({block}))"}, True)

    def held():
        data = b"".join(each.read_bytes() for each in library.index.rglob("*") if each.is_file())
        [listed] = IndexFolder(library.index).manifest().vectors.values()
        terms = Reader(IndexFolder(library.index)).required().text.notes.terms("all", "xylo")  # of deleted rows too
        return bool(terms), b"qzjx" in data, sum(len(Shard.load(library.index, each)) for each in listed.shards)

    assert held() == (True, True, 62)
    if how == "move":
        (library.notes / "qzjx.md").rename(library.notes / "Old/deep/qzjx.md")
    else:
        write(library.notes, {".notetuiignore": "Old/\nqzjx.md"})
    library.refresh(vectors=False)
    assert held() == (False, False, 60)
    assert (library.sync().embedded, library.doctor().ok) == (1, True)
