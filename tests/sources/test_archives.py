import struct
import zipfile

import pytest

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


def test_any_other_zip_is_passed_over(folder, zip_of):
    assert folder.read(zip_of({"note.md": "words"}), "a.zip").is_passed_over


def test_a_zip_that_unpacks_past_the_limit_is_refused_unopened(folder, export):
    assert "limit of 2 GB" in folder.read(declaring(export, UNPACKED_SIZE, "<I", 3 << 30), "a.zip").refusal


def test_a_zip_that_understates_its_size_is_unpacked_no_further(folder, export):
    assert "zip is cut short or damaged" in folder.read(declaring(export, UNPACKED_SIZE, "<I", 10), "a.zip").refusal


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
    assert folder.read(zip_of({"b.zip": zip_of({"c.zip": export})}), "a.zip").is_passed_over


def test_a_damaged_inner_zip_is_named_and_the_others_are_read(folder, zip_of, export):
    reading = folder.read(zip_of({"1.zip": export[:-30], "2.zip": export}), "a.zip")
    assert reading.titles == ["Bikes"]
    assert reading.warning.startswith("1.zip: the zip is cut short")


@pytest.mark.parametrize(("size", "cause"), [(3 << 30, "limit of 2 GB"), (1 << 30, "20 times its size")])
def test_an_inner_zip_that_unpacks_too_far_is_refused_unopened(folder, zip_of, export, size, cause):
    assert cause in folder.read(declaring(zip_of({"b.zip": export}), UNPACKED_SIZE, "<I", size), "a.zip").refusal
