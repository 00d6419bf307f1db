import re
import tomllib
from pathlib import Path

import pytest

from notetui.errors import NotetuiError
from notetui.tui.input import moving, searching
from notetui.tui.input.acting import Acting
from notetui.tui.model.actions import ACTIONS, SWALLOWED, TASKS, Keymap

GUIDE = (Path(__file__).parents[3] / "docs/guide.md").read_text(encoding="utf-8")


def test_every_action_has_a_command_and_keys_of_its_own():
    assert ACTIONS.keys() - {*moving.COMMANDS, *searching.COMMANDS, *vars(Acting)} == {"back", "palette"}
    keymap = Keymap({id: action.keys for id, action in ACTIONS.items()})
    assert {id: ",".join(keymap.keys(id)) for id in ACTIONS} == {id: action.keys for id, action in ACTIONS.items()}


def test_no_action_has_only_keys_that_tmux_or_the_mac_s_terminal_swallows(monkeypatch):
    swallowed = {"ctrl+b", "shift+up", "shift+down", "shift+left", "shift+right", "f11", *SWALLOWED["Apple_Terminal"]}
    assert [id for id, action in ACTIONS.items() if swallowed.issuperset(action.keys.split(","))] == []
    monkeypatch.setenv("TERM_PROGRAM", "tmux")
    assert Keymap({}).hint("previous_match") == "f12"


def test_the_guide_has_the_table_of_actions():
    assert re.findall(r"^\| `(\w+)` \| `(.+)` \| (.+) \|$", GUIDE, re.MULTILINE) == [a[:3] for a in ACTIONS.values()]


async def test_the_guide_s_config_remaps_keys_and_hints(ui):
    config = tomllib.loads(re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1])
    async with ui("dog", config=config) as user:
        await user.press("ctrl+n", "ctrl+n", "ctrl+p")
        assert user.selected.startswith("2 ")
        assert user.app.theme == "nord"
        await user.press("ctrl+@")
        assert "Actions" in user.screen
        await user.press("escape", "f1")
        assert re.search(r"down ctrl\+n +Select the next hit", user.screen)


async def test_with_fzf_s_keys_every_action_keeps_a_key_and_the_config_has_the_last_word(ui):
    assert [id for id in ACTIONS if not Keymap({}, "fzf").keys(id)] == []
    assert Keymap({"save": "ctrl+j"}, "fzf").keys("down") == ["down", "ctrl+n"]
    async with ui("dog", config={"ui": {"keys": "fzf"}}) as user:
        await user.press("left", *["ctrl+j", "ctrl+n"] * 2, "ctrl+k", "ctrl+p")
        assert (user.lines[0], user.selected[:2]) == ("❯ dog", "3 ")
        await user.press("alt+p")
        assert "Actions" in user.screen


async def test_help_lists_every_action_and_the_syntax(ui):
    async with ui("dog") as user:
        seen = ""
        for key in ("f1", *["pagedown"] * 5):
            await user.press(key)
            seen += user.screen
        assert [action.id for action in ACTIONS.values() if action.help not in seen] == []
        assert [each for each in ("NEAR/2", "[rating:>7]", *TASKS) if each not in seen] == []
        await user.press("f1")
        assert "HYBRID" in user.screen


async def test_the_palette_has_every_action_and_runs_one_without_a_key(ui):
    async with ui("dog", size=(100, 80), config={"keys": {"next_page": ""}}) as user:
        await user.press("pagedown", "ctrl+p")
        assert [action.id for action in ACTIONS.values() if action.help not in user.screen] == ["palette"]
        assert "_" not in user.screen
        await user.type("zzz", "enter")
        assert user.selected.startswith("1 ")
        await user.press("ctrl+p", *"next page", "enter", "ctrl+z")
        assert "2/" in user.pane(2)


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ({"keys": {"opne": "f9"}}, "keys.opne is not an action"),
        ({"keys": {"open": "ctrl-o"}}, "keys.open has 'ctrl-o'"),
        ({"keys": {"open": "o"}}, "keys.open has 'o'"),
        ({"keys": {"open": "space"}}, "keys.open has 'space'"),
        ({"keys": {"open": "ctrl+i"}}, "keys.open has 'ctrl+i'"),
        ({"keys": {"open": "hyper+f9"}}, "keys.open has 'hyper+f9'"),
        ({"keys": {"open": "f9", "save": "F9"}}, "keys.save takes f9, which keys.open has"),
        ({"keys": {"open": "ctrl+c,ctrl+q"}}, "keys.quit is left without a key"),
        ({"ui": {"theme": "neon"}}, "ui.theme must be one of terminal, dark, light"),
    ],
)
async def test_a_wrong_entry_is_named_with_its_file_before_the_ui_starts(ui, config, named):
    with pytest.raises(NotetuiError, match=re.escape(f"config.toml: {named}")):
        await ui(config=config).__aenter__()
