import struct
import zipfile

import pytest

from notetui.sources import archives

NAME = "conversations.json"
# Offsets into a member's entry in the zip's directory.
FLAGS, CHECKSUM, UNPACKED_SIZE = 8, 16, 24


def declaring(data, offset, layout, value):
    data = bytearray(data)
    struct.pack_into(layout, data, data.rindex(b"PK\1\2") + offset, value)
    return bytes(data)


@pytest.fixture
def export(zip_of, claude_chat):
    return zip_of({NAME: [claude_chat("Is a tandem faster?")]})


def test_an_export_is_read_in_its_zip_and_nothing_is_unpacked(folder, export):
    note = folder.note(export, "claude.zip")
    assert (note.id, note.path, note.title, note.platform) == ("claude.zip#c", "claude.zip", "Bikes", "claude")
    assert [file.name for file in folder.root.iterdir()] == ["claude.zip"]


def test_every_numbered_part_is_read_in_order(folder, zip_of, chatgpt_chat):
    parts = {f"data/conversations-00{n}.json": [chatgpt_chat("Hi", id=str(n), title=f"Part {n}")] for n in (1, 0)}
    assert folder.read(zip_of(parts | {"user.json": "{}"}), "a.zip").titles == ["Part 0", "Part 1"]


def test_a_damaged_part_is_named_and_the_others_are_read(folder, zip_of, chatgpt_chat):
    reading = folder.read(
        zip_of({"conversations-000.json": "[{", "conversations-001.json": [chatgpt_chat("Hi")]}), "a.zip"
    )
    assert reading.titles == ["Preserves"]
    assert reading.warning.startswith("conversations-000.json: the JSON is cut short")


def test_a_zip_without_notes_is_passed_over(folder, zip_of):
    assert folder.read(zip_of({"a.png": "", "main.py": "", "package.json": {"name": "x"}}), "a.zip").is_passed_over


def test_each_file_of_any_zip_is_read_by_its_own_reader(folder, zip_of, pdf_of):
    id = "11111111-2222-4333-8444-555555555555"
    files = {"Trip/2024-05-06.md": f"- [ ] pack [[Kit]] (({id}))", "Trip\\Kit.org": "Tent", "a.pdf": pdf_of("Map")}
    files |= {"b.md": f"- the stove\n  id:: {id}", "bad.docx": "x", "sums.xlsx": "", "a.png": ""}
    reading = folder.read(zip_of(files), "a.zip")
    day, kit, pdf, _ = reading.notes
    assert (day.id, day.path, day.date.day, day.is_file_text) == ("a.zip#Trip/2024-05-06.md", "a.zip", 6, False)
    assert (day.items[-1].text[:18], pdf.format, pdf.text) == ("pack Kit the stove", "pdf", "Map")
    assert {"Kit", "Trip/Kit"} <= set(kit.names)
    assert kit.properties == (("file", "Trip/Kit.org"),)
    damaged, unknown = (problem.reason for problem in reading.source.problems)
    assert damaged.startswith("bad.docx: cut short or damaged")
    assert unknown.endswith("files of the type '.xlsx' (1)")


def test_exclusions_and_the_rule_on_dots_hold_inside_an_archive_and_its_inner_ones(folder, zip_of):
    folder.write(".notetuiignore", "Privé/\n")
    hidden = {".trash/a.md": "x", "Privé/a.md": "x", "x/draft.md": "x", "../up.md": "x", "__MACOSX/._a.md": "x"}
    files = hidden | {"open.md": "", "own/.notetuiignore": "b.md", "own/b.md": "x", "in.zip": zip_of(hidden)}
    assert folder.read(zip_of(files), "a.zip", ignore=("draft.md",)).titles == ["open"]


def test_a_name_that_a_mac_wrote_is_read_as_utf8(folder, zip_of):
    assert (
        folder.note(
            declaring(zip_of({"Thé.md": ""}), FLAGS, "<H", 0).replace(b"\x14\0\0\x08", b"\x14\0\0\0"), "a.zip"
        ).title
        == "Thé"
    )


