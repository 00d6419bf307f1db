from datetime import datetime

import pytest


def test_keywords_and_headlines_describe_the_note_and_drawers_are_not_prose(folder):
    text = ":PROPERTIES:\n:ID: 5f1c\n:END:\n#+title: Category theory\n#+filetags: :maths:study:\n"
    note = folder.note(text + "* TODO Read :hard:\nWhat a monad is.\n", "cat.org")
    assert (note.title, note.tags, note.handles) == ("Category theory", ("maths", "study", "hard"), ("id:5f1c",))
    assert note.line_at(note.prose.index("monad")) == 7
    assert note.prose.strip() == "TODO Read\nWhat a monad is."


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
    assert note.prose.split() == ["Sample", "#+title:", "No", "*", "No", ":no:", "[[No]]"]


def test_an_org_file_gives_blocks_as_markdown_does(folder):
    text = (
        "#+title: T\n#+TODO: READ | SEEN\n* Plan\n** READ [#A] Book\n** SEEN Film\n- [X] one\n  - two\n\n"
        "| a | b |\n|---+---|\n| 1 | 2 |\n#+begin_quote\nSaid\n#+end_quote\n-----\n: fixed *a*\n"
        "#+begin_src sh\nls\n#+end_src\n"
    )
    note = folder.note(text, "a.org")
    assert [(each.kind, note.prose[each.start : each.end], each.detail, each.done) for each in note.blocks] == [
        ("heading", "Plan", "", False),
        ("task", "Book", "READ", False),
        ("task", "Film", "DONE", True),
        ("task", "one", "x", True),
        ("item", "two", "-", False),
        ("table", "a\tb\n\n1\t2", "", False),
        ("quote", "Said", "", False),
        ("rule", "", "", False),
        ("code", "fixed *a*", "", False),
        ("code", "ls", "sh", False),
    ]


def test_emphasis_and_links_read_as_their_words(folder):
    note = folder.note("A *bold* =a*b*c= in /usr/bin/ at [[https://example.org][the /big/ site]].", "a.org")
    assert note.prose == "A bold a*b*c in /usr/bin/ at the big site."
    assert [inline.kind for inline in note.inlines] == ["strong", "code", "link", "emphasis"]
    assert [aside.text for aside in note.asides] == ["https://example.org"]


def test_a_drawers_values_and_logged_notes_are_searchable_but_not_its_keys_and_clocks(folder):
    text = (
        '#+title: T\n* Book\n:PROPERTIES:\n:ID: 7c1e\n:AUTHOR: Hemsworth\n:ROAM_ALIASES: "River Diary"\n:END:\n'
        ":LOGBOOK:\nCLOCK: [2025-01-08 Wed 10:00]\n- Note taken on [2025-01-08 Wed 10:00] \\\\\n  On hold.\n:END:\n"
    )
    note = folder.note(text, "a.org")
    assert [(note.line_at(at), words) for at, words in note.asides] == [
        (5, "Hemsworth"),
        (6, '"River Diary"'),
        (11, "On hold."),
    ]
    assert (note.prose.strip(), note.aliases, note.handles) == ("Book", ("River Diary",), ("id:7c1e",))


def test_lines_that_only_look_like_drawers_are_text_however_many(folder):
    note = folder.note(":smile:\n" * 20_000 + "* Head\n:PROPERTIES:\n:EMPTY:\n:ID: x\n:END:\n", "a.org")
    assert (note.prose.split(), note.handles) == ([":smile:"] * 20_000 + ["Head"], ("id:x",))
