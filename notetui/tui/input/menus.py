"""What each picker lists, and what choosing does."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from notetui.library import narrowing
from notetui.library.history import Filters, SearchTerms
from notetui.note import Note
from notetui.rendering import parts
from notetui.search.results import MODES, SORTS, Request
from notetui.tui.model import filters
from notetui.tui.model.actions import ACTIONS, Action
from notetui.tui.model.panes import Ask
from notetui.tui.model.picker import Option, Picker
from notetui.tui.model.state import State
from notetui.tui.model.viewport import Viewport

_TIMES = {
    filters.DATE: {
        "any time": "",
        "past week": "last-week..",
        "past month": "last-month..",
        "past year": "last-year..",
        **{name: name for name in ("today", "yesterday", "this week", "this month", "this year")},
    },
    filters.CHANGED: {
        "any time": "",
        "today": "today",
        "since yesterday": "yesterday",
        "past week": "7d",
        "past month": "1m",
        "past year": "1y",
    },
}
_NONE_HAS_ONE = "No match has one."
_TIME_TITLES = {
    filters.DATE: "Date, or type one: monday, 2026-02, 2025-01..2025-06, 3m..",
    filters.CHANGED: "Changed since, or type it: monday, 3d, 2026-02",
}


def of_toggle(state: State, toggle: filters.Toggle) -> Picker:
    if toggle == filters.PROPERTY:
        return _properties(state, toggle.about)
    return _time(state, toggle) if toggle in _TIMES else _values(state, toggle.names[0], toggle.about)


def _request(state: State, chosen: Filters) -> Request:
    return Ask(SearchTerms(state.terms.query, chosen)).request(MODES[state.panes.pane])


def _counter(state: State, name: str) -> Callable[[], narrowing.Counts]:
    """Among the active pane's matches, but for the list's own filter: each tick there lets more notes in."""
    request = _request(state, filters.with_values(state.terms.filters, name, ()))
    return partial(narrowing.counts, state.library.search, request, name)


def _values(state: State, name: str, title: str, first: Sequence[tuple[str, int]] = ()) -> Picker:
    count = _counter(state, name)

    def ticked() -> tuple[str, ...]:
        return filters.values_of(state.terms.filters, name)

    def toggle(value: str) -> None:
        values = [each for each in ticked() if each != value] if value in ticked() else [*ticked(), value]
        state.filter(filters.with_values(state.terms.filters, name, values))

    def source() -> list[Option]:
        counts = Counter(dict(first))
        for value, notes in count():
            counts[filters.unlinked(value)] += notes
        # Those chosen come first, and can be taken back even when no note has them any more.
        return [
            Option(value, f"{counts[value]:,}", partial(toggle, value)) for value in dict.fromkeys([*ticked(), *counts])
        ]

    def compared(text: str) -> list[Option]:
        return [Option(text, "", partial(toggle, text))] if text[1:].strip("=") and text[0] in "<>" else []

    return Picker(title, source, ticked, compared if first else None, _NONE_HAS_ONE)


def _properties(state: State, title: str) -> Picker:
    count = _counter(state, narrowing.PROPERTIES)

    def choose(key: str, notes: int) -> None:
        title = f"{key}: choose values, or type a comparison such as >7 or <today"
        state.picker = _values(state, narrowing.PROPERTIES + key, title, [(filters.ANY_VALUE, notes)])

    return Picker(
        title, lambda: [Option(key, f"{n:,}", partial(choose, key, n)) for key, n in count()], empty=_NONE_HAS_ONE
    )


def orders(state: State) -> Picker:
    count, terms = _counter(state, narrowing.PROPERTIES), state.terms

    def source() -> list[Option]:
        keys = {"title": ""} | {key: f"{notes:,}" for key, notes in count() if key not in SORTS}
        sorts = dict.fromkeys(SORTS, "") | {key + way: n for key, n in keys.items() for way in ("", ":desc")}
        return [
            Option(filters.order_name(sort), n, partial(state.look_for, terms._replace(sort=sort)))
            for sort, n in sorts.items()
        ]

    return Picker("Sort by", source)


def _time(state: State, toggle: filters.Toggle) -> Picker:
    request = _request(state, filters.without(state.terms.filters, toggle))

    def written(time: str) -> str:
        return filters.as_typed(filters.with_time((), toggle, time))

    def option(label: str, time: str, detail: str) -> Option:
        return Option(label, detail, partial(state.filter, filters.with_time(state.terms.filters, toggle, time)))

    def source() -> list[Option]:
        counts = {time: narrowing.count_with(state.library.search, request, written(time)) for time in spans.values()}
        return [option(label, time, f"{counts[time]:,}") for label, time in spans.items() if counts[time] or not time]

    def typed(text: str) -> list[Option]:
        return [option(text, spans.get(text, text), written(spans.get(text, text)))] if text.strip(" .") else []

    spans = _TIMES[toggle]
    return Picker(_TIME_TITLES[toggle], source, typed=typed)


def palette(state: State, run: Callable[[Action], None]) -> Picker:
    options = [
        Option(each.help, state.keymap.hint(id), partial(run, each)) for id, each in ACTIONS.items() if id != "palette"
    ]
    return Picker("Actions", lambda: options)


def outline(state: State, viewport: Viewport, note: Note) -> Picker:
    def go_to(line: int) -> None:
        state.preview.explaining, state.preview.overlay = False, None
        viewport.go_to(line, state.layout.preview_size)

    headings = parts.outline(note)
    if not (headings and note.titled_by_heading):
        headings.insert(0, parts.Heading(note.title, min((each.level for each in headings), default=1) - 1, 1, 1))
    top, line = headings[0].level, viewport.line(state.layout.preview_size)
    options = [
        Option("  " * (each.level - top) + each.text, str(each.line), partial(go_to, each.line)) for each in headings
    ]
    return Picker("Outline", lambda: options, row=sum(each.line <= line for each in headings) - 1)


def why_not(state: State) -> Picker:
    def explain(id: str) -> None:
        state.preview.explain(id, full=not state.layout.beside)

    def source() -> list[Option]:
        return [Option(title, id, partial(explain, id)) for id, title in state.library.titles()]

    return Picker("Why not: which note did you expect?", source)


def recall(state: State) -> Picker:
    def option(search: SearchTerms, is_saved: bool) -> Option:
        sort = "" if search.sort == "relevance" else search.sort
        detail = " · ".join(filter(None, (filters.as_typed(search.filters), sort, "★ saved" * is_saved)))
        return Option(search.query, detail, partial(state.look_for, search), partial(state.history.forget, search))

    def source() -> list[Option]:
        saved = dict.fromkeys(state.history.saved(), True)
        past = [(search, False) for search in state.history.recent() if search not in (*saved, state.terms)]
        return [option(*each) for each in (*saved.items(), *past)]

    title = "Saved and past searches" if state.history.enabled else "Saved searches (history is off)"
    return Picker(title, source, empty="No such search yet.")
