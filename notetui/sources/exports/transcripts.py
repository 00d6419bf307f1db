"""The transcripts of Claude Code, Codex and Gemini CLI: only what was said, since a tool's result may hold secrets."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, TypeVar

import msgspec
import zstandard

from notetui.sources.records import Record, Turn, opening_words, thread
from notetui.sources.source import MAX_EXPORT_BYTES, MB, Source, Unreadable, too_large
from notetui.sources.streams import DECODER, MAX_ENTRY, Fields, as_dict, as_dicts, as_list, as_text, head_of

_T = TypeVar("_T")

PART = 16_000
"""The characters after which the next prompt begins another note. Any turn does after three times as many."""

_CLAUDE = re.compile(r'"parentUuid"\s*+:')
_CLAUDE_NAME = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.jsonl")
_CODEX = re.compile(r'"type"\s*+:\s*+"(?:session_meta|response_item)"|"record_type"\s*+:\s*+"state"')
_GEMINI = re.compile(r'\{(?=.*"sessionId"\s*+:).*"(?:projectHash|startTime)"\s*+:')
# The programs speak in the user's name, between tags of their own. Most have a hyphen or an underscore.
# People put a log between such tags too, and then ask about it, so an unknown tag goes only if nothing else is said.
_INSERTED = re.compile(
    r"\A(?:\s*+<((?!pasted)[a-z]++[-_][\w-]++|skill|subagents|tick|goal|image)(?: [^<>]*+)?>.*?</\1>)++\s*+\Z"
    r"|<(system-reminder|ide_\w++|(?:local-command|command|bash)-\w++|task-notification|state_snapshot"
    r"|(?:hook|session|environment)_context|user_(?:instructions|shell_command))>.*?(?:</\2>|\Z)"
    r"|\A\s*+(?:# AGENTS\.md instructions|\[Request interrupted by user|I ran the following shell command:).*"
    r"|\A\s*+</?image\b[^<>]*+>\Z|\A\s*+# .*?## My request for Codex:|\A# Context from my IDE setup:.*"
    r"|--- Content from referenced files ---.*",
    re.DOTALL,
)
_SPOKEN = ("text", "input_text", "output_text")
_UNSPOKEN = re.compile(r".*(?:thinking|image|tool_use|tool_result|tool_reference)|document|fallback")


# Fields that these do not name are skipped unread, which is most of a transcript's bytes.
class _Content(msgspec.Struct):
    type: str = ""
    text: str | None = None


class _ClaudeSpeech(msgspec.Struct):
    content: str | list[_Content] | None = None


class _ClaudeQueued(msgspec.Struct, rename="camel"):
    """An attachment. A prompt that was typed while Claude was at work is saved only as one."""

    type: Any = None
    prompt: str | list[_Content] | None = None
    is_meta: Any = None


class _ClaudeLine(msgspec.Struct, rename="camel"):
    type: str = ""
    uuid: str | None = None
    parent_uuid: str | None = None
    logical_parent_uuid: str | None = None
    timestamp: Any = None
    cwd: Any = None
    message: _ClaudeSpeech | str | None = None
    attachment: _ClaudeQueued | None = None
    is_meta: Any = None
    is_sidechain: Any = None
    is_compact_summary: Any = None
    is_api_error_message: Any = None
    custom_title: Any = None
    ai_title: Any = None
    summary: Any = None


class _CodexLine(msgspec.Struct):
    """Or its payload. The oldest files have payloads alone."""

    type: Any = None
    timestamp: Any = None
    payload: "_CodexLine | None" = None
    role: Any = None
    content: str | list[_Content] | None = None
    id: Any = None
    cwd: Any = None
    source: Any = None
    num_turns: int = 0
    thread_name: Any = None


def read(source: Source) -> Iterator[Record]:
    """Any other file of JSON lines is passed over quietly."""
    if source.name.lower().endswith(".zst"):
        if source.name.startswith("rollout-") and not source.beside(source.stem):
            try:
                yield from _codex(source)
            except zstandard.ZstdError as error:
                raise Unreadable("cut short or damaged") from error
    elif _CLAUDE.search(head := head_of(source)):
        yield from _claude_code(source)
    elif _CODEX.search(head):
        yield from _codex(source)
    elif _GEMINI.match(head):
        yield from _gemini(_lines(source, dict), source)
    elif _CLAUDE_NAME.fullmatch(source.name) and '"type"' in head:  # Its first line may be long, and no message.
        yield from _claude_code(source)


def old_gemini(entry: Fields, source: Source) -> Iterator[Record]:
    """A session in one JSON object. If it is taken up again, it is copied to a file of lines."""
    if not source.beside(f"{source.name}l"):
        yield from _gemini([entry], source)


def _claude_code(source: Source) -> Iterator[Record]:
    turns: dict[str, Turn] = {}
    parents: dict[str, str] = {}
    titles, last, cwd = ["", "", ""], "", ""
    for line in _lines(source, _ClaudeLine):
        if named := line.custom_title or line.ai_title or (line.type == "summary" and line.summary):
            titles[0 if line.custom_title else 1 if line.ai_title else 2] = as_text(named)
        if line.is_sidechain or line.uuid in parents or not (line.uuid or line.message):
            continue
        id, cwd = line.uuid or str(len(parents)), cwd or as_text(line.cwd)
        # A line whose parent is lost follows the last, so that only a rewind leaves turns behind.
        parent = line.parent_uuid or line.logical_parent_uuid or ""
        parents[id] = parent if parent in parents else last
        if text := _claude_words(line, source):
            turns[id] = Turn(line.type != "assistant", text, as_text(line.timestamp))
        last = id if text or line.type == "assistant" else last
    said = [turns[id] for id in thread(parents, last) if id in turns]
    return _parts("claude-code", next(filter(None, titles), ""), cwd, said)


def _claude_words(line: _ClaudeLine, source: Source) -> str:
    if line.is_meta or line.is_compact_summary or line.is_api_error_message:
        return ""
    if (queued := line.attachment) and queued.type == "queued_command" and not queued.is_meta:
        return _words(queued.prompt, True, source)
    if line.type in ("user", "assistant"):
        content = line.message.content if isinstance(line.message, _ClaudeSpeech) else line.message
        return _words(content, line.type == "user", source)
    if line.message and line.type not in ("system", "progress"):
        source.pass_over("messages", line.type)
    return ""


def _codex(source: Source) -> Iterator[Record]:
    said: list[Turn] = []
    id = cwd = title = ""
    for line in _lines(source, _CodexLine):
        item = line.payload or line
        if line.type == "session_meta" and not id:
            if "subagent" in as_dict(item.source):
                return
            id, cwd = as_text(item.id), as_text(item.cwd)
        elif item.type == "message" and line.type in ("response_item", "message"):
            if item.role not in ("user", "assistant", "developer", "system"):
                source.pass_over("messages", item.role)
            elif item.role in ("user", "assistant") and (text := _words(item.content, item.role == "user", source)):
                said.append(Turn(item.role == "user", text, as_text(line.timestamp)))
        elif item.type == "thread_rolled_back":
            left = item.num_turns
            while said and left > 0:
                left -= said.pop().is_user
        elif item.type == "thread_name_updated":
            title = as_text(item.thread_name)
    # It lies beside `sessions/YYYY/MM/DD` and `archived_sessions`.
    up = "../" if "/archived_sessions/" in f"/{source.path}" else "../../../../"
    if index := source.beside(f"{up}session_index.jsonl"):
        title = _thread_names(index.note_bytes()).get(id) or title
    yield from _parts("codex", title, cwd, said)


@lru_cache(maxsize=1)
def _thread_names(index: bytes) -> dict[str, str]:
    entries = filter(None, map(_decoder(dict), index.splitlines()))
    return {as_text(entry.get("id")): as_text(entry.get("thread_name")) for entry in entries}


def _gemini(lines: Iterable[Fields], source: Source) -> Iterator[Record]:
    said: dict[str, Turn] = {}
    title = ""
    for line in lines:
        about = as_dict(line.get("$set")) or line
        title = as_text(about.get("summary")) or title
        if about.get("kind") == "subagent":
            return
        if (rewound := as_text(line.get("$rewindto"))) in said:
            while said.popitem()[0] != rewound:
                pass
        elif "type" in line:
            said[as_text(line.get("id")) or str(len(said))] = _gemini_turn(line, source)
        elif messages := as_dicts(about.get("messages")):
            # Compaction repeats the latest messages, and drops the rest, which were said all the same.
            known = {each.text for each in said.values()}
            listed = {as_text(each.get("id")) or f"{len(said)}.{n}": each for n, each in enumerate(messages)}
            said |= {id: new for id, each in listed.items() if (new := _gemini_turn(each, source)).text not in known}
    # Its folder is named after the project, or in older versions by a hash.
    project = "".join(re.findall(r"/(?![\da-f]{64}/)([^/]+)/chats/[^/]+$", source.file))
    yield from _parts("gemini", title, project, [each for each in said.values() if each.text])


def _gemini_turn(message: Fields, source: Source) -> Turn:
    kind, content = message.get("type"), message.get("displaycontent") or message.get("content")
    if kind not in ("user", "gemini", "info", "error", "warning"):
        source.pass_over("messages", kind)
    parts = (as_list(content) or [content]) if kind in ("user", "gemini") else ()
    texts = (as_dict(part).get("text", part) for part in parts if not as_dict(part).get("thought"))
    words = _words("\n".join(filter(None, map(as_text, texts))), kind == "user", source)
    return Turn(kind == "user", words, as_text(message.get("timestamp")))


def _words(content: str | list[_Content] | None, is_user: bool, source: Source) -> str:
    if content is None:
        source.pass_over("messages in no known form")
    texts = []
    for part in [_Content("text", content)] if isinstance(content, str) else content or ():
        if part.type in _SPOKEN:
            texts.append((_INSERTED.sub("", part.text or "") if is_user else part.text or "").strip())
        elif not _UNSPOKEN.fullmatch(part.type):
            source.pass_over("parts of messages", part.type)
    return "\n\n".join(filter(None, texts))


def _parts(platform: str, title: str, folder: str, said: list[Turn]) -> Iterator[Record]:
    """Where a part ends depends only on what came before, so all but the last stay the same as a transcript grows."""
    parts: list[list[Turn]] = []
    size = 3 * PART
    for each in said:
        if size >= (PART if each.is_user else 3 * PART):
            parts.append([])
            size = 0
        parts[-1].append(each)
        size += len(each.text) + len("Assistant: ")
    title = title or opening_words(said[0].text if said else "")
    for number, part in enumerate(parts, 1):
        yield Record(
            part,
            title if number == 1 else f"{title} ({number})",
            str(number),
            [part[0].time],
            properties=[("project", re.split(r"[/\\]", folder.rstrip("/\\"))[-1])],
            format="conversation",
            platform=platform,
            is_lasting=True,
        )


def _lines(source: Source, shape: type[_T]) -> Iterator[_T]:
    source.check_size(MAX_EXPORT_BYTES, "a transcript")
    decode, size, is_too_long = _decoder(shape), 0, False
    with source.open() as file:
        if source.name.lower().endswith(".zst"):
            file = io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True), MB)
        for line in iter(partial(file.readline, MAX_ENTRY), b""):
            if (size := size + len(line)) > MAX_EXPORT_BYTES:
                raise too_large(MAX_EXPORT_BYTES, "a transcript")
            is_rest, is_too_long = is_too_long, len(line) == MAX_ENTRY and not line.endswith(b"\n")
            if is_rest or line.isspace():
                continue
            if is_too_long:
                source.pass_over(f"lines longer than the limit of {MAX_ENTRY // MB} MB")
            elif (found := decode(line)) is not None:
                yield found
            elif line.endswith((b"\n", b"\r")):  # The last may still be being written.
                source.pass_over("lines that are damaged or in no known form")


def _decoder(shape: type[_T]) -> Callable[[bytes], _T | None]:
    strict = msgspec.json.Decoder(shape)

    def decode(line: bytes) -> _T | None:
        if shape is not dict:
            with suppress(ValueError, RecursionError):
                return strict.decode(line)
        # The slower parser takes half an emoji, which is what cutting a text short leaves.
        with suppress(ValueError, RecursionError):
            text = line.decode("utf-8-sig", "replace")
            return msgspec.convert(DECODER.decode(text) if shape is dict else json.loads(text, strict=False), shape)
        return None

    return decode
