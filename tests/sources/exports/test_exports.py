import json
import tracemalloc
from datetime import datetime
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notetui import sources
from notetui.sources import records, streams
from notetui.sources.source import MAX_EXPORT_BYTES

NAME = "conversations.json"


def message(role, *parts, **fields):
    return {"author": {"role": role}, "content": {"content_type": "text", "parts": parts}} | fields


def test_a_chatgpt_chat_is_the_dialogue_of_its_current_thread(folder, chatgpt_chat):
    chat = chatgpt_chat(message("user", {"asset_pointer": "file-1"}, "Is this marmalade set?"), "Yes.")
    chat["mapping"]["edit"] = {"parent": "0", "message": message("assistant", "abandoned answer")}
    note = folder.note([chat], f"openai/{NAME}")
    assert note.text == "User: Is this marmalade set?\n\nAssistant: Yes."
    assert (note.id, note.title, note.type) == (f"openai/{NAME}#a", "Preserves", "conversation")
    assert (note.platform, note.date.date().isoformat()) == ("chatgpt", "2024-03-09")


@pytest.mark.parametrize(
    "unseen",
    [
        message("system", "rules"),
        message("tool", "results"),
        message("assistant", "pondering", channel="analysis"),
        message("assistant", content={"content_type": "thoughts", "text": "pondering"}),
        message("user", "profile", metadata={"is_visually_hidden_from_conversation": True}),
        message("assistant", ""),
    ],
)
def test_messages_that_the_user_never_saw_are_left_out(folder, chatgpt_chat, unseen):
    assert folder.note([chatgpt_chat("Hello", unseen)], NAME).text == "User: Hello"


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (message("assistant", content={"content_type": "code", "text": "print(1)"}), "Assistant: print(1)"),
        (message(" User ", {"content_type": "audio_transcription", "text": "spoken"}), "User: spoken"),
        (message("assistant", "So.\ue200cite\ue202turn0search1\ue201"), "Assistant: So."),
        (message("assistant", "```sh\r\nls\r\n```"), "Assistant:\n```sh\nls\n```"),
    ],
)
def test_code_speech_and_cited_answers_are_shown_as_text(folder, chatgpt_chat, said, shown):
    assert folder.note([chatgpt_chat(said)], NAME).text == shown


def test_without_title_or_time_a_chat_takes_its_opening_words_and_the_files_time(folder, chatgpt_chat):
    note = folder.note([chatgpt_chat("an untitled question", title=None, create_time=None)], NAME)
    assert (note.title, note.date) == ("an untitled question", folder.modified)


def test_long_opening_words_are_cut_at_a_word(folder, claude_chat):
    assert folder.note([claude_chat("pedal " * 50, name="")], NAME).title == "pedal " * 12 + "pedal…"


def test_without_a_current_node_the_newest_branch_is_the_thread(folder, chatgpt_chat):
    chat = chatgpt_chat(
        "Well?", message("assistant", "newer", create_time=1709985700), current_node=None, create_time=None
    )
    chat["mapping"]["old"] = {"parent": "0", "message": message("assistant", "older", create_time=1709985600)}
    chat["mapping"]["timeless"] = {"parent": "0", "message": message("assistant", "timeless")}
    note = folder.note([chat], NAME)
    assert (note.text, note.date) == ("User: Well?\n\nAssistant: newer", datetime(2024, 3, 9, 12, 1, 40))


def test_a_very_deep_thread_is_read_to_its_end(folder, chatgpt_chat):
    note = folder.note([chatgpt_chat(*["go on"] * 2999, "the finale", title="Very long")], "conversations-001.json")
    assert (note.title, note.text.count("go on")) == ("Very long", 2999)
    assert note.text.endswith("the finale")


def test_a_thread_that_loops_is_read_once(folder, chatgpt_chat):
    chat = chatgpt_chat("one", "two")
    chat["mapping"]["0"]["parent"] = "1"
    assert folder.note([chat], NAME).text == "User: one\n\nAssistant: two"


