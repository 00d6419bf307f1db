import pytest

from notetui.sources.source import Source

ID = "64f1c2aa-1b2c-4d5e-8f90-123456789abc"
OTHER = ID.replace("abc", "def")
JOURNAL = "journals/2025_03_01.md"


def block(words, id=ID):
    return f"- Before\n- {words}\n  id:: {id}\n  price:: 6\n\t- A child\n"


def prose(library):
    return library.note(JOURNAL).prose.strip()


@pytest.mark.parametrize("reference", ["(({}))", "{{{{embed (({}))}}}}"])
def test_a_reference_reads_as_its_block_and_links_to_its_page(make_library, ask, reference):
    library = make_library({"pages/orchard.md": block("Order **pears**"), JOURNAL: f"- Agreed: {reference.format(ID)}"})
    assert prose(library) == "Agreed: Order pears"
    assert set(ask(library, "pears").ids) == {"pages/orchard.md", JOURNAL}
    assert library.note(JOURNAL).links == ("pages/orchard",)


def test_it_follows_its_block_through_an_edit_a_removal_and_a_return_elsewhere(make_library, write):
    library = make_library({"pages/a.md": block("Pears"), JOURNAL: f"- (({ID}))"})
    for files, words in [
        ({"pages/a.md": block("Plums")}, "Plums"),
        ({"pages/a.md": "- Nothing"}, f"(({ID}))"),
        ({"pages/b.org": f"* Figs\n:PROPERTIES:\n:id: {ID}\n:END:\n"}, "Figs"),
    ]:
        write(library.notes, files)
        library.sync(vectors=False)
        assert prose(library) == words


def test_a_label_stays_and_references_that_loop_end(make_library):
    pages = {"pages/a.md": block(f"A (({OTHER}))"), "pages/b.md": block(f"B (({ID}))", OTHER)}
    library = make_library({**pages, JOURNAL: f"- (({ID})) `(({ID}))` [see]((({OTHER})))"})
    assert prose(library) == f"A B A (({ID})) see"
    assert set(library.note(JOURNAL).links) == {"pages/a", "pages/b"}


def test_nothing_is_quoted_from_a_page_that_is_ignored(make_library):
    library = make_library({".notetuiignore": "diary.md", "pages/diary.md": block("Secret"), JOURNAL: f"- (({ID}))"})
    assert prose(library) == f"(({ID}))"


def test_a_missing_block_is_looked_for_again_only_when_a_file_with_ids_changes(make_library, write, monkeypatch):
    library = make_library({JOURNAL: f"- (({ID}))", "pages/a.md": "- Nothing"})
    opened, note_bytes = [], Source.note_bytes
    monkeypatch.setattr(Source, "note_bytes", lambda self: opened.append(self.path) or note_bytes(self))
    write(library.notes, {"pages/b.md": "- No id here"})
    library.sync(vectors=False)
    library.sync(vectors=False)
    assert set(opened) == {"pages/b.md"}
    write(library.notes, {"pages/b.md": block("Figs")})
    library.sync(vectors=False)
    assert prose(library) == "Figs"
