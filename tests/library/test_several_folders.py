"""Several folders in one index."""

import json
import shutil

import pytest

import notetui
from notetui import locations
from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.library.judgements import Judgements
from notetui.settings import Settings
from tests.indexing.test_watch import following, found, soon

pytestmark = pytest.mark.usefixtures("one_model")


@pytest.fixture
def places(tmp_path, write):
    contents = {
        "work": {"Plan.md": "Ship the apples. [[Budget]]", "Budget.md": "Lorries cost money."},
        "home": {"Plan.md": "Pick the apples. [[Budget]]", "sub/Budget.md": "Jam jars are cheap."},
        "chats": {"Pie.md": "Bake the apples."},
    }
    return {name: write(tmp_path / "disk" / name, files) for name, files in contents.items()}


def some(places, *names):
    return {name: places[name] for name in names}


def ids(library):
    return [id for id, _ in library.titles()]


def configure(write, folders, more=""):
    lines = "".join(f"{name} = '{place}'\n" for name, place in folders.items())
    write(locations.config_file().parent, {"config.toml": f"{more}\n[folders]\n{lines}"})


def test_they_are_named_by_flags_arguments_the_config_or_the_api(places, cli, write):
    def search(*arguments):
        hits = json.loads(cli("search", "apples", "--mode", "text", "--json", *arguments).out)["hits"]
        return sorted((hit["id"], hit["path"], hit["file"]) for hit in hits)

    expected = [(f"{name}/Plan.md", f"{name}/Plan.md", str(places[name] / "Plan.md")) for name in ("home", "work")]
    assert "4 added" in cli("index", places["work"], places["home"], "--text-only").out
    assert search("--folder", places["home"], "--folder", f"work={places['work']}/", "--no-sync") == expected
    with notetui.open(some(places, "work", "home")) as notes:
        assert [hit.file for hit in notes.search("apples path:work/", "text").hits] == [expected[1][2]]
    configure(write, some(places, "work", "home"))
    assert search() == expected
    assert search("--folder", f"pies={places['chats']}")[0][0] == "pies/Pie.md"
    assert search("--notes", places["chats"])[0][0] == "Pie.md"
    twice = cli("search", "apples", "--mode", "text", "--notes", places["work"], "--notes", places["chats"])
    assert ("Pie.md" in twice.out, "--folder" in twice.err) == (True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("work other/work", "would both be called work"),
        ("--folder a=work --folder b=work/", "named twice"),
        ("--folder a=work --folder A=home", "differ only in case"),
        ("--folder ..=work", "can't name a folder"),
        ("--folder a=", "has no path"),
        ("work hoem", "There is no folder"),
        ("--folder work --notes home", "--notes names the only folder"),
        ("work home --index home/index", "inside the notes folder"),
    ],
)
def test_folders_that_make_no_sense_are_refused(places, cli, monkeypatch, arguments, message):
    monkeypatch.chdir(places["work"].parent)
    done = cli("index", *arguments.split())
    assert (done.status, message in done.err) == (2, True)


@pytest.mark.parametrize("way", ["arguments", "index", "config"])
def test_adding_a_folder_embeds_only_its_own_notes_and_keeps_the_judgements(places, write, tmp_path, way):
    index = tmp_path / "index" if way == "index" else None

    def opened(*names):
        if way == "config":
            configure(write, some(places, *names))
        return Library(None if way == "config" else some(places, *names), index)

    first = Library(places["work"], index).sync().embedded
    two = opened("work", "home")
    assert 0 < two.sync().embedded == two.status().passages - first
    Judgements(two.notes).set("jam", "home/sub/Budget.md", 1)
    three = opened("chats", "work", "home")
    assert (three.sync().embedded, three.status().vector_coverage, len(ids(three))) == (1, 1, 5)
    assert Judgements(three.notes).of("jam") == {"home/sub/Budget.md": 1}
    assert three.doctor().ok


def test_a_folder_can_be_taken_out_and_an_earlier_process_does_not_put_it_back(places, tmp_path):
    before = Library(places, tmp_path / "index")
    before.sync(vectors=False)
    assert Library(index=before.index).folders == before.folders
    after = Library(some(places, "chats"), before.index)
    assert any(f"{places['work']} is no longer" in each.text for each in after.refresh(vectors=False))
    assert ids(after) == ["chats/Pie.md"]
    with pytest.raises(NotetuiError, match="notetui rebuild"):
        before.sync(vectors=False)
    for other in (places["chats"], some(places, "work")):
        with pytest.raises(NotetuiError, match="notetui rebuild"):
            Library(other, before.index)


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_folder_that_is_away_keeps_its_notes_and_is_named(places, write, tmp_path, mount_point_stays):
    Library(places).sync(vectors=False)
    places["home"].rename(tmp_path / "unplugged")
    if mount_point_stays:
        places["home"].mkdir()
    write(places["work"], {"New.md": "jam"})
    for library in (Library(places), Library(places)):
        assert any("The folder home is away" in each.text for each in library.refresh(vectors=False))
        library.rebuild(vectors=False)
        assert sorted(found(library, "jam")) == ["home/sub/Budget.md", "work/New.md"]
    (tmp_path / "unplugged").replace(places["home"])
    assert (Library(places).refresh(vectors=False), library.status().problems) == ([], [])


