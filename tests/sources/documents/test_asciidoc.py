from datetime import datetime

import pytest

from notetui.sources import builder
from notetui.sources.documents import markup

GUIDE = """\
= Forest
Ada
v1.0, 2024-05-06: first
:keywords: trees, deep woods
:animal: okapi
:toc:

The _{animal}_ browses.
See xref:other.adoc#top[this].

== Jobs
* [x] count
* walk
.. far
.. farther
+
Then rest.

.Tally
[source,python]
----
== not a heading
----
NOTE: Mind the mud.

[quote,Muir]
____
Go out.
____
|===
|name 2+|legs

|ant |*6*
|===
'''
// check this
Fern:: a plant

image::a.png[moorhen,200]
include::other.txt[]

Old style
~~~~~~~~~
  as *written*
"""


def test_each_block_lies_on_the_files_own_line(folder, outline):
    folder.write("other.txt", "private")
    note = folder.note(GUIDE, "guide.adoc")
    assert (note.text, note.is_file_text, note.prose.count("\n")) == (GUIDE, True, GUIDE.count("\n"))
    assert list(zip((note.line_at(block.start) for block in note.blocks), outline(note), strict=True)) == [
        (2, "paragraph Ada\nv1.0, 2024-05-06: first"),
        (8, "paragraph The okapi browses.\nSee this."),
        (11, "heading2 Jobs"),
        (12, "task1[x] count"),
        (13, "item1[-] walk"),
        (14, "item2[1.] far"),
        (15, "item2[2.] farther"),
        (17, "paragraph2 Then rest."),
        (19, "paragraph Tally"),
        (22, "code[python] == not a heading"),
        (24, "callout[note] Mind the mud."),
        (28, "quote Go out."),
        (31, "table name\tlegs\n\nant\t6"),
        (35, "rule "),
        (36, "paragraph[comment] check this"),
        (37, "paragraph Fern: a plant"),
        (39, "paragraph moorhen"),
        (42, "heading3 Old style"),
        (44, "code   as *written*"),
    ]


def test_the_header_and_links_are_read(folder):
    note = folder.note(GUIDE, "guide.adoc")
    assert (note.title, note.date, note.tags) == ("Forest", datetime(2024, 5, 6), ("trees", "deep woods"))
    assert (note.properties, note.links) == ((("author", "Ada"), ("animal", "okapi")), ("other",))


@pytest.mark.parametrize(
    ("written", "read", "kinds"),
    [
        ("a para**graph** of *bold _words_*", "a paragraph of bold words", {"strong", "emphasis"}),
        ("use `+a*b*+` or +_c_+ in snake_case_name", "use a*b* or _c_ in snake_case_name", {"code"}),
        ("C++ and C++ cost 2 * 3 * 4", "C++ and C++ cost 2 * 3 * 4", set()),
        ("[line-through]#old# \\*star* H~2~O &amp; {unknown}", "old *star* H2O & {unknown}", {"strike"}),
        (
            "see https://example.org/a_b_[the\nmap^] +\nhttps://example.org",
            "see the\nmap\nhttps://example.org",
            {"link"},
        ),
        ("end.footnote:[Lampreys.] <<intro,Start>> kbd:[Ctrl+C]", "end. (Lampreys.) Start Ctrl+C", set()),
    ],
)
def test_markup_within_a_line_is_resolved(folder, written, read, kinds):
    note = folder.note(written, "a.asciidoc")
    assert (note.prose, {inline.kind for inline in note.inlines}) == (read, kinds)


def test_attributes_cannot_expand_without_bound(folder):
    assert folder.note(f":a: {'ha ' * 100}\n:b: {{a}}{{a}}\n\n{{a}} {{b}}", "a.adoc").prose.strip() == "{a} {a}{a}"


def test_nor_can_their_repeats(folder, monkeypatch):
    monkeypatch.setattr(builder, "MAX_NOTE_BYTES", 1000)
    assert "once its text is expanded" in folder.read(f":a: {'ha ' * 66}\n\n" + "{a}" * 10, "a.adoc").refusal


def test_a_file_past_the_limit_is_searched_as_plain_text(folder, monkeypatch):
    monkeypatch.setattr(markup, "MAX_CHARACTERS", 10)
    reading = folder.read(GUIDE, "a.adoc")
    assert reading.note.prose == GUIDE
    assert "plain text" in reading.warning
