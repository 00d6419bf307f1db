"""The one path from a record to a note: a file, or one entry of an export, whoever or whatever wrote it."""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import blake2b, sha256
from itertools import islice
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec.structs import replace

from notetui.note import Note, Section, is_logseq_page
from notetui.sources import links
from notetui.sources.dates import date_of, dated
from notetui.sources.decoding import MAX_LABEL, label, readable, tidy
from notetui.sources.draft import Draft, Edit, joined
from notetui.sources.flows import is_heading, sections_of, words_of
from notetui.sources.formats import JOPLIN_ITEM, REVISION
from notetui.sources.markdown.flow import dialogue_draft, draft_of
from notetui.sources.markdown.front_matter import MAX_PROPERTIES
from notetui.sources.metadata import MAX_ITEMS, MAX_TAGS, bounded, distinct, is_placeholder, name_title, tags_of
from notetui.sources.source import MAX_NOTE_BYTES, Source, Unreadable, fault_of, too_large
from notetui.sources.statements import statements_of
from notetui.text.tokens import fold

MAX_PARTS = 50_000
_TITLE_LENGTH = 80
_WORD = re.compile(r"[^\W_]+")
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
    aliases: Sequence[str] = ()
    properties: Sequence[tuple[str, str]] = ()
    front_matter: Sequence[tuple[str, str]] = ()
    """Properties that a person wrote, which are kept even without a value."""
    handles: Sequence[str] = ()
    format: Literal["markdown", "org", "text", "conversation", "pdf", "document"] = "document"
    type: str = "note"
    platform: str = ""
    revised: Sequence[str] | None = None
    """Times of change, if its key is the same in every export, so that the newest copy can be told."""
    is_lasting: bool = False
    """Whether it mostly stays the same when its file changes, as the parts of a transcript do."""
    name: str = ""
    """Stands for the file's name where the note gives itself no title."""
    text: str = ""
    draft: Draft | None = None
    """With `text`, in place of `body`: for a reader that has worked out itself how its text reads."""
    pages: Sequence[Section] = ()
    """Sections that are no headings."""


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


def placed(record: Record, file: Source, source: Source, ids: dict[str, int]) -> Note | None:
    """Its note, with an id in `source`, which is `file` or an archive round it. A bad one costs only itself."""
    key = record.key
    name = key or ("" if file is source else label(file.path))
    copies = ids[name] = ids.get(name, 0) + 1
    id = source.path + (f"#{name}~{copies}" if copies > 1 else name and f"#{name}")
    digest = _digest(record, id, file) if record.is_lasting else 0
    if digest and source.digests.get(id) == digest:
        return Note(id, source.path, "", "", datetime.min, digest=digest)  # The index keeps what it has.
    try:
        note = _note(record, file)
    except Exception as error:
        file.warn(f"{label(record.title, 60) or key!r} was left out: {fault_of(error)}" if key else fault_of(error))
        return None
    if key and not note.text and not label(record.title):
        return None
    if file is not source and not key:
        # No editor can open it, and links and searches know it by its path in the archive.
        handles = (*note.handles, label(file.path.rpartition(".")[0]), label(file.stem))
        named = () if re.fullmatch(JOPLIN_ITEM, file.name) else (("file", label(file.path)),)
        format = "document" if note.is_file_text else note.format
        note = replace(note, format=format, handles=handles, properties=(*note.properties, *named))
    return note if id == note.id else replace(note, id=id, path=source.path, digest=digest)


def _digest(record: Record, id: str, file: Source) -> int:
    """Of all that its note is made from."""
    date = None if any(map(date_of, record.dates)) else file.modified
    made_from = ascii((REVISION, time.timezone, time.altzone, id, date, record)).encode()
    return int.from_bytes(blake2b(made_from, digest_size=8).digest(), signed=True)


