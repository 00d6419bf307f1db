import json
from datetime import datetime

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from notetui.sources.exports import transcripts

SESSION = "-home-me-site/11111111-2222-4333-8444-555555555555"
CLAUDE = f"{SESSION}.jsonl"
CODEX = "sessions/2026/09/01/rollout-a.jsonl"
GEMINI = "site/chats/session-a.jsonl"
TIME = "2026-09-01T10:00:00Z"


def lines(*entries):
    return "".join(f"{entry if isinstance(entry, str) else json.dumps(entry)}\n" for entry in entries)


def claude(id, parent, type, content, **fields):
    line = {"parentUuid": parent, "uuid": id, "type": type, "timestamp": TIME, "cwd": "/home/me/site"}
    return line | {"message": {"role": type, "content": content}} | fields


def text(words):
    return {"type": "text", "text": words}


def codex(role, *texts):
    content = [{"type": "input_text", "text": each} for each in texts]
    payload = {"type": "message", "role": role, "content": content}
    return {"timestamp": TIME, "type": "response_item", "payload": payload}


def event(type, **payload):
    return {"type": "event_msg", "payload": {"type": type, **payload}}


def gemini(id, type, content, **fields):
    return {"id": id, "timestamp": TIME, "type": type, "content": content} | fields


CODEX_START = {"type": "session_meta", "payload": {"id": "a", "cwd": "C:\\code\\site\\", "source": "cli"}}
GEMINI_START = {"sessionId": "a", "projectHash": "b", "startTime": TIME}


def said(note):
    return note.text.split("\n\n")


def described(note):
    return note.title, note.type, note.platform, note.date, dict(note.properties)["project"]


def test_claude_code_has_what_was_said_and_nothing_of_its_tools(folder):
    use = {"type": "tool_use", "name": "Bash", "input": {"command": "cat .env"}}
    result = {"type": "tool_result", "content": [text("KEY=secret")]}
    transcript = lines(
        {"type": "file-history-snapshot", "snapshot": {}},
        claude("1", None, "user", "Why so slow?"),
        claude("2", "1", "assistant", [{"type": "thinking", "thinking": "hm"}, text("Looking."), use]),
        claude("3", "2", "user", [result], toolUseResult={"stdout": "KEY=secret"}),
        {"uuid": "4", "parentUuid": "3", "type": "attachment", "attachment": {"type": "file", "content": "secret"}},
        {"uuid": "5", "parentUuid": "4", "attachment": {"type": "queued_command", "prompt": [text("And the logs")]}},
        claude("6", "5", "assistant", [text("It loads twice.")]),
        claude("7", None, "assistant", [text("A subagent's")], isSidechain=True),
        {"type": "some-new-bookkeeping", "value": 1},
    )
    note = folder.note(transcript, CLAUDE)
    assert said(note) == [
        "User: Why so slow?",
        "Assistant: Looking.",
        "User: And the logs",
        "Assistant: It loads twice.",
    ]
    assert described(note) == ("Why so slow?", "conversation", "claude-code", datetime(2026, 9, 1, 10), "site")


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        ("<command-name>/clear</command-name>\n<command-message>clear</command-message>", {}),
        ("<local-command-stdout>secret</local-command-stdout>", {}),
        ("<bash-stdout>secret</bash-stdout><bash-stderr>cut sh", {}),
        ("<task-notification><result>secret</result></task-notification>", {}),
        ([text("<ide_selection>secret</ide_selection>"), text("[Request interrupted by user for tool use]")], {}),
        ("Caveat", {"isMeta": True}),
        ("This session is being continued", {"isCompactSummary": True}),
    ],
)
def test_what_the_program_says_in_the_users_name_is_not_speech(folder, content, fields):
    prompt = "<b>Bold</b> fails<system-reminder>secret</system-reminder>"
    note = folder.note(lines(claude("1", None, "user", content, **fields), claude("2", "1", "user", prompt)), CLAUDE)
    assert note.text == "User: <b>Bold</b> fails"


def test_a_rewind_takes_turns_back_and_compaction_does_not(folder):
    transcript = lines(
        claude("1", None, "user", "One"),
        claude("2", "1", "user", "Taken back"),
        claude("3", "1", "user", "Two"),
        {"uuid": "4", "parentUuid": None, "logicalParentUuid": "3", "type": "system", "subtype": "compact_boundary"},
        claude("3", "4", "user", "Two"),
        claude("5", "4", "user", "Three"),
        claude("6", "lost", "user", "Four"),
    )
    assert said(folder.note(transcript, CLAUDE)) == ["User: One", "User: Two", "User: Three", "User: Four"]


