"""The stack that qmd and Basic Memory stand on: SQLite's FTS5, and sqlite-vec."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw
import sqlite_vec

from benchmark import vectors
from notetui.note import Note
from notetui.store.vectors import Floats, Vectors
from notetui.text.languages import STOP_WORDS


@contextmanager
def fts5(file: Path, notes: Iterable[Note]) -> Iterator[Callable[[str], object]]:
    """A search with the words joined by OR, giving ten snippets. The notes are read only if the file is new.

    It is spared the stop words that notetui is spared, which would make it score nearly every note.
    """
    file.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(file)) as database:
        database.execute(
            "create virtual table if not exists notes using fts5(id unindexed, title, content, tokenize='porter')"
        )
        if not database.execute("select 1 from notes limit 1").fetchall():
            with database:
                rows = ((ascii(note.id), _storable(note.title), _storable(note.text)) for note in notes)
                database.executemany("insert into notes values (?, ?, ?)", rows)
                database.execute("insert into notes(notes, rank) values ('rank', 'bm25(0, 2, 1)')")
                database.execute("insert into notes(notes) values ('optimize')")

        def search(query: str) -> object:
            # Ordered by `rank`, FTS5 makes snippets of only the rows that it returns.
            select = "select id, title, snippet(notes, 2, '[', ']', '...', 24) from notes"
            return database.execute(
                f"{select} where notes match ? order by rank limit 10", [matching(query)]
            ).fetchall()

        yield search


def matching(query: str) -> str:
    """FTS5's expression for a query. As in notetui, a query of nothing but stop words keeps them."""
    words = list(dict.fromkeys(re.findall(r"\w+", query.lower())))
    return " OR ".join(f'"{word}"' for word in [word for word in words if word not in STOP_WORDS] or words) or '""'


@contextmanager
def vec(file: Path, stored: Vectors) -> Iterator[Callable[[Floats], object]]:
    """A search for the ten nearest of the same vectors. Through apsw, as many a Python's sqlite3 loads no extension."""
    file.parent.mkdir(exist_ok=True)
    with closing(apsw.Connection(str(file))) as database:
        database.enable_load_extension(True)
        database.load_extension(sqlite_vec.loadable_path())
        mark = int(stored.keys.sum()) % 2**31
        if database.pragma("user_version") != mark:
            with database:
                database.execute("drop table if exists passages")
                # They are unit vectors, so the default distance gives the cosine's order, and sooner.
                database.execute(f"create virtual table passages using vec0(embedding float[{stored.dimensions}])")
                rows = ((vector.tobytes(),) for block in vectors.blocks(stored) for vector in block)
                database.executemany("insert into passages(embedding) values (?)", rows)
                database.pragma("user_version", mark)

        def search(query: Floats) -> object:
            select = "select rowid, distance from passages where embedding match ? and k = 10"
            return database.execute(select, [query.tobytes()]).fetchall()

        yield search


def _storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()
