import json
from datetime import datetime

import pytest

from notetui.sources import Source

PATH = "conversations/2024/01-january/conv_1.json"
CHAT = {
    "id": "conv_1",
    "title": "Event loops",
    "content": "Human: how does asyncio work?\n\nAssistant: One thread, many tâches.",
    "date": "2024-01-15T12:00:00Z",
    "topics": ["python", "concurrency"],
}
BARE = {"id": "conv_1", "content": "Human: how does asyncio work?"}
LISTED = {"id": "conv_1", "title": "Listed", "date": "2023-02-03", "topics": ["listed"]}


def test_a_conversation_is_a_note_with_its_topics_as_tags(folder):
    note = folder.note(CHAT, PATH)
    assert (note.title, note.type, note.platform) == ("Event loops", "conversation", "claude")
    assert (note.date, note.tags, note.text) == (datetime(2024, 1, 15, 12), ("python", "concurrency"), CHAT["content"])


def test_tags_platform_and_time_of_creation_are_optional_fields(folder):
    fields = {"tags": "work, to do", "platform": "Cursor", "date": None, "created_at": "2024-02-02T12:00:00"}
    note = folder.note(CHAT | fields, PATH)
    assert (note.tags[2:], note.platform, note.date) == (("work", "to do"), "cursor", datetime(2024, 2, 2, 12))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("date", ["2024-01-15 12:00", "15 January 2024 12:00", 1705320000])
def test_it_reads_the_same_in_other_encodings_line_ends_case_and_date_spellings(folder, encoding, date):
    chat = CHAT | {"date": date, "content": CHAT["content"].replace("\n", "\r\n")}
    text = json.dumps({key.upper(): value for key, value in chat.items()}, indent=2, ensure_ascii=False)
    assert folder.read(text.replace("\n", "\r\n").encode(encoding), PATH).note == folder.note(CHAT, PATH)


def test_a_line_break_typed_into_a_string_is_forgiven(folder):
    assert folder.note(json.dumps(CHAT).replace("\\n", "\n"), PATH).text == CHAT["content"]


def test_speakers_lose_their_bold_and_half_an_emoji_is_replaced(folder):
    assert folder.note(CHAT | {"content": "**User**: hi \ud83d"}, PATH).text == "User: hi \ufffd"


def test_it_is_known_by_its_shape_under_any_name(folder):
    assert folder.note(CHAT | {"id": "7"}, "saved.json").title == "Event loops"


@pytest.mark.parametrize("entry", [LISTED, LISTED | {"id": None, "file_path": "2024\\01-january\\conv_1.json"}])
def test_the_index_supplies_only_what_a_file_lacks(folder, entry):
    folder.write("conversations/index.json", {"conversations": [entry]})
    reading = folder.read(BARE | {"title": "Own"}, PATH)
    assert (reading.note.title, reading.note.date, reading.note.tags) == ("Own", datetime(2023, 2, 3), ("listed",))
    assert "conversations/index.json" in reading.source.depends_on


def test_a_complete_file_does_not_depend_on_the_index(folder):
    assert folder.read(CHAT, PATH).source.depends_on == []


def test_an_index_that_appears_or_changes_is_noticed(folder):
    assert folder.read(BARE, "conv_1.json").source.depends_on == ["index.json"]
    for title in ("First", "The second"):
        folder.write("index.json", {"conversations": [LISTED | {"title": title}]})
        assert folder.note(BARE, "conv_1.json").title == title


@pytest.mark.parametrize("index", ['{"conversations": [', "[]", '{"conversations": [7]}'])
def test_with_a_damaged_index_the_opening_words_are_the_title(folder, index):
    folder.write("conversations/index.json", index)
    assert folder.note(BARE, PATH).title == "how does asyncio work?"


def test_an_index_that_cannot_be_read_costs_no_conversation(folder, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    folder.write("conversations/index.json", {"conversations": [LISTED]})
    monkeypatch.setattr(Source, "note_bytes", refuse)
    assert folder.note(BARE, PATH).title == "how does asyncio work?"


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("conversations/index.json", {"conversations": [LISTED]}),
        ("conversations/topics.json", {"topics": {}}),
        ("package.json", {"name": "asyncio"}),
        ("post.json", {"title": "A post", "content": "words"}),
        ("post.json", '{"title": "A post", "content": "cut'),
        ("blocks.json", {"id": 1, "content": []}),
        ("list.json", [1, 2]),
        ("empty.json", ""),
    ],
)
def test_other_json_is_passed_over_quietly(folder, path, content):
    assert folder.read(content, path).is_passed_over


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"id": "conv_x", "title": "Cut', "cut short or damaged at line 1"),
        ('{"id": "conv_x", "content": null}', "no text"),
        ('{"id": "conv_x", "content": ' + "[" * 200_000, "nested too deeply"),
    ],
    ids=["cut", "empty", "deep"],
)
def test_a_damaged_conversation_is_named_with_the_cause(folder, content, cause):
    assert cause in folder.read(content, "conversations/2024/cut-short.json").refusal
