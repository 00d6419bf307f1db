import io
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

import notetui
from notetui.cli import main as command_line
from notetui.cli import progress
from notetui.indexing.events import Progress
from notetui.library import Library
from notetui.library.history import History, SearchTerms
from notetui.notices import Notice

pytestmark = pytest.mark.usefixtures("one_model")


@pytest.fixture
def notes(tmp_path, write):
    return write(tmp_path / "notes", {"a.md": "apples [[nowhere]]", "b.md": "---\ntitle: a: b: [\n---\npears"})


def test_index_and_rebuild_say_what_they_did(cli, notes):
    done = cli("index", notes, "--text-only")
    assert done.out.startswith("2 notes: 2 added, 0 changed, 0 removed. 0 vectors made; vectors cover 0%.")
    assert "Read in part: b.md: " in done.err
    assert (
        json.loads(cli("--notes", notes, "index", "--json").out).items()
        >= {"embedded": 2, "vector_coverage": 1}.items()
    )
    assert json.loads(cli("rebuild", notes, "--json").out)["embedded"] == 0
    assert json.loads(cli("rebuild", notes, "--json", "--reembed").out)["embedded"] == 2
    assert "Links to no note: nowhere" in cli("related", "a.md", "--notes", notes).out


def test_the_summary_of_skipped_files_is_short_and_doctor_has_them_all(cli, notes, write):
    write(notes, {f"junk{n}.md": b"\0\1\2" * 500 for n in range(9)})
    lines = cli("index", notes).err.splitlines()[-3:]
    assert lines[0].startswith("Skipped: junk0.md, junk1.md, junk2.md and 6 others: ")
    assert lines[2] == "`notetui doctor` lists all 10."
    done = cli("doctor", notes)
    assert (done.status, done.out.count("junk")) == (0, 9)


def test_doctor_gives_each_fault_its_remedy_and_status_1(cli, notes, write):
    assert (cli("doctor", notes).status, Library(notes).index.exists()) == (1, False)
    cli("index", notes)
    write(notes, {"c.md": "plums"})
    cli("index", notes, "--text-only")
    (notes / "a.md").unlink()
    done = cli("doctor", notes, "--json")
    report = json.loads(done.out)
    faults = {check["name"]: check["detail"] for check in report["checks"] if not check["ok"]}
    assert (done.status, report["stale"], faults.keys()) == (1, ["a.md"], {"freshness", "coverage"})
    assert all("notetui index" in detail for detail in faults.values())


def test_doctor_sums_up_the_history(cli, notes):
    cli("index", notes)
    History(notes, True).record(SearchTerms("quinces"), ms=12, found=False)
    shown = cli("doctor", notes).out
    assert "median 12 ms" in shown
    assert "Queries that found nothing\n  quinces" in shown


def test_watch_follows_until_it_is_interrupted(cli, notes, monkeypatch):
    def follow(library, stop, vectors):
        assert (library.status().notes, vectors) == (2, False)
        raise KeyboardInterrupt

    monkeypatch.setattr(Library, "follow", follow)
    assert cli("index", notes, "--watch", "--text-only").status == 130


def test_each_common_mishap_is_a_short_message_with_its_remedy(cli, notes, tmp_path, write):
    mishaps = {
        "Name the folder that holds": ["index", tmp_path / "missing"],
        "Name another folder with --index": [
            "index",
            notes,
            "--index",
            notes / "a.md" / ".." / ".." / "file" / "index",
        ],
        "is a file": ["index", notes / "a.md"],
        "neither a folder nor a command": ["serach"],
        "Give one": ["rebuild", notes, "--text-only", "--reembed"],
        "Two notes folders": ["index", notes, "--notes", tmp_path],
    }
    write(tmp_path, {"file": ""})
    for remedy, arguments in mishaps.items():
        done = cli(*arguments)
        assert (done.status, done.err.count("\n"), remedy in done.err) == (2, 1, True), done.err
    empty = write(tmp_path / "empty", {})
    assert "There are no notes" in cli("index", empty).err
    assert cli("search", "a", "--notes", empty).status == 1


