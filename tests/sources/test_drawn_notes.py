"""Notes that are drawn at random, so that what they should read as is known."""

import json
import re
from contextlib import suppress
from datetime import datetime
from itertools import count

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from notetui.sources.dates import AmbiguousDate, parse_date

quick = settings(max_examples=60)

# Each @ becomes a word of its own.
MARKDOWN = (
    ["@", "*@*", "**@ @**", "==@==", "~~@~~", "`@`", "[@](https://a.b)", "[[a|@]]", "![@](a.png)@", "<b>@</b>", "#@"],
    [
        "{}",
        "## {}",
        "{}\n---",
        "- {}\n  - {}",
        "1. {}",
        "- [ ] {}",
        "> {}\n> {}",
        "> [!tip] {}",
        "```\n{}\n```",
        "@:: {}",
    ],
)
ORG = (
    ["@", "*@*", "/@ @/", "=@=", "~@~", "[[https://a.b][@]]", "[[@]]"],
    ["{}", "** {}", "** TODO {} :a:", "- {}\n  - {}", "- [X] {}", "| {} | {} |", "#+begin_src\n{}\n#+end_src", ": {}"],
)
PLAIN = (["@", "*@*", "#@"], ["{}", "@ {}\n----", "- {}\n  - {}", "[ ] {}"])


def words_by_line(text):
    return [re.findall(r"\bw\d+\b", line) for line in text.split("\n")]


@pytest.mark.parametrize(("path", "markup"), [("a.md", MARKDOWN), ("a.org", ORG), ("a.txt", PLAIN)])
@quick
@given(data=st.data())
def test_every_word_is_read_whole_and_on_its_own_line(reused_folder, path, markup, data):
    inlines, blocks = map(st.sampled_from, markup)
    line, numbers = st.lists(inlines, min_size=1, max_size=4).map(" ".join), count()
    drawn = [block.format(data.draw(line), data.draw(line)) for block in data.draw(st.lists(blocks, max_size=6))]
    text = re.sub("@", lambda _: f"w{next(numbers)}", "\n\n".join(["Opening.", *drawn]))
    assert words_by_line(reused_folder.note(text, path).prose) == words_by_line(text)


VALUES = st.text("aé1 :#-'\",[]{}&*!|>%@", min_size=1, max_size=12).map(lambda text: " ".join(f"v{text}".split()))
WRITERS = {
    "yaml": lambda tree: f"---\n{yaml.safe_dump(tree, allow_unicode=True)}---\n",
    "flow": lambda tree: f"---\n{yaml.safe_dump(tree, default_flow_style=None)}---\n",
    "json": lambda tree: f"---\n{json.dumps(tree)}\n---\n",
    "toml": lambda tree: "".join(["+++\n", *(f"{key} = {json.dumps(tree[key])}\n" for key in tree), "+++\n"]),
}


@pytest.mark.parametrize("syntax", WRITERS)
@quick
@given(tree=st.dictionaries(st.sampled_from("abc"), VALUES | st.lists(VALUES, min_size=1, max_size=3), min_size=1))
def test_front_matter_reads_as_a_program_wrote_it(reused_folder, syntax, tree):
    note = reused_folder.note(WRITERS[syntax](tree) + "words")
    pairs = [(key, each) for key, value in tree.items() for each in ([value] if isinstance(value, str) else value)]
    assert (sorted(note.properties), note.prose.strip()) == (sorted(pairs), "words")


@quick
@given(
    moment=st.datetimes(datetime(1900, 1, 1), datetime(2099, 1, 1)),
    day=st.sampled_from(["%Y-%m-%d", "%Y_%m_%d", "%Y%m%d", "%d %B %Y", "%A, %b %d, %Y", "%d-%b-%Y", "%Y年%m月%d日"]),
    time=st.sampled_from([" %H:%M", " %I:%M %p", "T%H:%M:00"]),
)
def test_a_date_reads_as_it_was_written_in_a_property_or_a_name(reused_folder, moment, day, time):
    assert parse_date(moment.strftime(day + time)) == moment.replace(second=0, microsecond=0)
    assert reused_folder.note("", moment.strftime(f"Call {day}.md")).date.date() == moment.date()


@quick
@given(st.lists(st.sampled_from([*"0123-/.: ,+tz", "2024", "31", "feb", "pm", "9" * 9, "年"])).map("".join))
def test_any_text_is_a_date_or_none_or_ambiguous(text):
    with suppress(AmbiguousDate):
        date = parse_date(text)
        assert date is None or (date.tzinfo is None and 999 <= date.year <= 3000)
