"""A mail: its subject, its date, who it is from and to, and its text."""

import email
import email.policy
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from email.message import EmailMessage
from itertools import chain

from notetui.sources.documents.elements import Elements
from notetui.sources.documents.html import page_text
from notetui.sources.documents.runs import plain
from notetui.sources.records import Record
from notetui.sources.source import MB, Source, Unreadable

MAX_FILE_BYTES = 50 * MB  # Most of a large mail is attachments, which are not read.
_TEXTS = ("text/plain", "text/html", "text/markdown", "text/enriched")


def read(source: Source) -> Iterator[Record]:
    source.check_size(MAX_FILE_BYTES, "a mail")
    with source.open() as file:
        mail = email.message_from_bytes(file.read().removeprefix(BOM_UTF8).lstrip(), policy=email.policy.default)
    if not mail.keys():
        raise Unreadable("not a mail: it has no headers")
    date = getattr(_header(mail, "date"), "datetime", None)
    names = (part.get_filename() or "" for part in mail.walk())
    yield Record(
        list(_texts(mail, source)),
        _header(mail, "subject"),
        dates=[date.isoformat() if date else _header(mail, "date")],
        properties=[(name, _header(mail, name)) for name in ("from", "to", "cc")]
        + [("attachment", name) for name in names],
        type="mail",
    )


def _header(mail: EmailMessage, name: str) -> str:
    with suppress(Exception):  # The library raises all sorts on an ill-formed address.
        return mail[name] or ""
    return next((value for key, value in mail.raw_items() if key.lower() == name), "")


def _texts(part: EmailMessage, source: Source) -> Iterator[str]:
    """With those of a mail that it passes on."""
    kind, payload = part.get_content_type(), part.get_payload()
    if kind in ("multipart/encrypted", "application/pkcs7-mime"):
        source.warn("encrypted, so only its headers are searched")
    elif isinstance(payload, list):
        inner = [list(_texts(each, source)) for each in payload if isinstance(each, EmailMessage)]
        # Of several forms of one text, the plain one is often only a pointer to the other.
        fullest = max(inner, key=lambda texts: len(" ".join(texts).split()), default=[])
        yield from fullest if kind == "multipart/alternative" else chain(*inner)
    elif (kind in _TEXTS or kind.startswith("multipart/")) and not part.is_attachment():
        data = part.get_payload(decode=True)
        text = page_text(data if isinstance(data, bytes) else b"", source, part.get_content_charset())
        yield Elements().read(text).markdown() if kind == "text/html" else plain(text)
