"""The index follows the notes, and does no more work than it must."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test
from msgspec.structs import replace

from notetui.indexing import text
from notetui.indexing.events import Progress
from notetui.library import Library
from notetui.notices import Notice
from notetui.search.results import MODES, Request
from notetui.settings import ModelSettings, Settings
from notetui.text import analyzer

pytestmark = pytest.mark.usefixtures("one_model")

LONG = "# Trip\n\n" + "".join(f"## Day {n}\n\nWe walked {n} miles and saw the {n}th church.\n\n" for n in range(12))


def test_an_edit_embeds_only_its_passage_and_a_move_or_a_tag_nothing(make_library, write, ask):
    library = make_library({"a.md": LONG}, True)
    write(library.notes, {"a.md": LONG.replace("3 miles", "3 leagues")})
    changes = library.sync()
    assert (changes.updated, changes.embedded, ask(library, "leagues").ids) == (1, 1, ["a.md"])
    write(library.notes, {"a.md": f"---\ntags: [walks]\n---\n{LONG}#spain\n"})
    assert (library.sync().embedded, ask(library, "#spain #walks").total) == (0, 1)
    (library.notes / "a.md").rename(library.notes / "b.md")
    changes = library.sync()
    assert (changes.added, changes.removed, changes.embedded) == (1, 1, 0)
    assert (library.rebuild().embedded, library.rebuild(reembed=True).embedded) == (0, 12)


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(make_library, write, ask):
    library = make_library({"a.md": "apples"})
    before = (library.notes / "a.md").stat()
    write(library.notes, {"a.md": "grapes"})
    os.utime(library.notes / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    library.sync(vectors=False)
    assert ask(library, "grapes").ids == ["a.md"]


def test_a_sync_with_nothing_to_do_writes_nothing(sample):
    sample.sync()
    before = {path: path.stat().st_mtime_ns for path in sample.index.rglob("*") if path.is_file()}
    sample.sync()
    assert {path: path.stat().st_mtime_ns for path in before} == before


def test_a_deleted_word_is_no_longer_offered_as_a_spelling(make_library, ask):
    library = make_library({"gone.md": "marmalade", **{f"{n}.md": "toast" for n in range(80)}})
    (library.notes / "gone.md").unlink()
    library.sync(vectors=False)
    for query in ("marmalade", "marmelade", "marm*"):
        page = ask(library, query)
        assert (page.ids, page.warnings) == ([], [] if "*" in query else [f"No note has {query!r}."])


def export(*chats):
    return json.dumps(
        [
            {
                "uuid": id,
                "name": id,
                "created_at": "2025-01-01T12:00:00Z",
                "updated_at": f"2025-0{month}-01T12:00:00Z",
                "chat_messages": [{"sender": "human", "text": said}],
            }
            for id, month, said in chats
        ]
    )


@pytest.mark.parametrize(("old", "new"), [("a", "b"), ("b", "a")])
def test_a_chat_in_two_exports_is_its_newer_copy_until_that_goes(make_library, write, ask, old, new):
    library = make_library(
        {f"{old}/conversations.json": export(("x", 1, "about kites"), ("y", 1, "about yeast"))}, True
    )
    newer = export(("x", 2, "about kites and string"), ("y", 1, "about yeast"), ("z", 2, "about zinc"))
    write(library.notes, {f"{new}/conversations.json": newer})
    assert library.sync().embedded == 2
    for _ in range(2):
        assert (ask(library, "kites").ids, library.status().notes) == ([f"{new}/conversations.json#x"], 3)
        library.rebuild()
    shutil.rmtree(library.notes / new)
    library.sync()
    assert sorted(ask(library, "kites yeast zinc").ids) == [f"{old}/conversations.json#{id}" for id in "xy"]


def test_a_conversation_follows_the_index_file_that_gave_its_title(make_library, write):
    def listing(title):
        return {"conversations/index.json": json.dumps({"conversations": [{"id": "conv_1", "title": title}]})}

    library = make_library({"conversations/conv_1.json": '{"id": "conv_1", "content": "hello"}', **listing("First")})
    write(library.notes, listing("Second"))
    library.sync(vectors=False)
    assert [title for _, title in library.titles()] == ["Second"]


def test_a_first_run_goes_from_text_to_openings_to_passages(make_library, ask, monkeypatch):
    monkeypatch.setattr("notetui.indexing.embedding._MUCH", 5)
    library = make_library(
        {f"{name}.md": f"All about {name}. " * 40 for name in ["owls", "tax", "ships", "jam", "chess", "maps"]}
    )
    seen = []

    def listen(event):
        if isinstance(event, Progress) and event.stage not in seen:
            seen.append(event.stage)
            if event.stage == "passages":
                page = ask(library, "night birds", "vector")
                seen.append((page.ids[0], page.total, page.vector_coverage))

    library.listener = listen
    library.sync()
    assert seen == ["openings", "passages", ("owls.md", 6, 0), "graph"]


def test_an_interrupted_run_keeps_what_it_has_embedded(make_library, monkeypatch):
    library = make_library({f"{n}.md": f"note {n}" for n in range(30)})

    def interrupt(self, stage, done, total):
        if (stage, done) == ("passages", 10):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("notetui.indexing.job.Job.progress", interrupt)
        library.sync()
    assert library.sync().embedded == 20


def test_a_long_run_commits_as_it_goes_and_keeps_few_files(make_library, monkeypatch):
    monkeypatch.setattr("notetui.indexing.embedding._BATCH_SECONDS", 0)
    monkeypatch.setattr("notetui.indexing.embedding._BETWEEN_GRAPHS", 25)
    library = make_library({f"{n}.md": f"note {n}" for n in range(60)}, True)
    assert len(list(library.index.glob("*.vectors"))) <= 6
    assert library.doctor().ok


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def test_a_long_lived_index_neither_grows_nor_drifts(make_library, write, tmp_path):
    library = make_library({f"{n}.md": f"note {n} on fruit" for n in range(20)}, True)
    for round in range(30):
        write(library.notes, {f"{round % 20}.md": f"note {round} on fruit, edition {round}"})
        library.sync()
    fresh = Library(library.notes, tmp_path / "fresh")
    fresh.sync()
    assert size(library.index) < 1.3 * size(fresh.index)
    for mode in MODES:
        assert library.order(Request("fruit edition", mode), 50) == fresh.order(Request("fruit edition", mode), 50)


def test_other_passage_settings_or_another_analyzer_convert_the_index_with_a_message(make_library, ask, monkeypatch):
    library, heard = make_library({"a.md": LONG.replace("#", "") + "Some words."}), []
    other = Library(
        index=library.index, settings=replace(Settings(), model=ModelSettings(passage_size=40)), listener=heard.append
    )
    before = library.status().passages
    other.sync(vectors=False)
    assert other.status().passages != before
    monkeypatch.setattr(analyzer, "VERSION", "next")
    assert "another analyzer" in ask(other, "words").warnings[0]
    other.sync(vectors=False)
    assert ask(other, "words").warnings == []
    assert ["converting" in event.text for event in heard if isinstance(event, Notice)] == [True, True]


def test_every_file_is_read_again_when_the_readers_change(make_library, monkeypatch):
    library, heard = make_library({"a.md": "a", "b.md": "b"}), []
    library.sync(vectors=False)
    monkeypatch.setattr(text.sources, "abilities", lambda: "more")
    library.listener = heard.append
    library.sync(vectors=False)
    assert Progress("text", 2, 2) in heard


class Edits(RuleBasedStateMachine):
    names = st.sampled_from(["a.md", "b.md", "c/d.md", "c/e.txt", "f/conversations.json", "g/conversations.json"])
    words = st.lists(st.sampled_from(["red", "green", "blue", "#tag", "\n- [fact] [[a]]"]), max_size=4).map(" ".join)

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        for folder in "cfg":
            (self.folder / "notes" / folder).mkdir(parents=True)
        self.library = Library(self.folder / "notes", self.folder / "index")

    def files(self):
        return sorted(path for path in self.library.notes.rglob("*") if path.is_file())

    @rule(
        name=names, words=words, chats=st.lists(st.tuples(st.sampled_from("xy"), st.integers(1, 3), words), max_size=3)
    )
    def edit(self, name, words, chats):
        (self.library.notes / name).write_text(export(*chats) if name.endswith(".json") else words)

    @precondition(lambda self: self.files())
    @rule(which=st.integers(0, 9), name=st.none() | names)
    def rename_or_delete(self, which, name):
        file = self.files()[which % len(self.files())]
        file.replace(self.library.notes / name) if name else file.unlink()

    @rule()
    def sync(self):
        self.library.sync()

    def teardown(self):
        self.library.sync()
        fresh = Library(self.library.notes, self.folder / "fresh")
        fresh.sync()
        assert self.library.titles() == fresh.titles()
        assert self.library.status().problems == fresh.status().problems
        for query in ("red blue", "tag:tag", "kind:relation,observation a"):
            assert self.library.order(Request(query), 50) == fresh.order(Request(query), 50)
        shutil.rmtree(self.folder)


def test_any_edits_renames_and_deletions_leave_what_a_fresh_build_gives():
    run_state_machine_as_test(Edits, settings=settings(max_examples=25, stateful_step_count=14))
