import csv
import json
import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.usefixtures("one_model")

NOTES = {
    "bread.md": "---\ntags: [food]\ndate: 2025-03-04\n---\n# Sunday loaf\n\nFeed the starter, see [[-flags]].\n",
    "-flags.md": "Push with --force, or tar -xzf it. \x1b[2J Red\u202e alert.\n",
    "two\nlines.md": "A starter motor.\n",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, vectors=True)


@pytest.fixture
def search(cli, library):
    return lambda *arguments, **options: cli("search", "--index", library.index, *arguments, **options)


def test_the_json_of_a_page(search, library):
    done = search("feed", "starter", "--json", "--page-size", "1")
    page = json.loads(done.out)
    hit = page["hits"][0]
    assert (done.status, done.err, done.out.count("\n")) == (0, "", 1)
    expected = {"query": "feed starter", "mode": "hybrid", "page": 1, "page_size": 1, "total": 3, "has_more": True}
    assert page.items() >= {**expected, "verdict": "match", "vector_coverage": 1.0, "warnings": []}.items()
    assert page["took_ms"] > 0
    assert hit.pop("components").keys() == {"text", "fields", "vector", "rerank", "shares"}
    assert hit.pop("score") > page["score_after"]
    assert hit.pop("modified") >= hit["date"]
    assert hit.pop("file") == str(library.notes / "bread.md")
    assert hit == {
        "rank": 1,
        "id": "bread.md",
        "path": "bread.md",
        "line": 7,
        "kind": "note",
        "title": "Sunday loaf",
        "heading": None,
        "snippet": "Feed the starter, see -flags.",
        "highlights": [[0, 4], [9, 16]],
        "type": "note",
        "tags": ["food"],
        "platform": None,
        "date": "2025-03-04",
        "date_source": "property",
        "properties": {"date": ["2025-03-04"], "tags": ["food"]},
        "is_match": True,
    }


@pytest.mark.parametrize(("name", "mode"), [("semantic", "vector"), ("keyword", "text"), ("BM25", "text")])
def test_other_names_of_the_modes(search, name, mode):
    assert json.loads(search("loaf", "--mode", name, "--json").out)["mode"] == mode


