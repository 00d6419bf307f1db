from datetime import datetime

import pytest

from notetui.evaluation import errands, unanswerable
from notetui.library.judgements import Judgements
from notetui.note import Note
from notetui.sources.markdown.flow import flow_of


def note(text):
    return Note("a.md", "a.md", "Title", text, datetime(2025, 1, 1), flow=flow_of(text))


def test_identifiers_come_from_prose_and_inline_code():
    text = """Call getUserMedia with MAX_RETRY_COUNT (INC-2041) in v1.4.12, src/app.py. Then `xargs`, `run()`, std::vec.
        Plain words, e.g. well-known and/or the 2nd `two words`, `AND`, `ls`, https://a.org/some_page, naïveTest."""
    expected = {"getUserMedia", "MAX_RETRY_COUNT", "INC-2041", "v1.4.12", "src/app.py", "xargs", "run", "std::vec"}
    assert set(errands.identifiers([note(text)])) == expected


def test_an_identifier_needs_a_token_in_at_most_a_twentieth_of_the_notes():
    notes = [note("user_name user_zebra"), note("zebra user"), note("okapi user_okapi"), note("okapi"), note("okapi")]
    assert errands.identifiers(notes + [note("user name")] * 35) == ["user_zebra"]


def test_the_sample_is_capped_and_does_not_follow_the_order_of_the_notes():
    notes = [note(f"ticket_{n}") for n in range(400)]
    assert len(errands.identifiers(notes)) == 300
    assert errands.identifiers(notes) == errands.identifiers(reversed(notes))


@pytest.mark.parametrize(
    ("text", "held"),
    [("Set `MAX_RETRY`.", True), ("x.max_retry()", True), ("max_retry_count", False), ("max retry", False)],
)
def test_a_note_must_hold_the_identifier_whole(text, held):
    assert errands.holds(note(text), "max_retry") is held


def test_a_folder_without_judgements_gets_the_checks(notes, cli):
    result = cli("eval", "--notes", str(notes), "--arm", "text", "--arm", "hybrid")
    header, text, hybrid = (" ".join(line.split()) for line in result.out.splitlines()[2:5])
    assert header == "arm identifier first nonsense flagged off-topic flagged"
    assert text == "text 100.0% of 2 - -"
    assert hybrid.startswith("hybrid 100.0% of 2 ")
    assert hybrid.endswith(f" of {len(unanswerable.OFF_TOPIC)}")
    assert "no nDCG" in result.err


def test_the_verdict_is_held_to_both_sides(notes, measure, tmp_path):
    Judgements(notes).update([("brewing green tea", "tea.md", 2), ("quantum chromodynamics", "cat.md", 1)])
    (tmp_path / "off.txt").write_text("sumo wrestling ranks\nbicycle repair\nafter:junk\n")
    checks = measure("--notes", notes, "--arm", "hybrid", "--off-topic", tmp_path / "off.txt")["arms"]["hybrid"][
        "checks"
    ]
    assert checks["off_topic"]["failed"] == ["bicycle repair", "after:junk"]
    assert checks["kept"] == {"share": 0.5, "queries": 2, "failed": ["quantum chromodynamics"]}


def test_every_arm_is_asked_for_the_same_identifiers(notes, measure):
    arms = measure("--notes", notes, "--arm", "text", "--arm", 'blind: mode=text ignore=["bike.md"]')["arms"]
    assert sorted(arms["blind"]["checks"]["identifiers"]["failed"]) == ["INC-2041", "tyre_lever"]
