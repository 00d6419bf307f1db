"""Whatever a file holds, reading it gives sound notes or a reason that was foreseen."""

import json
from itertools import chain, pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from notetui.store import stored

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.too_slow]
)

MARKDOWN = """---
title: Crème
date: 2025-03-04T10:00:00+01:00
tags: [a, "b c"]
more: &m {x: [[Link]]}
---
alias:: one, [[two]]
# Crème

Words #tag `code` [[Note#Part|label]] [a](b%20c.md)

Under
-----
- [fact] Some words #t (context)
  id:: 1
- needs [[Other]] (why)
```
code
```
"""
ORG = """:PROPERTIES:
:ID: 1
:END:
#+title: Crème
#+date: <2025-03-04 Tue>
* TODO [#A] Words :a:b:
[[id:2][label]] =code= [[file:b.org]]
#+begin_src sh
ls
#+end_src
"""
ARCHIVED = {"id": "conv_1", "title": "Crème", "content": "Human: hi", "date": "2024-01-15", "topics": ["a"]}
ASCIIDOC = (
    "= Crème\nAda\n:tags: a\n\n== Two\n\n* [x] *a* link:b[c]\n+\n----\nls\n----\n\n|===\n|a |b\n|===\nTerm:: so\n"
)
ENEX = (
    "<en-export><note><title>Crème</title><content><![CDATA[<en-note><ul><li>a</ul></en-note>]]></content><tag>t</tag>"
    "<task><title>b</title></task><resource><data>QUJD</data></resource></note><note><title>B</title></note></en-export>"
)
MAIL = (
    "From: A <a@example.org>\nSubject: =?utf-8?q?Cr=C3=A8me?=\nDate: 6 Feb 2024 12:00 +0000\n"
    "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nwords\n--b\nContent-Type: text/html; charset=koi8-r\n\n<p>a\n"
    '--b\nContent-Disposition: attachment; filename="a.txt"\nContent-Transfer-Encoding: base64\n\nQUJD\n--b--\n'
)
KEEP = {"title": "a", "textContent": "b", "listContent": [{"text": "c"}], "labels": [{"name": "d"}], "isTrashed": False}
TOOL = {"type": "tool_call", "toolCall": {"name": "write_file", "input": {"path": "a.py", "content": "b"}}}
DESIGN = {"uuid": "a", "title": "b", "messages": [{"role": "user", "content": {"contentBlocks": [TOOL]}}]}
SAID = [{"type": "text", "text": "Crème"}]
TRANSCRIPTS = {
    "claude.jsonl": [
        {
            "parentUuid": None,
            "uuid": "1",
            "type": "user",
            "cwd": "/a",
            "timestamp": "2026",
            "message": {"content": "a"},
        },
        {"parentUuid": "1", "uuid": "2", "type": "assistant", "message": {"content": SAID}, "aiTitle": "b"},
    ],
    "codex.jsonl": [
        {"type": "session_meta", "payload": {"id": "a", "cwd": "/a", "source": "cli"}},
        {"type": "response_item", "payload": {"type": "message", "role": "user", "content": SAID}},
        {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 0}},
    ],
    "gemini.jsonl": [
        {"sessionId": "a", "projectHash": "b"},
        {"id": "1", "type": "user", "content": SAID},
        {"$set": {"summary": "a", "messages": [{"id": "2", "type": "gemini", "content": "b"}]}},
        {"$rewindTo": "2"},
    ],
}
MARKS = [
    *(
        "\n",
        "\n\n",
        "\r",
        " ",
        "    ",
        "\t",
        "\0",
        "\xa0",
        "\ufeff",
        "\x1b[0m",
        "\u2028",
        "é",
        "e\u0301",
        "İ",
        "😀",
        "word",
    ),
    *(
        "---\n",
        "+++\n",
        "===\n",
        "# ",
        "#",
        "- ",
        "* ",
        "> ",
        "`",
        "```",
        "<!--",
        "-->",
        "[",
        "]",
        "[[",
        "]]",
        "(",
        ")",
    ),
    *("|", "\\", '"', ",", "{{", "}}", "%41", ": ", ":: ", " = ", "&a ", "*a", "!", "? ", "- [fact] ", "- needs [[A]]"),
    *("![[", "](", "<b>", "</b>", "<div>", "<pre>", "</pre>", "&#10;", "$", "==", "%%", " ^abc", "|-|\n", "[^1]", "~~"),
    *("- [ ] ", "[/] ", "TODO ", "[!tip]", "id:: 1", "#+BEGIN_SRC\n", "#+END_SRC\n", "**", "_", "1. ", "* ", "="),
    *("title: ", "tags: ", "date: ", "2025-03-04", "²", "#+title: ", ":a:", ":PROPERTIES:\n", ":END:\n", "\\ud83d"),
]

splices = st.lists(
    st.tuples(st.integers(0, 1000), st.integers(0, 12), st.binary(max_size=4) | st.sampled_from(MARKS).map(str.encode)),
    min_size=1,
    max_size=5,
)
wrong_values = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        1e308,
        float("inf"),
        10**30,
        "",
        " ",
        "\0",
        "\ud83d",
        "0",
        "9999-99-99",
        "1/2/2025",
        [],
        [[]],
        [None],
        {},
        {"text": 1},
    ]
)


