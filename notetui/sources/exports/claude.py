"""A Claude export: conversations, design chats, projects with their documents, and memories."""

import re
from collections.abc import Iterator

from notetui.sources.decoding import label
from notetui.sources.documents.runs import fenced, titled
from notetui.sources.records import Record, Turn, conversation, is_user, key_from, thread
from notetui.sources.source import Source
from notetui.sources.streams import Fields, as_dict, as_dicts, as_text

_ROOT = "00000000-0000-4000-8000-000000000000"
_PROSE = ("text/markdown", "text/plain")
_CODE_FILE = re.compile(r"\.(?!(?:mdx?|markdown|txt|pdf|docx?|odt|rtf|epub)$)([a-z][a-z\d]{0,4})$", re.IGNORECASE)
_SPOKEN = ("text", "voice_note")
_UNSPOKEN = ("thinking", "redacted_thinking", "tool_result", "token_budget", "image", "flag", "user_interjection")
_WRITES_FILE = ("create_file", "str_replace", "write_file", "str_replace_edit", "dc_write", "dc_html_str_replace")
_WRITTEN = ("content", "file_text", "new_str", "new_string", "b_dc_html", "d_replace")


def chat(entry: Fields, source: Source) -> Iterator[Record]:
    if not isinstance(entry["chat_messages"], list):
        source.pass_over("conversations whose messages are in no known form")
    yield _conversation(entry, as_text(entry.get("name")), _last_branch(as_dicts(entry["chat_messages"])), source)


def design_chat(entry: Fields, source: Source) -> Iterator[Record]:
    messages = []
    for outer in as_dicts(entry["messages"]):
        messages.append(message := outer | as_dict(outer.get("content")))
        # What the user typed while the assistant was at work.
        messages += filter(None, (as_dict(block.get("message")) for block in as_dicts(message.get("contentblocks"))))
    title = as_text(entry.get("title"))
    yield _conversation(entry, "" if title == "Chat" else title, messages, source)


def project(entry: Fields, _: Source) -> Iterator[Record]:
    name, created, updated = (as_text(entry.get(key)) for key in ("name", "created_at", "updated_at"))
    about = [as_text(entry.get(key)) for key in ("description", "prompt_template")]
    yield _paper("project", as_text(entry.get("uuid")), name, about, [created, updated], name)
    for document in as_dicts(entry.get("docs")):
        title, written = as_text(document.get("filename")), as_text(document.get("created_at")) or created
        body = [_file(title, as_text(document.get("content")))]
        yield _paper("note", as_text(document.get("uuid")), title, body, [written, updated], name)


def memories(entry: Fields, _: Source) -> Iterator[Record]:
    account = as_text(entry.get("account_uuid"))
    if memory := as_text(entry.get("conversations_memory")):
        yield _paper("memory", account and f"memory-{account}", "Claude's memory", [memory], [])
    for id, memory in as_dict(entry.get("project_memories")).items():
        if as_text(memory):
            yield _paper("memory", f"memory-{id}", "Claude's memory of a project", [as_text(memory)], [])
    for file in as_dicts(entry.get("memory_files")):
        path, content, updated = (as_text(file.get(key)) for key in ("path", "content", "updated_at"))
        yield _paper("memory", account and f"memory-{key_from(account + path)}", path.strip("/"), [content], [updated])


def _paper(type: str, id: str, title: str, body: list[str], times: list[str], project: str = "") -> Record:
    return Record(
        [part.strip() for part in body],
        title,
        label(id, 200) or key_from(label(f"{project} {type} {label(title)}")),
        times,
        properties=[("project", project)],
        type=type,
        platform="claude",
        revised=times[-1:] if id else None,
    )


def _last_branch(messages: list[Fields]) -> list[Fields]:
    """Edits and retries are all in the list. A message that names no parent there follows the one before it."""
    places = {_ROOT: "", **{as_text(each.get("uuid")): str(n) for n, each in enumerate(messages) if each.get("uuid")}}
    parents = {
        str(n): places.get(as_text(each.get("parent_message_uuid")), str(n - 1)) for n, each in enumerate(messages)
    }
    return [messages[int(n)] for n in thread(parents, str(len(messages) - 1))]


def _conversation(entry: Fields, title: str, messages: list[Fields], source: Source) -> Record:
    languages: dict[str, str | None] = {}
    turns = []
    for message in messages:
        role, time = as_text(message.get("sender") or message.get("role")), as_text(message.get("created_at"))
        if (words := _words(message, languages, source)) and (by_user := is_user(role, source)) is not None:
            turns.append(Turn(by_user, words, time))
        else:
            turns.append(Turn(False, "", time))  # Its time still tells which copy of the chat is the newest.
    id, created, updated = (as_text(entry.get(key)) for key in ("uuid", "created_at", "updated_at"))
    return conversation("claude", id, title, turns, created, updated)._replace(
        body=[*turns, titled("Summary", as_text(entry.get("summary")).strip())],
        properties=[("project", as_text(as_dict(entry.get("project")).get("name")))],
    )


def _words(message: Fields, languages: dict[str, str | None], source: Source) -> str:
    blocks = as_dicts(message.get("content")) + as_dicts(message.get("contentblocks"))
    if not blocks and not message.keys() & {"text", "content"}:
        source.pass_over("messages in no known form")
    texts = [_block(block, languages, source) for block in blocks]
    if not any(block.get("type") == "text" and block.get("text") for block in blocks):
        texts.insert(0, as_text(message.get("text")) or as_text(message.get("content")))
    for attachment in as_dicts(message.get("attachments")):
        if content := as_text(attachment.get("extracted_content")) or as_text(attachment.get("content")):
            name = as_text(attachment.get("file_name") or attachment.get("name")) or "attachment"
            texts.append(f"[{name}]\n{content}")
    return "\n\n".join(filter(None, texts))


def _block(block: Fields, languages: dict[str, str | None], source: Source) -> str:
    kind = block.get("type")
    if kind in ("tool_use", "tool_call"):
        call = as_dict(block.get("toolcall")) or block
        return _document(call.get("name"), as_dict(call.get("input")), languages)
    if kind not in _SPOKEN + _UNSPOKEN:
        source.pass_over("parts of messages", kind)
    return as_text(block.get("text")) if kind in _SPOKEN else ""


def _document(tool: object, given: Fields, languages: dict[str, str | None]) -> str:
    """What a call to a tool wrote. `languages` has each earlier artifact's, as an update does not repeat it."""
    parts = (as_text(edit.get(key)) for edit in [given, *as_dicts(given.get("edits"))] for key in _WRITTEN)
    content = "\n\n".join(filter(None, parts))
    if tool in _WRITES_FILE:
        name = as_text(given.get("path") or given.get("a_filename")).rpartition("/")[2]
        return titled(name, _file(name, content))
    if tool != "artifacts":
        return ""
    artifact, kind = as_text(given.get("id")), as_text(given.get("type"))
    if kind:
        languages[artifact] = None if kind in _PROSE else as_text(given.get("language"))
    if content and (language := languages.get(artifact)) is not None:
        content = fenced(content, language)
    return titled(as_text(given.get("title")), content)


def _file(name: str, content: str) -> str:
    """As code, unless its name says that it is prose."""
    ending = _CODE_FILE.search(name)
    return fenced(content, ending[1].lower()) if ending and content else content