def test_a_bug_is_one_line_too(cli, notes, monkeypatch):
    monkeypatch.delenv("NOTETUI_DEBUG")
    monkeypatch.setattr(Library, "sync", lambda *_, **__: 1 / 0)
    done = cli("index", notes)
    assert (done.status, done.err.count("\n"), "NOTETUI_DEBUG" in done.err) == (2, 1, True)


def test_without_a_command_the_ui_opens_and_pick_prints_its_choice(cli, notes, monkeypatch):
    def picked(library, query, pick):
        return [SimpleNamespace(file=f"{library.notes}/{query}")] if query else []

    monkeypatch.setattr("notetui.tui.run", picked)
    assert cli(notes, "--pick", "--query", "index").out == f"{notes}/index\n"
    assert (cli("--notes", notes, "--pick").status, cli(notes).status) == (1, 0)


def test_without_its_extra_mcp_says_how_to_get_it(cli, notes, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert "run.py install mcp" in cli("mcp", notes).err


def test_version_help_and_completion(cli, monkeypatch):
    assert cli("--version").out == f"notetui {notetui.__version__}\n"
    assert "notetui ~/notes" in cli("some-folder", "-h").out
    assert "Examples:" in cli("search", "--help").out
    assert "_NOTETUI_COMPLETE" in cli("completion", "zsh").out
    for words, offered in {
        "notetui se": "search",
        "notetui search --pa": "--page-size",
        "notetui search --mode v": "vector",
    }.items():
        environment = {"_NOTETUI_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        assert f"plain,{offered}\n" in cli().out


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_is_a_bar_on_a_terminal_and_plain_lines_elsewhere(monkeypatch, terminal):
    stream = io.StringIO()
    monkeypatch.setattr(stream, "isatty", lambda: terminal)
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    clock = [0]
    monkeypatch.setattr(progress, "time", type("Clock", (), {"monotonic": lambda: clock[0]}))
    with progress.reporting() as tell:
        for clock[0], done in ((0, 0), (1, 10), (1.5, 15), (2, 20), (3, 30), (100, 1000)):
            tell(Progress("passages", done, 1000))
        tell(Notice("Done."))
    assert "1,000 of 1,000" in stream.getvalue()
    assert terminal or "20 of 1,000, 01:38 left" in stream.getvalue()
    assert ("\x1b" in stream.getvalue()) == terminal
    assert terminal or len(stream.getvalue().splitlines()) == 3


WATCHED = """
import os, sys
def hook(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os.write(2, f"{event} {arguments}".encode())
        os._exit(99)
sys.addaudithook(hook)
from notetui import __main__ as program, tui
from notetui.tui.app import NotesApp

async def type_and_quit(pilot):
    await pilot.press(*"apples")
    while not pilot.app.state.panes.is_current:
        await pilot.pause(0.05)
    pilot.app.exit()

tui.run = lambda library, **_: NotesApp(library).run(headless=True, auto_pilot=type_and_quit) or []
for command in sys.argv[1:]:
    assert program.run(command.split()) == (1 if command == "tune" else 0), command  # it has no judgements
sys.stdout.flush()
os._exit(0)
"""


def test_no_command_opens_a_connection_or_changes_the_notes(notes, monkeypatch):
    def state():
        return {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in (notes, *notes.rglob("*"))}

    before = state()
    monkeypatch.chdir(notes)
    commands = [
        "index",
        "search apples --rerank",
        "related a.md",
        "rebuild --reembed",
        "doctor",
        "status",
        "describe",
        "indexes",
        "model",
        "grep apples",
        "show a.md",
        "passages apples",
        "tune",
        "eval --arm hybrid",
        "",
        "mcp",
    ]
    assert {each.partition(" ")[0] for each in commands} >= set(command_line.program.commands) - {
        "browse",
        "completion",
    }
    done = subprocess.run([sys.executable, "-c", WATCHED, *commands], stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert state() == before
