import os
from datetime import datetime

import pytest

from notetui.note import Note
from notetui.search.results import Request
from notetui.sources.markdown.flow import flow_of
from notetui.store import stored, text

TEXT = "## Crème\n\n- [x] **Torch** it, as [they](https://example.org) say\n"


def packed(written):
    note = Note("a.md", "a.md", "A", written, datetime(2025, 1, 1), flow=flow_of(written))
    return note, stored.packed(stored.encoded(note), [(0, 3), (5, 9)])


@pytest.mark.parametrize("written", ["", "plain", TEXT, TEXT * 1000, "*a* " * 8000], ids=len)
def test_a_note_comes_back_as_it_was_stored(written):
    note, data = packed(written)
    assert stored.decoded(data) == (note, [(0, 3), (5, 9)])
    assert stored.text_of(data) == written


def test_a_name_that_is_no_unicode_comes_back_too():
    name = os.fsdecode(b"caf\xe9.md")
    note = Note(name, name, name, TEXT, datetime(2025, 1, 1), links=(name,), flow=flow_of(TEXT))
    assert stored.decoded(stored.packed(stored.encoded(note), [])).note == note


def test_any_block_can_be_had_without_the_others():
    note, data = packed(TEXT * 50)
    blocks = stored.decoded(data).note.blocks
    assert (len(blocks), blocks[77], blocks[-1], blocks[3:6]) == (
        100,
        note.blocks[77],
        note.blocks[-1],
        list(note.blocks[3:6]),
    )


def test_a_big_note_stays_loaded_while_others_come_and_go(make_library, monkeypatch):
    monkeypatch.setattr(text, "_CACHED_CHARACTERS", 3000)
    monkeypatch.setattr(text, "_BIG", 100)
    index = make_library({"big.md": TEXT * 10, "a.md": "a", "b.md": "b"}).search(Request("")).text
    big, *others = (index.catalogue.row_of(path) for path in ("big.md", "a.md", "b.md"))
    loaded = index.cached(big)
    assert [index.cached(row).note.title for row in others] == ["a", "b"]
    assert index.cached(big) is loaded
