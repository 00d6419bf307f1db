"""Everything that a key can do. This one table feeds the keys, the help, the palette and the config's [keys]."""

import os
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from notetui import locations
from notetui.errors import NotetuiError
from notetui.tui.model.text_field import TextField


class Action(NamedTuple):
    id: str
    keys: str
    help: str
    needs: Literal["nothing", "hits", "note", "matches"] = "nothing"
    """What must have arrived for the latest query before it may run."""
    looks: bool = False
    """It only moves about in the results, so more typing makes it pointless."""


TASKS = {
    "Choose a hit": (
        Action("down", "down", "Select the next hit", "hits", looks=True),
        Action("up", "up", "Select the previous hit", "hits", looks=True),
        Action("next_page", "pagedown", "Turn to the next page", "hits", looks=True),
        Action("previous_page", "pageup", "Turn to the previous page", "hits", looks=True),
        Action("next_pane", "tab", "Complete, or go to the next pane or link"),
        Action("previous_pane", "shift+tab", "Go to the previous pane or link"),
        Action("wide", "f9", "Give the pane the full width, or show all three"),
        Action("back", "escape", "Go back, or clear the query, the filters, the marks"),
    ),
    "Open and copy": (
        Action("open", "enter,ctrl+j", "Open the note in your editor, at the match", "hits"),
        Action("copy_block", "ctrl+e,alt+c", "Copy the block at the match; again, the next code", "note"),
        Action("mark", "shift+right,insert", "Mark the hit, to copy or pick several", "hits"),
        Action("copy_path", "ctrl+y", "Copy the path of the note, or of each marked one", "hits"),
        Action("copy_link", "f6", "Copy a wiki link to the note, or to each marked one", "hits"),
        Action("new_note", "alt+n,ctrl+^", "Write a new note, named by the query"),
        Action("obsidian", "f7", "Open the note in Obsidian", "hits"),
    ),
    "Read a note": (
        Action("full_screen", "ctrl+v,f4", "Read the note on the full screen"),
        Action("outline", "ctrl+/,alt+o", "Jump to a heading of the note's outline", "note"),
        Action("next_match", "ctrl+n", "Go to the next match in the note", "matches", looks=True),
        Action("previous_match", "ctrl+b,f12", "Go to the previous match in the note", "matches", looks=True),
        Action("scroll_down", "shift+down,ctrl+d", "Scroll the note down", "note", looks=True),
        Action("scroll_up", "shift+up,ctrl+k", "Scroll the note up", "note", looks=True),
        Action("top", "ctrl+home", "Go to the top of the note", "note", looks=True),
        Action("bottom", "ctrl+end", "Go to the end of the note", "note", looks=True),
        Action("source", "f10,ctrl+\\", "Show the note's source, or render it"),
        Action("related", "ctrl+l,f5", "Show similar notes, links and backlinks", "hits"),
    ),
    "Narrow and sort": (
        Action("filters", "ctrl+f", "Filter by tag, folder, link, property, state or date"),
        Action("clear_filters", "ctrl+x", "Clear the filters and the sort"),
        Action("next_folder", "ctrl+space,ctrl+]", "Narrow to the next folder"),
        Action("sort", "ctrl+o", "Sort by relevance, newest, oldest or last changed"),
        Action("sort_by", "alt+s", "Sort by title or by a property"),
        Action("overdue", "alt+t", "List the overdue tasks"),
        Action("rerank", "ctrl+r", "Turn the reranker on or off"),
    ),
    "Ask why": (
        Action("explain", "f2", "Explain why the hit is here"),
        Action("why_not", "f3", "Why not: see where any note ranks"),
        Action("judge", "ctrl+g", "Judge the hit: relevant, not relevant, unjudged", "hits"),
    ),
    "Search again": (
        Action("recall", "ctrl+t", "Recall a saved or past search"),
        Action("save", "ctrl+s", "Save this search, or unsave it"),
    ),
    "Help and leave": (
        Action("status", "f8", "Show the index's state and every warning"),
        Action("palette", "ctrl+p", "List every action"),
        Action("help", "f1", "Show the keys and the query syntax"),
        Action("suspend", "ctrl+z", "Suspend to the shell"),
        Action("quit", "ctrl+c,ctrl+q", "Quit"),
    ),
}
ACTIONS = {action.id: action for actions in TASKS.values() for action in actions}
READER_KEYS = {
    "j": "down",
    "k": "up",
    "g": "top",
    "G": "bottom",
    "q": "back",
    "n": "next_match",
    "N": "previous_match",
    "o": "outline",
}
"""What letters do while a text fills the window."""
_FZF_KEYS = {
    "down": "down,ctrl+j,ctrl+n",
    "up": "up,ctrl+k,ctrl+p",
    "open": "enter",
    "next_match": "alt+m,ctrl+down",
    "scroll_up": "shift+up,alt+u",
    "palette": "alt+p,ctrl+space",
    "next_folder": "ctrl+]",
}

