"""One search stays on its snapshot, whatever is published meanwhile."""

import gc
import weakref

from notetui.search.results import MODES, Request, View


def test_every_ranking_of_a_search_keeps_to_the_notes_that_it_began_with(make_library, one_model):
    library = make_library({"a.md": "Apples keep in a cool loft.", "b.md": "Pears ripen indoors."}, vectors=True)
    search = library.search(Request("apples", "text"))
    (library.notes / "a.md").unlink()
    (library.notes / "c.md").write_text("Apples, apples and more apples.")
    library.sync()

    firsts = [search.page(View(mode), 1, 10).hits[0].id for mode in MODES if mode != "vector"]
    assert firsts == ["a.md", "a.md"]
    assert "c.md" not in dict(search.order(View("vector"), 10))
    assert search.note("a.md").text == "Apples keep in a cool loft."
    assert library.explain(search, View("hybrid"), "a.md").ranks["text"] == 1
    assert library.page(Request("apples")).hits[0].id == "c.md"


def test_the_panes_of_one_query_share_a_search(sample):
    assert len({sample.search(Request("oauth", mode)) for mode in MODES}) == 1


def test_a_notice_has_a_kind_and_its_advice_to_index_stands_apart(make_library, one_model):
    library = make_library({"a.md": "Apples"})
    answer = library.search(Request("apples")).answer(View("hybrid"))
    [notice] = answer.notices
    assert (answer.view.mode, notice.kind) == ("text", "text_only")
    assert "notetui index" in str(notice)
    assert "notetui index" not in notice.text


def test_a_search_is_freed_without_waiting_for_the_collector(make_library):
    library = make_library({"a.md": "Apples keep in a cool loft. #fruit"})
    gc.disable()
    try:
        search = library.search(Request("cool apples tag:fruit", "text"))
        assert search.page(View("text"), 1, 10).total == 1
        [branch] = search.by_words.branches
        parts = list(
            map(weakref.ref, (search, search.words, branch, search._matchers[0].filters, search.finder._matcher))
        )
        del search, branch
        library.forget()
        assert [part() for part in parts] == [None] * len(parts)
    finally:
        gc.enable()