def test_nothing_found_is_status_1_and_still_json(search):
    done = search("qqzzxx", "--mode", "text", "--json")
    assert (done.status, json.loads(done.out)["verdict"]) == (1, "none")
    assert search("qqzzxx", "--mode", "text").err == "Nothing found.\nWarning: No note has 'qqzzxx'.\n"
    assert "the last is 1" in search("loaf", "--page", "9").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a", "--mode", "fuzzy"], "text (or keyword, bm25), vector (or semantic) or hybrid"),
        (["a", "--page", "0"], "--page"),
        (["a", "--page-size", "1001"], "--page-size"),
        (["a", "--after", "junk"], "not a date"),
        (["a", "--tag", ""], "--tag has no value"),
        (["a", "--json", "--format", "grep"], "Give one"),
        (["a", "--explain", "-0"], "--json"),
        (["--force"], "put -- before the query"),
        (["a", "--why", "nowhere.md"], "No indexed note"),
        ([], "Missing argument"),
    ],
)
def test_an_error_is_one_line_and_status_2(search, arguments, message):
    done = search(*arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


@pytest.mark.parametrize(
    ("arguments", "total"),
    [
        (["-push"], 2),
        (["starter", "-motor"], 1),
        (["--", "--force"], 1),
        (["--force push"], 1),
        (["starter", "--tag", "food,other", "--before", "2026", "--type", "note"], 1),
        (["starter", "-motor", "--literal"], 2),
        (["starter", "--literal", "--path", "bread.md"], 1),
        (["", "--path", "-flags.md"], 1),
    ],
)
def test_signs_and_filter_flags(search, arguments, total):
    assert json.loads(search("--mode", "text", "--json", *arguments).out)["total"] == total


def test_each_line_of_input_is_answered_and_an_error_does_not_stop_the_rest(search):
    done = search("-", "--json", "--mode", "text", stdin="loaf\r\nkind:person\n\nqqzzxx")
    answers = [json.loads(line) for line in done.out.splitlines()]
    assert (done.status, [answer.get("total") for answer in answers]) == (0, [1, None, 0, 0])
    assert answers[1].keys() == {"query", "error"}
    assert "type:person" in search("-", stdin="kind:person\n").err


def test_formats_for_the_shell_name_files_that_open_from_here(search, library, monkeypatch):
    assert (
        search("feed", "--mode", "text", "--format", "grep").out
        == f"{library.notes}/bread.md:7:Feed the starter, see -flags.\n"
    )
    monkeypatch.chdir(library.notes)
    assert sorted(search("starter OR push", "--mode", "text", "-0").out.split("\0")) == [
        "",
        "./-flags.md",
        "bread.md",
        "two\nlines.md",
    ]
    for form in ("paths", "grep"):
        done = search("motor", "--mode", "text", "--format", form)
        assert done.out == ""
        assert "two\\nlines.md' is left out" in done.err


def test_note_text_never_drives_the_terminal(search):
    for options in ([], ["--format", "grep"], ["--json"], ["--explain"], ["--why", "-flags.md"]):
        shown = search("alert", *options).out
        assert "alert" in shown
        assert "\x1b" not in shown
        assert "\u202e" not in shown


def test_a_terminal_gets_colour_and_links_unless_told_otherwise(library):
    def on_a_terminal(**environment):
        ours, theirs = os.openpty()
        command = [sys.executable, "-m", "notetui", "search", "loaf", "--mode", "text", "--index", library.index]
        subprocess.run(command, stdout=theirs, env={**os.environ, "TERM": "xterm", **environment}, check=True)
        shown = os.read(ours, 10_000).decode()
        os.close(ours), os.close(theirs)
        return shown

    assert f"\x1b]8;;file://{library.notes}/bread.md\x1b\\" in on_a_terminal()
    assert "\x1b" not in on_a_terminal(NO_COLOR="1")


def test_explain_and_why(search):
    assert "in its title: loaf" in search("loaf", "--explain", "--mode", "text").out
    assert "shut out by tag:food" in search("starter tag:food", "--why", "-flags.md").out
    page = json.loads(search("starter", "--explain", "--why", "bread.md", "--json").out)
    assert page["why"] in [hit["explanation"] for hit in page["hits"]]


def test_a_weak_answer_says_so(search):
    assert "Nothing seems to answer" in search("medieval siege warfare", "--mode", "vector").err


def test_related(cli, library):
    done = cli("related", "bread.md", "--index", library.index, "--json")
    found = json.loads(done.out)
    assert (done.status, len(found["similar"]), [hit["id"] for hit in found["links"]]) == (0, 2, ["-flags.md"])
    assert "Backlinks: none" in cli("related", "bread.md", "--index", library.index).out


def test_a_search_first_catches_up_with_the_notes_unless_told_not_to(cli, write, tmp_path):
    where = ("--notes", write(tmp_path / "notes", {"a.md": "apples", "bad.md": b"\0\1\2" * 500}), "--json")
    assert "no index yet" in cli("search", "apples", "--no-sync", *where).err
    first = json.loads(cli("search", "apples", *where).out)
    assert (first["vector_coverage"], "notetui doctor" in first["warnings"][0]) == (1, True)
    write(tmp_path / "notes", {"a.md": "pears"})
    assert cli("search", "pears", "--mode", "text", "--no-sync", *where).status == 1
    page = json.loads(cli("search", "pears", "--mode", "text", *where).out)
    assert (page["total"], page["vector_coverage"], page["warnings"]) == (1, 0, [])


def test_a_text_search_loads_no_model_and_no_ui(library):
    script = "import sys, notetui.__main__ as m; m.run(sys.argv[1:]); print({'numpy', 'textual'} & set(sys.modules))"
    command = [sys.executable, "-c", script, "search", "loaf", "--mode", "text", "--index", library.index]
    assert subprocess.run(command, capture_output=True, text=True).stdout.endswith("set()\n")


def test_a_closed_pipe_ends_quietly_and_an_interrupt_with_130(library):
    command = [sys.executable, "-m", "notetui", "search", "-", "--json", "--mode", "text", "--index", library.index]
    for end, status in ((lambda run: run.stdout.close(), 0), (lambda run: run.send_signal(2), 130)):
        with subprocess.Popen(
            command, stdin=-1, stdout=-1, stderr=-1, bufsize=0, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)
        ) as run:
            run.stdin.write(b"loaf\n")
            assert json.loads(run.stdout.readline())["total"] == 1
            end(run)
            if not status:
                run.stdin.write(b"loaf\n")
            assert (run.wait(60), run.stderr.read()) == (status, b"")


@pytest.mark.parametrize("option", ["--notes", "--folder", "--index"])
def test_an_empty_name_for_a_folder_is_an_error(cli, option):
    assert ((done := cli("search", "a", option, "")).status, "is empty" in done.err) == (2, True)


def test_no_cell_of_a_table_starts_a_formula(cli, make_library):
    titles = ["=1+1", "+SUM(A1)", "-2+3", "@x", '＝a, "b"', "-5"]
    library = make_library({f"={n}.md": f"---\ntitle: '{title}'\n---\nheron" for n, title in enumerate(titles)})
    done = cli("search", "heron", "--mode", "text", "--format", "csv", "--index", library.index)
    header, *rows = csv.reader(done.out.splitlines())
    assert header == ["path", "title"]
    assert sorted(rows) == [[f"'={n}.md", "'" * (title != "-5") + title] for n, title in enumerate(titles)]