_NAMED = "enter|escape|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|f(1?[1-9]|[12]0)"
_MODIFIERS = ("alt", "ctrl", "shift", "super")
# Terminals send these as Backspace, Tab and Enter.
_UNHEARD = ("ctrl+h", "ctrl+i", "ctrl+m")
_TEXTUAL_NAMES = {
    "ctrl+@": "ctrl+space",
    "ctrl+right_square_bracket": "ctrl+]",
    "ctrl+backslash": "ctrl+\\",
    "ctrl+underscore": "ctrl+/",
    "ctrl+slash": "ctrl+/",
    "ctrl+circumflex_accent": "ctrl+^",
    "ctrl+6": "ctrl+^",
}
# These act on what follows the cursor, so at the end of the prompt they are free for other work.
_FORWARD_EDITS = {"ctrl+d": "scroll_down", "ctrl+k": "scroll_up", "ctrl+e": "copy_block"}
SWALLOWED = {
    "tmux": ("ctrl+b",),
    "Apple_Terminal": ("shift+up", "shift+down", "ctrl+space", "alt+n", "alt+m"),
    "iTerm.app": ("alt+n",),
}
"""By the value of $TERM_PROGRAM, the keys that may never arrive."""


class Keymap:
    """The table's keys with the user's changes. A key that the user gives to one action is taken from any other."""

    def __init__(self, changes: Mapping[str, str], preset: str = "default") -> None:
        chosen: dict[str, Action] = {}
        for id, keys in changes.items():
            where = f"{locations.config_file()}: keys.{id}"
            if id not in ACTIONS:
                raise NotetuiError(f"{where} is not an action. Choose from {', '.join(ACTIONS)}.")
            for key in (_key(written, where) for written in keys.replace(",", " ").split()):
                if chosen.setdefault(key, ACTIONS[id]).id != id:
                    raise NotetuiError(f"{where} takes {key}, which keys.{chosen[key].id} has. Give it to one of them.")
        table = {id: each.keys for id, each in ACTIONS.items()} | (_FZF_KEYS if preset == "fzf" else {})
        usual = {key: ACTIONS[id] for id, keys in table.items() if id not in changes for key in keys.split(",")}
        self._actions, self._chosen = usual | chosen, set(chosen)
        if not self.keys("quit"):
            raise NotetuiError(f"{locations.config_file()}: keys.quit is left without a key. Give it one.")

    def action(self, key: str) -> Action | None:
        return self._actions.get(key)

    def keys(self, id: str) -> list[str]:
        return [key for key, action in self._actions.items() if action.id == id]

    def hint(self, id: str) -> str:
        """The action's first key that this terminal lets through, in short, or nothing if it has none."""
        swallowed = SWALLOWED.get(os.environ.get("TERM_PROGRAM", ""), ())
        key = min(self.keys(id), key=lambda key: key in swallowed, default="")
        return re.sub(r"ctrl\+(?=[^^]$)", "^", key).replace("escape", "esc").replace("+right", "+→")

    def is_for_editing(self, key: str, prompt: TextField) -> bool:
        action = self._actions.get(key)
        return bool(
            action and action.id == _FORWARD_EDITS.get(key) and key not in self._chosen and not prompt.is_at_end
        )


def key_named(name: str) -> str:
    """The key that Textual names so, as the table and the config write it."""
    return _TEXTUAL_NAMES.get(name, name)


def _key(written: str, where: str) -> str:
    *modifiers, name = written.lower().split("+")
    key = "+".join([*sorted(modifiers), name])
    is_named = re.fullmatch(_NAMED, name) and key != "space"
    is_chord = key in _TEXTUAL_NAMES.values() or (re.fullmatch("[a-z0-9]", name) and set(modifiers) - {"shift"})
    if not set(modifiers) <= set(_MODIFIERS) or not (is_named or is_chord) or key in _UNHEARD:
        raise NotetuiError(
            f'{where} has {written!r}, which is no key that the prompt can spare. Write like "ctrl+k,f9,shift+up".'
        )
    return key
