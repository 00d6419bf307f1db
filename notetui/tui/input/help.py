"""The help and the status, as texts for the reader."""

from itertools import zip_longest

from notetui import locations
from notetui.library.status import Status
from notetui.query import OPERATORS
from notetui.rendering.document import HeadedText
from notetui.tui.model.actions import TASKS, Action, Keymap
from notetui.tui.model.state import State

_WORDS = {
    "oauth refresh": "Words are ranked, not required. Any may be the start of a word, or have a slip in it.",
    '"machine learning"': "A required phrase",
    "+word -word": "Required; excluded",
    "a AND (b OR c) NOT d": "Boolean, in capitals",
    "cache NEAR/2 disk": "At most two words between, in either order",
    "prog* *gram*": "Wildcards",
    "title:a content:b": "In that field only",
    "budget last week": "A time in plain words lifts the notes of that time",
}
_FILTERS = {
    "tag:work #work": "Tag or topic. tag:a,b is either; -tag:a is not.",
    "kind:observation": "What a row is: note, task, observation or relation",
    "type:person": "What a note declares itself to be",
    "path:projects/": "File, folder or glob",
    "platform:claude": "Where a chat came from",
    "category:decision": "An observation's category",
    "after:7d before:2025": "Dated from that day on; before that day",
    "on:monday on:2026-02": "Dated in that day, week or month",
    "modified:7d": "The file was changed since then",
    "[status:draft]": "Any property or inline field",
}
_READER = {"j k g G n N o q": "There: down, up, top, end, next and previous match, outline, back"}
_PROMPT = {
    "tab right": "At the end of the line, accept the completion",
    "ctrl+a ctrl+e": "Go to the start; the end",
    "ctrl+w ctrl+u": "Delete a word; to the start",
    "ctrl+d ctrl+k": "Within the line, delete a letter; to the end",
}
_LEGEND = {
    "Text Vector Hybrid": "Notes ranked by your words; by meaning; by both",
    "╌ nearest others ╌": "No match comes after this. A dim hit is no match, only near.",
    "▌ ▸ ●": "The selected hit; the same note in another pane; a marked hit",
    "███▒▒+": "A hybrid score's shares: text, vector, and + or - for all others, such as an exact match",
    "↑3 ↓2 new": "How far hybrid moved a hit from its text rank",
    "#3 –": "In a wide pane, the hit's rank in another; not ranked there",
    "‹0.71 0.55›": "Where the previous page ended and the next begins",
    "✓ ✗": "Judged relevant; judged not relevant",
}
_MOST_PROBLEMS = 200


def _table(rows: dict[str, str]) -> list[str]:
    return [f"{first:<20}  {second}" for first, second in rows.items()]


def _operator(examples: str, meaning: str) -> list[str]:
    """Each example on a line of its own, beside its part of the meaning."""
    pairs = zip_longest(examples.split("  "), meaning.split("; "), fillvalue="")
    return _table({example: text[:1].upper() + text[1:] for example, text in pairs})


def help_page(keymap: Keymap) -> HeadedText:
    def keys(action: Action) -> str:
        return f"{' '.join(keymap.keys(action.id)) or '(palette)':<20}  {action.help}"

    tasks = {task: list(map(keys, actions)) for task, actions in TASKS.items()}
    tasks["Read a note"].insert(1, *_table(_READER))
    return HeadedText(
        ("Find a note", _table(_WORDS)),
        *tasks.items(),
        ("Filter as you type", _table(_FILTERS)),
        ("Look inside notes", [line for each in OPERATORS for line in _operator(each.example, each.meaning)]),
        ("Edit the query", _table(_PROMPT)),
        ("What the signs mean", _table(_LEGEND)),
        ("Settings", [f"Keys, theme, editor and history are set in {locations.config_file()}"]),
    )


def _about(status: Status) -> list[str]:
    return [
        f"notes    {status.notes:,} in {status.folder}",
        f"rows     {status.observations:,} observations, {status.relations:,} relations, {status.passages:,} passages",
        f"vectors  {int(status.vector_coverage * 100)}% made, by {status.model}",
        f"index    {(status.text_bytes + status.vector_bytes) / 1e6:.1f} MB in {status.index}",
    ]


def status_page(state: State) -> HeadedText:
    status = state.index.status
    errors = dict.fromkeys(column.error for column in state.panes.listings if column and column.error)
    problems = status.problems if status else []
    files = [f"{path}: {reason}{' (skipped)' * skipped}" for path, reason, skipped in problems[:_MOST_PROBLEMS]]
    more = [f"`notetui doctor` lists all {len(problems):,}."] if len(problems) > _MOST_PROBLEMS else []
    return HeadedText(
        ("Index", _about(status) if status else ["Not read yet."]),
        ("This search", [f"- {text}" for text in (*errors, *(each.text for each in state.panes.notices))]),
        ("Messages", [f"- {text}" for text in reversed(state.messages.notices)]),
        ("Files that could not be read in full", [*(f"- {text}" for text in files), *more]),
    )
