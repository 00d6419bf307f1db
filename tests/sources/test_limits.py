"""Inputs on which a reader that is worse than linear would never finish."""

import pytest

from notetui.sources.markdown import commonmark
from notetui.sources.markdown.front_matter import MAX_PROPERTIES
from notetui.sources.metadata import MAX_ITEMS, MAX_TAGS
from notetui.sources.org import outline
from notetui.sources.source import MAX_NOTE_BYTES


def test_a_note_at_the_limit_on_one_line_is_read_to_its_last_word(folder):
    text = ("word " * (MAX_NOTE_BYTES // 5))[:-6] + "finale"
    prose = folder.note(text).prose
    assert (len(prose), prose[-6:]) == (MAX_NOTE_BYTES, "finale")


@pytest.mark.parametrize("name", ["a.md", "a.org"])
@pytest.mark.parametrize(
    "unit", ["[", "[[a", "[a](", "(", "`a ``", "*a ", "<a ", "<!--", "#[[", "{{", "> ", " ", ":PROPERTIES:\n"]
)
def test_marks_that_open_and_never_close_are_only_text(folder, name, unit):
    run = unit * 20_000
    note = folder.note(f"# {run}\n\n- [fact] {run}\n\n* {run}\n\n[[Last]]", name)
    assert note.links[-1] == "Last"


@pytest.mark.parametrize("leaf", ["x", "[]"])
def test_yaml_that_multiplies_itself_is_cut_off(folder, leaf):
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    reading = folder.read(f"---\ntitle: Laughs\na0: &a0 {leaf}\n{levels}---\nbody")
    assert (reading.note.title, reading.note.prose.strip()) == ("Laughs", "body")
    assert len(reading.note.properties) <= MAX_PROPERTIES
    assert "too large" in reading.warning


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Deep\na: " + "[" * 20_000 + "]" * 20_000 + "\n---",
        "---\ntitle: Deep\na: &a [*a]\n---",
        '+++\ntitle = "Deep"\na = ' + "[" * 20_000 + "\n+++",
        '+++\ntitle = "Deep"\n' + "a." * 20_000 + "a = 1\n+++",
    ],
    ids=["yaml", "yaml that holds itself", "toml", "toml key"],
)
def test_bottomless_front_matter_is_read_line_by_line(folder, front):
    reading = folder.read(f"{front}\nbody")
    assert (reading.note.title, reading.note.prose.strip()) == ("Deep", "body")
    assert "line by line" in reading.warning


def test_tags_past_the_limit_stay_prose(folder):
    reading = folder.read(" ".join(f"#t{n}" for n in range(MAX_TAGS + 5)))
    assert len(reading.note.tags) == MAX_TAGS
    assert reading.warning == "more than 1,000 tags; the rest are searched as plain text"


def test_observations_past_the_limit_stay_prose(folder):
    reading = folder.read("- [fact] one\n" * MAX_ITEMS + "- [fact] finale")
    assert (len(reading.note.items), reading.note.prose[-6:]) == (MAX_ITEMS, "finale")
    assert "more than 20,000 observations" in reading.warning


def test_org_markup_past_the_limit_stays_prose(folder, monkeypatch):
    monkeypatch.setattr(outline, "MAX_MARKS", 3)
    reading = folder.read("#+name: a\n" * 4, "a.org")
    assert reading.note.prose.strip() == "#+name: a"
    assert "too much markup" in reading.warning


def test_markdown_past_the_limit_stays_prose(folder, monkeypatch):
    monkeypatch.setattr(commonmark, "_PIECE", 100)
    monkeypatch.setattr(commonmark, "MAX_EVENTS", 50)
    reading = folder.read("- **é**\n" * 100 + "finale")
    assert (reading.note.prose[:2], reading.note.prose[-14:]) == ("é\n", "- **é**\nfinale")
    assert reading.note.prose.count("\n") == 100
    assert "too much markup" in reading.warning


@pytest.mark.parametrize(
    "text",
    [
        "## é\n\n- a\n  - *b*\n\n```\n# c\n\nd\n```\n" * 30,
        "- é\n  - b\n" * 50,
        "````\n" + "# *é*\n" * 99 + "````\n*a*",
        "é b " * 99 + "c",
    ],
    ids=["blocks", "one list", "one fence", "one line"],
)
def test_a_long_note_reads_the_same_in_pieces(folder, monkeypatch, text):
    whole = folder.note(text)
    monkeypatch.setattr(commonmark, "_PIECE", 100)
    note = folder.note(text)
    assert (note.prose, note.inlines, note.sections) == (whole.prose, whole.inlines, whole.sections)
