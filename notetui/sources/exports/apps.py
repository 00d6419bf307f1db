"""The notes of Google Keep, Joplin, Notion and Bear."""

import re
from collections.abc import Iterator
from contextlib import suppress

from notetui.sources.dates import date_of
from notetui.sources.decoding import label, text_of
from notetui.sources.documents.elements import Elements
from notetui.sources.documents.runs import plain, task
from notetui.sources.flows import sections_of
from notetui.sources.formats import JOPLIN_ITEM
from notetui.sources.markdown import reader as markdown
from notetui.sources.metadata import at_commas
from notetui.sources.records import Record, opening_words
from notetui.sources.source import BLOCK, MAX_NOTE_BYTES, Source, Unreadable
from notetui.sources.streams import Fields, as_dict, as_dicts, as_text, file_object

_JOPLIN_LINK = re.compile(r"\]\(:/([\da-f]{32})")
_NOTE, _HTML = "1", "2"
_NOTION_ID = re.compile(r" [\da-f]{32}(?:_all)?$")
_NOTION_FIELDS = re.compile(r"# .*\n\n((?:[^\s:#>*\[!|`-][^:\n]{0,50}: .*(?:\n|\Z)){1,200})(?:\n|\Z)")


def keep(entry: Fields, _: Source) -> Iterator[Record]:
    if entry.get("istrashed") is True:
        return
    items = (
        task(as_text(item.get("text")), is_done=item.get("ischecked") is True)
        for item in as_dicts(entry.get("listcontent"))
    )
    text = as_text(entry.get("textcontent"))
    links = [
        " ".join(as_text(link.get(key)) for key in ("title", "url")) for link in as_dicts(entry.get("annotations"))
    ]
    times = (as_text(entry.get(key)) for key in ("createdtimestampusec", "usereditedtimestampusec"))
    yield Record(
        [plain(text), "\n".join(items), *map(plain, links)],
        as_text(entry.get("title")) or opening_words(text),
        dates=[microseconds.partition(".")[0][:-6] for microseconds in times],
        tags=[as_text(tag.get("name")) for tag in as_dicts(entry.get("labels"))],
        properties=[("attachment", as_text(file.get("filepath"))) for file in as_dicts(entry.get("attachments"))],
    )


def joplin(source: Source) -> Iterator[Record]:
    """Each file is an item. One that is a notebook, a tag or an attachment only describes the notes."""
    title, body, fields = _joplin_item(source)
    if "type_" not in fields:
        yield from markdown.read(source)
    if fields.get("type_") != _NOTE or fields.get("deleted_time", "0") not in ("", "0"):
        return
    if fields.get("encryption_applied") == "1":
        raise Unreadable("encrypted by Joplin; export your notes as JEX")
    source.depends_on.append(BLOCK + source.stem)
    joins = source.graph.naming(source.stem) if source.graph else ()
    tag_ids = (_joplin_beside(path.rpartition("/")[2][:32], source)[2].get("tag_id", "") for path in joins)
    is_html = fields.get("markup_language") == _HTML
    body = Elements().read(body).markdown() if is_html else body
    if fields.get("is_todo") == "1":
        is_done = fields.get("todo_completed", "0") != "0"
        body = f"{task(title, is_done=is_done, due=fields.get('todo_due', ''))}\n\n{body}"
    yield Record(
        [_JOPLIN_LINK.sub(r"](\1.md", body)],
        title,
        dates=[fields.get("user_created_time", ""), fields.get("created_time", "")],
        tags=sorted(_joplin_beside(id, source)[0] for id in tag_ids),
        properties=[
            ("notebook", _joplin_beside(fields.get("parent_id", ""), source)[0]),
            ("author", fields.get("author", "")),
            ("source", fields.get("source_url", "")),
        ],
    )


def _joplin_item(source: Source) -> tuple[str, str, dict[str, str]]:
    """Its title, its body and the fields that end it."""
    text, _, ending = text_of(source).rstrip().rpartition("\n\n")
    title, _, body = text.partition("\n")
    fields = {key: value.strip() for key, _, value in (line.partition(":") for line in ending.split("\n"))}
    return title, body.strip("\n"), fields


def _joplin_beside(id: str, source: Source) -> tuple[str, str, dict[str, str]]:
    with suppress(OSError, Unreadable):  # That is reported when its own turn comes.
        if re.fullmatch(JOPLIN_ITEM, name := f"{id}.md") and (item := source.beside(name)):
            return _joplin_item(item)
    return "", "", {}


def notion(source: Source) -> Iterator[Record]:
    """A page. If it is a row of a database, its columns stand under its heading."""
    (page,) = markdown.read(source)
    lines = _NOTION_FIELDS.match(page.text)
    pairs = (line.partition(": ") for line in (lines[1].splitlines() if lines else ()))
    fields = {label(key.lower()): label(value, 2000) for key, _, value in pairs}
    dates = [fields[key] for key in ("date", "created", "created time") if date_of(fields.get(key, ""))]
    # The file's name is cut short, and the page may have more headings of its title's level.
    sections = sections_of(page.draft) if page.draft and page.text.startswith("# ") else ()
    yield page._replace(
        name=sections[0].heading if sections else without_id(page.name),
        dates=[*dates, *page.dates],
        tags=[*at_commas(fields.get("tags", "")), *page.tags],
        front_matter=[*page.front_matter, *fields.items()],
    )


def without_id(name: str) -> str:
    """Notion ends the name of each file with one."""
    return _NOTION_ID.sub("", name)


def bundle(source: Source) -> Iterator[Record]:
    """The text of a TextBundle, whose name is its folder's. Bear says more of it in a file beside it."""
    name, about = source.path.split("/")[-2].rpartition(".")[0], {}
    with suppress(Unreadable):
        if info := source.beside("info.json"):
            about = as_dict(file_object(info, MAX_NOTE_BYTES, "a description").get("net.shinyfrog.bear"))
    created = as_text(about.get("creationdate"))
    for page in () if about.get("trashed") else markdown.read(source):
        yield page._replace(name=name, dates=[*page.dates, created], handles=[*page.handles, label(name)])
