"""The sample notes against their model-labelled queries: a change that makes the ranking worse fails here."""

from pathlib import Path

JUDGED = Path(__file__).parents[2] / "assets" / "judged"

# A little under what `notetui eval assets/judged --notes assets/notes --checks` gives. Raise them after a gain.
NDCG_FLOORS = {"text": 0.65, "vector": 0.93, "hybrid": 0.935}
HYBRID_CHECK_FLOORS = {"identifiers": 0.98, "nonsense": 0.9, "off_topic": 0.94, "kept": 0.95}


def test_the_rankings_have_not_got_worse(sample, measure):
    report = measure(JUDGED, "--notes", sample.notes, "--index", sample.index, "--checks")
    assert (len(report["queries"]), report["warnings"]) == (60, [])
    figures = {name: arm["ndcg"] for name, arm in report["arms"].items()}
    figures |= {name: check["share"] for name, check in report["arms"]["hybrid"]["checks"].items()}
    floors = NDCG_FLOORS | HYBRID_CHECK_FLOORS
    assert {name: figures[name] for name, floor in floors.items() if figures[name] < floor} == {}
