import tracemalloc
from datetime import datetime
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notetui import sources
from notetui.sources import streams
from notetui.sources.exports import evernote

DOCTYPE = '<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE en-note SYSTEM "enml2.dtd">'


def entry(title, content="", more=""):
    return (
        f"<note><title>{title}</title><content><![CDATA[{DOCTYPE}<en-note>{content}</en-note>]]></content>{more}</note>"
    )


def export(*entries):
    return f"<en-export>{''.join(entries)}</en-export>"


def test_each_note_has_its_title_date_tags_and_attachments_names(folder):
    more = (
        "<created>20210615T120000Z</created><tag>south america</tag><resource><data>QUJD</data>"
        "<resource-attributes><file-name>map.pdf</file-name></resource-attributes></resource>"
    )
    trip, packing = folder.read(
        export(entry("River&nbsp;trip\x0b", "A&nbsp;capybara", more), entry("Bag")), "a.enex"
    ).notes
    assert (trip.title, trip.date, trip.tags) == ("River trip", datetime(2021, 6, 15, 12), ("south america",))
    assert (trip.prose, trip.properties, packing.tags) == ("A capybara", (("attachment", "map.pdf"),), ())


def test_ids_are_distinct_and_outlast_other_notes(folder):
    ids = [note.id for note in folder.read(export(entry("A"), entry("B"), entry("B")), "a.enex").notes]
    assert len(set(ids)) == 3
    assert folder.note(export(entry("B", "edited")), "a.enex").id == ids[1]


def test_checkboxes_tasks_and_code_are_blocks(folder, outline):
    content = (
        '<div><en-todo checked="true"/>a<br/><en-todo checked="false"/>b</div><en-crypt>QUJD</en-crypt>'
        '<div style="--en-task-group:true;">Content not supported</div>'
        '<ul><li style="--en-checked:false;"><div>c</div></li></ul>'
        '<div style="--en-codeblock:true;"><div>if a:</div><div>  b</div></div>'
    )
    task = "<task><title>d</title><taskStatus>completed</taskStatus><dueDate>20261002T215959Z</dueDate></task>"
    note = folder.note(export(entry("Jobs", content, task)), "a.enex")
    assert outline(note) == ["task1[x] a", "task1[ ] b", "task1[ ] c", "code if a:\n  b", "task1[x] d 📅 2026-10-02"]
    assert (note.title, note.items[-1].properties) == ("Jobs", (("due", "2026-10-02"),))


def test_an_export_cut_short_keeps_the_notes_before_the_cut(folder):
    reading = folder.read(export(entry("A"), entry("B"))[:-30], "a.enex")
    assert reading.titles == ["A"]
    assert "cut short or damaged" in reading.warning


def test_one_enormous_note_is_left_out_and_the_rest_go_on(folder, monkeypatch):
    monkeypatch.setattr(evernote, "MAX_NOTE_BYTES", 9000)
    reading = folder.read(export(entry("Huge", "word " * 2000), entry("B")), "a.enex")
    assert reading.titles == ["B"]
    assert "'Huge' was left out" in reading.warning


@pytest.mark.parametrize(
    ("ill_formed", "title", "words"),
    [
        (entry("A", "<div>a[b[0]]<![CDATA[>]]></div><div>c</div>"), "A", ["a[b[0]]>", "c"]),
        (entry("A", "a]]]]><![CDATA[>c"), "A", ["a]]>c"]),
        (entry("R&D <2", "a & <b>c"), "R&D <2", ["a", "&", "c"]),
        (entry("A", "a", "<resource><data>QUJD").removesuffix("</note>"), "A", ["a"]),
        ("<note><title>A</title><content>&lt;div&gt;a &amp;amp; c</content></note>", "A", ["a", "&", "c"]),
    ],
)
def test_an_ill_formed_note_is_read_and_so_are_those_after_it(folder, ill_formed, title, words):
    reading = folder.read(export(ill_formed, entry("B", "chervil")), "a.enex")
    assert [(note.title, note.prose.split()) for note in reading.notes] == [(title, words), ("B", ["chervil"])]
    assert reading.source.problems == []


def test_a_link_to_another_note_leads_to_the_title_that_it_shows(folder):
    links = '<a href="evernote:///view/1/s1/a/a/"><b>River</b> trip</a> <a href="evernote:///view/1/s1/b/b/">[x]</a>'
    note = folder.note(export(entry("A", f"See {links}")), "a.enex")
    assert (note.prose, note.links) == ("See River trip [x]", ("River trip",))


@given(chunk=st.integers(5, 300))
@settings(max_examples=25, derandomize=True, database=None, deadline=None)
def test_it_does_not_matter_where_a_piece_of_the_file_ends(reused_folder, chunk):
    more = '<resource><data encoding="base64">QUJD</data><file-name>é.png</file-name></resource><tag>t</tag>'
    content = export(entry("Crème", "<p>a<p>b", more), entry("B", "c"))
    whole = reused_folder.read(content, "a.enex").notes
    with mock.patch.object(streams, "CHUNK", chunk):
        assert reused_folder.read(content, "a.enex").notes == whole
    assert len(whole) == 2


def test_entities_are_never_expanded_and_a_foreign_file_is_named(folder):
    assert folder.note('<!DOCTYPE d [<!ENTITY e SYSTEM "other.txt">]>' + export(entry("&e;")), "a.enex").title == "&e;"
    assert "not an Evernote export" in folder.read("<html></html>", "a.enex").refusal


def test_an_export_over_the_limit_is_refused_by_its_size(folder):
    assert "limit of 16 GB" in folder.read(export(), "a.enex", size=evernote.MAX_FILE_BYTES + 1).refusal


def test_attachments_are_never_held(folder):
    size = folder.write("a.enex", export(entry("A", "a", f"<resource><data>{'QUJD' * 8_000_000}</data></resource>")))
    tracemalloc.start()
    try:
        (note,) = sources.read(sources.Source(folder.root, "a.enex", size, 0))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert note.prose == "a"
    assert peak < size / 3
