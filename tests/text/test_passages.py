import random
from datetime import datetime

import pytest

from notetui import sources
from notetui.note import Note, Section
from notetui.sources.markdown.flow import flow_of
from notetui.text.analyzer import analyze
from notetui.text.passages import Splitting, estimate_tokens, split
from notetui.text.wording import Wording

HOW = Splitting(230, True)


def note(text, **more):
    return Note("a.md", "a.md", "Title", text, datetime(2025, 1, 1), **more)


def prose(sentences):
    choose = random.Random(1).choice
    words = ["river", "stone", "lantern", "walked", "under", "quiet", "bridge", "seven", "morning"]
    return [f"{' '.join(choose(words) for _ in range(12))} word{n}." for n in range(sentences)]


@pytest.mark.parametrize("between", [" ", "\n", "\n\n"])
def test_every_word_is_in_a_passage_that_fits_the_model(between, embedder):
    text = between.join(prose(200))
    passages = split(note(text), HOW).passages
    assert [word for passage in passages for word in passage.text.split()[1:]] == text.split()
    assert max(len(embedder.tokens(passage.text)) for passage in passages) <= 256


def test_one_enormous_word_is_cut_and_not_dropped():
    assert sum(passage.text.count("x") for passage in split(note("x" * 20_000), HOW).passages) == 20_000


def test_a_passage_begins_with_the_title_and_stays_within_its_heading():
    text = "Some opening words about nothing much at all.\nTyres\nCheck the pressure before each long drive.\n"
    passages = split(note(text, sections=(Section(text.index("Tyres"), "Tyres"),)), HOW).passages
    assert [passage.text for passage in passages] == [
        "Title\nSome opening words about nothing much at all.",
        "Title\nTyres Check the pressure before each long drive.",
    ]


def test_an_edit_near_the_top_leaves_most_passages_as_they_were():
    sentences = prose(400)
    before, after = (
        {passage.key for passage in split(note("\n\n".join(each)), HOW).passages}
        for each in (
            sentences,
            ["A new first sentence that moves everything else along by a good few words.", *sentences],
        )
    )
    assert len(after - before) <= 3 < len(before)


def test_an_empty_note_is_its_title():
    assert [passage.text for passage in split(note(""), HOW).passages] == ["Title"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Call `a_*_b()` **now**", "Call a_*_b() now"),
        ("See [the docs](https://example.org/a_(b)) and [[Folder/Note|this]]", "See the docs and this"),
        ("```sh\nls *.py | wc -l # count\n```", "ls *.py | wc -l # count"),
        ("Open `http://localhost:80`\n\n    +------+", "Open http://localhost:80 + +"),
        ("- [x] done #home #chores", "done"),
        ("> quoted <br> https://example.org/x", "quoted"),
    ],
)
def test_markup_and_link_targets_cost_no_tokens(written, read):
    assert Wording(note(written, flow=flow_of(written))).of(0, len(written)) == read


TRAP = "When a program touches memory that is not loaded, the processor raises a trap."


@pytest.fixture
def cut(tmp_path):
    def cut(written, templated=(), name="Fault.md"):
        size = (tmp_path / name).write_bytes(written.encode())
        [read] = sources.read(sources.Source(tmp_path, name, size, 0))
        return split(read, HOW, templated)

    return cut


def texts(whole):
    return [passage.text for passage in whole.passages]


@pytest.mark.parametrize(
    "idle",
    [
        "---\n# References\n",
        "## Links\n### Books\n### Papers\n- \n## Later\n",
        "## Open\n```dataview\nTASK FROM #kernel WHERE !completed SORT created DESC LIMIT 10\n```\n",
        "## Cases\n![[Cases of all kinds of fault.base#Everything]]\n",
    ],
)
def test_unfilled_headings_and_queries_are_in_no_passage(cut, idle):
    assert texts(cut(f"{TRAP}\n\n{idle}")) == [f"Fault\n{TRAP}"]


def test_a_heading_with_filled_ones_below_it_is_kept(cut):
    assert texts(cut(f"## Unused\n## Causes\n### Memory\n{TRAP}")) == [f"Fault\nCauses Memory {TRAP}"]


def test_a_headline_of_org_is_an_entry_by_itself(cut):
    assert "Buy stamps" in texts(cut(f"* Kernel\n{TRAP}\n* Buy stamps\n", name="Fault.org"))[-1]


@pytest.mark.parametrize("written", ["## Source\nA talk\n\n## Cause\n{}", "## Cause\n{}\n\n## Source\nA talk"])
def test_a_few_words_go_with_their_neighbour(cut, written):
    [text] = texts(cut(written.format(TRAP)))
    assert TRAP in text
    assert "A talk" in text


def test_properties_are_embedded_but_for_bookkeeping_numbers_and_addresses(cut):
    properties = (
        "cast: ['[[Ada Quill]]', '[[people/Bo|Bo Finch]]']\nyear: 1982\nurl: https://example.org/a\ncssclass: wide"
    )
    assert texts(cut(f"---\n{properties}\ntags: [seen]\n---\n")) == ["Fault\ncast: Ada Quill, Bo Finch"]


def test_many_properties_leave_a_long_first_passage_as_it_was(cut):
    body = " ".join([TRAP] * 8)
    found = texts(cut(f"---\nsummary: How the kernel pages memory in from the disk when it must\n---\n{body}"))
    assert found == ["Fault\nsummary: How the kernel pages memory in from the disk when it must", *texts(cut(body))]


@pytest.mark.parametrize("name", ["2024-03-07.md", "Mar 7th, 2024.md", "Thursday, 7 March 2024.md", "20240307.md"])
def test_a_title_that_is_only_a_day_is_not_embedded(cut, name):
    assert texts(cut(TRAP, name=name)) == [TRAP]
    assert texts(cut("", name=name)) == [name.removesuffix(".md")]


@pytest.mark.parametrize("name", ["1984.md", "May.md", "2024-03-07 Dentist.md"])
def test_any_other_title_is(cut, name):
    assert texts(cut(TRAP, name=name)) == [f"{name.removesuffix('.md')}\n{TRAP}"]


def test_the_lines_of_a_template_change_the_texts_and_no_span(cut):
    written = f"## Gratitude\nWhat was the best part of your day?\n\n## Learning\nWhat did you learn today?\n\n{TRAP}\n"
    lines = {analyze(line).terms for line in written.splitlines()[:-1]}
    plain, templated = (cut(written, each, "2024-03-07.md") for each in ((), lines))
    assert texts(templated) == ["", TRAP]
    assert [(one.start, one.end) for one in templated.passages] == [(one.start, one.end) for one in plain.passages]
    assert not templated.is_hollow
    assert cut(written.replace(TRAP, ""), lines).is_hollow


def test_many_short_sections_make_passages_of_the_usual_size(cut):
    found = texts(cut("".join(f"## Word\nA thing or two {n % 9}\n" for n in range(400))))
    assert len(found) > 5
    assert max(map(estimate_tokens, found)) < HOW.size * 1.1
