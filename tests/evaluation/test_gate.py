from dataclasses import replace

import pytest

from notetui.errors import NotetuiError
from notetui.evaluation import arms
from notetui.library import Library
from notetui.search.results import Request
from notetui.settings import Settings


def test_an_arm_whose_model_is_missing_refuses_the_whole_run(make_set, refusal, tmp_path):
    message = refusal(make_set(), "--arm", "text", "--arm", f"x: model.name={tmp_path}/none", "--runs", tmp_path / "r")
    assert "No model in" in message
    assert not (tmp_path / "r").exists()


def test_an_arm_whose_reranker_is_missing_is_refused(make_set, refusal, tmp_path):
    assert "Refusing to measure the arm rerank" in refusal(make_set(), "--arm", f"rerank: model.reranker={tmp_path}")


@pytest.mark.parametrize("name", ["vector", "hybrid"])
def test_a_vector_side_that_has_died_is_refused_though_hybrid_still_ranks(make_library, name):
    built = make_library({"a.md": "Notes about work."}, vectors=True)
    for file in built.index.glob("*.vectors"):
        file.write_bytes(bytes(file.stat().st_size))
    library, (arm,) = Library(built.notes, built.index), arms.parse([name], Settings())
    assert library.order(Request("work", "hybrid"), 1)
    with pytest.raises(NotetuiError, match=f"Refusing to measure the arm {name}.*damaged"):
        arms.admit(arm, library)


@pytest.mark.parametrize("name", ["vector", "hybrid"])
def test_an_index_without_all_its_vectors_is_refused(make_library, name):
    library = make_library({"a.md": "Notes about work."}, vectors=True)
    text, arm = arms.parse(["text", name], Settings())
    arms.admit(arm, library)
    (library.notes / "b.md").write_text("Notes about travel.")
    library.sync(vectors=False)
    arms.admit(text, library)
    with pytest.raises(NotetuiError, match="Only 50% of the passages have vectors"):
        arms.admit(arm, library)


@pytest.mark.parametrize("cosine", [None, 0.0, float("nan")])
def test_a_vector_component_must_be_live(sample, cosine):
    page = sample.page(Request("oauth", rerank=False))
    assert arms.fault_in(page, reranked=False) is None
    assert "reranker" in arms.fault_in(page, reranked=True)
    dead = [replace(hit, components=replace(hit.components, vector=cosine)) for hit in page.hits]
    assert "without a vector component" in arms.fault_in(replace(page, hits=dead), reranked=False)