def test_a_folder_that_the_user_has_emptied_loses_its_notes(places):
    Library(places).sync(vectors=False)
    (places["chats"] / "Pie.md").unlink()
    library = Library(places)
    assert (library.refresh(vectors=False), found(library, "bake")) == ([], [])


def test_each_folder_has_its_own_ignore_file_and_a_nested_one_its_own_notes(places, write):
    write(places["work"], {".notetuiignore": "/Plan.md"})
    folders = {**places, "sub": places["home"] / "sub"}
    library = Library(folders, settings=Settings(ignore=("chats/Pie.md",)))
    library.sync(vectors=False)
    assert ids(library) == ["home/Plan.md", "sub/Budget.md", "work/Budget.md"]
    assert library.note(str(places["home"] / "sub/Budget.md")).id == "sub/Budget.md"


def test_a_link_leads_into_its_own_folder_first(places):
    library = Library(places)
    library.sync(vectors=False)
    links = [[hit.id for hit in library.related(f"{name}/Plan.md").links] for name in ("work", "home")]
    assert links == [["work/Budget.md"], ["home/sub/Budget.md"]]


def test_a_link_from_the_top_and_a_block_reference_count_from_their_own_folder(places, write):
    block = "64a1b2c3-0000-4000-8000-000000000001"
    for name in ("work", "home"):
        write(places[name], {"a/From.md": f"- [plan](/Plan.md) (({block}))", "To.md": f"- {name}word\n  id:: {block}"})
    library = Library(places)
    library.sync(vectors=False)
    for name in ("work", "home"):
        assert {hit.id for hit in library.related(f"{name}/a/From.md").links} == {f"{name}/Plan.md", f"{name}/To.md"}
        assert f"{name}word" in library.note(f"{name}/a/From.md").prose


def test_a_saved_chat_finds_the_index_of_its_own_folder(places, write):
    listing = {"conversations": [{"id": "conv_1", "title": "From the index"}]}
    chat = {"id": "conv_1", "content": "User: hello", "date": "2025-01-01"}
    write(places["chats"], {"conversations/conv_1.json": json.dumps(chat), "index.json": json.dumps(listing)})
    library = Library(places)
    library.sync(vectors=False)
    assert library.note("chats/conversations/conv_1.json").title == "From the index"


def test_edits_are_followed_in_every_folder_and_an_absence_is_told_once(places, write):
    library = Library(places)
    library.sync(vectors=False)
    shutil.rmtree(places["chats"])
    with following(library, vectors=False) as notices:
        for count, name in enumerate(("work", "home"), 1):
            write(places[name], {"New.md": "quinces"})
            soon(lambda: len(found(library, "quinces")) == count)  # noqa: B023
    assert ["chats is away" in each for each in notices] == [True]


def test_eval_measures_them_together_and_writes_in_none(places, cli, write):
    configure(write, places)
    Judgements(Library().notes).update([("jam jars", "home/sub/Budget.md", 1), ("bake", "chats/Pie.md", 1)])
    done = cli("eval", "--arm", "text")
    assert (done.status, "5 notes, 2 judged queries" in done.out, "1.000" in done.out) == (0, True, True)
    assert "inside the notes folder" in cli("eval", "--runs", places["work"] / "runs").err


def test_status_counts_each_folder_and_what_is_passed_over(places, write, cli):
    others = {"a.MP3": "", "b/c.mp3": "", "Makefile": "", "package.json": "{}", ".git/x.o": "", "~$a.docx": ""}
    write(places["work"], {**others, "old/a.md": "", ".notetuiignore": "old/"})
    assert json.loads(cli("status", *places.values(), "--json").out)["notes"] == 0
    cli("index", *places.values(), "--text-only")
    write(places["home"], {"New.md": "new"})
    status = json.loads(cli("status", *places.values(), "--json").out)
    assert status["passed_over"] == {".mp3": 2, "": 1, ".json": 1}
    assert (status["excluded"], status["stale"]) == (["work/old/"], ["home/New.md"])
    assert [(each["name"], each["notes"]) for each in status["folders"]] == [("work", 2), ("home", 2), ("chats", 1)]
    shown = cli("status", *places.values()).out
    assert all(each in shown for each in ("2  .mp3", "1  no ending", "work/old/", f"chats: {places['chats']} (1 note)"))
