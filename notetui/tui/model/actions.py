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


ACTIONS = {
    action.id: action
    for action in (
        Action("open", "enter,ctrl+j", "Open the note in your editor, at the match", "hits"),
        Action("down", "down", "Select the next hit", "hits", looks=True),
        Action("up", "up", "Select the previous hit", "hits", looks=True),
        Action("next_page", "pagedown", "Turn to the next page", "hits", looks=True),
        Action("previous_page", "pageup", "Turn to the previous page", "hits", looks=True),
        Action("next_pane", "tab", "Go to the next pane, or on the full screen the next link"),
        Action("previous_pane", "shift+tab", "Go to the previous pane or link"),
        Action("wide", "f9", "Give the pane the full width, or show all three"),
        Action("back", "escape", "Go back, or clear the query, then the filters"),
        Action("filters", "ctrl+f", "Enter or leave the filter row"),
        Action("clear_filters", "ctrl+x", "Clear the filters"),
        Action("next_folder", "ctrl+space,ctrl+]", "Narrow to the next folder"),
        Action("sort", "ctrl+o", "Sort by relevance, newest, oldest or last changed"),
        Action("rerank", "ctrl+r", "Turn the reranker on or off"),
        Action("explain", "f2", "Explain why the hit is here"),
        Action("why_not", "f3", "Why not: see where any note ranks"),
        Action("judge", "ctrl+g", "Judge the hit: relevant, not relevant, unjudged", "hits"),
        Action("full_screen", "ctrl+v,f4", "View the preview on the full screen"),
        Action("source", "f10,ctrl+\\", "Show the note's source, or render it"),
        Action("next_match", "ctrl+n", "Go to the next match in the note", "matches", looks=True),
        Action("previous_match", "ctrl+b,f12", "Go to the previous match in the note", "matches", looks=True),
        Action("scroll_down", "shift+down,ctrl+d", "Scroll the preview down", "note", looks=True),
        Action("scroll_up", "shift+up,ctrl+k", "Scroll the preview up", "note", looks=True),
        Action("related", "ctrl+l,f5", "Show similar notes, links and backlinks", "hits"),
        Action("copy_path", "ctrl+y", "Copy the note's path", "hits"),
        Action("copy_link", "f6", "Copy a wiki link to the note", "hits"),
        Action("obsidian", "f7", "Open the note in Obsidian", "hits"),
        Action("recall", "ctrl+t", "Recall a saved or past search"),
        Action("save", "ctrl+s", "Save this search, or unsave it"),
        Action("status", "f8", "Show the index's state and every warning"),
        Action("palette", "ctrl+p", "List every action"),
        Action("help", "f1", "Show the keys and the query syntax"),
        Action("suspend", "ctrl+z", "Suspend to the shell"),
        Action("quit", "ctrl+c,ctrl+q", "Quit"),
    )
}

_NAMED = "enter|escape|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|f(1?[1-9]|[12]0)"
_MODIFIERS = ("alt", "ctrl", "shift", "super")
# Terminals send these as Backspace, Tab and Enter.
_UNHEARD = ("ctrl+h", "ctrl+i", "ctrl+m")
_TEXTUAL_NAMES = {"ctrl+@": "ctrl+space", "ctrl+right_square_bracket": "ctrl+]", "ctrl+backslash": "ctrl+\\"}
# These delete what follows the cursor, so at the end of the prompt they are free for other work.
_FORWARD_EDITS = ("ctrl+d", "ctrl+k")
SWALLOWED = {"tmux": ("ctrl+b",), "Apple_Terminal": ("shift+up", "shift+down", "ctrl+space")}
"""By the value of $TERM_PROGRAM, the keys that may never arrive."""


class Keymap:
    """The table's keys with the user's changes. A key that the user gives to one action is taken from any other."""

    def __init__(self, changes: Mapping[str, str]) -> None:
        chosen: dict[str, Action] = {}
        for id, keys in changes.items():
            where = f"{locations.config_file()}: keys.{id}"
            if id not in ACTIONS:
                raise NotetuiError(f"{where} is not an action. Choose from {', '.join(ACTIONS)}.")
            for key in (_key(written, where) for written in keys.replace(",", " ").split()):
                if chosen.setdefault(key, ACTIONS[id]).id != id:
                    raise NotetuiError(f"{where} takes {key}, which keys.{chosen[key].id} has. Give it to one of them.")
        usual = {key: each for each in ACTIONS.values() if each.id not in changes for key in each.keys.split(",")}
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
        return key.replace("ctrl+", "^").replace("escape", "esc")

    def is_for_editing(self, key: str, prompt: TextField) -> bool:
        return key in _FORWARD_EDITS and key not in self._chosen and not prompt.is_at_end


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
