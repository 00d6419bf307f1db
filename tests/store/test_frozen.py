"""An index made by an earlier release opens whole."""

import shutil
from pathlib import Path

import pytest

from notetui.library import Library
from notetui.store.manifest import FORMAT

INDEXES = Path(__file__).parents[2] / "indexes"


@pytest.fixture(params=range(1, FORMAT + 1))
def frozen(request, tmp_path):
    return shutil.copytree(INDEXES / f"format-{request.param}", tmp_path / "frozen")


def test_it_answers_in_every_ranking_without_its_notes(frozen, ask):
    library = Library(index=frozen / "index")
    assert ask(library, "TH-2210").ids == ask(library, "title:cooker").ids == ["Oven.md"]
    assert ask(library, "tag:food [status:tried] after:2025-03 path:Rye.md").top.title == "Rye loaf"
    assert ask(library, "category:method").top.context == "for the crust"
    assert ask(library, "platform:claude").ids == ["conversations.json#c1"]
    for mode in ("vector", "hybrid"):
        page = ask(library, "trimming flower bushes", mode)
        assert (page.ids[0], page.vector_coverage, page.total) == ("garden/roses.org", 1, 4)
    assert [hit.id for hit in library.related("Oven.md").backlinks] == ["Rye.md"]


def test_its_vectors_are_reused_when_its_notes_have_moved(frozen):
    library = Library(frozen / "notes", frozen / "index", moving=True)
    assert library.rebuild().embedded == 0
    assert library.doctor().ok
