"""Following edits, and sharing an index."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest
import watchfiles

from notetui.errors import ModelError, NotetuiError
from notetui.library import Library
from notetui.models.loader import Models
from notetui.notices import Notice
from notetui.search.results import Request
from notetui.store.folder import IndexFolder

pytestmark = pytest.mark.usefixtures("one_model")


def soon(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def following(library, vectors=True):
    stop, notices = threading.Event(), []
    library.listener = lambda event: isinstance(event, Notice) and notices.append(event.text)
    thread = threading.Thread(target=library.follow, args=(stop,), kwargs={"vectors": vectors})
    thread.start()
    try:
        yield notices
    finally:
        stop.set()
        thread.join()


def found(library, query, mode="text"):
    return [id for id, _ in library.order(Request(query, mode), 1000)]


def no_notifications(*_, **__):
    raise OSError(28, "too many watches")


@pytest.mark.parametrize("notified", [True, False])
def test_saves_renames_and_deletions_are_followed(make_library, write, monkeypatch, notified):
    library = make_library({"a.md": "apples", "c.md": "taxes"}, True)
    if not notified:
        monkeypatch.setattr(watchfiles, "watch", no_notifications)
    with following(library) as notices:
        write(library.notes, {".a.swp": "a small striped horse"})
        (library.notes / ".a.swp").replace(library.notes / "a.md")
        soon(lambda: found(library, "zebra", "vector")[0] == "a.md" and found(library, "striped") == ["a.md"])
        (library.notes / "a.md").rename(library.notes / "b.md")
        soon(lambda: found(library, "striped") == ["b.md"])
        (library.notes / "b.md").unlink()
        soon(lambda: found(library, "zebra", "hybrid") == ["c.md"])
    assert any("polled" in notice for notice in notices) != notified


def test_a_checkout_of_thousands_of_files_is_followed(make_library, write):
    library = make_library({"a.md": "apples"})
    with following(library, vectors=False):
        write(library.notes, {f"new/{n % 9}/{n}.md": "branch" for n in range(2500)})
        soon(lambda: library.status().notes == 2501)
        shutil.rmtree(library.notes / "new")
        soon(lambda: library.status().notes == 1)


def test_a_failure_is_told_once_and_following_goes_on(make_library, write, tmp_path, monkeypatch):
    library = make_library({"a.md": "apples"})

    def absent(self, download=False):
        raise ModelError("No model.")

    monkeypatch.setattr(Models, "embedder", absent)
    with following(library) as notices:
        soon(lambda: notices)
        library.notes.rename(tmp_path / "away")
        soon(lambda: any("Mount it" in notice for notice in notices))
        write(tmp_path / "away", {"b.md": "pears"}).rename(library.notes)
        soon(lambda: found(library, "pears"))
    assert notices.count("No model.") == 1


def test_a_bug_in_the_embedder_is_told_too(make_library, monkeypatch):
    library = make_library({"a.md": "apples"})
    monkeypatch.setattr(Models, "embedder", lambda *_, **__: 1 / 0)
    with following(library) as notices:
        soon(lambda: notices)
    assert "ZeroDivisionError" in notices[0]


def test_a_panic_is_told_and_following_goes_on(make_library, write):
    class PanicException(BaseException):
        pass

    def panic(*_, **__):
        monkeypatch.undo()
        raise PanicException("in tantivy")

    library = make_library({"a.md": "apples"})
    write(library.notes, {"b.md": "pears"})
    monkeypatch = pytest.MonkeyPatch()
    monkeypatch.setattr("notetui.store.text_writer.TextWriter.finish", panic)
    with following(library, vectors=False) as notices:
        soon(lambda: found(library, "pears"))
    assert "in tantivy" in notices[0]


def test_each_damage_is_mended_without_waiting_for_the_next_scan(make_library, monkeypatch):
    library = make_library({"a.md": "apples"})
    monkeypatch.setattr("notetui.indexing.watch._LEAST_BETWEEN_SCANS", 3600)
    with following(library, vectors=False) as notices:
        for times in (1, 2, 3):
            [catalogue] = library.index.glob("text-*/catalogue")
            catalogue.write_bytes(b"junk")
            soon(lambda: len(notices) == times and not catalogue.parent.exists())  # noqa: B023
            assert found(library, "apples") == ["a.md"]


def test_steady_writes_in_a_dot_folder_do_not_stop_the_scans(make_library, write, tmp_path, monkeypatch):
    library = make_library({".git/busy": "", "a.md": "apples"}, follow_links=[str(tmp_path / "outside")])
    (library.notes / "b.md").symlink_to(write(tmp_path / "outside", {"b.md": "pears"}) / "b.md")
    monkeypatch.setattr("notetui.indexing.watch._LEAST_BETWEEN_SCANS", 0.5)

    def busy_until(word):
        soon(lambda: write(library.notes, {".git/busy": str(time.time())}) and found(library, word))

    with following(library, vectors=False):
        for word in ("quinces", "medlars", "sloes"):
            write(tmp_path / "outside", {"b.md": word})
            busy_until(word)


def test_a_second_writer_waits_and_says_for_whom_while_a_search_answers_at_once(make_library, write):
    library, heard = make_library({"a.md": "apples"}), []
    write(library.notes, {"b.md": "apples"})
    second = Library(index=library.index, listener=heard.append)
    writer = threading.Thread(target=second.sync, kwargs={"vectors": False})
    with IndexFolder(library.index).locked("writer", lambda _: False):
        writer.start()
        soon(lambda: heard)
        [warning] = library.refresh(vectors=False)
        assert found(library, "apples") == ["a.md"]
    writer.join()
    assert f"process {os.getpid()}" in heard[0].text
    assert f"process {os.getpid()}" in warning.text
    assert found(library, "apples") == ["a.md", "b.md"]


def test_two_followers_a_rebuild_and_searches_run_together(make_library, write):
    library = make_library({f"{n}.md": f"steady note {n}" for n in range(30)}, True)
    command = [sys.executable, "-m", "notetui", "rebuild", "--index", library.index]
    with following(Library(index=library.index)), following(Library(index=library.index)):
        rebuild, round = subprocess.Popen(command, stdout=subprocess.DEVNULL), 0
        while rebuild.poll() is None or round < 20:
            round += 1
            write(library.notes, {"busy.md": f"edition {round}"} if round <= 40 else {})
            page = library.page(Request("+steady", page_size=30))
            assert (page.total, all(hit.components.vector for hit in page.hits)) == (30, True)
            time.sleep(0.05)
    assert rebuild.returncode == 0
    library.sync()
    assert library.doctor().ok


def test_an_index_that_was_pointed_at_other_notes_is_not_pointed_back(make_library, write, tmp_path):
    library = make_library({"a.md": "apples"})
    Library(write(tmp_path / "other", {"b.md": "pears"}), library.index, moving=True).rebuild(vectors=False)
    with pytest.raises(NotetuiError, match="notetui rebuild"):
        library.sync(vectors=False)
    assert found(library, "apples pears") == ["b.md"]