def test_the_title_is_the_users_then_the_programs_and_never_the_last_prompt(folder):
    transcript = lines(claude("1", None, "user", "First"))
    for line, title in [
        ({"type": "last-prompt", "lastPrompt": "go on"}, "First"),
        ({"type": "summary", "summary": "Summed up"}, "Summed up"),
        ({"type": "custom-title", "customTitle": "Mine"}, "Mine"),
        ({"type": "ai-title", "aiTitle": "Claude's"}, "Mine"),
    ]:
        transcript += lines(line)
        assert folder.note(transcript, CLAUDE).title == title


@pytest.mark.parametrize(
    "path",
    [
        *(f"{SESSION}/tool-results/{name}" for name in ("a.txt", "b.json", "c.pdf")),
        f"{SESSION}/subagents/agent-a.jsonl",
        "site/tool-outputs/session-a/run_shell_command_1.txt",
        ".gemini/tmp/site/tool-outputs/grep_2.txt",
    ],
)
def test_the_files_that_tools_and_subagents_leave_are_no_notes(folder, path):
    assert folder.read(lines(claude("1", None, "user", "secret")), path).is_passed_over


def test_a_bad_line_is_counted_and_costs_only_itself_and_a_last_one_may_be_unfinished(folder, monkeypatch):
    monkeypatch.setattr(transcripts, "MAX_ENTRY", 1000)
    transcript = lines(
        claude("1", None, "user", "Half \ud83d"),
        '{"uuid": "2", "mess',
        "",
        claude("3", "2", "user", "long " * 500),
        claude("4", "3", "assistant", [{"type": "hologram"}, text("Yes")]),
        claude("5", "4", "narrator", "Then"),
    )
    reading = folder.read(transcript + '{"uuid": "6", "mess', CLAUDE)
    assert said(reading.note) == ["User: Half \ufffd", "Assistant: Yes"]
    assert list(reading.source.strays.values()) == [1, 1, 1, 1]
    assert all(words in reading.warning for words in ("damaged", "longer than", "'hologram'", "'narrator'"))


def test_other_json_lines_are_passed_over(folder):
    assert folder.read(lines({"name": "lovage", "value": 1}), "metrics.jsonl").is_passed_over
    assert folder.read(lines({"display": "a prompt", "sessionId": "a"}), "history.jsonl").is_passed_over


def test_codex_has_each_message_once_and_none_that_was_rolled_back(folder):
    transcript = lines(
        CODEX_START,
        codex("developer", "rules"),
        codex("user", "# AGENTS.md instructions for /site\n\nrules", "<environment_context>x</environment_context>"),
        codex("user", "# Context from my IDE setup:\n\n## Open tabs:\n.env\n\n## My request for Codex:\nRename it."),
        event("user_message", message="Rename it."),
        {"type": "response_item", "payload": {"type": "function_call_output", "output": "KEY=secret"}},
        {"type": "response_item", "payload": {"type": "reasoning", "summary": [], "content": None}},
        codex("user", "<user_shell_command>env\nKEY=secret</user_shell_command>"),
        codex("assistant", "Done."),
        codex("user", "Taken back"),
        codex("assistant", "With its answer"),
        event("thread_rolled_back", num_turns=1),
        {"type": "compacted", "payload": {"message": "Again", "replacement_history": [codex("user", "x")["payload"]]}},
    )
    note = folder.note(transcript, CODEX)
    assert said(note) == ["User: Rename it.", "Assistant: Done."]
    assert described(note) == ("Rename it.", "conversation", "codex", datetime(2026, 9, 1, 10), "site")


@pytest.mark.parametrize("path", [CODEX, "archived_sessions/rollout-a.jsonl"])
def test_a_codex_thread_has_its_latest_name_from_the_index(folder, path):
    names = [("a", "Old"), ("a", "New"), ("b", "Other")]
    folder.write("session_index.jsonl", lines(*({"id": id, "thread_name": name} for id, name in names)))
    reading = folder.read(lines(CODEX_START, codex("user", "Hi")), path)
    assert (reading.titles, reading.source.depends_on) == (["New"], ["session_index.jsonl"])