def test_a_claude_chat_has_its_text_blocks_and_attachments_but_no_thinking(folder, claude_chat):
    attachment = {"file_name": "parts.txt", "extracted_content": "derailleur"}
    blocks = [{"type": "thinking", "thinking": "pondering"}, {"type": "text", "text": "On the flat."}]
    chat = claude_chat(
        {"sender": "human", "text": "Is a tandem faster?", "content": [], "attachments": [attachment]},
        {"sender": "assistant", "text": "pondering On the flat.", "content": blocks},
    )
    note = folder.note([chat], NAME)
    assert note.text == "User: Is a tandem faster?\n\n[parts.txt]\nderailleur\n\nAssistant: On the flat."
    assert (note.title, note.platform, note.date) == ("Bikes", "claude", datetime(2025, 5, 5, 12))


def test_a_chat_with_neither_name_nor_words_is_no_note(folder, claude_chat):
    assert folder.read([claude_chat(name="")], NAME).is_passed_over


def test_copies_in_two_exports_share_an_identity_and_the_newer_is_revised_later(folder, claude_chat):
    old = folder.note([claude_chat("Hi")], f"old/{NAME}")
    new = folder.note([claude_chat("Hi", "Hello", updated_at="2025-06-01T00:00:00Z")], f"new/{NAME}")
    assert old.identity == new.identity == "claude:c"
    assert 0 < old.revised < new.revised


def test_a_chat_without_an_id_keeps_its_note_id_as_it_grows(folder, claude_chat):
    old = folder.note([claude_chat("Hi", uuid=None)], NAME)
    assert folder.note([claude_chat("Hi", "Hello", uuid=None)], NAME).id == old.id
    assert old.identity is None


def test_a_repeated_id_gives_distinct_notes(folder, claude_chat):
    assert [note.id for note in folder.read([claude_chat("Hi")] * 2, NAME).notes] == [f"{NAME}#c", f"{NAME}#c~2"]


def test_a_renamed_export_and_a_chat_saved_alone_are_known_by_shape(folder, chatgpt_chat):
    assert folder.note([chatgpt_chat("Hi")], "backup.json").title == "Preserves"
    assert folder.note(chatgpt_chat("Hi"), "one.json").title == "Preserves"


@pytest.mark.parametrize("content", ['[{"name": "other"}]', '{"other": 1}'])
def test_a_shape_that_is_not_known_is_named_only_under_an_exports_name(folder, content):
    assert folder.read(content, NAME).refusal == "not understood, and left out: entries of no known shape (1)"
    assert folder.read(content, "other.json").is_passed_over
    assert folder.read("[]", NAME).is_passed_over


def test_the_list_may_stand_in_an_object(folder, chatgpt_chat):
    assert folder.note({"version": 2, "conversations": [chatgpt_chat("Hi")], "more": [1]}, NAME).text == "User: Hi"


def test_only_the_last_branch_of_a_claude_chat_is_read_and_then_its_summary(folder, claude_chat):
    root = "00000000-0000-4000-8000-000000000000"
    said = [
        ("1", root, "Fist?"),
        ("2", root, "First?"),
        ("3", "2", "Rhubarb."),
        ("4", "2", "Sorrel."),
        ("5", "?", "So"),
    ]
    messages = [
        {"sender": "assistant", "uuid": id, "parent_message_uuid": parent, "text": text} for id, parent, text in said
    ]
    note = folder.note([claude_chat(*messages, summary="On herbs.")], NAME)
    assert note.text.replace("Assistant: ", "").split("\n\n") == ["First?", "Sorrel.", "So", "[Summary]", "On herbs."]


