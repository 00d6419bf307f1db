"""Warnings about filters, orders and columns that miss, with the nearest names and values that exist."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from notetui.errors import QueryError
from notetui.note import KINDS
from notetui.notices import Notice
from notetui.query import FILTER_NAMES
from notetui.query.tree import COMPARISONS, STATES, Filter, Property, Query, Words, quoted
from notetui.search.operators import paths, properties
from notetui.search.operators.matching import Matcher
from notetui.search.orders import OWN_ORDERS
from notetui.search.results import SORTS, Sort, sorted_by
from notetui.store.schema import caseless
from notetui.store.text import TextIndex

_SHOWN = 3
_LEAST_LIKENESS = 65
"""Of 100, by edit distance."""
_LONGEST = 60
_MOST_PROPERTIES = 150
_LOOKS_LIKE_A_FILTER = re.compile(
    r"""["“”„][^"“”„]*["“”„]|(?<![^\s(])[-+]?([^\W\d][\w-]+):("[^"]*"|[^\s:/\\)][^\s)]*)"""
)
_OTHER_NAMES = {
    **dict.fromkeys(("folder", "dir", "directory", "in", "notebook"), "path"),
    **dict.fromkeys(("label", "hashtag"), "tag"),
    **dict.fromkeys(("name", "filename", "ext", "filetype"), "file"),
    **dict.fromkeys(("text", "body"), "content"),
    **dict.fromkeys(("since", "from", "newer"), "after"),
    **dict.fromkeys(("until", "older"), "before"),
    **dict.fromkeys(("updated", "changed", "edited"), "modified"),
    "created": "on",
    "todo": "task-todo",
    "done": "task-done",
    "intitle": "title",
    "heading": "section",
}
"""What other programs call our filters."""
_TASK_STATES = {
    "overdue": "task-todo:[due:<today]",
    "todo": 'task-todo:""',
    "done": 'task-done:""',
    "task": "kind:task",
}


def on_filters(query: Query, text: TextIndex, matcher: Matcher) -> Iterator[Notice]:
    for node in query.nodes():
        # That no link is broken is an answer, and no sign of a slip.
        if isinstance(node, Filter) and node.name not in ("kind", "is"):
            singles = (Filter(node.name, (value,)) for value in node.values)
            yield from (_advice(_of_filter(each, text)) for each in singles if not matcher.is_ever_met(each))
        elif isinstance(node, Property):
            if node.test in COMPARISONS and text.notes.has_property(node.key):
                yield from _on_comparison(node, text)
            elif not matcher.is_ever_met(node):
                yield _advice(_of_property(node, text))


def on_lookalikes(typed: str, query: Query, text: TextIndex) -> Iterator[Notice]:
    """A part such as `folder:x` stays text. Unless it stands so in a note, a filter was more likely meant."""
    as_text = {each.text.partition(":")[0] for each in (*query.ranked, *query.nodes()) if isinstance(each, Words)}
    for match in _LOOKS_LIKE_A_FILTER.finditer(typed):
        if match[1] in as_text and (real := _real_filter(match[1].lower(), match[2], text)):
            yield _advice(f"{match[1]}:{match[2]} is no filter, so it was read as text. The nearest: {real}.")


def _real_filter(name: str, value: str, text: TextIndex) -> str | None:
    if name == "is" and (real := _TASK_STATES.get(value.lower())):
        return real
    if name == "is":
        return ", ".join(f"is:{state}" for state in _nearest(value, STATES) or STATES)
    if name in ("has", "property"):
        return f"[{value}]"
    if text.notes.has_property(name) and name.removesuffix("s") not in FILTER_NAMES:
        return f"[{name}:{value}]"
    real = _OTHER_NAMES.get(name) or _OTHER_NAMES.get(name.removesuffix("s")) or name.removesuffix("s")
    if real != name and real in FILTER_NAMES:
        return f"{real}:{value}"
    if name in FILTER_NAMES or text.notes.terms("joints", f"{name}:", 1) or re.match(r"\d|.*[@:]", value):
        return None
    keys = list(properties.names(text.notes))
    near = next(iter(_nearest(name, [*FILTER_NAMES, *keys])), name)
    return f"{near}:{value}" if near in FILTER_NAMES else f"[{near}:{value}]"


def on_sort(sort: Sort, text: TextIndex) -> Iterator[Notice]:
    """Raises QueryError if it is by nothing that the notes have."""
    name, _ = sorted_by(sort) or (sort, False)
    if name in OWN_ORDERS:
        return
    # That no task has a date is no slip.
    if not text.notes.has_property(name) and name not in ("due", "scheduled"):
        near = _instead(name, [*properties.names(text.notes), *OWN_ORDERS], "{}")
        orders = f"Use {', '.join(SORTS)}, title or a property."
        raise QueryError(f"There is no sort order {name!r}, and no note has that property. {orders}{near}")
    yield from on_names([name], text)
    yield from text.derived(_on_scale, name)


def _on_scale(text: TextIndex, name: str) -> list[Notice]:
    kind, worth = properties.scale(values := text.derived(properties.filled, name))
    others = _some([value for value in values if worth and value not in worth])
    return [_advice(f"Sorted by {name} as {kind}. Its other values come after those: {others}.")] if others else []


def on_names(names: Iterable[str], text: TextIndex) -> Iterator[Notice]:
    """Of those that are no properties."""
    for name in names:
        if not text.notes.has_property(name):
            keys = list(properties.names(text.notes))
            yield _advice(f"No note has the property {name!r}.{_instead(name, keys, '{}')}")


def _advice(words: str) -> Notice:
    return Notice(words, "advice")


def _on_comparison(node: Property, text: TextIndex) -> Iterator[Notice]:
    values, passes = text.derived(properties.filled, properties.key_of(node)), properties.test_of(node)
    if not (others := [value for value in values if passes(value) is None]):
        return
    kind, instead = properties.scale(Counter([node.value]))[0].replace("text", "dates"), ""
    if len(others) == len(values):
        keys = islice(properties.names(text.notes), _MOST_PROPERTIES)
        comparable = [key for key in keys if properties.scale(properties.filled(text, key, 10))[0] == kind]
        instead = _instead(node.key, comparable, "[{}]")
    yield _advice(f"{node} compares {kind}, so it leaves out the other values of {node.key}: {_some(others)}.{instead}")


def _some(values: list[str]) -> str:
    more = f" and {len(values) - _SHOWN:,} more" if len(values) > _SHOWN else ""
    return ", ".join(repr(value[:_LONGEST]) for value in values[:_SHOWN]) + more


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
    if text.notes.has_property(node.key):
        values = [value for value, _ in properties.values_of(text, node.key).most_common() if value]
        return f"Nothing has {node}.{_instead(node.value, values, f'[{node.key}:{{}}]')}"
    keys = list(properties.names(text.notes))
    return f"Nothing has {node}: no note has that property.{_instead(node.key, keys, '[{}]')}"


def _folders_and_files(text: TextIndex, value: str) -> list[str]:
    """The folders, the fullest first. Files too if no folder has the value in its name."""
    folders = paths.folder_counts(text.catalogue.paths)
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
    near = _nearest(value, existing)
    listed = ", ".join(form.replace("{}", quoted(each[:_LONGEST])) for each in (near or existing)[:_SHOWN])
    return f" The {'nearest' if near else 'commonest'}: {listed}." if existing else ""


def _nearest(value: str, existing: Sequence[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    wanted, names = caseless(value), paths.all_caseless(list(existing))
    near = [n for n, name in enumerate(names) if wanted and wanted in name]
    ends = [name.rstrip("/").rpartition("/")[2] for name in names]
    for choices in (names, ends):
        near = near or [
            n for *_, n in process.extract(wanted, choices, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        ]
    return list(dict.fromkeys(existing[n] for n in near))
