import pytest

from notetui.errors import NotetuiError
from notetui.evaluation import arms
from notetui.settings import Settings

OWN = Settings().changed({"ranking": {"tags": 7}}, "config")


def test_the_default_arms_are_the_three_rankings_with_the_users_settings():
    found = [(arm.name, arm.mode, arm.settings) for arm in arms.parse([], OWN)]
    assert found == [(mode, mode, OWN) for mode in ("text", "vector", "hybrid")]


def test_each_built_in_arm_changes_one_thing_in_hybrid():
    rrf, rerank, mmr = arms.parse(["rrf", "rerank", "mmr"], OWN)
    assert (rrf.settings.ranking.fusion, rerank.reranks, mmr.settings.ranking.mmr) == ("rank", True, 0.3)
    assert {(arm.mode, arm.settings.ranking.tags) for arm in (rrf, rerank, mmr)} == {("hybrid", 7)}


def test_an_arm_on_the_command_line_can_set_anything():
    spec = r"""x: ranking.title=1 mode=bm25 ranking.stop_words=false model.name=C:\m ignore=["a b", "c"]"""
    (arm,) = arms.parse([spec + ' model.query_prefix="query: "'], OWN)
    ranking, model = arm.settings.ranking, arm.settings.model
    assert (arm.name, arm.mode, arm.settings.ignore) == ("x", "text", ("a b", "c"))
    assert (ranking.title, ranking.stop_words, ranking.tags) == (1, False, 7)
    assert (model.name, model.query_prefix) == (r"C:\m", "query: ")


def test_a_file_lists_arms_in_order_and_may_build_on_built_in_ones(tmp_path):
    file = tmp_path / "arms.toml"
    file.write_text('[text]\n[rrf]\nranking.title = 2\n["size-0.5"]\nmodel.passage_size = 115\n')
    hybrid, text, rrf, small = arms.parse(["hybrid", str(file)], OWN)
    assert (hybrid.name, text.mode, small.name, small.settings.model.passage_size) == (
        "hybrid",
        "text",
        "size-0.5",
        115,
    )
    assert (rrf.settings.ranking.fusion, rrf.settings.ranking.title) == ("rank", 2)


@pytest.mark.parametrize(
    ("specs", "message"),
    [
        (["hybird"], "no arm 'hybird'. Use text, vector, hybrid"),
        (["text", "Text: mode=text"], "Two arms are named Text"),
        (["x: title"], "'title' is not key=value"),
        (["x: ranking.title=1 ranking.title=2"], "set twice"),
        (["x: ranking.titel=1"], "Arm x: ranking.titel is not a setting"),
        (["x: ranking.title=heavy"], "must be a number"),
        (["x: mode=fuzzy"], "Arm x: There is no mode 'fuzzy'"),
        (["x: index=elsewhere"], "none can set index"),
        (["../x: mode=text"], "can't name an arm"),
        (["missing.toml"], "Can't read missing.toml"),
    ],
)
def test_a_wrong_arm_is_refused_with_the_cause(specs, message):
    with pytest.raises(NotetuiError, match=message):
        arms.parse(specs, OWN)


@pytest.mark.parametrize(
    ("content", "message"),
    [("[a]\nmode =", "not valid TOML"), ("", "only arms"), ("mode = 'text'", "only arms"), ("[a]\nb = 1", "arm a: b")],
)
def test_a_wrong_file_of_arms_is_named(tmp_path, content, message):
    (tmp_path / "arms.toml").write_text(content)
    with pytest.raises(NotetuiError, match=f"arms.toml.*{message}"):
        arms.parse([str(tmp_path / "arms.toml")], OWN)