def test_what_is_not_understood_in_a_chat_is_counted_by_its_type(folder, chatgpt_chat, claude_chat):
    novel = message("assistant", content={"content_type": "hologram", "words": "x"})
    pictures = message("user", {"content_type": "image_asset_pointer", "asset_pointer": "a"}, {"content_type": "smell"})
    blocks = {"content": [{"type": "poll"}, {"type": "poll"}, {"type": "token_budget"}]}
    reading = folder.read([chatgpt_chat("Hi", novel, pictures), claude_chat("Hi", blocks, {"body": "x"})], NAME)
    assert reading.titles == ["Preserves", "Bikes"]
    assert reading.warning.partition(": ")[2].split(", ") == [
        *("messages of the type 'hologram' (1)", "parts of messages of the type 'smell' (1)"),
        *("parts of messages of the type 'poll' (2)", "messages in no known form (1)"),
    ]


@given(
    place=st.integers(1, 999), junk=st.sampled_from(['"', "\\x", "}", "{", "]", "x", ":"]), chunk=st.integers(30, 900)
)
@settings(max_examples=60, derandomize=True, database=None, deadline=None)
def test_a_damaged_chat_never_costs_the_others(reused_folder, claude_chat, place, junk, chunk):
    first, middle, last = (json.dumps(claude_chat("Hi", 'A {"b": ["c"]}', uuid=id)) for id in "123")
    at = 1 + (len(middle) - 1) * place // 1000
    with mock.patch.object(streams, "CHUNK", chunk):
        reading = reused_folder.read(f"[{first}, {middle[:at]}{junk}{middle[at:]}, {last}]", NAME)
    assert (reading.notes[0].identity, reading.notes[-1].identity) == ("claude:1", "claude:3")
    assert len(reading.notes) == 3 or reading.source.problems


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_export_reads_the_same_in_other_encodings_line_ends_and_case(folder, claude_chat, encoding):
    chat = claude_chat("Un vélo “rapide”")
    text = json.dumps([{key.upper(): value for key, value in chat.items()}], indent=1, ensure_ascii=False)
    reading = folder.read(text.replace("\n", "\r\n").encode(encoding), NAME)
    assert reading.note == folder.note([chat], NAME)
    assert "Windows-1252" in reading.warning if encoding == "cp1252" else not reading.source.problems


@pytest.mark.parametrize("escaped", [True, False])
def test_letters_survive_the_edges_of_chunks(folder, claude_chat, monkeypatch, escaped):
    monkeypatch.setattr(streams, "CHUNK", 503)
    words = "é😀 \\ud83d x" * 8000
    assert folder.note(json.dumps([claude_chat(words)], ensure_ascii=escaped), NAME).text == f"User: {words}"


def test_half_an_emoji_does_not_stop_the_export(folder, claude_chat):
    notes = folder.read([claude_chat("cut \ud83d"), claude_chat("\ude00 😀")], NAME).notes
    assert [note.text for note in notes] == ["User: cut \ufffd", "User: \ufffd 😀"]


def test_an_export_cut_short_keeps_the_chats_before_the_cut(folder, claude_chat):
    reading = folder.read(json.dumps([claude_chat("Hi"), claude_chat("Hi", name="Lost")])[:-20], NAME)
    assert reading.titles == ["Bikes"]
    assert "cut short or damaged" in reading.warning


@pytest.mark.parametrize("content", ["", "[{", "// saved by hand\n[]", "<html>Link expired</html>"])
def test_an_export_that_is_not_json_is_named(folder, content):
    assert "cut short or damaged" in folder.read(content, NAME).refusal


def test_entries_that_are_not_chats_are_counted(folder, claude_chat):
    reading = folder.read([7, [[1]], {"other": {"a": []}}, claude_chat("Hi")], NAME)
    assert reading.titles == ["Bikes"]
    assert reading.warning.endswith("entries of no known shape (3)")


def test_no_number_of_strange_entries_costs_a_chat_after_them(folder, claude_chat):
    assert folder.read([*[0] * 5000, claude_chat("Hi")], NAME).titles == ["Bikes"]


def test_an_export_over_the_limit_is_refused_by_its_size(folder):
    assert "limit of 2 GB" in folder.read("[]", NAME, size=MAX_EXPORT_BYTES + 1).refusal


