"""Templates, their lines and empty notes count for little, and knowing them embeds next to nothing again."""

import json

import pytest

from notetui.library import Library
from notetui.search.results import Request
from notetui.store import boilerplate

pytestmark = pytest.mark.usefixtures("one_model")

DAY = "## Gratitude\nWhat am I thankful for today?\n\n"
DAY += "## Highlights\nWhat happened today?\n\n{}\n\n- [ ] Meditate\n## Exercise\n"
ENTRIES = [
    "Went skiing on fresh powder and took the chairlift up.",
    "Sorted the tax receipts into envelopes.",
    "Planted onions and garlic behind the shed.",
    "The dentist filled a molar.",
]
DIARY = {f"2024-01-0{n}.md": DAY.format(entry) for n, entry in enumerate([*ENTRIES, ""], 1)}
NOTES = {
    "Slopes.md": "Wax the skis before the season. Carving in deep snow needs the weight further back.",
    "Fitness.md": "My exercise plan is three sessions a week: squats, deadlifts and a short jog round the park.",
    "Stoics.md": "Seneca holds that gratitude is owed for a gift, and that one who is thankful has half repaid it.",
    "Breath.md": "To meditate, sit still for ten minutes and count each breath as it leaves, starting again at ten.",
    "Ledgers.md": "Enter each sale twice, as a debit and as a credit, and balance the accounts at the month's end.",
    "Accounting.md": "---\ntags: [work]\ncreated: 2024-01-01\n---\n# Accounting\n",
    "Tides.md": "---\ncategory: '[[Books]]'\nauthor: '[[Ada Quill]]'\n---\n",
    "Rated.md": "---\nrating: 8\n---\n",
    "Books.md": "",
    "Ada Quill.md": "",
    "Home.md": "Start here.\n```dataview\nTABLE squats FROM #training SORT squats\n```\n",
    "work/TEMPLATES/Book.md": "---\ncategory: '[[Books]]'\nauthor:\n---\nWho wrote this book?",
}


@pytest.fixture(scope="module")
def vault(build):
    return build({**DIARY, **NOTES}, vectors=True)


def ids(library, clause):
    text = library.search(Request("")).text
    return sorted(map(text.catalogue.id_of, text.notes.rows(clause(text))))


def keys(library):
    return library.search(Request("")).text.catalogue.keys_by_id()


def test_an_empty_note_has_no_text_but_its_title_and_no_property_but_bookkeeping(vault):
    assert ids(vault, lambda _: boilerplate.empty()) == ["Accounting.md", "Ada Quill.md", "Books.md"]


@pytest.mark.parametrize(
    ("file", "key"),
    [("templates.json", "folder"), ("plugins/templater-obsidian/data.json", "templates_folder")],
)
def test_templates_lie_where_obsidian_is_told_or_in_a_folder_of_that_name(make_library, write, file, key):
    library = make_library({"v/.obsidian/app.json": "{}", "v/Forms/a.md": "a", "Templates/b.md": "b", "c.md": "c"})
    assert ids(library, lambda text: text.boilerplate.templates) == ["Templates/b.md"]
    write(library.notes, {f"v/.obsidian/{file}": json.dumps({key: "/Forms/"})})
    library.sync(vectors=False)
    assert ids(library, lambda text: text.boilerplate.templates) == ["Templates/b.md", "v/Forms/a.md"]
    for broken in ("{", "[]", json.dumps({key: ""}), json.dumps({key: 3})):
        write(library.notes, {f"v/.obsidian/{file}": broken})
        library.sync(vectors=False)
        assert ids(library, lambda text: text.boilerplate.templates) == ["Templates/b.md"]


def test_a_diary_entry_is_nearer_to_its_subject_than_to_other_entries(vault):
    assert vault.related("2024-01-01.md").similar[0].id == "Slopes.md"


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("being thankful", "Stoics.md"),
        ("meditation", "Breath.md"),
        ("bookkeeping", "Ledgers.md"),
        ("books by Ada Quill", "Tides.md"),
    ],
)
def test_by_meaning_a_template_and_an_empty_note_give_way(vault, ask, query, wanted):
    assert ask(vault, query, "vector").ids[0] == wanted


def test_a_line_that_becomes_a_templates_costs_only_the_vectors_of_its_few_notes(make_library, write, tmp_path):
    first, last = dict(list(DIARY.items())[:3]), dict(list(DIARY.items())[3:4])
    library = make_library({**first, "Slopes.md": NOTES["Slopes.md"]}, True)
    before = keys(library)
    write(library.notes, last)
    assert library.sync().embedded == 4
    fresh = Library(library.notes, tmp_path / "fresh")
    fresh.sync(vectors=False)
    assert keys(library) == keys(fresh)

    write(library.notes, {"2024-02-01.md": DAY.format("Mended the gate.")})
    assert library.sync().embedded == 1
    assert library.doctor().ok

    for name in (*last, "2024-02-01.md"):
        (library.notes / name).unlink()
    library.sync(vectors=False)
    assert keys(library) == before


@pytest.mark.parametrize("mode", ["text", "hybrid"])
@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("exercise", "Fitness.md"),
        ("gratitude", "Stoics.md"),
        ("thankful", "Stoics.md"),
        ("meditate", "Breath.md"),
        ("squats", "Fitness.md"),
        ("books by Ada Quill", "Tides.md"),
        ("Ada Quill", "Ada Quill.md"),
        ("accounting", "Accounting.md"),
    ],
)
def test_by_words_boilerplate_counts_for_little_and_an_empty_note_is_found_by_its_name(vault, ask, mode, query, wanted):
    assert ask(vault, query, mode).ids[0] == wanted


def test_the_words_of_a_template_and_of_a_query_are_still_found(vault, ask):
    assert sorted(ask(vault, "gratitude").ids) == [*DIARY, "Stoics.md"]
    assert ask(vault, "squats").ids == ["Fitness.md", "Home.md"]


def test_the_explanation_says_that_a_note_gave_way(vault, explain):
    assert explain(vault, Request("bookkeeping"), "Accounting.md").gives_way
    assert not explain(vault, Request("bookkeeping"), "Ledgers.md").gives_way
