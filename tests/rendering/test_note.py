import json
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from notetui.note import Section
from notetui.rendering.document import RowPosition
from notetui.rendering.note import RenderedNote
from notetui.rendering.rows import width_of


def runs(document, width):
    return [list(row.runs()) for _, row in document.rows_from(RowPosition(), width)]


def drawn(note, width=40):
    """Without the title and the row below it."""
    return ["".join(run.text for run in row).rstrip() for row in runs(RenderedNote(note), width)][2:]


def inks(note):
    return {run.text.strip(): run.ink for row in runs(RenderedNote(note), 80) for run in row if run.ink and run.text}


def test_markup_becomes_inks(read):
    note = read("# Top\n\n## Part\n\n### Less\n\n**b** *i* ~~s~~ ==h== `c` [[Other|label]] #tag")
    assert drawn(note) == ["Part", "", "Less", "b i s h c label #tag"]
    assert inks(note) == {
        "Top": "title",
        "Part": "heading",
        "Less": "subheading",
        "b": "bold",
        "i": "italic",
        "s": "strike",
        "h": "highlight",
        "c": "code",
        "label": "link",
        "#tag": "accent",
    }


def test_lists_and_tasks_wrap_under_their_words(read):
    note = read("- one two three\n  - four five\n\n12. six seven eight\n\n- [ ] to do\n- [x] done\n- LATER then")
    assert drawn(note, 12) == [
        *("• one two", "  three", "  ◦ four", "    five", "12. six", "    seven", "    eight"),
        *("[ ] to do", "[x] done", "LATER then"),
    ]
    assert inks(note)["done"] == "dim"


def test_lines_are_joined_only_where_an_editor_broke_them(read):
    full = "This line was broken by an editor, because it had reached the"
    assert drawn(read(f"{full}\nmargin.\nmilk\neggs\n\n{full}  \nkept"), 100) == [
        *(f"{full} margin.", "milk", "eggs", "", full, "kept")
    ]
    assert drawn(read(f"{full}\n  margin.", "note.txt"), 100) == [full, "  margin."]


def test_quotes_callouts_and_rules(read):
    note = read("> [!warning] Hot\n> Mind it.\n>\n> > Deep\n\n> Apart\n\n---")
    assert drawn(note, 16) == ["┃ WARNING: Hot", "┃ Mind it.", "┃", "┃ ┃ Deep", "", "┃ Apart", "", "─" * 16]
    assert inks(note)["Hot"] == "bold warning"


def test_a_table_shares_the_width_and_wraps_within_its_cells(read):
    note = read("| Name | About |\n|---|---|\n| 日本 | one two three four |")
    assert drawn(note, 17) == ["Name │ About", "─────┼───────────", "日本 │ one two", "     │ three four"]
    assert inks(note)["About"] == "bold"
    assert "".join(drawn(note, 9)).count("o") == 4, "too narrow for columns, and still whole"


def test_code_is_coloured_by_its_language_and_a_longer_fence_holds_a_shorter(read):
    note = read('````md\n```\ninner\n```\n````\n\nProse\n\n```py\nreturn "s"  # why\n```\n\n```nonesuch\nx = 1\n```')
    assert drawn(note) == ["  ```", "  inner", "  ```", "", "Prose", "", '  return "s"  # why', "", "  x = 1"]
    assert {"return": "keyword", "s": "string", "# why": "comment", "x = 1": "code"}.items() <= inks(note).items()
    assert "Prose" not in inks(note)


def test_a_chat_is_drawn_by_speaker(read):
    chat = {"id": "c", "title": "Cat", "content": "Human: Help!\n\nAssistant: Ring **now**.", "topics": ["pets"]}
    rows = drawn(read(json.dumps({**chat, "date": "2020-04-01T12:00:00"}), "conv_1.json"), 16)
    assert rows[-7:] == ["tags      pets", "", "Human ──────────", "Help!", "", "Assistant ──────", "Ring now."]


def test_an_org_headline_with_a_keyword_is_a_heading(read):
    note = read("#+TITLE: Plan\n* Beds\nText\n*** TODO Dig\n- [X] spade", "plan.org")
    assert drawn(note) == ["Beds", "Text", "", "TODO Dig", "[x] spade"]


def test_a_pdf_names_its_pages(read):
    note = replace(
        read("One\n\nTwo\n\nThree", "a.txt"), format="pdf", sections=(Section(0, "p. 1"), Section(10, "p. 2"))
    )
    assert drawn(note, 10) == ["── p. 1 ──", "One", "", "Two", "", "── p. 2 ──", "Three"]


def test_properties_stand_under_the_title_with_their_links_and_lines(read):
    document = RenderedNote(
        read('---\nby: "[[Ridley Scott]]"\nempty:\ngenre: [a, b]\n---\n# Alien\n\nIn [[Space#Deep]].')
    )
    assert ["".join(run.text for run in row) for row in runs(document, 40)][:3] == [
        *("Alien", "by     Ridley Scott", "genre  a, b")
    ]
    assert [link.link for link in document.links] == ["Ridley Scott", "Space#Deep"]
    for line, words in {2: "by", 4: "genre", 6: "Alien", 8: "In Space"}.items():
        assert document.text.startswith(words, document.offset_of(line))
        assert document.line_at(document.text.index(words)) == line


def test_an_address_that_is_written_out_is_a_link_without_the_punctuation_after_it(read):
    note = read("See https://a.org/x_(y), (https://b.org/) or <https://c.org>.")
    assert [link.link for link in RenderedNote(note).links] == [
        "https://a.org/x_(y)",
        "https://b.org/",
        "https://c.org",
    ]
    assert inks(note)["https://b.org/"] == "link"


@pytest.mark.parametrize("unit", ["word ", "a line\n", "- item\n", "a\n\n"])
def test_only_the_rows_in_view_are_laid_out(read, monkeypatch, unit):
    document, laid_out, lay_out = RenderedNote(read(unit * 8000)), [], RenderedNote._lay_out
    monkeypatch.setattr(RenderedNote, "_lay_out", lambda *given: laid_out.append(given[2]) or lay_out(*given))
    middle = document.back(document.place_of(len(document.text) // 2, 80), 10, 80)
    assert len(list(islice(document.rows_from(middle, 80), 30))) == 30
    assert sum(end - start for start, end in laid_out) <= 8000 < len(document.text) / 1.9


PIECES = ["a", "bb ", "日", "\n", "\n\n", "- ", "  ", "> ", "# ", "```\n", "|", "|-|\n", "**", "[[", "]]", "\t", "[!x]"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.integers(16, 40))
def test_rows_fit_hold_every_letter_and_are_the_same_going_back(read, text, width):
    document = RenderedNote(read(f"x\n\n{text}"))
    rows = list(document.rows_from(RowPosition(), width))
    lines = ["".join(run.text for run in row.runs() if run.at is not None) for _, row in rows]
    assert sorted(filter(str.isalpha, "".join(lines))) == sorted(filter(str.isalpha, document.text))
    assert all(width_of("".join(run.text for run in row.runs()).rstrip()) <= width for _, row in rows)
    assert [document.back(place, 3, width) for place, _ in rows] == [rows[max(n - 3, 0)][0] for n in range(len(rows))]
    assert all(
        document.place_of(start, width) == place for place, row in rows for start, end in row.spans if start < end
    )