def _note(record: Record, source: Source) -> Note:
    if record.draft:
        text, draft, dates = record.text, record.draft, record.dates
    else:
        # Programs write these dates, so a warning would leave the user nothing to mend.
        (text, draft), dates = _read_body(record, source), list(islice(filter(date_of, record.dates), 1))
    if draft.is_partial:
        source.warn("it has too much markup to read it all; the rest is searched as plain text")
    # What is said in a chat gives it no title, sections, tags or links.
    is_chat, is_org = record.format == "conversation", record.format == "org"
    title, cut = (label(record.title), []) if is_chat else _title(draft, record, source)
    title = title or (opening_words(text) if record.key or record.platform else "")
    title = title or name_title(record.name or source.stem)
    inlines = [] if is_chat else draft.inlines  # with those of a heading that is about to be cut
    flow = draft.flow(cut)
    (date, date_source), platform = dated(dates, source), record.platform
    own = [("title", title), ("date", date.date().isoformat()), ("platform", platform)] if platform else []
    named = [(label(key.lower()), shown) for key, value in [*own, *record.properties] if (shown := label(value, 2000))]
    stated = statements_of(flow, record.format in ("markdown", "org"), source)
    in_prose = [tag.target for tag in sorted(inlines, key=attrgetter("start")) if tag.kind == "tag"]
    tags = tags_of([*record.tags, *in_prose, *stated.tags], source)
    targets = [item.target or "" for item in draft.items] + [links.note_of(each) for each in inlines if each.target]
    targets += tags if tags and is_logseq_page(source.path) else ()  # To Logseq a tag is a page.
    return Note(
        id=source.path,
        path=source.path,
        title=title,
        text=text,
        date=date,
        format=record.format,
        type="conversation" if is_chat else record.type,
        tags=tags,
        aliases=distinct(map(label, record.aliases), MAX_TAGS, "aliases", source),
        platform=platform or None,
        properties=(*record.front_matter, *bounded(named, MAX_PROPERTIES, "properties", source)),
        sections=() if is_chat else tuple(record.pages) or sections_of(flow, is_org=is_org),
        # Tasks come last, so that the ids of observations and relations do not depend on them.
        items=(*draft.items, *stated.tasks),
        links=distinct(targets, MAX_ITEMS, "links", source),
        handles=distinct(record.handles, MAX_ITEMS, "ids", source),
        identity=None if record.revised is None else f"{platform}:{record.key}",
        revised=0.0 if record.revised is None else _latest(record.revised) or source.modified,
        flow=flow,
        titled_by_heading=bool(cut),
        date_source=date_source,
        fields=stated.fields,
    )


def _read_body(record: Record, source: Source) -> tuple[str, Draft]:
    if len(record.body) > MAX_PARTS:
        raise Unreadable(f"past the limit of {MAX_PARTS:,} cells, cards or turns for a note")
    parts = [(shown, isinstance(part, Turn)) for part in record.body if (shown := _shown(part))]
    text = "\n\n".join(shown for shown, _ in parts)
    if len(text) > MAX_NOTE_BYTES:
        raise too_large(MAX_NOTE_BYTES, "a note")
    if record.format == "conversation":
        return text, joined((dialogue_draft(shown, 1 if is_turn else MAX_PARTS) for shown, is_turn in parts), "\n\n")
    return text, joined((draft_of(shown, source.path) for shown, _ in parts), "\n\n")


def _title(draft: Draft, record: Record, source: Source) -> tuple[str, list[Edit]]:
    """The title that the note gives itself, if any, and what takes out an opening heading that says no more."""
    declared, is_org = record.title and label(record.title), record.format == "org"
    first = next((block for block in draft.blocks if block.detail != "comment"), None)
    tops = [each for each in draft.blocks if each.level == 1 and not each.quoted and (is_org or not each.detail)]
    tops = [each for each in tops if is_heading(each, is_org)]
    if not first or first not in tops[:1] or is_placeholder(words := words_of(first, draft.prose)):
        return declared, []
    if declared:
        is_title = declared.casefold() == words.casefold()
    else:
        # In Logseq's Org files every block is a headline. Elsewhere the first of several is a section.
        is_block = is_org and is_logseq_page(source.path)
        is_title = not is_block and (len(tops) == 1 or _is_named_after(source.stem, words))
    # A title is cut to a label's length, and the rest of a longer heading must stay searchable.
    is_cut = is_title and first.kind == "heading" and first.end - first.start <= MAX_LABEL
    return declared or (words if is_title else ""), [(first.start, first.end, "")] if is_cut else []


def _is_named_after(stem: str, heading: str) -> bool:
    """A file's name may have an id or a date before the title, or be cut short."""
    said, named = (_WORD.findall(fold(each)) for each in (heading, readable(stem)))
    shared = len(set(said) & set(named))
    has_most = shared == len(set(said)) or shared >= max(2, len(set(named)) / 2)
    return bool(said) and (has_most or "".join(said) == "".join(named))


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