@pytest.mark.parametrize(
    ("inside", "path"), [("", "a.zip"), ("home/vault/", "Backups/a.zip"), ("", "Backups/Work.zip")]
)
def test_a_backup_of_the_notes_is_named_and_passed_over_while_they_are_there(folder, zip_of, inside, path):
    backup = zip_of({f"{inside}{name}": "Older" for name in ("a.md", "Diary/b.md", "deleted.md")})
    assert len(folder.read(backup, path).notes) == 3
    top = "Work/" * path.endswith("Work.zip")
    for name in ("a.md", "Diary/b.md"):
        folder.write(top + name, "Edited since")
    reading = folder.read(backup, path)
    assert "a backup" in reading.refusal
    assert f"{top}a.md" in reading.source.depends_on


def test_a_common_name_or_an_older_export_does_not_make_a_zip_a_backup(folder, zip_of, claude_chat):
    for name in ("README.md", NAME, "chat.html"):
        folder.write(name, "")
    files = {"README.md": "Theirs", NAME: [claude_chat("Hi")], "chat.html": "<p>Hi", "users.json": [{"uuid": "a"}]}
    reading = folder.read(zip_of(files | {"reminders.json": [{"when": 1}]}), "a.zip")
    assert (reading.titles, reading.warning) == (["README", "Bikes"], "reminders.json: in no known form")


def test_too_many_files_are_refused(folder, zip_of, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 1)
    assert "limit of 1 files" in folder.read(zip_of({"a.md": "", "b.md": ""}), "a.zip").refusal


def test_a_zip_that_unpacks_past_the_limit_is_refused_unopened(folder, export):
    assert "limit of 2 GB" in folder.read(declaring(export, UNPACKED_SIZE, "<I", 3 << 30), "a.zip").refusal


def test_a_zip_that_understates_its_size_is_unpacked_no_further(folder, export):
    assert "archive is cut short or damaged" in folder.read(declaring(export, UNPACKED_SIZE, "<I", 10), "a.zip").refusal


def test_a_damaged_zip_is_named(folder, export):
    assert "download it again" in folder.read(export[:-30], "a.zip").refusal
    assert "download it again" in folder.read(declaring(export, CHECKSUM, "<I", 0), "a.zip").refusal


def test_a_locked_zip_is_named(folder, export):
    assert "password" in folder.read(declaring(export, FLAGS, "<H", 1), "a.zip").refusal


def test_a_method_that_unpacks_without_bound_is_refused(folder, zip_of):
    assert "unusual method" in folder.read(zip_of({NAME: []}, zipfile.ZIP_BZIP2), "a.zip").refusal


def test_an_export_is_read_in_a_zip_inside_the_zip(folder, zip_of, export):
    download = zip_of({"Activity/Chats.zip": export, "Activity/Files.zip": zip_of({"a.png": ""}), "._Chats.zip": "x"})
    assert folder.note(download, "portal.zip").id == "portal.zip#c"


def test_zips_are_opened_no_deeper_than_that(folder, zip_of, export):
    reading = folder.read(zip_of({"b.zip": zip_of({"c.zip": export})}), "a.zip")
    assert reading.refusal.startswith("b.zip/c.zip: past the limit")


def test_a_damaged_inner_zip_is_named_and_the_others_are_read(folder, zip_of, export):
    reading = folder.read(zip_of({"1.zip": export[:-30], "2.zip": export}), "a.zip")
    assert reading.titles == ["Bikes"]
    assert reading.warning.startswith("1.zip: the archive is cut short")


@pytest.mark.parametrize(("size", "cause"), [(3 << 30, "limit of 2 GB"), (1 << 30, "100 times its size")])
def test_an_inner_zip_that_unpacks_too_far_is_refused_unopened(folder, zip_of, export, size, cause):
    assert cause in folder.read(declaring(zip_of({"b.zip": export}), UNPACKED_SIZE, "<I", size), "a.zip").refusal
