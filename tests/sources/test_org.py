from datetime import datetime

import pytest


def test_keywords_and_headlines_describe_the_note_and_drawers_are_not_prose(folder):
    text = ":PROPERTIES:\n:ID: 5f1c\n:END:\n#+title: Category theory\n#+filetags: :maths:study:\n"
    note = folder.note(text + "* TODO Read :hard:\nWhat a monad is.\n", "cat.org")
    assert (note.title, note.tags, note.handles) == ("Category theory", ("maths", "study", "hard"), ("id:5f1c",))
    assert note.line_at(note.text.index("monad")) == 7
    assert note.prose.strip() == "* TODO Read :hard:\nWhat a monad is."


@pytest.mark.parametrize(
    "line", ["#+DATE: <2025-03-04 Tue>", "#+Date: [2025-03-04]", ":PROPERTIES:\n:CREATED: 2025-03-04\n:END:"]
)
def test_the_date_is_declared_in_any_case(folder, line):
    assert folder.note(line, "a.org").date == datetime(2025, 3, 4)


@pytest.mark.parametrize(
    "headline", ["** TODO [#A] Some words :tag:other:", "* READ *Some* [[id:1][words]] [1/3]  :tag:other:"]
)
def test_a_heading_is_the_headlines_words_alone(folder, headline):
    note = folder.note(f"#+TITLE: T\n#+TODO: READ(r) | DONE\n{headline}\nbody", "a.org")
    assert (note.heading_at(len(note.text)), note.tags) == ("Some words", ("tag", "other"))


@pytest.mark.parametrize(
    ("text", "path", "title"),
    [("* Plan\nwords", "a.org", "Plan"), ("words\n* Plan", "a.org", "a"), ("* A block", "pages/a___b.org", "a/b")],
)
def test_an_opening_headline_is_the_title_except_in_logseq(folder, text, path, title):
    assert folder.note(text, path).title == title


def test_roam_aliases_are_words_or_quoted(folder):
    note = folder.note(':PROPERTIES:\n:ROAM_ALIASES: "Cat theory" CT\n:END:\n', "a.org")
    assert note.aliases == ("Cat theory", "CT")


def test_the_tags_keyword_tags_the_page_unless_it_is_a_menu(folder):
    assert folder.note("#+tags: one, two words", "a.org").tags == ("one", "two words")
    assert folder.note("#+TAGS: work(w) home(h)", "a.org").tags == ()


@pytest.mark.parametrize(
    ("link", "targets"),
    [
        ("[[id:5f1c][Monads]]", ("id:5f1c",)),
        ("[[file:other.org::*Part][label]]", ("sub/other",)),
        ("[[roam:Monads]] [[monads]]", ("Monads",)),
        ("[[https://example.org][site]] [[*Headline]] [[file:~/a.org]] =[[Code]]=", ()),
    ],
)
def test_links_lead_to_ids_files_and_pages(folder, link, targets):
    assert folder.note(link, "sub/a.org").links == targets


def test_a_link_to_an_id_is_searched_by_its_label(folder):
    (item,) = folder.note("[[id:5f1c][Monads]]", "a.org").items
    assert (item.text, item.target) == ("links_to Monads", "id:5f1c")


def test_a_source_block_and_its_caption_are_prose_without_markup(folder):
    note = folder.note("#+CAPTION: Sample\n#+BEGIN_SRC org\n#+title: No\n* No :no:\n[[No]]\n#+end_src\n", "a.org")
    assert (note.title, note.tags, note.links, note.sections) == ("a", (), (), ())
    assert note.prose.split() == ["#+CAPTION:", "Sample", "#+title:", "No", "*", "No", ":no:", "[[No]]"]
