import pytest
import pytrec_eval

from notetui.library.judgements import Judgements


def test_a_corpus_is_measured_on_its_judged_queries_taken_literally(make_set, measure):
    report = measure(make_set())
    text, vector, hybrid = report["arms"].values()
    assert (report["notes"], report["baseline"], list(report["queries"])) == (4, "text", ["1", "2", "3"])
    # The third would find nothing if its minus sign were an operator.
    assert text["per_query"]["ndcg"] == {"1": 1.0, "2": 0.0, "3": 1.0}
    assert (text["difference"], text["wins"]) == (None, [])
    assert (hybrid["ndcg"], hybrid["wins"], hybrid["losses"]) == (1.0, ["2"], [])
    assert hybrid["difference"]["ndcg"] == {"mean": pytest.approx(1 / 3), "low": 0.0, "high": 1.0}
    assert vector["unjudged"] == pytest.approx(8 / 12)


def test_the_table_gives_the_figures_and_the_queries_behind_them(make_set, cli):
    result = cli("eval", str(make_set()), "--arm", "vector", "--arm", "text", "-k", "1")
    rows = [line.split() for line in result.out.splitlines()]
    assert rows[2][:5] == ["arm", "nDCG@1", "recall@1", "MRR", "unjudged"]
    assert rows[3] == ["vector", "1.0000", "1.0000", "1.0000", "0%"]
    assert rows[4][-5:] == ["-0.3333", "[-1.0000,", "+0.0000]", "0", "1"]
    assert "  -1.00  2  fixing a puncture" in result.out
    assert "fewer than 20 queries" in result.err


def test_a_difference_beyond_doubt_is_marked(make_set, notes, cli):
    judged = make_set(None, {"1": "tea"}, [("1", "tea.md", 1)])
    arms = ["--arm", "text", "--arm", 'blind: mode=text ignore=["tea.md"]']
    out = cli("eval", str(judged), "--notes", str(notes), *arms).out
    assert "-1.0000 [-1.0000, -1.0000]*" in out
    assert "* the interval excludes 0" in out


def test_trec_eval_gets_our_figures_from_the_runs(make_set, measure, tmp_path):
    folder = make_set(qrels=[("1", "cat", 2), ("1", "tea", 1), ("2", "a/b c", 1)])
    report = measure(folder, "--arm", "hybrid", "--arm", "rrf", "--runs", tmp_path / "runs")
    qrels = pytrec_eval.parse_qrel((tmp_path / "runs" / "judged.qrels").read_text().splitlines())
    for name, arm in report["arms"].items():
        run = pytrec_eval.parse_run((tmp_path / "runs" / f"{name}.run").read_text().splitlines())
        theirs = pytrec_eval.RelevanceEvaluator(qrels, {"ndcg_cut.10"}).evaluate(run)
        assert arm["per_query"]["ndcg"] == pytest.approx({id: each["ndcg_cut_10"] for id, each in theirs.items()})
        assert 0 < arm["ndcg"] < 1


def test_a_change_that_never_reaches_the_results_is_pointed_out(make_set, measure):
    report = measure(make_set(), "--arm", "text", "--arm", "idle: mode=text ranking.centroid=0", "--arm", "vector")
    assert [warning for warning in report["warnings"] if "identical" in warning] == [
        "text and idle give identical rankings on every query: the change never reached the results."
    ]


def test_queries_about_notes_are_read_as_the_user_would_type_them(make_set, notes, measure):
    queries = {"1": "water -tea", "2": "kind:person", "3": "unjudged", "4": "tyre"}
    qrels = [("1", "cat.md", 1), ("1", "tea.md", 1), ("2", "cat.md", 1), ("4", "moved.md", 1)]
    report = measure(make_set(None, queries, qrels), "--notes", notes, "--arm", "text")
    assert report["arms"]["text"]["per_query"]["recall"] == {"1": 0.5, "2": 0.0, "4": 0.0}
    left_out, missing, refused = report["warnings"]
    assert "Left out 1 of 4 queries" in left_out
    assert "1 of the 3 judged relevant, such as 'moved.md'" in missing
    assert "The query 2 counts as finding nothing" in refused


def test_without_data_the_users_own_judgements_are_measured(notes, measure):
    Judgements(notes).update([("green tea", "tea.md", 2), ("radiator", "bike.md", 1)])
    report = measure("--notes", notes, "--arm", "text")
    assert list(report["queries"].values()) == ["green tea", "radiator"]
    assert report["arms"]["text"]["ndcg"] == 0.5


def test_what_cannot_be_measured_is_refused_with_the_remedy(make_set, notes, refusal, tmp_path):
    judged = make_set(None)
    (tmp_path / "empty").mkdir()
    (tmp_path / "blank.txt").write_text("\n")
    assert "There is no" in refusal(tmp_path / "nowhere")
    assert "name it with --notes" in refusal(notes)
    assert "Name the folder that holds" in refusal(judged / "queries.jsonl")
    assert "has no queries" in refusal(tmp_path / "blank.txt", "--notes", notes)
    assert "There are no queries" in refusal("--notes", notes, "--runs", tmp_path / "runs")
    assert "None of the judged notes" in refusal(judged, "--notes", notes, "--arm", "text")
    assert "There are no notes" in refusal(judged, "--notes", tmp_path / "empty", "--arm", "text")


@pytest.mark.parametrize("flag", ["--work", "--runs"])
def test_a_place_that_cannot_be_written_is_named(make_set, refusal, tmp_path, flag):
    (tmp_path / "file").touch()
    assert "Can't write" in refusal(make_set(), "--arm", "text", flag, tmp_path / "file")
