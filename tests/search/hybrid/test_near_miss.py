"""The verdict on a query that has a word that no note has."""

import pytest

from notetui.text import languages


@pytest.mark.parametrize(
    "query", ["flaky tests in flutter", "how do I compost with bokashi", "schema migrations in cassandra"]
)
def test_a_subject_that_the_notes_lack_makes_a_near_miss(sample, ask, query):
    assert ask(sample, query, "hybrid").verdict == ask(sample, query, "vector").verdict == "weak"
    assert ask(sample, query.rsplit(" ", 2)[0], "hybrid").verdict == "match"


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("restoring a corroded frying pan", "cooking/Cast iron care.md"),
        ("feline refusing meals", "conversations/2026/02-february/conv_20260203_193000_cat.json"),
        ("how do I feed the sourdugh", "cooking/Sourdough.md"),
        ("bleeding radia", "house/Bleeding radiators.md"),
        ("ssh -N -L 9999:localhost:80 buildbox", "shell/SSH tunnels.md"),
    ],
)
def test_other_words_a_slip_half_a_title_and_a_pasted_command_are_matches(sample, ask, query, path):
    page = ask(sample, query, "hybrid")
    assert (page.top.path, page.verdict) == (path, "match")


def test_a_tiny_folder_keeps_a_question_that_is_mostly_in_other_words(make_library, sample, ask, one_model):
    claim = sample.file("travel/Delayed flight claim.md").read_text()
    library = make_library({"claim.md": claim, "tea.md": "Steep it for two minutes."}, vectors=True)
    assert ask(library, "compensation when a plane is held up", "hybrid").verdict == "match"


def test_a_name_is_said_less_often_than_an_everyday_word():
    assert languages.times_said("kubernetes") == 0 < languages.times_said("zürich's") < languages.times_said("faulty")


@pytest.mark.parametrize(
    "query",
    [
        *("INC-9999", "inc2292", "INC 9999", "INC-2292 postmortem", "what caused incident INC-9999", "#9999"),
        *(
            "CVE-2031-1234",
            "refresh_token_ttl_days",
            "getSessionCookie",
            "auth/refresh.py",
            "10.9.8.7",
            "deadbeef42",
        ),
    ],
)
def test_an_identifier_that_no_note_has_is_no_match(sample, ask, query):
    assert ask(sample, query, "hybrid").verdict == ask(sample, query, "vector").verdict == "weak"
    assert ask(sample, query, "hybrid", only_matches=True).ids == []


@pytest.mark.parametrize("query", ["INC-2340", "inc2340", "INC 2340", "what caused INC-2340", "INC-2340 INC-9999"])
def test_an_identifier_that_a_note_has_is_a_match(sample, ask, query):
    page = ask(sample, query, "hybrid")
    assert ("INC-2340 Checkout timeouts" in [hit.title for hit in page.hits[:2]], page.verdict) == (True, "match")
