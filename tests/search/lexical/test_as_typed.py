"""The word as typed comes first, and whatever matches by one way of asking matches by the others."""

import pytest

NOTES = {
    "ads.md": "The marketing plan is late.",
    "stalls.md": "Two markets open on Saturday, says the market plan.",
    "both.md": "Marketing is not for me.\n\nA stall needs a market plan.",
    "Hospitality.md": "Hospitality means making guests welcome.",
    "visit.md": "Park behind the hospital and take the lift to the third floor.",
    "job.md": "Send the agency my résumé, with two references and a short letter.",
    "lessons.md": "Lessons resume soon.",
    "Property.md": "One property of the properties, and properties again.",
    "Properties.md": "A long page, that has many other words in it.",
    "linked.md": "about:: We sail with [the club](https://example.org/a) often\n\n- Sailing, that is.",
    "book.md": "A book from O'Reilly. Use SELECT * FROM t now.",
    "ru.md": "- [ ] Купить новые книги",
    "code.md": "Files come from githubusercontent.",
    **{f"hub{n}.md": "It is on GitHub." for n in range(5)},
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('"marketing"', "ads both"),
        ('"market"', "both stalls"),
        ("market -marketing", "stalls"),
        ('"marketing plan"', "ads"),
        ('"market plans"', "both stalls"),
        ('plan -"marketing plan"', "both stalls"),
        ('line:("marketing" plan)', "ads"),
        ('"sail with the club often"', "linked"),
        ('title:"hospital"', ""),
        ('match-case:"SELECT * FROM"', "book"),
        ("line:(oreilly book)", "book"),
        ("task:книга", "ru"),
        ("line:(книга NEAR/1 купить)", "ru"),
    ],
)
def test_the_notes_that_match(library, ask, query, found):
    assert sorted(ask(library, query).ids) == [f"{name}.md" for name in found.split()]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("hospital", ["visit.md", "Hospitality.md"]),
        ("hospitality", ["Hospitality.md", "visit.md"]),
        ("properties", ["Properties.md", "Property.md"]),
        ("résumé", ["job.md", "lessons.md"]),
    ],
)
def test_the_word_as_typed_beats_another_with_its_stem(library, ask, query, ids):
    assert ask(library, query).ids == ids


@pytest.mark.parametrize(("query", "word"), [("oreilly", "O'Reilly"), ('"markets" +Saturday', "markets")])
def test_what_matches_is_marked(library, ask, query, word):
    hit = ask(library, query).top
    assert word in [hit.snippet[start:end] for start, end in hit.highlights]


def test_a_common_word_is_not_taken_for_the_beginning_of_a_rare_one(library, ask):
    assert ask(library, "github").understood == "rank by github"