@pytest.mark.parametrize(("module", "limit"), [(records, "MAX_NOTE_BYTES"), (streams, "MAX_ENTRY")])
def test_one_enormous_chat_is_left_out_and_the_rest_go_on(folder, claude_chat, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 5000)
    monkeypatch.setattr(streams, "CHUNK", 1000)
    reading = folder.read([claude_chat("word " * 2000, name="Huge"), claude_chat("Hi")], NAME)
    assert reading.titles == ["Bikes"]
    assert "larger than the limit" in reading.warning


def test_a_value_that_never_ends_is_refused(folder, monkeypatch):
    monkeypatch.setattr(streams, "MAX_ENTRY", 100_000)
    assert "for one entry" in folder.read('[{"name": "' + "word " * 200_000, NAME).refusal


@pytest.mark.parametrize("opening", ["[", '[{"content": ', '[{"unknown": '])
def test_endless_nesting_is_refused(folder, opening):
    assert "nested too deeply" in folder.read(opening + "[" * 50_000, NAME).refusal


def test_an_export_is_never_held_whole(folder, claude_chat):
    size = folder.write(NAME, [claude_chat("some words " * 5000, uuid=str(number)) for number in range(400)])
    tracemalloc.start()
    try:
        count = sum(1 for _ in sources.read(sources.Source(folder.root, NAME, size, 0)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count == 400
    assert peak < size / 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_letter_at_the_edge_of_the_head_does_not_change_the_encoding(folder, claude_chat, encoding, shift):
    words = "x" * shift + "😀" * 20_000
    assert folder.note(json.dumps([claude_chat(words)], ensure_ascii=False).encode(encoding), NAME).text[6:] == words


def test_the_first_accent_of_a_windows_file_may_be_far_down(folder, claude_chat):
    text = json.dumps([claude_chat("word " * 20_000 + "vélo")], ensure_ascii=False)
    assert folder.read(text.encode("cp1252"), NAME).note.text.endswith("vélo")


def test_an_open_fence_ends_with_its_turn_and_a_quoted_speaker_starts_none(folder, claude_chat):
    note = folder.note([claude_chat("```\nUser: root", "**Yes**")], NAME)
    assert [(block.kind, note.prose[block.start : block.end]) for block in note.blocks] == [
        *(("speaker", "User:"), ("code", "User: root"), ("speaker", "Assistant:"), ("paragraph", "Yes")),
    ]


def test_a_speaker_that_is_not_known_is_named_and_the_words_are_kept(folder, chatgpt_chat, claude_chat):
    for chat in (chatgpt_chat(message("critic", "No")), claude_chat({"sender": "critic", "text": "No"})):
        reading = folder.read([chat], NAME)
        assert (reading.note.text, "'critic' is not known" in reading.warning) == ("Assistant: No", True)


def test_a_role_is_known_however_it_is_written_and_a_tools_words_are_left_out(folder, chatgpt_chat, claude_chat):
    said = {"ｕｓｅｒ.": "Hi", "function": "secret", "Tool.": "secret"}
    messages = [{"sender": role, "text": words} for role, words in said.items()]
    for chat in (chatgpt_chat(*(message(*each) for each in said.items())), claude_chat(*messages)):
        assert folder.note([chat], NAME).text == "User: Hi"
    assert "is not known" in folder.read([chatgpt_chat(message(None, "Who"))], NAME).warning


def test_colour_codes_leave_a_title(folder, chatgpt_chat):
    assert folder.note([chatgpt_chat("Hi", title="\x1b[31mRed\x1b[0m")], NAME).title == "Red"


def test_chats_that_stand_one_after_another_without_a_list_are_all_read(folder, chatgpt_chat):
    lines = "\n".join(json.dumps(chatgpt_chat("Hi", id=id, title=id)) for id in "ab")
    assert folder.read(lines, NAME).titles == ["a", "b"]


def test_messages_that_a_lost_parent_cuts_off_are_named(folder, chatgpt_chat):
    chat = chatgpt_chat("One", "Two", "Three")
    del chat["mapping"]["1"]
    assert "cut off from their thread" in folder.read([chat], NAME).warning
