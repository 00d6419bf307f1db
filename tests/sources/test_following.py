"""The index follows the files that a reader looks at besides its own, and parses only what is new."""

import json

from notetui.sources import records
from notetui.sources.exports.transcripts import PART

NOTE, TAG, JOIN = (letter * 32 for letter in "abc")


def test_a_transcript_that_grows_costs_only_its_last_part(make_library, ask, monkeypatch):
    def line(n, words):
        return (
            json.dumps(
                {
                    "parentUuid": str(n - 1),
                    "uuid": str(n),
                    "type": "user",
                    "timestamp": "2026-09-01",
                    "message": {"content": words},
                }
            )
            + "\n"
        )

    library = make_library({"a.jsonl": "".join(line(n, "word " * (PART // 4)) for n in range(2)) + line(2, "So")})
    built, build = [], records._note
    monkeypatch.setattr(records, "_note", lambda record, file: built.append(record.key) or build(record, file))
    with (library.notes / "a.jsonl").open("a") as file:
        file.write(line(3, "kohlrabi"))
    changes = library.sync(vectors=False)
    assert (built, changes.added, changes.updated, changes.removed) == (["3"], 0, 1, 0)
    assert (ask(library, "kohlrabi").ids, ask(library, "content:word").total) == (["a.jsonl#3"], 2)


def test_a_loose_joplin_note_follows_its_tags(make_library, write, ask):
    library = make_library({f"{NOTE}.md": "Shopping\n\nchervil\n\ntype_: 1", f"{TAG}.md": "errands\n\ntype_: 5"})
    for files, tag in [
        ({f"{JOIN}.md": f"note_id: {NOTE}\ntag_id: {TAG}\ntype_: 6"}, "errands"),
        ({f"{TAG}.md": "chores\n\ntype_: 5"}, "chores"),
    ]:
        write(library.notes, files)
        library.sync(vectors=False)
        assert ask(library, f"tag:{tag}").ids == [f"{NOTE}.md"]
    (library.notes / f"{JOIN}.md").unlink()
    library.sync(vectors=False)
    assert (ask(library, "tag:chores").total, ask(library, "chervil").total) == (0, 1)


def test_an_archive_follows_the_exclusions_and_gives_way_to_its_unpacked_copy(make_library, write, ask, zip_of):
    library = make_library({"other.md": "sorrel"})
    (library.notes / "a.zip").write_bytes(zip_of({"a.md": "lovage", "Private/b.md": "lovage"}))
    for files, found in [
        ({}, ["a.zip#Private/b.md", "a.zip#a.md"]),
        ({".notetuiignore": "Private/"}, ["a.zip#a.md"]),
        ({"a/a.md": "lovage"}, ["a/a.md"]),
    ]:
        write(library.notes, files)
        library.sync(vectors=False)
        assert sorted(ask(library, "lovage").ids) == found


def test_the_config_names_more_endings(make_library, ask):
    assert ask(make_library({"a.tex": "lovage", "b.log": "lovage"}, also_read=["tex"]), "lovage").ids == ["a.tex"]


def test_a_backup_of_one_folder_is_known_wherever_it_lies(make_library, ask, zip_of):
    library = make_library({"Areas/Garden/beds/a.md": "lovage", "Areas/Garden/b.md": "lovage"})
    (library.notes / "2025.zip").write_bytes(zip_of({"old/beds/a.md": "lovage", "old/b.md": "", "old/gone.md": ""}))
    library.sync(vectors=False)
    assert ask(library, "lovage").total == 2
    assert "a backup" in library.status().problems[0].reason
