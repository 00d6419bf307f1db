"""Tables of notes, what there is to filter by, and the neighbours of a draft."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("one_model")

NOTES = {
    "Dune.md": "---\ntype: book\nrating: 9\nauthor: [Herbert, '=Anderson']\n---\nSand, spice and worms. #scifi",
    "Emma.md": "---\ntype: book\nRating: 10\n---\nA comedy of matchmaking in a village.",
    "Ulysses.md": "---\ntype: book\n---\nOne day in Dublin.",
    "draft.md": "Pay the rent.",
}
DRAFT = "The desert planet has spice and giant worms, unlike [[Emma]]."


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, vectors=True)


@pytest.fixture
def run(cli, library):
    return lambda *arguments, **options: cli(*arguments, "--index", library.index, **options)


def test_a_table_is_sorted_by_a_property_and_has_the_columns_asked_for(run):
    done = run(
        "search", "--type", "book", "--sort", "rating:desc", "--columns", "Rating, author,tags", "--format", "csv"
    )
    assert done.out.splitlines() == [
        "path,title,Rating,author,tags",
        "Emma.md,Emma,10,,",
        'Dune.md,Dune,9,"Herbert, =Anderson",scifi',
        "Ulysses.md,Ulysses,,,",
    ]


def test_people_see_the_property_that_is_sorted_by(run):
    assert run("search", "--sort", "rating", "--columns", "type").out.startswith("  1 Dune  rating: 9  type: book\n")
    assert run("search", "dublin", "--columns", "type", "--format", "grep").out.endswith("Dublin.  type: book\n")


def test_a_warning_about_both_the_sort_and_its_column_is_printed_once(run):
    assert run("search", "--sort", "scheduled").err.count("No note has the property 'scheduled'") == 1


def test_a_property_that_no_note_has_is_named_with_the_nearest(run):
    for option, status in (("--columns", 0), ("--sort", 2)):
        done = run("search", "spice", option, "ratng", "--mode", "text")
        assert (done.status, "rating" in done.err) == (status, True)
    assert "--format csv" in run("search", "spice", "--columns", "rating", "-0").err


def test_describe_counts_what_there_is_to_filter_by(run, library):
    assert json.loads(run("describe", "--json").out) == {**library.overview(), "warnings": []}
    printed = run("describe").out
    assert (printed.startswith("4 notes, from "), "\nTypes\n      3  book\n" in printed) == (True, True)


def test_a_draft_gets_its_neighbours_from_a_file_or_from_standard_input(run, write, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"draft.md": DRAFT, "new.md": DRAFT}))
    for name in ("./draft.md", "new.md", "-"):
        found = json.loads(run("related", name, "--json", stdin=DRAFT).out)
        suggested = [hit["id"] for hit in found["suggested"]]
        assert (suggested[0], "Emma.md" in suggested, found["links"][0]["id"]) == ("Dune.md", False, "Emma.md")
    assert json.loads(run("related", "draft.md", "--json").out)["links"] == []
    assert "not linked: Dune.md" in run("related", "new.md").out
    paths = run("related", "new.md", "--format", "paths").out.splitlines()
    lists = [found[name] for name in ("similar", "links", "backlinks", "mentions")]
    assert sorted(paths) == sorted({hit["file"] for hits in lists for hit in hits if hit["is_match"]})
    assert "No indexed note" in run("related", "nowhere.md").err
