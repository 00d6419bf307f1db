"""A CSV file as one table, each row on its own line of the file."""

import csv
import io
import re
from collections.abc import Iterator

from notetui.note import Block
from notetui.sources.decoding import text_of
from notetui.sources.draft import Draft
from notetui.sources.exports.apps import without_id
from notetui.sources.records import Record
from notetui.sources.source import MAX_NOTE_BYTES, PASSWORDS, Source, Unreadable

_OPENING = 4000
_HEAD_LINES = 5
_QUOTED = re.compile(r'"[^"]*+"')
_SECRET_COLUMN = re.compile(
    r"""(?:^|[,;\t|])["' ]*+(?:[\w-]+[ _-]|\w+(?=passw))?(?:passwords?|passwd|pwd|passwort|kennwort|mot de passe"""
    r"""|contraseña|senha|wachtwoord|пароль|密码|密碼|パスワード|totp|otpauth|cvv|cvc)"""
    r"""(?: \([\w ]*+\))?["' ]*+(?:[,;\t|]|$)""",
    re.IGNORECASE,
)
# Keeper's has no head, and Dashlane puts cards and secure notes in files of their own.
_SECRET_NAME = re.compile("keeper|securenotes", re.IGNORECASE)
_BESIDE_CREDENTIALS = ("payments", "ids", "personalinfo")

csv.field_size_limit(MAX_NOTE_BYTES)


def read(source: Source) -> Iterator[Record]:
    if without_id(source.stem) != source.stem and source.beside(f"{source.stem}_all.csv"):
        return  # Notion writes a database twice, and this one has only the rows that were on view.
    text = text_of(source)
    if _holds_secrets(text, source):
        raise Unreadable(PASSWORDS)
    bare = _QUOTED.sub("", text[:_OPENING]).split("\n")
    # The sign that parts the cells is on the most lines. A decimal comma is on as many as its semicolon, at most.
    delimiter = max("\t;,|", key=lambda sign: sum(sign in line for line in bare))
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    prose = "\n".join("\t".join(cell.replace("\t", " ") for cell in row).rstrip("\t") for row in rows)
    prose += "\n" * (text.count("\n") - prose.count("\n"))
    start, end = len(prose) - len(prose.lstrip("\n")), len(prose.rstrip("\n"))
    draft = Draft(prose, [Block("table", start, end)] if end else [])
    yield Record(text=text, draft=draft, name=without_id(source.stem), format="text")


def _holds_secrets(text: str, source: Source) -> bool:
    head = [line for line in text[:_OPENING].split("\n") if line.strip(",;\t ")][:_HEAD_LINES]
    return bool(
        any(map(_SECRET_COLUMN.search, head))
        or _SECRET_NAME.match(source.stem)
        or (source.stem.lower() in _BESIDE_CREDENTIALS and source.beside("credentials.csv"))
    )
