import pytest

from notetui.errors import NotetuiError
from notetui.search.related import Unsaved

NOTES = {
    "hub.md": "[[bread]] [[Rye loaf]] [[STAFF]] [[baking/oven-notes]] [[b/Twin]] "
    "[see](deep/Far%20off.md) [[Nowhere]] [[hub]]",
    "bread.md": "Knead the dough and let it rise before baking.",
    "r.md": "# Rye loaf\n\nBake the sourdough at a high heat.",
    "s.md": "---\naliases: [Staff]\n---\nWho works on Mondays.",
    "o.md": "---\npermalink: baking/oven-notes\n---\nThe door sticks.",
    "a/Twin.md": "One.",
    "a/near.md": "Intro.\n\nIt is like [[Twin]] in every way.",
    "b/Twin.md": "Two.",
    "deep/Far off.md": "Back to [the hub](../hub.md).",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, vectors=True)


def ids(hits):
    return [hit.id for hit in hits]


def test_links_resolve_by_name_title_alias_permalink_and_path(library):
    found = library.related("hub.md")
    assert ids(found.links) == ["bread.md", "r.md", "s.md", "o.md", "b/Twin.md", "deep/Far off.md"]
    assert (found.unresolved, ids(found.backlinks)) == (["Nowhere"], ["deep/Far off.md"])


def test_a_name_that_two_notes_have_means_the_nearer_one(library):
    [backlink] = library.related("a/Twin.md").backlinks
    assert (backlink.id, backlink.line, backlink.kind) == ("a/near.md", 3, "note")
    assert ids(library.related("b/Twin.md").backlinks) == ["hub.md"]
    assert ids(library.related("o.md").backlinks) == ["hub.md"]


def test_similar_notes_leave_out_the_note_itself(library):
    similar = ids(library.related("bread.md", limit=3).similar)
    assert (similar[0], len(similar), "bread.md" in similar) == ("r.md", 3, False)


def test_without_vectors_the_links_remain_and_a_warning_says_why(make_library, write, one_model):
    library = make_library({"a.md": "[[b]]", "b.md": "two"})
    found = library.related("a.md")
    assert (found.similar, ids(found.links), found.warnings[0][:10]) == ([], ["b.md"], "Links only")
    library.sync()
    write(library.notes, {"c.md": "three"})
    library.sync(vectors=False)
    assert "This note has no vector" in library.related("c.md").warnings[0]


def test_the_suggested_notes_are_the_similar_ones_that_are_not_linked(library):
    found = library.related("bread.md")
    assert ids(found.suggested) == [id for id in ids(found.similar) if id != "hub.md"] != ids(found.similar)


def test_a_draft_has_neighbours_as_a_note_has(library):
    found = library.related(Unsaved("Baking sourdough bread, as in [[bread]] and [[Yeast]].", "Nowhere.md"), limit=3)
    assert (sorted(ids(found.similar)), ids(found.suggested)) == (["bread.md", "hub.md", "r.md"], ["r.md"])
    assert (ids(found.links), found.unresolved, ids(found.backlinks)) == (["bread.md"], ["Yeast"], ["hub.md"])


def test_a_draft_that_is_no_text_is_refused_with_the_cause(library):
    with pytest.raises(NotetuiError, match="empty"):
        library.related(Unsaved(" \n"))
    with pytest.raises(NotetuiError, match=r"a\.bin: not text"):
        library.related(Unsaved(b"\0\1" * 99, "a.bin"))


def test_a_draft_without_a_file_has_no_name_but_its_own_title(library):
    assert library.related(Unsaved("Words.")).title == ""
    assert ids(library.related(Unsaved("# Nowhere\n\nWords.")).backlinks) == ["hub.md"]


def test_a_similar_note_that_is_merely_the_nearest_is_no_match(library):
    is_match = {hit.id: hit.is_match for hit in library.related("bread.md").similar}
    assert (is_match["r.md"], is_match["s.md"]) == (True, False)
