"""Which reader a file has, by its name."""

import re

from notetui.sources.pictures import PICTURES
from notetui.sources.source import Source

REVISION = "8"
"""Raise this when a reader makes something else of the same bytes, so that files are read again."""

# Named, not imported: a search that finds nothing changed loads no reader.
# Each gives the records that are to become notes, or the files of an archive.
ARCHIVE = "archives.read"
_MARKDOWN, _PLAIN = "markdown.reader.read", "plain.read"
READERS = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), _MARKDOWN),
    ".txt": _PLAIN,
    ".org": "org.reader.read",
    ".json": "exports.shapes.read",
    **dict.fromkeys((".jsonl", ".jsonl.zst"), "exports.transcripts.read"),
    ".enex": "exports.evernote.read",
    **dict.fromkeys((".zip", ".jex", ".bear2bk", ".textpack"), ARCHIVE),
    ".pdf": "documents.pdf.read",
    ".canvas": "documents.cells.read_canvas",
    ".docx": "documents.word.read",
    ".odt": "documents.opendocument.read",
    ".epub": "documents.html.read_book",
    **dict.fromkeys((".html", ".htm"), "documents.html.read_page"),
    ".ipynb": "documents.cells.read_notebook",
    ".rst": "documents.restructured.read",
    **dict.fromkeys((".adoc", ".asciidoc"), "documents.asciidoc.read"),
    ".csv": "documents.table.read",
    ".eml": "documents.mail.read",
}

# Left uncompiled, since a search that reads no file needs none of them.
JOPLIN_ITEM = r"[\da-f]{32}\.md"
EXPORT_NAME = r"(?i)(?:^|/)(?:conversations(?:[-_ ]\(?\d+\)?)?|(?:projects|memories|design_chats)/[\da-f-]{36})\.json$"
_PASSWORD_MANAGER = r"(?i)(?<![a-z])(?:passwords|1password|bitwarden|dashlane|keepass|lastpass|nordpass|proton.?pass)"
_NOTION_PAGE = r".* [\da-f]{32}\.md"
_NO_NOTE = (
    # What coding assistants keep beside their transcripts, which may hold secrets.
    r"/(?:[\da-f-]{36}/(?:tool-results|subagents)/|tool-outputs/session-|\.gemini/tmp/[^/]+/tool.outputs?/"
    r"|\.claude/(?:debug|paste-cache|file-history)/"
    # Google's own pages in a download, and Word's mark on a document that it has open.
    r"|Takeout/(?:archive_browser\.html|[^/]+/Labels\.txt)$|~\$)"
)


def reader_of(source: Source) -> str | None:
    """Its module and function."""
    name = source.name.lower()
    ending = ".jsonl.zst" if name.endswith(".jsonl.zst") else name[name.rfind(".") :]
    if re.search(_NO_NOTE, source.file.replace("\\", "/")):
        return None
    if source.index and ending in PICTURES:
        return "plain.read_picture"
    if (reader := READERS.get(ending)) != _MARKDOWN:
        return reader or (_PLAIN if source.gate and name.endswith(source.gate.also_read) else None)
    if re.fullmatch(JOPLIN_ITEM, name):
        return "exports.apps.joplin"
    if re.fullmatch(_NOTION_PAGE, name):
        return "exports.apps.notion"
    return "exports.apps.bundle" if ".textbundle/text." in source.path else reader


def is_password_export(source: Source, reader: str) -> bool:
    """By its name, since its text, its tables and its attachments look like any others.

    A note about a password manager, or about exporting from one, is none.
    """
    name = source.name.lower()
    may_be = reader in (ARCHIVE, READERS[".csv"]) or ("export" in name and not name.endswith((".md", ".org")))
    return may_be and bool(re.search(_PASSWORD_MANAGER, name))
