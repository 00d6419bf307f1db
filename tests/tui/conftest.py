import json
import os
import re
import threading
from contextlib import asynccontextmanager
from datetime import datetime

import pytest
from msgspec.structs import replace

from benchmark.watched import WatchedApp
from notetui.library import Library
from notetui.search.search import Search
from notetui.settings import Settings
from tests.tui.user import PATIENCE, User


def note(date, text, tags="", type="note"):
    return f"---\ndate: {date}\ntags: [{tags}]\ntype: {type}\n---\n{text}\n"


FILLER = "".join(f"Step {number} of the checklist.\n" for number in range(1, 61))
NOTES = {
    "work/OAuth.md": note(
        "2021-03-01",
        "# OAuth\n\nHow apps sign in.\n\n## Tokens\n\n"
        "Rotate the refresh token on each use. See [[Cookies]] and [[Nowhere]].",
        "work, auth",
    ),
    "work/Cookies.md": note("2021-02-01", "# Cookies\n\nThe browser keeps a cookie, never a token.", "auth"),
    "work/Queue.md": note(
        "2021-01-01", "# Queue\n\n- [decision] Jobs live in Postgres\n- needs [[OAuth]]", "work", "decision"
    ),
    "home/Bread.md": note("2020-06-01", "# Bread\n\nFeed the sourdough starter, then bake the loaf hot.", "food"),
    "home/Boiler.md": note("2020-05-01", f"# Boiler\n\n{FILLER}Open the valve.\n{FILLER}Close the valve.\n{FILLER}"),
    "chats/conv_20200401_120000_cat.json": json.dumps(
        {
            "id": "conv_20200401_120000_cat",
            "title": "Hungry cat",
            "content": "Human: My cat has stopped eating.\n\nAssistant: Ring the vet today.",
            "date": "2020-04-01T12:00:00",
            "topics": ["pets"],
            "platform": "claude",
        }
    ),
    **{
        f"log/Day {day:02}.md": note(f"2019-01-{day:02}", f"# Day {day:02}\n\nWalked the dog.{' Rain.' * day}", "log")
        for day in range(1, 21)
    },
}


@pytest.fixture(scope="session")
def vault(tmp_path_factory):
    """A small, fully embedded library whose orders are obvious. Tests leave its notes as they are."""
    folder = tmp_path_factory.mktemp("vault")
    for path, text in NOTES.items():
        (folder / "notes" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "notes" / path).write_text(text)
        dated = datetime.fromisoformat(re.search(r"\d{4}-\d\d-\d\d", text)[0] + "T12:00").timestamp()
        os.utime(folder / "notes" / path, (dated, dated))
    with Library(folder / "notes", folder / "index", settings=Settings()) as library:
        library.sync()
        yield library


@pytest.fixture
def ui(vault, monkeypatch):
    """Opens the UI, on the vault unless given another library. `config` is a config file's tables."""
    monkeypatch.delenv("TERM_PROGRAM", raising=False)
    monkeypatch.setattr("notetui.tui.workers.scheduler._BACKGROUND_REST", 0)

    @asynccontextmanager
    async def opened(query="", *, library=vault, size=(80, 24), config=None, follow=False, settle=True, **options):
        if config:
            monkeypatch.setattr(library, "settings", library.settings.changed(config, "test"))
        async with WatchedApp(library, query=query, follow=follow, **options).run_test(size=size) as pilot:
            user = User(pilot)
            if settle:
                await user.settle()
            yield user

    return opened


@pytest.fixture
def no_model(tmp_path):
    """The [model] table of a library whose vectors can't be made."""
    (tmp_path / "no-model").mkdir()
    return {"name": str(tmp_path / "no-model")}


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Installs a program of that name, and gives a function that returns the arguments of its last run."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    for name in ("VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)

    def install(name, then=""):
        log = folder / f"{name}.log"
        (folder / name).write_text(f'#!/bin/sh\nprintf "%s\\0" "$@" > "$0.new"\n{then}\nmv "$0.new" "$0.log"\n')
        (folder / name).chmod(0o700)
        return lambda: log.read_text().split("\0")[:-1] if log.exists() else None

    return install


@pytest.fixture
def editor(program, monkeypatch):
    monkeypatch.setenv("EDITOR", "vim")
    return program("vim")


@pytest.fixture
def hold(monkeypatch):
    """Makes the real searches wait, where `when(request)`, until the event that is returned is set."""
    release, page = threading.Event(), Search.page

    def held(when):
        def slow(search, view, *arguments):
            if when(replace(search.request, mode=view.mode, rerank=view.rerank)):
                release.wait(PATIENCE)
            return page(search, view, *arguments)

        monkeypatch.setattr(Search, "page", slow)
        return release

    yield held
    release.set()


@pytest.fixture(autouse=True)
def desktop(monkeypatch):
    """What was copied. Tests must leave the clipboard of whoever runs them alone."""
    copied = []
    monkeypatch.setattr("pyperclip.copy", copied.append)
    monkeypatch.setattr("pyperclip.paste", lambda: copied[-1])
    monkeypatch.delenv("TMUX", raising=False)
    return copied