def test_a_packed_codex_file_is_read_unless_the_plain_one_is_there(folder):
    transcript = lines(CODEX_START, codex("user", "Hi"))
    assert folder.note(zstandard.compress(transcript.encode()), f"{CODEX}.zst").text == "User: Hi"
    folder.write(CODEX, transcript)
    assert folder.read(zstandard.compress(transcript.encode()), f"{CODEX}.zst").is_passed_over


def test_a_packed_file_is_refused_if_it_is_damaged_or_unpacks_too_far(folder, monkeypatch):
    assert "damaged" in folder.read(b"not packed at all", f"{CODEX}.zst").refusal
    monkeypatch.setattr(transcripts, "MAX_EXPORT_BYTES", 1000)
    assert "the limit" in folder.read(zstandard.compress(b"\n" * 2000), f"{CODEX}.zst").refusal


def test_a_subagents_session_is_no_note(folder):
    start = {"type": "session_meta", "payload": {"id": "a", "source": {"subagent": "review"}}}
    assert folder.read(lines(start, codex("user", "Hi")), CODEX).is_passed_over
    assert folder.read(lines(GEMINI_START | {"kind": "subagent"}, gemini("1", "user", "Hi")), GEMINI).is_passed_over


def test_gemini_has_each_message_as_it_last_was(folder):
    attached = [{"text": "Read @.env"}, {"text": "--- Content from referenced files ---"}, {"text": "KEY=secret"}]
    transcript = lines(
        GEMINI_START,
        gemini("1", "user", attached),
        gemini("2", "gemini", "Read"),
        gemini(
            "2", "gemini", [{"text": "hm", "thought": True}, {"text": "Read it."}], toolCalls=[{"result": "secret"}]
        ),
        gemini("3", "user", [{"functionResponse": {"response": {"output": "secret"}}}]),
        gemini("4", "info", "Update available"),
        gemini("5", "user", "secret", displayContent=[{"text": "Next"}]),
        gemini("6", "user", "Taken back"),
        gemini("7", "gemini", "With its answer"),
        {"$rewindTo": "6"},
        {
            "$set": {
                "messages": [gemini("8", "user", "<state_snapshot>x</state_snapshot>"), gemini("9", "user", "Next")]
            }
        },
        {"$set": {"summary": "Settings"}},
    )
    note = folder.note(transcript, GEMINI)
    assert said(note) == ["User: Read @.env", "Assistant: Read it.", "User: Next"]
    assert described(note) == ("Settings", "conversation", "gemini", datetime(2026, 9, 1, 10), "site")


def test_an_older_gemini_session_is_read_until_it_is_taken_up_again(folder):
    session = GEMINI_START | {"messages": [gemini("1", "user", "Yes"), gemini("2", "user", "Yes")]}
    assert said(folder.note(session, GEMINI[:-1])) == ["User: Yes", "User: Yes"]
    folder.write(GEMINI, lines(GEMINI_START))
    assert folder.read(session, GEMINI[:-1]).is_passed_over


@given(turns=st.lists(st.tuples(st.sampled_from(["user", "assistant"]), st.integers(1, 9000)), min_size=2, max_size=14))
@settings(max_examples=20, derandomize=True, database=None, deadline=None)
def test_all_parts_but_the_last_stay_the_same_as_a_transcript_grows(reused_folder, turns):
    entries = [claude(str(n), str(n - 1), role, "w " * size) for n, (role, size) in enumerate(turns)]
    before, after = (reused_folder.read(lines(*entries[:end]), CLAUDE).notes for end in (-1, None))
    assert after[: len(before) - 1] == before[:-1]
    assert after[len(before) - 1].text.startswith(before[-1].text)
    assert sum(note.text.count("w") for note in after) == sum(size for _, size in turns)
    assert len({note.title for note in after}) == len(after)


def test_a_session_may_open_with_a_long_line_that_is_no_message(folder):
    snapshot = {"type": "file-history-snapshot", "snapshot": "x " * 50_000}
    assert folder.note(lines(snapshot, claude("1", None, "user", "Hi")), CLAUDE).text == "User: Hi"


def test_what_the_user_put_between_tags_of_their_own_is_kept(folder):
    prompt = "<error_log>lovage</error_log> Why? <user_shell_command>secret</user_shell_command>"
    line = {"parentUuid": None, "type": "user", "uuid": "1", "message": {"content": prompt}}
    assert folder.note(line, "s.jsonl").text == "User: <error_log>lovage</error_log> Why?"