@pytest.fixture(scope="module")
def chats(chatgpt_chat, claude_chat):
    blocks = {
        "sender": "assistant",
        "content": [{"type": "text", "text": "Yes"}],
        "attachments": [{"extracted_content": "x"}],
    }
    return [chatgpt_chat("Crème?", "Yes", update_time=1709985700), claude_chat("Crème?", blocks)]


@pytest.fixture(scope="module")
def samples(chats, zip_of, pdf_of):
    return {
        "a.md": MARKDOWN.encode(),
        "wide.md": MARKDOWN.encode("utf-16"),
        "a.txt": MARKDOWN.encode(),
        "a.org": ORG.encode(),
        "conv_1.json": json.dumps(ARCHIVED).encode(),
        "conversations.json": json.dumps(chats).encode(),
        "a.zip": zip_of({"conversations.json": chats, "b/a.md": MARKDOWN}),
        "a.enex": ENEX.encode(),
        "a.eml": MAIL.encode(),
        "a.csv": 'name;note\n"Crème; brûlée";"two\nlines"\n'.encode(),
        "a.adoc": ASCIIDOC.encode(),
        "keep.json": json.dumps(KEEP).encode(),
        "design.json": json.dumps(DESIGN).encode(),
        **{name: "".join(f"{json.dumps(line)}\n" for line in lines).encode() for name, lines in TRANSCRIPTS.items()},
        "a.pdf": pdf_of("one", "two", Title="Title", CreationDate="D:20250304"),
    }


def strings(value):
    if isinstance(value, tuple):
        return chain.from_iterable(map(strings, value))
    return [value] if isinstance(value, str) else []


def assert_sound(reading):
    for problem in reading.source.problems:
        assert "could not be read" not in problem.reason, problem.reason
        assert not (problem.skipped and reading.notes)
    assert len({note.id for note in reading.notes}) == len(reading.notes)
    for note in reading.notes:
        everything = "".join(strings(astuple(note)))
        assert not {"\0", "\r"} & set(everything)
        assert everything.encode(errors="ignore").decode() == everything
        assert note.title.strip()
        assert "\n" not in note.title
        assert all(note.tags + note.aliases + note.links)
        assert note.date.tzinfo is None
        assert note.prose.count("\n") == note.text.count("\n")
        for offsets in (chain(*(block[1:3] for block in note.blocks)), (section.start for section in note.sections)):
            assert all(low <= high for low, high in pairwise([0, *offsets, len(note.prose)]))
        assert all(0 <= each.start <= each.end <= len(note.prose) for each in (*note.items, *note.inlines))
        assert stored.decoded(stored.packed(stored.encoded(note), [])).note == note


@pytest.mark.parametrize(
    "name",
    [
        *("a.md", "wide.md", "a.txt", "a.org", "conv_1.json", "conversations.json", "a.zip", "a.pdf"),
        *("a.enex", "a.eml", "a.csv", "a.adoc", "claude.jsonl"),
    ],
)
@seeded
@given(splices=splices, kept=st.just(1000) | st.integers(0, 1000))
def test_a_file_with_bytes_changed_or_cut_off(reused_folder, samples, name, splices, kept):
    data = samples[name]
    for place, dropped, added in splices:
        at = len(data) * place // 1000
        # Formats with a table of offsets are damaged more deeply if the length holds.
        data = data[:at] + added + data[at + (len(added) if name.endswith(("zip", "pdf")) else dropped) :]
    assert_sound(reused_folder.read(data[: len(data) * kept // 1000], name))


@pytest.mark.parametrize(
    ("name", "frame"),
    [("a.md", "{}"), ("a.md", "---\n{}\n---\n"), ("a.md", "+++\n{}\n+++\n"), ("a.txt", "{}"), ("a.org", "{}")],
)
@seeded
@given(marks=st.lists(st.sampled_from(MARKS), min_size=3, max_size=40))
def test_any_jumble_of_markup(reused_folder, name, frame, marks):
    reading = reused_folder.read(frame.format("".join(marks)), name)
    assert_sound(reading)
    assert reading.notes or reading.refusal.startswith("not text")


def slots(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from slots(tree[key])


@pytest.mark.parametrize("name", ["conv_1.json", "conversations.json", "keep.json", "design.json", *TRANSCRIPTS])
@seeded
@given(changes=st.lists(st.tuples(st.integers(0, 1000), wrong_values), min_size=1, max_size=4))
def test_json_with_values_of_the_wrong_type(reused_folder, samples, name, changes):
    is_lines = name in TRANSCRIPTS
    tree = list(map(json.loads, samples[name].splitlines())) if is_lines else json.loads(samples[name])
    places = list(slots(tree))
    for place, value in changes:
        parent, key = places[place % len(places)]
        parent[key] = value
    assert_sound(reused_folder.read("".join(f"{json.dumps(line)}\n" for line in tree) if is_lines else tree, name))


TAGS = "p div b a sup ul ol li blockquote pre code table tr td h2 dt br hr wbr".split()  # noqa: SIM905
HTML = [*(f"<{end}{tag}>" for tag in TAGS for end in ("", "/")), *["word ", "* ", "1. ", "| ", "# "] * 4, "<a href=a>"]


@seeded
@given(pieces=st.lists(st.sampled_from(HTML), min_size=10, max_size=40))
def test_any_jumble_of_html_keeps_its_words(reused_folder, pieces):
    reading = reused_folder.read("".join(pieces), "a.html")
    assert_sound(reading)
    assert reading.note.prose.count("word") == pieces.count("word ")
