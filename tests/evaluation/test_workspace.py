import pytest

from notetui import locations
from notetui.evaluation import arms, datasets, experiment
from notetui.indexing.events import Progress
from notetui.library import Library
from notetui.library.judgements import Judgements
from notetui.settings import Settings


def contents(*folders):
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def embedding_jobs(data, *specs):
    """How many indexes had passages to embed."""
    events = []
    experiment.evaluate(data, arms.parse(specs, Settings()), experiment.Options(), events.append)
    return sum(isinstance(e, Progress) and e.stage == "passages" and e.done == e.total > 0 for e in events)


def test_the_users_notes_index_and_config_are_only_read(notes, measure):
    config = locations.config_file()
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text("[ranking]\ntags = 7\n")
    with Library(notes) as library:
        library.sync()
    (notes / "new.md").write_text("A note that the user's index has not seen.")
    before = contents(notes, library.index), config.read_bytes()
    report = measure("--notes", notes, "--arm", "hybrid", "--arm", "bare: model.passage_context=false ranking.title=3")
    assert (contents(notes, library.index), config.read_bytes()) == before
    assert report["notes"] == 5
    assert [arm["settings"]["ranking"]["tags"] for arm in report["arms"].values()] == [7, 7]


def test_no_index_is_made_for_the_user(notes, measure):
    measure("--notes", notes, "--arm", "text")
    assert not locations.indexes().exists()


@pytest.mark.parametrize("fails", [False, True])
def test_no_copy_of_the_notes_is_left_behind(notes, cli, write, monkeypatch, fails):
    write(locations.evaluations() / locations.label(notes), {"index-of-an-earlier-release/text": "tea"})
    if fails:
        monkeypatch.setattr("notetui.evaluation.workspace.admit", lambda *_: (notes / "no").stat())
    assert cli("eval", "--notes", notes, "--arm", "text").status == 2 * fails
    assert [each.suffix for each in locations.cache_folder().rglob("*") if each != locations.evaluations()] <= [".lock"]


def test_vectors_are_taken_from_the_users_index(notes):
    Judgements(notes).set("tea", "tea.md", 2)  # or else it runs all the checks
    with Library(notes) as library:
        library.sync()
    assert embedding_jobs(datasets.locate(None, str(notes), None, Settings()), "vector") == 0


def test_nothing_is_embedded_twice_across_arms_or_runs(make_set):
    data = datasets.locate(str(make_set()), None, None, Settings())
    # These short documents make the same passages at either size.
    assert embedding_jobs(data, "hybrid", "rrf", "large: model.passage_size=400") == 1
    assert embedding_jobs(data, "vector") == 0
    assert embedding_jobs(data, "bare: model.passage_context=false") == 1


def test_the_work_folder_holds_one_index_for_each_way_of_making_passages(make_set, measure, tmp_path):
    specs = ["text", "heavy: mode=text ranking.title=9", "small: mode=text model.passage_size=64"]
    measure(make_set(), "--work", tmp_path / "work", *(f"--arm={spec}" for spec in specs))
    assert len(list(tmp_path.glob("work/*/index-*"))) == 2
    assert not (locations.cache_folder() / "evaluation").exists()


def test_each_arm_is_measured_with_all_its_own_settings(notes, measure, tmp_path):
    Judgements(notes).set("velo", "bike.md", 2)
    (tmp_path / "arms.toml").write_text('[text]\n[same]\nmode = "text"\nsynonyms = [["velo", "bicycle"]]')
    measured = measure("--notes", notes, "--arm", tmp_path / "arms.toml")["arms"]
    assert (measured["text"]["ndcg"], measured["same"]["ndcg"]) == (0, 1)


def test_the_report_has_no_password_of_a_server(notes, measure):
    report = measure("--notes", notes, "--arm", "text: model.url=http://me:secret@localhost/v1?key=secret")
    assert report["arms"]["text"]["settings"]["model"]["url"] == "http://localhost/v1"


def test_patterns_that_ignore_notes_do_not_thin_a_corpus(make_set, measure):
    assert measure(make_set(), "--arm", 'text: ignore=["tea.md"]')["notes"] == 4


@pytest.mark.parametrize("flag", ["--work", "--runs", "--pool"])
def test_nothing_is_written_among_the_notes_or_in_the_index(notes, refusal, tmp_path, flag):
    (tmp_path / "link").symlink_to(notes)
    assert "inside the notes folder" in refusal("--notes", notes, flag, tmp_path / "link" / "out")
    assert "inside the index" in refusal("--notes", notes, "--index", tmp_path / "i", flag, tmp_path / "i" / "out")
    assert not (notes / "out").exists()
