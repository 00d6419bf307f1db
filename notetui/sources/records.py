"""The one path from a record to a note: a document, or one entry of an export, whatever program wrote it."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from hashlib import blake2b, sha256
from itertools import chain
from typing import Literal, NamedTuple

from notetui.note import Note
from notetui.sources import links
from notetui.sources.dates import date_of, dated
from notetui.sources.decoding import label, tidy
from notetui.sources.draft import Draft
from notetui.sources.flows import joined, sections_of
from notetui.sources.formats import JOPLIN_ITEM, REVISION
from notetui.sources.markdown.flow import dialogue_flow, draft_of
from notetui.sources.markdown.front_matter import MAX_PROPERTIES
from notetui.sources.metadata import MAX_ITEMS, bounded, distinct, name_title, tags_of
from notetui.sources.source import MAX_NOTE_BYTES, Source, Unreadable, fault_of, too_large
from notetui.sources.statements import with_tasks
from notetui.sources.text_note import title_of, warn_if_partial
from notetui.text.tokens import fold

MAX_PARTS = 50_000
_TITLE_LENGTH = 80
_SPEAKER = re.compile(r"\A\s*+(?:User|Human|Assistant):")
_STOCK_TITLE = re.compile(
    r"untitled.*|\(?(?:anonymous|unspecified)\)?|microsoft \w+ - .*|powerpoint presentation|word document"
    r"|.*\.(?:docx?|dvi|tex|pdf|indd)",
    re.IGNORECASE,
)


class Turn(NamedTuple):
    is_user: bool
    text: str
    time: str = ""


class Record(NamedTuple):
    """What a file says of one note, as it is written there. Empty values are passed over."""

    body: Sequence[str | Turn] = ()
    """Markdown. Each cell, card or turn is read alone, so that a fence left open ends with its own."""
    title: str = ""
    key: str = ""
    """What tells it from the others of its file, and outlasts edits. Empty where the file is the note."""
    dates: Sequence[str] = ()
    tags: Sequence[str] = ()
    keywords: Sequence[str] = ()
    """Tags too, parted by commas or semicolons."""
    properties: Sequence[tuple[str, str]] = ()
    handles: Sequence[str] = ()
    format: Literal["document", "conversation", "text", "pdf"] = "document"
    type: str = "note"
    platform: str = ""
    revised: Sequence[str] | None = None
    """Times of change, if its key is the same in every export, so that the newest copy can be told."""
    is_lasting: bool = False
    """Whether it mostly stays the same when its file changes, as the parts of a transcript do."""


def conversation(platform: str, id: str, title: str, turns: Sequence[Turn], created: str, updated: str) -> Record:
    key = label(id, 200)
    if not key:
        # It is then known by how it began, which a later export does not change.
        opening = next(filter(None, map(_shown, turns)), "")[:1000].partition("\n")[0]
        key = key_from(label(f"{created} {opening}" if opening else title))
    times = [created, *(turn.time for turn in turns), updated]
    return Record(turns, title, key, times, format="conversation", platform=platform, revised=times if id else None)


def is_user(role: str, source: Source) -> bool | None:
    """None for a tool, or the program itself. What a speaker of no known role said is kept, as the assistant's."""
    known = "".join(filter(str.isalpha, fold(role)))
    if known in ("system", "developer", "tool", "function"):
        return None
    if known not in ("user", "human", "assistant"):
        source.warn(f"the speaker {role[:40]!r} is not known, and is shown as the assistant")
    return known in ("user", "human")


def key_from(lasting: str) -> str:
    """For a record that has no id."""
    return sha256(lasting.encode(errors="replace")).hexdigest()[:16]


def thread(parents: Mapping[str, str], last: str) -> list[str]:
    """The ids from the first message to `last`. Other branches are abandoned edits."""
    ids: dict[str, None] = {}
    while last in parents and last not in ids:
        ids[last], last = None, parents[last]
    return list(reversed(ids))


def placed(found: Record | Note, file: Source, source: Source, ids: dict[str, int]) -> Iterator[Note]:
    """Its note, with an id in `source`, which is `file` or an archive round it. A bad one costs only itself."""
    key = found.key if isinstance(found, Record) else ""
    name = key or ("" if file is source else label(file.path))
    copies = ids[name] = ids.get(name, 0) + 1
    id = source.path + (f"#{name}~{copies}" if copies > 1 else name and f"#{name}")
    digest = _digest(found, id, file) if isinstance(found, Record) and found.is_lasting else 0
    if digest and source.digests.get(id) == digest:
        yield Note(id, source.path, "", "", datetime.min, digest=digest)  # The index keeps what it has.
        return
    try:
        note = with_tasks(_note(found, file) if isinstance(found, Record) else found, file)
    except Exception as error:
        file.warn(f"{label(found.title, 60) or key!r} was left out: {fault_of(error)}" if key else fault_of(error))
        return
    if key and not note.text and not label(found.title):
        return
    if file is not source and not key:
        # No editor can open it, and links and searches know it by its path in the archive.
        handles = (*note.handles, label(file.path.rpartition(".")[0]), label(file.stem))
        named = () if re.fullmatch(JOPLIN_ITEM, file.name) else (("file", label(file.path)),)
        format = "document" if note.is_file_text else note.format
        note = replace(note, format=format, handles=handles, properties=(*note.properties, *named))
    yield replace(note, id=id, path=source.path, digest=digest)


