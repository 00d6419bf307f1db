"""What needs seeing to in a vault: orphans, broken links and duplicates."""

import os
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from notetui.note import is_logseq_page
from notetui.search.links import Links
from notetui.store import clauses
from notetui.store.facets import ATTACHED, SKETCH
from notetui.store.schema import caseless, facet
from notetui.store.stored import decoded
from notetui.store.text import TextIndex
from notetui.text import boilerplate, likeness


class LinkCensus(NamedTuple):
    linked: set[int]
    """The notes that have a link to or from another, written or not."""
    loose: list[tuple[int, str, str]]
    """Each link that leads to no note: where it is, how it is written, and how the path of its file would end."""


def link_census(text: TextIndex) -> LinkCensus:
    links, notes, catalogue = Links(text), text.notes, text.catalogue
    found = LinkCensus(set(), [])
    for source, link, target in links.every():
        if source != target:
            found.linked.update((source, target or source))
        # In Logseq a tag is a link, but its page need never be written.
        is_page = target is None and is_logseq_page(catalogue.paths[catalogue.position(source)])
        if target is None and not (is_page and source in links.having(facet("tagged", link))):
            found.loose.append((source, link, caseless(link.rpartition("/")[2] if links.is_path(link) else link)))
    for term, _ in notes.terms("facets", ATTACHED):
        name = term.removeprefix(ATTACHED)
        found.loose.extend((source, name, caseless(name)) for source in links.having(term))
    return found


def broken_links(text: TextIndex) -> dict[int, list[str]]:
    """By note. Only the disk knows of pictures and excluded notes, so it is asked each time."""
    loose = text.derived(link_census).loose
    present = set(_files_named(text, {end.rpartition("/")[2] for *_, end in loose})) if loose else set()
    found: dict[int, list[str]] = {}
    for source, link, end in loose:
        if end not in present and not (
            f"{end}/" in present and text.notes.frequency("facets", facet("file link", link))
        ):
            found.setdefault(source, []).append(link)
    return found


def _files_named(text: TextIndex, names: set[str]) -> Iterator[str]:
    """Every way to end the path of such a file, or of a note without its ending. A folder's name ends in `/`."""
    from notetui.sources import ENDINGS

    for top, root in text.folders:
        for folder, folders, files in os.walk(root):
            yield from (f"{caseless(name)}/" for name in folders)
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            above = caseless(f"{top}{os.path.relpath(folder, root)}").replace(os.sep, "/").split("/")
            for name in map(caseless, files):
                if name in names or (name.endswith(ENDINGS) and (name := name.rpartition(".")[0]) in names):
                    yield from ("/".join([*above[n:], name]) for n in range(len(above) + 1))


def twins(text: TextIndex) -> dict[int, list[int]]:
    """For each note that has nearly the same text as others, all of them. Only the likely notes are read."""
    counted = text.notes.terms("facets", SKETCH)
    likely = {at for pair in likeness.alike([term.removeprefix(SKETCH) for term, _ in counted]) for at in pair}
    terms = [term for at, (term, count) in enumerate(counted) if count > 1 or at in likely]
    chosen = clauses.unless(clauses.one_of("facets", terms), clauses.rows(list(text.giving_way)))
    rows, texts = [], []
    for row, data in text.notes.all_stored(chosen, text.notes.size):
        note = decoded(data).note
        # Notes that were made from one template are not thereby the same.
        prompts = [span for span, line in boilerplate.prompts(note).items() if line in text.boilerplate.lines]
        if pairs := likeness.word_pairs(note, boilerplate.blanked(note.prose, prompts)):
            rows.append(row)
            texts.append(array("I", pairs))
    groups = {row: [row] for row in rows}
    for one, other in dict.fromkeys(likeness.alike(list(map(likeness.sketch, texts)))):
        smaller, larger = sorted((groups[rows[one]], groups[rows[other]]), key=len)
        if smaller is not larger and likeness.are_twins(texts[one], texts[other]):
            larger += smaller
            groups.update(dict.fromkeys(smaller, larger))
    for group in {id(group): group for group in groups.values()}.values():
        group.sort(key=text.catalogue.sort_key)
    return {row: group for row, group in groups.items() if len(group) > 1}
