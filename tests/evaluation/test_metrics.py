import random
import subprocess
import sys

import pytest
import pytrec_eval

from notetui.evaluation import metrics, report
from notetui.evaluation.datasets import JudgedQuery


@pytest.mark.parametrize("k", [1, 3, 10, 100])
def test_the_metrics_are_trec_evals(k):
    draw, ids = random.Random(k), [f"d{n}" for n in range(40)]
    qrels = {str(n): {id: draw.randint(0, 3) for id in draw.sample(ids, draw.randint(1, 20))} for n in range(200)}
    ranked = {query: draw.sample(ids, draw.randint(1, 30)) for query in qrels}
    run = {query: {id: -float(rank) for rank, id in enumerate(order)} for query, order in ranked.items()}
    theirs = pytrec_eval.RelevanceEvaluator(qrels, {f"ndcg_cut.{k}", f"recall.{k}", "recip_rank"}).evaluate(run)
    for query, grades in qrels.items():
        assert metrics.ndcg(ranked[query], grades, k) == pytest.approx(theirs[query][f"ndcg_cut_{k}"])
        assert metrics.recall(ranked[query], grades, k) == pytest.approx(theirs[query][f"recall_{k}"])
        assert metrics.reciprocal_rank(ranked[query], grades) == pytest.approx(theirs[query]["recip_rank"])


def test_a_negative_grade_is_merely_not_relevant():
    assert metrics.ndcg(["spam", "a"], {"spam": -2, "a": 1}) == metrics.ndcg(["other", "a"], {"a": 1})


def test_no_rows_or_no_grades_score_nothing():
    assert metrics.ndcg([], {"a": 1}) == metrics.ndcg(["a"], {}) == metrics.recall(["a"], {}) == 0


def test_the_metrics_are_light_enough_for_the_ui():
    script = "import sys, notetui.evaluation.metrics; sys.exit('numpy' in sys.modules or 'onnxruntime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_interval_is_paired_so_the_spread_of_the_queries_cancels():
    baseline = [n / 100 for n in range(90)]
    assert metrics.paired([score + 0.01 for score in baseline], baseline) == pytest.approx((0.01, 0.01, 0.01))


def test_the_interval_is_seeded_and_as_wide_as_theory_says():
    scores, baseline = [1.0, 0.0] * 200, [0.0, 1.0] * 200
    difference = metrics.paired(scores, baseline)
    assert difference == metrics.paired(scores, baseline)
    assert difference == pytest.approx((0, -1.96 / 20, 1.96 / 20), abs=0.01)


@pytest.mark.parametrize("score", [0.0, 0.7, 12.5])
def test_trec_eval_keeps_our_order_of_tied_rows(tmp_path, score):
    ranking = [("a 100%.md", score), ("b.md", score), ("c.md", score - 1e-12)]
    report.write_trec(tmp_path, {"arm": {"q 1": ranking}}, [JudgedQuery("q 1", "words", {"a 100%.md": 1})])
    qrels = pytrec_eval.parse_qrel((tmp_path / "judged.qrels").read_text().splitlines())
    run = pytrec_eval.parse_run((tmp_path / "arm.run").read_text().splitlines())
    assert qrels == {"q%201": {"a%20100%25.md": 1}}
    assert pytrec_eval.RelevanceEvaluator(qrels, {"recip_rank"}).evaluate(run) == {"q%201": {"recip_rank": 1.0}}
