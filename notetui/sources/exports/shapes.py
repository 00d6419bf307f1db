"""The table of the shapes that a JSON entry may have, and the reading of a file by it."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from notetui.sources.archives import Member
from notetui.sources.exports import apps, chatgpt, claude, saved_chat, transcripts
from notetui.sources.formats import EXPORT_NAME
from notetui.sources.records import Record
from notetui.sources.source import MAX_EXPORT_BYTES, PASSWORDS, Source, Unreadable
from notetui.sources.streams import Fields, as_dict, entries, head_of


class Shape(NamedTuple):
    records: Callable[[Fields, Source], Iterable[Record]]
    keys: set[str]
    """An entry has them all."""
    inner: frozenset[str] = frozenset()
    """Keys further in, without which a file is some other program's."""


def _passwords(_: Fields, __: Source) -> Iterable[Record]:
    raise Unreadable(PASSWORDS)


SHAPES = (
    Shape(chatgpt.chat, {"mapping"}, frozenset({"parent"})),
    Shape(claude.chat, {"chat_messages"}),
    Shape(claude.design_chat, {"uuid", "messages"}, frozenset({"role", "title"})),
    Shape(claude.project, {"uuid", "docs"}),
    Shape(claude.project, {"uuid", "prompt_template"}),
    Shape(claude.memories, {"conversations_memory"}),
    Shape(claude.memories, {"project_memories"}),
    Shape(claude.memories, {"memory_files"}),
    Shape(transcripts.old_gemini, {"sessionid", "projecthash", "messages"}),
    Shape(apps.keep, {"usereditedtimestampusec"}),
    Shape(apps.keep, {"createdtimestampusec"}),
    Shape(apps.keep, {"istrashed", "listcontent"}),
    Shape(_passwords, {"encrypted", "items"}, frozenset({"password"})),  # Bitwarden
    Shape(_passwords, {"vaults"}, frozenset({"password"})),  # Proton Pass
)
_SAVED_CHAT = Shape(saved_chat.chat, set())
_KEY = re.compile(r'"(\w++)"\s*+:')
_ACCOUNT = re.compile(
    r"(?:users?|user_settings|message_feedback|model_comparisons|shared_conversations|login_history|.*manifest.*"
    r"|conversation_asset_file_names|library_files)\.json"
)
"""What an export says of the account and of itself."""


def read(source: Source) -> Iterator[Record]:
    """Another program's JSON is passed over quietly, unless it has an export's name."""
    head = head_of(source)
    keys = set(_KEY.findall(head.lower()))
    is_expected = bool(re.search(EXPORT_NAME, source.path))
    shapes = [_SAVED_CHAT] if saved_chat.is_saved(source, head, keys) else SHAPES
    if not is_expected and not any(keys >= shape.keys | shape.inner for shape in shapes):
        if isinstance(source, Member) and source.is_in_export and keys and not _ACCOUNT.fullmatch(source.name):
            source.warn("in no known form")
        return
    source.check_size(MAX_EXPORT_BYTES, "an export")

    def shape_of(entry: object) -> Shape | None:
        return next((shape for shape in shapes if as_dict(entry).keys() >= shape.keys), None)

    for entry in entries(source, shape_of):
        if shape := shape_of(entry):
            is_expected = True
            yield from shape.records(as_dict(entry), source)
        else:
            source.pass_over("entries of no known shape")
    if not is_expected:
        source.strays.clear()
