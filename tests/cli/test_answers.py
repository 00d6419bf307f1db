"""The command line, as a pipe or an assistant uses it."""

import json
import re

import pytest


@pytest.fixture
def run(cli, sample, one_model):
    return lambda *arguments: cli(*arguments, "--notes", sample.notes, "--index", sample.index, "--no-sync")


def test_passages_prints_within_its_budget_and_as_json(run):
    printed = run("passages", "keep", "slugs", "away", "--budget", 900)
    assert (printed.status, printed.out.startswith("garden/Slugs.md:"), len(printed.out) <= 900) == (0, True, True)
    found = json.loads(run("passages", "keep slugs away", "--budget", 900, "--json").out)
    assert (found["verdict"], found["passages"][0]["text"] in printed.out) == ("match", True)
    assert "garden/" not in run("passages", "keep slugs away", "--path", "work").out


def test_passages_says_when_nothing_answers(run):
    printed = run("passages", "how are church bells tuned")
    assert (printed.status, printed.out, "Nothing in the notes seems to answer" in printed.err) == (1, "", True)


@pytest.mark.parametrize("mode", ["hybrid", "vector"])
@pytest.mark.parametrize("form", [["--format", "paths"], ["--format", "grep"], ["--format", "csv"], ["-0"]])
def test_a_pipe_gets_no_filler_unless_it_asks(run, mode, form):
    def count(*arguments):
        done = run("search", *form, "--mode", mode, *arguments)
        return done.status, max(len(re.findall("[\n\0]", done.out)) - ("csv" in form), 0)

    assert count("sourdough") == (0, json.loads(run("search", "sourdough", "--mode", mode, "--json").out)["matches"])
    assert (count("sourdough")[1] < 10, count("sourdough", "--no-only-matches")) == (True, (0, 10))
    assert count("how are church bells tuned") == (1, 0)


@pytest.mark.parametrize("form", ["paths", "grep"])
def test_a_pipe_gets_every_match_and_the_paging_options_only_limit_them(cli, make_library, form):
    library = make_library({f"{n:04}.md": "The heron waits." for n in range(1010)})

    def lines(*options):
        return cli("search", "heron", "--mode", "text", "--format", form, "--index", library.index, *options)

    every = lines().out.splitlines()
    assert len(set(every)) == 1010
    assert lines("--limit", 1005).out.splitlines() == every[:1005]
    assert lines("--page-size", 3, "--page", 2).out.splitlines() == every[3:6]
    assert lines("--page", 2).out.splitlines() == every[10:20]
    assert ((past := lines("--page", 500)).status, "the last is 101" in past.err) == (1, True)


def test_people_see_the_filler_under_one_rule(run):
    done = run("search", "kimchi")
    above, below = done.out.split("─── nearest others ───\n")
    ranks = [re.findall(r"^ *(\d+) \S.*  \d\.\d\d", part, re.MULTILINE) for part in (above, below)]
    assert [*ranks[0], *ranks[1]] == [str(n) for n in range(1, 11)]
    page = json.loads(run("search", "kimchi", "--json").out)
    assert re.findall(r"^    (.*):\d+  ", done.out, re.MULTILINE) == [hit["id"] for hit in page["hits"]]
    assert int(ranks[0][-1]) == max(hit["rank"] for hit in page["hits"] if hit["is_match"])
    assert re.fullmatch(f"{page['matches']} match(es)?.\n", done.err)
    assert run("search", "kimchi", "--page", 2).out.startswith("───")


def test_only_matches_counts_and_pages_what_is_left(run):
    every, left = (
        json.loads(run("search", "water the tomatoes in summer", "--mode", "text", "--json", *more).out)
        for more in ([], ["--only-matches", "--sort", "newest"])
    )
    assert 0 < left["total"] == len(left["hits"]) < every["total"]
    either = json.loads(run("search", "kimchi OR mortgage OR slugs", "--only-matches", "--json").out)
    assert {"cooking/Kimchi.md", "garden/Slugs.md"} <= {hit["path"] for hit in either["hits"]}


def test_no_query_with_a_sort_or_a_filter_lists_notes(run, sample):
    for query in ([], [""]):
        listed = json.loads(run("search", *query, "--sort", "oldest", "--json").out)
        dates = [hit["date"] for hit in listed["hits"]]
        assert (listed["total"], dates) == (sample.status().notes, sorted(dates))
    assert set(run("search", "--path", "money", "--format", "paths").out.split("/")[-2:-1]) == {"money"}
    assert (run("search").status, "--sort" in run("search").err) == (2, True)


@pytest.mark.parametrize("words", [("-n", "2"), ("-n2",), ("-2",)])
def test_what_looks_like_another_programs_option_is_pointed_out(run, words):
    assert f"There is no option {words[0]}" in (said := run("search", "tomatoes", *words, "--mode", "text").err)
    assert "--limit" in said
    assert "no option" not in run("search", "tomatoes", "-slugs", "--mode", "text").err
