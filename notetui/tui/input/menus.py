"""What each picker lists, and what choosing does."""

from collections.abc import Callable
from functools import partial
from typing import Any

from notetui.library.history import SearchTerms
from notetui.note import Note
from notetui.rendering import parts
from notetui.tui.model import filters
from notetui.tui.model.actions import ACTIONS, Action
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
_TIME_TITLES = {
    filters.DATE: "Date, or type one: monday, 2026-02, 2025-01..2025-06, 3m..",
    filters.CHANGED: "Changed since, or type it: monday, 3d, 2026-02",
}


def of_toggle(state: State, toggle: filters.Toggle) -> Picker:
    return _time(state, toggle) if toggle in _TIMES else _facet(state, toggle.names[0], toggle.about)


def _facet(state: State, name: Any, title: str) -> Picker:
    def ticked() -> tuple[str, ...]:
        return filters.values_of(state.terms.filters, name)

    def toggle(value: str) -> None:
        values = [each for each in ticked() if each != value] if value in ticked() else [*ticked(), value]
        state.filter(filters.with_values(state.terms.filters, name, values))

    def source() -> list[Option]:
        counts = dict(state.library.facets(name))
        # Those chosen come first, and can be taken back even when no note has them any more.
        values = dict.fromkeys([*ticked(), *counts])
        return [Option(value, f"{counts.get(value, 0):,}", partial(toggle, value)) for value in values]

    return Picker(title, source, ticked, empty="No note has one.")


def _time(state: State, toggle: filters.Toggle) -> Picker:
    def option(label: str, time: str) -> Option:
        chosen = filters.with_time(state.terms.filters, toggle, time)
        return Option(label, filters.as_typed(filters.with_time((), toggle, time)), partial(state.filter, chosen))

    return Picker(
        _TIME_TITLES[toggle],
        lambda: [option(*each) for each in _TIMES[toggle].items()],
        typed=lambda text: [option(text, text)] if text.strip(" .") and text not in _TIMES[toggle] else [],
    )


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
