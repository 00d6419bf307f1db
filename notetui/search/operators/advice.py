"""A warning for each filter that nothing meets, with the nearest values that exist."""

from collections import Counter
from collections.abc import Iterator

from notetui.note import KINDS
from notetui.query.tree import Filter, Property, Query, quoted
from notetui.search.lexical.matching import Matcher
from notetui.search.operators import paths, properties
from notetui.store.schema import caseless
from notetui.store.text import TextIndex

_SHOWN = 3
_LEAST_LIKENESS = 65
"""Of 100, by edit distance."""
_LONGEST = 60


def unmet_filters(query: Query, text: TextIndex, matcher: Matcher) -> Iterator[str]:
    for node in query.nodes():
        if isinstance(node, Filter) and node.name != "kind":
            singles = (Filter(node.name, (value,)) for value in node.values)
            yield from (_of_filter(each, text) for each in singles if not matcher.is_ever_met(each))
        elif isinstance(node, Property) and not matcher.is_ever_met(node):
            yield _of_property(node, text)


def _of_filter(node: Filter, text: TextIndex) -> str:
    [value] = node.values
    if node.name == "type" and (kind := value.lower().removesuffix("s")) in KINDS:
        return f"No note declares {node}. For {kind}s as rows, use kind:{kind}."
    if node.name == "links":
        return f"No note links to {quoted(value)}."
    if "*" in value:
        return f"Nothing has {node}."
    if node.name == "file":
        existing = paths.file_names(text.catalogue)
    elif node.name == "path":
        existing = _folders_and_files(text, value)
    else:
        table = text.items if node.name == "category" else text.notes
        existing = [term.partition(":")[2] for term, _ in table.terms("facets", f"{node.name}:", live=True)]
    return f"Nothing has {node}.{_instead(value.strip('#/'), existing, f'{node.name}:{{}}')}"


def _of_property(node: Property, text: TextIndex) -> str:
    if properties.is_property(text.notes, node.key):
        values = list(filter(None, properties.values_of(text.notes, node.key, live=True)))
        return f"Nothing has {node}.{_instead(node.value, values, f'[{node.key}:{{}}]')}"
    keys = [term.partition(":")[2] for term, _ in text.notes.terms("facets", "key:", live=True)]
    return f"Nothing has {node}: no note has that property.{_instead(node.key, keys, '[{}]')}"


def _folders_and_files(text: TextIndex, value: str) -> list[str]:
    """The folders, the fullest first. Files too if no folder has the value in its name."""
    folders: Counter[str] = Counter()
    for folder, count in Counter(path.rpartition("/")[0] for path in text.catalogue.paths).items():
        while folder:
            folders[f"{folder}/"] += count
            folder = folder.rpartition("/")[0]
    wanted = caseless(value.strip("/"))
    if any(wanted in caseless(folder) for folder in folders):
        return [folder for folder, _ in folders.most_common()]
    files = list(dict.fromkeys(text.catalogue.paths))
    if begun := [path for path, name in zip(files, paths.all_caseless(files), strict=True) if name.startswith(wanted)]:
        # Obsidian takes any part of a path. Here that needs a star.
        return [f"{value}*"] if len(begun) > 1 else begun
    return [*(folder for folder, _ in folders.most_common()), *files]


def _instead(value: str, existing: list[str], form: str) -> str:
    """`existing` has the commonest first."""
    from rapidfuzz import fuzz, process

    wanted, names = caseless(value), paths.all_caseless(existing)
    near = [n for n, name in enumerate(names) if wanted and wanted in name]
    ends = [name.rstrip("/").rpartition("/")[2] for name in names]
    for choices in (names, ends):
        near = near or [
            n for *_, n in process.extract(wanted, choices, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        ]
    shown = list(dict.fromkeys(existing[n] for n in near) or existing)[:_SHOWN]
    listed = ", ".join(form.replace("{}", quoted(each[:_LONGEST])) for each in shown)
    return f" The {'nearest' if near else 'commonest'}: {listed}." if shown else ""
