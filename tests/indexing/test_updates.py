"""An index that has been updated holds what a fresh one does."""

import os
import random
import shutil
from typing import get_args

import pytest

from notetui.library import Library
from notetui.store.folder import IndexFolder
from notetui.store.reader import Reader
from notetui.store.schema import TextField
from tests.indexing.test_freshness import export

FIELDS = get_args(TextField)
BLOCKS = [f"64a1b2c3-0000-4000-8000-{n:012}" for n in range(4)]


def contents(library):
    text = Reader(IndexFolder(library.index)).required().text
    catalogue = text.catalogue
    notes = {id: text.load(catalogue.row(at)).note for id, at in catalogue.positions.items()}
    tables = {"notes": text.notes, "items": text.items}
    terms = {
        (name, field): dict(table.terms(field, "", live=True)) for name, table in tables.items() for field in FIELDS
    }
    keys = {id: list(each) for id, each in catalogue.keys_by_id().items()}
    return (notes, terms, keys, catalogue.problems()), text.notes.dead


class Vault:
    def __init__(self, folder, seed):
        self.folder, self.draw = folder, random.Random(seed)

    def path(self):
        ending = self.draw.choices((".md", ".org", ".txt", "/conversations.json"), (30, 2, 2, 1))[0]
        return (
            self.folder
            / self.draw.choice(("", "pages", "a", "a/b", "Private"))
            / f"n{self.draw.randrange(900)}{ending}"
        )

    def text(self, *, rarely):
        draw = self.draw
        word, block = lambda: f"w{draw.randrange(2000)}", lambda: draw.choice(BLOCKS)
        common = [f"{word()} {word()}", f"# {word()}", f"- [fact] {word()} #t{draw.randrange(9)}", f"- [ ] {word()}"]
        rare = [f"- {word()}\n  id:: {block()}", f"- see (({block()}))", f"[[{word()}|n{draw.randrange(900)}]]"]
        return "\n\n".join(draw.sample(common, 2) + draw.sample(rare, draw.random() < rarely))

    def write(self, file=None, rarely=0.9):
        file = file or self.path()
        file.parent.mkdir(parents=True, exist_ok=True)
        chats = [(id, self.draw.randint(1, 3), self.text(rarely=0)) for id in self.draw.sample("xyz", 2)]
        file.write_text(export(*chats) if file.suffix == ".json" else self.text(rarely=rarely))

    def change(self):
        file = self.draw.choice(sorted(each for each in self.folder.rglob("[nc]*.*") if each.is_file()))
        match self.draw.choice(("add", "add", "edit", "edit", "delete", "rename", "link", "exclude", "dendron")):
            case "add":
                self.write()
            case "edit":
                self.write(file)
            case "delete":
                file.unlink()
            case "rename":
                os.renames(file, self.path())
            case "link":
                (self.folder / f"link{self.draw.randrange(10**6)}.md").symlink_to(file)
            case "exclude":
                (file.parent / ".notetuiignore").write_text(self.draw.choice(("", "Private/", "n1*", file.name)))
            case "dendron":
                (file.parent / "dendron.yml").touch()


@pytest.mark.parametrize("seed", range(int(os.environ.get("UPDATE_SEEDS", 1))))
def test_it_has_the_same_notes_terms_and_vector_keys(tmp_path, seed):
    vault, deleted_rows = Vault(tmp_path / "notes", seed), 0
    for _ in range(320):
        vault.write(rarely=0.04)
    library = Library(vault.folder, tmp_path / "index")
    library.sync(vectors=False)
    for _ in range(4):
        for _ in range(6):
            vault.change()
            library.refresh(vectors=False)
        fresh = Library(vault.folder, tmp_path / "fresh")
        fresh.sync(vectors=False)
        updated, dead = contents(library)
        for ours, theirs in zip(updated, contents(fresh)[0], strict=True):
            assert ours == theirs
        deleted_rows += dead
        shutil.rmtree(fresh.index)
    assert deleted_rows


def test_a_block_id_in_two_files_reads_as_the_first_whichever_came_last(make_library, write):
    library = make_library({"quote.md": f"(({BLOCKS[0]}))", "z.md": f"- zebras\n  id:: {BLOCKS[0]}"})
    write(library.notes, {"a.md": f"- ants\n  id:: {BLOCKS[0]}"})
    library.sync(vectors=False)
    assert library.note("quote.md").prose == "ants"
    (library.notes / "a.md").unlink()
    library.sync(vectors=False)
    assert library.note("quote.md").prose == "zebras"
