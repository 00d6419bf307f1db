"""The commands that change the search, or ask about it."""

from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from notetui.library.history import SearchTerms
from notetui.library.judgements import Judgements
from notetui.search.results import SORTS
from notetui.tui.input import help, menus
from notetui.tui.model import filters
from notetui.tui.model.state import State

_OVERDUE = "kind:task task-todo:[due:<today] "
# Unjudged, then relevant, then not relevant.
_NEXT_GRADE = {None: 1, 0: None}
_VERDICTS = {1: "Judged relevant", 0: "Judged not relevant", None: "No longer judged"}


def back(state: State) -> bool:
    """False if there is nothing left to go back from."""
    state.messages.said = None
    if state.preview.close():
        pass
    elif state.trail:
        state.panes, state.preview = state.trail.pop()
    elif state.terms.query:
        state.remember()
        state.look_for(state.terms._replace(query=""))
    elif state.is_narrowed:
        clear_filters(state)
    elif state.marked:
        state.marked = {}
    else:
        state.messages.say(f"{state.keymap.keys('quit')[0]} quits.")
        return False
    return True


def clear_filters(state: State) -> None:
    state.look_for(SearchTerms(state.terms.query))


def enter_filters(state: State) -> None:
    state.toggle = state.toggles[0] if state.toggle is None else None


def next_folder(state: State) -> None:
    """All notes, and then each of the notes folders in turn; if there is only one, each folder at its top."""
    folders = [f"{name}/" for name in state.library.folders.names]
    if len(folders) < 2:
        depth = len(folders) + 1
        folders = sorted(path for path, _ in state.index.facets.get("path", ()) if path.count("/") == depth)
    steps, chosen = [(), *((each,) for each in folders)], filters.values_of(state.terms.filters, "path")
    following = steps[(steps.index(chosen) + 1) % len(steps)] if chosen in steps else ()
    state.filter(filters.with_values(state.terms.filters, "path", following))
    if not folders:
        state.messages.say("All your notes are in one folder.")


def sort(state: State) -> None:
    following = dict(pairwise(SORTS)).get(state.terms.sort, SORTS[0])
    state.look_for(state.terms._replace(sort=following))


def sort_by(state: State) -> None:
    state.picker = menus.orders(state)


def overdue(state: State) -> None:
    """It is an ordinary query, to be changed or saved as any other."""
    state.remember()
    state.toggle = None
    if filters.can_narrow(filters.OVERDUE, state.index.facets):
        state.look_for(SearchTerms(_OVERDUE, filters.with_values(state.terms.filters, "kind", ()), "due"))
    else:
        state.messages.say("No task has a due date.")


def rerank(state: State) -> None:
    state.look_for(state.terms)
    panes = state.panes
    panes.ask = replace(panes.ask, rerank=not panes.ask.rerank)


def explain(state: State) -> None:
    if state.preview.explaining and not state.preview.other:
        state.preview.close()
    elif _has_query(state, "explain"):
        state.preview.explain(None, full=not state.layout.beside)


def why_not(state: State) -> None:
    if _has_query(state, "ask about"):
        state.picker = menus.why_not(state)


def judge(state: State) -> None:
    if _has_query(state, "judge by") and (hit := state.use_hit()):
        judgements, query = Judgements(state.library.notes), state.terms.query
        grade = _NEXT_GRADE.get(judgements.of(query).get(hit.id), 0)
        judgements.set(query, hit.id, grade)
        state.grades = judgements.of(query)
        state.messages.say(f"{_VERDICTS[grade]}: {hit.title}")


def _has_query(state: State, purpose: str) -> bool:
    kind = state.panes.ask.kind
    if kind != "rankings":
        remedy = "Go back to the search" if kind == "related" else "Type a query"
        state.messages.say(f"There is no ranking here to {purpose}. {remedy} first.")
    return kind == "rankings"


def related(state: State) -> None:
    visited = state.preview.visited
    if hit := state.use_hit():
        state.preview.overlay = None
        state.go_to_related((visited or hit).id)


def recall(state: State) -> None:
    state.remember()
    state.picker = menus.recall(state)


def save(state: State) -> None:
    if not state.terms.query.strip() and not state.terms.filters:
        state.messages.say("There is nothing to save. Type a query or choose a filter first.")
    elif state.terms in state.history.saved():
        state.history.unsave(state.terms)
        state.messages.say("This search is no longer saved.")
    else:
        state.history.save(state.terms)
        state.messages.say(f"Saved. {state.keymap.hint('recall') or 'The palette'} recalls it.")


def status(state: State) -> None:
    state.messages.said = None
    state.preview.show("Status", help.status_page(state))


def show_help(state: State) -> None:
    state.preview.show("Help", help.help_page(state.keymap))


COMMANDS: dict[str, Callable[[State], None]] = {
    **{
        each.__name__: each
        for each in (next_folder, sort, sort_by, overdue, rerank, explain, why_not, judge, related, recall, save)
    },
    "filters": enter_filters,
    "clear_filters": clear_filters,
    "status": status,
    "help": show_help,
}
