import pytest

from notetui.tui.model.completion import completions
from notetui.tui.model.text_field import TextField

FACETS = {
    "tag": [("work", 5), ("Work/auth", 2), ("two words", 1)],
    "path": [("daily/", 3)],
    "[": [("status", 2)],
    "[status": [("draft", 1), ("a]: b", 1)],
}


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ("backspace", "one two thre|"),
        ("left left delete", "one two thr|e"),
        ("home backspace left ctrl+d right", "n|e two three"),
        ("ctrl+a ctrl+e right delete", "one two three|"),
        ("ctrl+w ctrl+w", "one |"),
        ("ctrl+left ctrl+left ctrl+right", "one two| three"),
        ("ctrl+right", "one two three|"),
        ("alt+b ctrl+u", "|three"),
        ("alt+b ctrl+k", "one two |"),
        ("f12", "one two three|"),
    ],
)
def test_readline_keys(keys, left):
    entry = TextField("one two three")
    for key in keys.split():
        entry.press(key)
    entry.press("", "|")
    assert entry.text == left


def test_pasted_text_is_harmless_and_bounded():
    entry = TextField()
    entry.press("", "a\tb\x1b[2J" + "x" * 100_000)
    assert entry.text.startswith("a b\ufffd[2J")
    assert 4000 < len(entry.text) < 10_000


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("dal tag", ["dal tag:"]),
        ("-pla", ["-platform:"]),
        ("tag:wo", ["tag:work", "tag:Work/auth"]),
        ("(topic:work", ["(topic:Work/auth"]),
        ("tag:a,tw", ['tag:a,"two words"']),
        ("#tw", ['tag:"two words"']),
        ("x #work/", ["x #Work/auth"]),
        ("path:", ["path:daily/"]),
        ("after:last-mont", ["after:last-month"]),
        ("modified:tod", ["modified:today"]),
        ("on:this-w", ["on:this-week"]),
        ("task-", ["task-todo:", "task-done:"]),
        ("x [sta", ["x [status:"]),
        ("[Status:", ["[Status:draft]", '[Status:"a]: b"]']),
        ("[[sta", []),
        ("ta", []),
        ("delta", []),
        ("C#", []),
        ("note:", []),
        ('"a phrase ta', []),
    ],
)
def test_completions(typed, offered):
    assert [each.query for each in completions(typed, FACETS)] == offered


def test_an_operator_without_values_says_what_it_does():
    [offered] = completions("line:", FACETS)
    assert (offered.query, offered.about) == ("line:", "line:(a b)  all the words on one line")
