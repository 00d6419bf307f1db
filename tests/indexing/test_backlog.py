"""Which notes get their vectors first."""

from datetime import datetime

import pytest

from notetui.indexing.embedding import Backlog
from notetui.indexing.events import Progress
from notetui.note import Note
from notetui.search.results import Request
from notetui.sources.flows import plain_draft
from notetui.text.passages import opening

NOTES = {
    f"{n}.md": f"---\ndate: 2025-01-{n + 1:02}\n---\nEntry {n} is on {'owls' if n < 2 else 'tax'}." for n in range(9)
}


@pytest.fixture(scope="module")
def snapshot(build):
    return build(NOTES)._reader.snapshot()


def numbers(texts):
    return "".join(text[0] for _, text in texts)


def test_the_newest_notes_come_first(snapshot):
    assert numbers(Backlog(snapshot, set(snapshot.text.catalogue.keys), tuple).passages(range(9))) == "876543210"


@pytest.mark.parametrize(("stage", "rest"), [("passages", "1065432"), ("openings", "106543210")])
def test_the_hits_of_a_search_go_before_whatever_is_left(snapshot, stage, rest):
    hits = []
    texts = getattr(Backlog(snapshot, set(snapshot.text.catalogue.keys), lambda: hits), stage)(range(9))
    assert numbers([next(texts), next(texts)]) == "87"
    hits += ["1.md", "gone.md", "0.md"]
    assert numbers(texts) == rest


@pytest.mark.usefixtures("one_model")
def test_a_search_spends_its_moment_of_embedding_on_its_own_hits(make_library, ask, monkeypatch):
    monkeypatch.setattr("notetui.indexing.embedding.BUDGET", 600)
    library, order = make_library(NOTES), []
    stream = library._models.embedder().stream
    monkeypatch.setattr(
        library._models.embedder(), "stream", lambda texts, **_: stream(order.append(each) or each for each in texts)
    )
    assert library.refresh(vectors=True, request=Request("owls")) == []
    assert numbers(order) == "018765432"


@pytest.mark.usefixtures("one_model")
def test_meaning_counts_for_less_while_notes_have_only_their_openings(make_library, monkeypatch):
    monkeypatch.setattr("notetui.indexing.embedding._MUCH", 5)
    library, weights = make_library(NOTES), {}

    def listen(event):
        if isinstance(event, Progress) and event.stage != "openings":
            weights.setdefault(event.stage, library.search(Request("owls")).fused.settings.vector)

    library.listener = listen
    library.sync()
    usual = library.settings.ranking.vector
    assert weights == {"passages": pytest.approx(0.4 * usual), "graph": usual}


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Rye", "The rye is in the oven, (still) warm.", "Rye oven still warm"),
        ("It", "", "It"),
        ("Pears", "quince " * 5 + "medlar " + "x" * 30, "Pears quince medlar"),
        ("茶", "绿茶不要用开水泡" * 9, "茶 绿茶不要用开水泡"),
    ],
)
def test_an_opening_is_the_first_words_that_say_something(title, text, expected):
    note = Note("a.md", "a.md", title, text, datetime(2025, 1, 1), flow=plain_draft(text).flow())
    assert opening(note, 30) == expected
