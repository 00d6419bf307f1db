"""One conversation of a ChatGPT export."""

import re
from collections.abc import Iterable, Iterator

from notetui.sources.documents.runs import fenced, titled
from notetui.sources.records import Record, Turn, conversation, is_user, thread
from notetui.sources.source import Source
from notetui.sources.streams import Fields, as_dict, as_dicts, as_list, as_number, as_text, parsed

_UNSPOKEN = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")
_CREATE, _UPDATE = "canmore.create_textdoc", "canmore.update_textdoc"
# Private-use characters fence in what the app draws itself, such as a citation or a place's name.
_MARKER = re.compile("\ue200([^\ue200\ue201]*+)\ue201|【[^【】†]{0,40}+†[^【】]{0,300}+】")
_FENCING = re.compile("[\ue200-\ue206]")
_DRAFT = re.compile(r":::writing\{(.{0,1000})\}[ \t]*+|^:::[ \t]*+$\n?", re.MULTILINE)
_DRAFT_NAME = re.compile(r'\b(?:title|subject)="([^"]*+)"')


def chat(entry: Fields, source: Source) -> Iterator[Record]:
    nodes = {id: as_dict(node) for id, node in as_dict(entry["mapping"]).items()}
    parents = {id: as_text(node.get("parent")).lower() for id, node in nodes.items()}
    last = as_text(entry.get("current_node")).lower()
    if last not in nodes:
        # The newest leaf. Reversed, so that where there are no times the last one written wins.
        inner = set(parents.values())
        leaves = (id for id in reversed(nodes) if id not in inner)
        last = max(leaves, key=lambda id: as_number(as_dict(nodes[id].get("message")).get("create_time")), default="")
    ids = thread(parents, last)
    messages = list(filter(None, (nodes[id].get("message") for id in ids)))
    is_cut_off = ids and parents[ids[0]] not in ("", *nodes) and len(ids) < len(nodes)
    if is_cut_off or len(as_dicts(messages)) < len(messages):
        source.pass_over("messages that are cut off from their thread, or in no known form")
    if not nodes:
        source.pass_over("conversations whose messages are in no known form")
    title, created, updated = (as_text(entry.get(key)) for key in ("title", "create_time", "update_time"))
    id = as_text(entry.get("id")) or as_text(entry.get("conversation_id"))
    yield conversation("chatgpt", id, title, list(_turns(as_dicts(messages), source)), created, updated)


def _turns(messages: Iterable[Fields], source: Source) -> Iterator[Turn]:
    language = None  # Of the document last created, if that was code.
    reports = {""}
    for message in messages:
        recipient, time = as_text(message.get("recipient")) or "all", as_text(message.get("create_time"))
        if (report := _report(message, source)) not in reports:
            reports.add(report)
            yield Turn(False, report, time)
        role = as_text(as_dict(message.get("author")).get("role"))
        if not _is_shown(message) or (by_user := is_user(role, source)) is None:
            continue
        if recipient == "all":
            yield Turn(by_user, _as_shown(_written(message, source)), time)
        elif recipient in (_CREATE, _UPDATE):
            if not (call := as_dict(parsed(_written(message, source)))):
                source.pass_over("documents that were cut off")
            if recipient == _CREATE:
                kind, _, name = as_text(call.get("type")).partition("/")
                language = name if kind == "code" else None
            parts = [call.get("content"), *(update.get("replacement") for update in as_dicts(call.get("updates")))]
            if text := _as_shown("\n\n".join(filter(None, map(as_text, parts)))):
                text = text if language is None else fenced(text, language)
                yield Turn(False, titled(as_text(call.get("name")), text), time)


def _is_shown(message: Fields) -> bool:
    return (
        message.get("channel") != "analysis"
        and as_dict(message.get("content")).get("content_type") not in _UNSPOKEN
        and not as_dict(message.get("metadata")).get("is_visually_hidden_from_conversation")
    )


def _report(message: Fields, source: Source) -> str:
    """Deep research shows its report in a widget, whose state a tool's message holds."""
    app = as_dict(as_dict(message.get("metadata")).get("chatgpt_sdk"))
    state = app.get("widget_state") or as_dict(app.get("tool_response_metadata")).get("venus_widget_state")
    report = as_dict(as_dict(parsed(state) if isinstance(state, str) else state).get("report_message"))
    return _as_shown(_written(report, source)) if report else ""


def _written(message: Fields, source: Source) -> str:
    content = as_dict(message.get("content"))
    parts = as_list(content.get("parts"))
    if not content.keys() & {"parts", "text"}:
        source.pass_over("messages", content.get("content_type"))
    # A part that is an object is a picture, a sound, or speech with its transcript.
    for part in as_dicts(parts):
        if "text" not in part and not any(key.endswith("asset_pointer") for key in part):
            source.pass_over("parts of messages", part.get("content_type"))
    texts = (as_text(part.get("text") if isinstance(part, dict) else part) for part in parts)
    return "\n\n".join(filter(None, texts)) or as_text(content.get("text"))


def _as_shown(words: str) -> str:
    if ":::writing" in words:
        words = _DRAFT.sub(lambda fence: "".join(f"[{name}]\n" for name in _DRAFT_NAME.findall(fence[0])), words)
    return words if words.isascii() else _FENCING.sub(" ", _MARKER.sub(_visible, words))


def _visible(marker: re.Match[str]) -> str:
    kind, _, parts = (marker[1] or "").partition("\ue202")
    first = parts.partition("\ue202")[0]
    if kind.endswith("entity"):
        return "".join(map(as_text, as_list(parsed(first))[1:2]))
    return first if kind in ("url", "video", "link_title") else ""