def _digest(record: Record, id: str, file: Source) -> int:
    """Of all that its note is made from."""
    date = None if any(map(date_of, record.dates)) else file.modified
    made_from = ascii((REVISION, time.timezone, time.altzone, id, date, record)).encode()
    return int.from_bytes(blake2b(made_from, digest_size=8).digest(), signed=True)


def _note(record: Record, source: Source) -> Note:
    if len(record.body) > MAX_PARTS:
        raise Unreadable(f"past the limit of {MAX_PARTS:,} cells, cards or turns for a note")
    parts = [(shown, isinstance(part, Turn)) for part in record.body if (shown := _shown(part))]
    text = "\n\n".join(shown for shown, _ in parts)
    if len(text) > MAX_NOTE_BYTES:
        raise too_large(MAX_NOTE_BYTES, "a note")
    # Programs write these dates, so a warning would leave the user nothing to mend.
    record = record._replace(dates=next(([date] for date in record.dates if date_of(date)), []))
    if record.format == "conversation":
        flows = (dialogue_flow(shown, turns=1) if is_turn else dialogue_flow(shown) for shown, is_turn in parts)
        return replace(_described(record, text, label(record.title), source), flow=joined(flows, "\n\n"))
    drafts = [draft_of(shown, source.path) for shown, _ in parts]
    prose, blocks, inlines, asides = joined((each.flow() for each in drafts), "\n\n")
    draft = Draft(prose, [*blocks], [*inlines], [*asides], is_partial=any(each.is_partial for each in drafts))
    return note_of_draft(text, draft, record, source)


def note_of_draft(text: str, draft: Draft, record: Record, source: Source) -> Note:
    """For a reader that has built the text's draft itself."""
    warn_if_partial(draft, source)
    title, heading = title_of(draft, label(record.title), source)
    draft.edit(heading)
    flow = draft.flow()
    record = record._replace(tags=[*record.tags, *(inline.target for inline in flow.inlines if inline.kind == "tag")])
    return replace(
        _described(record, text, title, source),
        sections=sections_of(flow),
        links=distinct(map(links.note_of, flow.inlines), MAX_ITEMS, "links", source),
        flow=flow,
        titled_by_heading=bool(heading),
    )


def _described(record: Record, text: str, title: str, source: Source) -> Note:
    """The note without its flow."""
    title = title or (opening_words(text) if record.key or record.platform else "") or name_title(source.stem)
    date, platform = dated(record.dates, source), label(record.platform)
    own = [("title", title), ("date", date["date"].date().isoformat()), ("platform", platform)] if platform else []
    named = ((label(name.lower()), label(value, 2000)) for name, value in [*own, *record.properties])
    keywords = (word for words in record.keywords for word in re.split("[,;]", words))
    return Note(
        id=source.path,
        path=source.path,
        title=title,
        text=text,
        **date,
        format=record.format,
        type="conversation" if record.format == "conversation" else record.type,
        tags=tags_of(chain(record.tags, keywords), source),
        platform=platform or None,
        properties=bounded((pair for pair in named if pair[1]), MAX_PROPERTIES, "properties", source),
        handles=tuple(filter(None, map(label, record.handles))),
        identity=None if record.revised is None else f"{platform}:{record.key}",
        revised=0.0 if record.revised is None else _latest(record.revised) or source.modified,
    )


def _shown(part: str | Turn) -> str:
    if isinstance(part, str):
        return tidy(part)
    text, speaker = tidy(part.text).strip(), "User:" if part.is_user else "Assistant:"
    # A fence is one only at the start of a line.
    return text and speaker + ("\n" if text.startswith(("```", "~~~")) else " ") + text


def _latest(times: Sequence[str]) -> float:
    for date in filter(None, map(date_of, reversed(times))):
        with suppress(ValueError, OverflowError, OSError):
            return date.timestamp()
    return 0.0


def opening_words(text: str) -> str:
    """A title for what has none."""
    words = label(_SPEAKER.sub("", text[:1000]).strip().partition("\n")[0])
    return words if len(words) <= _TITLE_LENGTH else words[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"


def own_title(declared: str) -> str:
    """Empty if a program made it up."""
    return "" if _STOCK_TITLE.fullmatch(title := label(declared)) else title
