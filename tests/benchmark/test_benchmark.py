"""The benchmark runs and reports every row. What it measures is not asserted."""

import json
import subprocess
import sys
from importlib.util import cache_from_source
from pathlib import Path

import pytest

from benchmark import baselines, sets
from benchmark.__main__ import ROWS
from benchmark.figures import Figure

ROOT = Path(__file__).parents[2]


@pytest.fixture
def notes(tmp_path):
    folder = tmp_path / "vault"
    folder.mkdir()
    (folder / "tea.md").write_text("# Brewing tea\n\nSteep green leaves. The water should not boil.\n")
    (folder / "bike.md").write_text("# Bicycle repair\n\nPatch the inner tube. Then pump the tyre.\n")
    return folder


def benchmark(notes, *arguments):
    command = [sys.executable, "-m", "benchmark", notes, "--work", notes.parent / "work", "--samples=2", "--json"]
    done = subprocess.run([*command, *arguments], cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_every_row_is_reported_and_the_notes_are_left_alone(notes, write):
    corpus = {"_id": "1", "title": "Tee", "text": "Das Wasser soll nicht kochen."}
    files = {"corpus.jsonl": json.dumps(corpus), "queries.jsonl": json.dumps({"_id": "1", "text": "Wasser kochen"})}
    report = benchmark(notes, "--foreign", write(notes.parent / "de", files), *(f"--row={row}" for row in ROWS))
    assert list(dict.fromkeys(figure["row"] for figure in report["figures"])) == list(ROWS)
    # Two notes may be indexed before a key can be pressed.
    assert {figure["row"] for figure in report["figures"] if figure["value"] is None} <= {"keys-indexing"}
    assert report["vectors"] == "real"
    assert sorted(file.name for file in notes.iterdir()) == ["bike.md", "tea.md"]


def test_synthetic_vectors_are_declared(notes):
    report = benchmark(notes, "--set", "generated-20", "--row", "hybrid")
    assert report["vectors"].startswith("synthetic")
    assert [figure["what"] for figure in report["figures"]][1::2] == ["hybrid query", "hybrid query, filtered"]


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs the history")
def test_an_earlier_commit_runs_beside_the_checkout_with_an_index_of_its_own(notes):
    _, ours, theirs = benchmark(notes, "--against", "HEAD", "--row", "text")["figures"]
    commit, _, what = theirs["what"].partition(": ")
    assert (what, theirs["against"], theirs["samples"]) == (ours["what"], "FTS5", 2)
    assert Path(cache_from_source(notes.parent / "work" / f"code-{commit}" / "notetui" / "api.py")).is_file()
    assert len(list(notes.parent.glob("work/notes-*/real-index*"))) == 2


def test_fts5_is_spared_the_stop_words_unless_there_is_nothing_else():
    assert baselines.matching("What is the speed of sound? Speed!") == '"speed" OR "sound"'
    assert baselines.matching("to be or not") == '"to" OR "be" OR "or" OR "not"'


def test_an_archive_holds_conversations_and_follows_its_origin(notes, tmp_path):
    def texts():
        found = list(sets.read(sets.build("chats-5", [notes], tmp_path / "work").notes))
        assert [note.type for note in found] == ["conversation"] * 5
        return " ".join(note.text for note in found)

    assert "inner tube" in texts()
    (notes / "bike.md").unlink()
    assert "inner tube" not in texts()


def test_a_ratio_is_of_the_p95s_and_is_held_to_its_target():
    ours, theirs = Figure.of_times("ours", [n / 1000 for n in range(1, 101)]), Figure.of_times("theirs", [0.19])
    assert (ours.value, ours.p95, ours.over(theirs, "theirs").ratio) == pytest.approx((50, 95, 0.5))
    assert ours.over(theirs, "theirs").held_to("ratio", 0.2).line().endswith("MISSED")
    assert ours.held_to("p95", 100).met
