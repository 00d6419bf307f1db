import json
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from notetui.errors import NotetuiError
from notetui.library import history as history_module
from notetui.library.history import History, SearchTerms

FILTERED = SearchTerms("café 日本語", (("tag", ("a", "two words")), ("after", ("7d",))), "newest")


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "notes", enabled=True)


def record(history, *queries, ms=10.0, found=True):
    for query in queries:
        history.record(SearchTerms(query), ms=ms, found=found)


def queries(searches):
    return [search.query for search in searches]


def test_recalls_each_search_once_and_the_latest_first(history):
    record(history, "a", "b", "a", "c")
    assert queries(history.recent()) == ["c", "a", "b"]


@pytest.mark.parametrize("search", [FILTERED, SearchTerms("line\nbreak \u2028 \x85"), SearchTerms("lone \udcff")])
def test_a_search_comes_back_as_it_was(history, search):
    history.record(search, ms=1, found=True)
    history.save(search)
    assert history.recent() == history.saved() == [search]


def test_reads_format_1_as_first_released(history):
    history.file.parent.mkdir(parents=True)
    line = '{"format": 1, "query": "dal", "filters": {"tag": ["food"]}, "sort": "oldest"'
    history.file.write_text(line + ', "at": "2026-01-02T03:04:05+00:00", "ms": 12.5, "found": false}\n')
    history.saved_file.write_text(line + ', "added by a later release": 1}\n')
    assert history.recent() == history.saved() == [SearchTerms("dal", (("tag", ("food",)),), "oldest")]
    assert history.summary() == {"searches": 1, "p50_ms": 12.5, "p95_ms": 12.5, "found_nothing": ["dal"]}


def test_a_search_that_is_sorted_by_a_property_is_kept(history):
    history.file.parent.mkdir(parents=True)
    history.file.write_text('{"format": 1, "query": "books", "sort": "rating:desc"}\n')
    assert history.recent() == [SearchTerms("books", (), "rating:desc")]


def test_turned_off_it_records_and_recalls_nothing_but_still_saves(history, tmp_path):
    off = History(tmp_path / "notes", enabled=False)
    record(off, "secret")
    assert not off.file.parent.exists()
    record(history, "earlier")
    off.save(FILTERED)
    assert (off.recent(), off.saved()) == ([], [FILTERED])
    assert off.summary() == {"searches": 0, "p50_ms": None, "p95_ms": None, "found_nothing": []}


def test_sums_up_the_times_and_what_still_finds_nothing(history):
    for ms in range(1, 97):
        record(history, "fine", ms=ms)
    record(history, "lost", "mended", "gone", ms=500, found=False)
    record(history, "mended", ms=500)
    assert history.summary() == {"searches": 100, "p50_ms": 50, "p95_ms": 95, "found_nothing": ["gone", "lost"]}


def test_saving_twice_keeps_one_and_unsaving_leaves_the_history(history):
    record(history, "a")
    for search in (SearchTerms("a"), FILTERED, SearchTerms("a")):
        history.save(search)
    assert history.saved() == [FILTERED, SearchTerms("a")]
    history.unsave(SearchTerms("a"))
    assert (history.saved(), history.recent()) == ([FILTERED], [SearchTerms("a")])


def test_a_forgotten_search_leaves_the_disk(history):
    record(history, "secret", "other", "secret")
    history.save(SearchTerms("secret"))
    history.forget(SearchTerms("secret"))
    assert queries(history.recent()) == ["other"]
    assert not any(b"secret" in file.read_bytes() for file in history.file.parent.iterdir())


DAMAGED = [
    b"\xff\x00 rubbish",
    b"[1]",
    b"[" * 100_000,
    b'{"format": 2, "query": "from a later release"}',
    b'{"format": 1, "query": 5}',
    b'{"format": 1, "query": "x", "sort": []}',
    b'{"format": 1, "query": "x", "filters": {"tag": "a"}}',
    b'{"format": 1, "query": "cut sho',
]


@pytest.mark.parametrize("line", DAMAGED, ids=range(len(DAMAGED)))
def test_a_line_that_cannot_be_read_loses_no_other_and_is_kept(history, line):
    record(history, "before", "unwanted")
    with history.file.open("ab") as file:
        file.write(line)
    record(history, "after")
    history.forget(SearchTerms("unwanted"))
    assert queries(history.recent()) == ["after", "before"]
    assert line in history.file.read_bytes().splitlines()


def test_a_time_that_is_no_number_is_left_out(history):
    record(history, "a", ms=7)
    with history.file.open("a") as file:
        file.writelines(f'{{"format": 1, "query": "b", "ms": {ms}}}\n' for ms in ('"slow"', "NaN", "Infinity"))
    assert history.summary() == {"searches": 4, "p50_ms": 7, "p95_ms": 7, "found_nothing": []}


def test_the_oldest_searches_make_way(history):
    record(history, *(f"{number} {'x' * 4000}" for number in range(300)))
    numbers = [int(query.split()[0]) for query in queries(history.recent())]
    assert history.file.stat().st_size <= 512 * 1024
    assert len(numbers) > 50
    assert numbers == list(range(299, 299 - len(numbers), -1))
    assert all(json.loads(line) for line in history.file.read_bytes().splitlines())


def test_saved_searches_are_never_dropped_to_make_room(history):
    history.save(SearchTerms("x" * 600_000))
    with pytest.raises(NotetuiError, match="is full"):
        history.save(SearchTerms("one more"))
    assert len(history.saved()) == 1


def test_only_the_owner_can_read_it(history):
    record(history, "a", "b")
    history.save(SearchTerms("a"))
    history.forget(SearchTerms("b"))
    folder = history.file.parent
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (folder, *folder.iterdir())} == {0}


def test_two_writers_lose_nothing(history, tmp_path):
    def work(name):
        own = History(tmp_path / "notes", enabled=True)
        for number in range(15):
            record(own, f"{name}{number}", f"{name} unwanted")
            own.forget(SearchTerms(f"{name} unwanted"))

    with ThreadPoolExecutor(2) as pool, pytest.MonkeyPatch.context() as patch:
        patch.setattr(history_module, "_PATIENCE_SECONDS", 120)
        list(pool.map(work, "ab"))
    assert set(queries(history.recent())) == {f"{name}{number}" for name in "ab" for number in range(15)}


def test_a_held_lock_is_named(history, monkeypatch):
    record(history, "a")
    monkeypatch.setattr(history_module, "_PATIENCE_SECONDS", 0)
    with FileLock(history.file.with_suffix(".lock")), pytest.raises(NotetuiError, match="Another process is holding"):
        record(history, "b")


def test_a_file_that_cannot_be_used_is_named(history):
    history.file.mkdir(parents=True)
    with pytest.raises(NotetuiError, match=r"Can't save to .*history\.jsonl"):
        record(history, "a")
    with pytest.raises(NotetuiError, match=r"Can't read .*history\.jsonl"):
        history.recent()
