import io
import json

import pytest

BLOB = "![x](data:image/png;base64," + "QUJD" * 80 + ")"
CHAT = {"id": "c1", "title": "Heating", "content": "User: is the boiler safe?", "date": "2025-01-01"}
NOTES = {
    "a.md": f"---\ntags: [home]\n---\n# Boiler\n\none\n\tThe **boiler** leaks {BLOB}\n"
    "two\nthree\nfour\n- [ ] boilers \x1b[2J",
    "b/crlf.txt": b"\xef\xbb\xbfboiler\r\ncaf\xc3\xa9\r\n",
    "b/wide.txt": "no\nun café\n".encode("utf-16"),
    "conv_1.json": json.dumps(CHAT),
    "empty.md": "",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES)


@pytest.fixture
def grep(cli, library, monkeypatch):
    monkeypatch.chdir(library.notes)
    return lambda *arguments: cli("grep", "--index", library.index, *arguments)


def test_each_matching_line_is_printed_as_the_file_has_it(grep):
    done = grep("boiler")
    *files, chat = done.out.splitlines()
    assert files == [f"a.md:7:\tThe **boiler** leaks {BLOB}", "a.md:11:- [ ] boilers \x1b[2J", "b/crlf.txt:1:boiler"]
    assert (done.status, chat.startswith("conv_1.json:"), chat.endswith("is the boiler safe?")) == (0, True, True)


@pytest.mark.parametrize(
    ("arguments", "out"),
    [
        (["-ic", "boiler", "--tag", "home"], "a.md:3\n"),
        (["-wc", "boiler", "--tag", "home"], "a.md:1\n"),
        (["-l", "café$"], "b/crlf.txt\nb/wide.txt\n"),
        (["-Fc", "--", "- [ ]"], "a.md:1\n"),
        (["-c", "boiler", "--kind", "task"], "a.md:1\n"),
        (["-c", "^$", "--type", "note"], "a.md:1\n"),
        (["-n", "-e", "^two", "-e", "- \\[", "-c"], "a.md:2\n"),
        (["-v", "boiler", "--path", "b"], "b/crlf.txt:2:café\nb/wide.txt:1:no\nb/wide.txt:2:un café\n"),
        (["-vl", ""], ""),
        (["^boiler$", "--no-sync"], "b/crlf.txt:1:boiler\n"),
        (
            ["-C1", "^(tags|# B|three|un )"],
            "a.md-1----\na.md:2:tags: [home]\na.md-3----\na.md:4:# Boiler\na.md-5-\n--\n"
            "a.md-8-two\na.md:9:three\na.md-10-four\n--\nb/wide.txt-1-no\nb/wide.txt:2:un café\n",
        ),
    ],
)
def test_flags_mean_what_they_do_in_ripgrep(grep, arguments, out):
    assert grep(*arguments).out == out


def test_the_exit_status_is_1_for_no_match_and_2_for_a_wrong_pattern(grep):
    nothing, wrong = grep("BOILER", "--tag", "hom"), grep("(open")
    assert (nothing.status, nothing.out, "tag:home" in nothing.err) == (1, "", True)
    assert (wrong.status, "character 1" in wrong.err) == (2, True)
    assert (grep().status, grep("-e", "a", "a.md").status, "write | alone" in grep(r"one\|two").err) == (2, 2, True)


def test_json_has_each_line_with_its_highlights_and_context(grep, library):
    found = json.loads(grep("--json", "-C", "1", "caf.", "--path", "b/crlf.txt").out)
    place = {"id": "b/crlf.txt", "path": "b/crlf.txt", "file": str(library.notes / "b/crlf.txt")}
    line = {"line": 2, "text": "café", "highlights": [[0, 4]], "before": ["boiler"], "after": []}
    assert (found["total"], found["matches"], found["notes"]) == (1, [place | line], [place | {"count": 1}])


def test_on_a_terminal_matches_are_coloured_and_escapes_are_harmless(grep, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(io, "TextIOWrapper", type("Terminal", (io.TextIOWrapper,), {"isatty": lambda _: True}))
    assert grep("boilers").out == "a.md:11:- [ ] \x1b[31m\x1b[1mboilers\x1b[0m \ufffd[2J\n"


def test_without_a_sync_the_index_answers_for_a_file_that_has_changed(cli, make_library, write):
    library = make_library({"a.md": "old", "b.md": "old"})
    write(library.notes, {"a.md": "newer"})
    (library.notes / "b.md").unlink()
    where = ["--notes", library.notes, "--index", library.index]
    assert len(cli("grep", "old", "--no-sync", *where).out.splitlines()) == 2
    assert cli("grep", "old", *where).status == 1


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("harbour master", "1:The harbour master paid 5 * 3."),
        ("5 * 3", "1:The harbour master paid 5 * 3."),
        ("quay.example", "3:[Map](https://quay.example)"),
    ],
)
def test_a_document_is_searched_as_it_reads_and_then_behind_its_markup(cli, make_library, pattern, line):
    page = '<p>The <b>harbour</b> master paid 5 * 3.</p><p><a href="https://quay.example">Map</a></p>'
    library = make_library({"a.html": page})
    done = cli("grep", "-F", pattern, "--notes", library.notes, "--index", library.index)
    assert done.out.partition("a.html:")[2] == f"{line}\n"
