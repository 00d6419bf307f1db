from datetime import datetime

import pytest

from notetui.sources.documents import restructured

GUIDE = """\
======
Forest
======
:Date: 2024-05-06
:Tags: trees, deep woods
:Author: Ada

The *okapi* hides [1]_ in ``a*b``, says `the
atlas <https://example.org>`_ and :doc:`this <other>`.

Jobs
----

- [x] count
- walk

  3. far

.. code-block:: python
   :caption: tally

   def f():
       pass

.. note:: Mind the mud.

.. seealso:: Leaves

   * fern

==== ====
name legs
==== ====
ant  *6*
==== ====

----

::

  as written

.. image:: a.png
   :alt: moorhen

.. [1] Shy.
"""


def test_each_block_lies_on_the_files_own_line(folder, outline):
    note = folder.note(GUIDE, "guide.rst")
    assert (note.text, note.is_file_text, note.prose.count("\n")) == (GUIDE, True, GUIDE.count("\n"))
    assert list(zip((note.line_at(block.start) for block in note.blocks), outline(note), strict=True)) == [
        (8, "paragraph The okapi hides  in a*b, says the\natlas and this."),
        (11, "heading2 Jobs"),
        (14, "task1[x] count"),
        (15, "item1[-] walk"),
        (17, "item2[3.] far"),
        (22, "code[python] def f():\n    pass"),
        (25, "callout[note] Mind the mud."),
        (27, "paragraph Leaves"),
        (29, "item1[*] fern"),
        (32, "table name\tlegs\n\nant\t6"),
        (37, "rule "),
        (41, "code as written"),
        (46, "paragraph [1]"),
        (46, "paragraph Shy."),
    ]


def test_the_title_fields_links_and_styles_are_read(folder, marked):
    note = folder.note(GUIDE, "guide.rst")
    assert (note.title, note.date, note.tags) == ("Forest", datetime(2024, 5, 6), ("trees", "deep woods"))
    assert (note.properties, note.links) == ((("author", "Ada"),), ("other",))
    assert marked(note)[:3] == [("emphasis", "okapi"), ("code", "a*b"), ("link", "the\natlas")]
    assert {"https://example.org", "tally", "moorhen"} <= {aside.text for aside in note.asides}


@pytest.mark.parametrize("directive", ["include:: {}", "raw:: html\n   :file: {}", "csv-table::\n   :file: {}"])
def test_no_other_file_is_read(folder, directive):
    folder.write("other.txt", "private")
    note = folder.note(f".. {directive.format(folder.root / 'other.txt')}\n\nAfter.\n", "a.rst")
    assert "private" not in note.prose
    assert note.prose.endswith("After.\n")


def test_the_words_of_wrong_markup_are_kept_once(folder):
    note = folder.note("A long title\n=====\n\n+--+\n| crooked |\n+--+\n\n*open\fend\n\nlast", "a.rst")
    assert (note.title, note.prose.count("crooked"), note.prose.count("title")) == ("A long title", 1, 0)
    assert note.prose.split("\n")[7:] == ["*open end", "", "last"]


@pytest.mark.parametrize(
    "text",
    ["".join(f"{' ' * depth}a\n\n" for depth in range(400)), "word " * 3000, "a-" * 2000, "a\n" * 60_000],
    ids=["deep", "long line", "long word", "long block"],
)
def test_what_the_parser_cannot_take_is_searched_as_plain_text(folder, text):
    reading = folder.read(text, "a.rst")
    assert reading.note.prose == text
    assert "plain text" in reading.warning


def test_so_is_what_takes_it_too_long(folder, monkeypatch):
    monkeypatch.setattr(restructured, "MAX_SECONDS", -1)
    assert "plain text" in folder.read("*open", "a.rst").warning
