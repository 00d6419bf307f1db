import os
import subprocess
import sys

import pytest

BREAD = """---
aliases: [Loaf]
---
# Rye bread

A **dense** loaf, from [Anna](https://example.com).

## Starter

- [ ] Feed it
  - twice

### Flour

| Kind | Grams |
|---|---|
| rye | 500 |

## Baking

```sh
oven --heat *
\tls | wc
```

> [!tip] Wait
> A day.\x1b[2J

## Baking again
"""
ODD = {
    "rows.txt": "".join(f"{n}\n" for n in range(1, 21)),
    "C# at 10:30.md": "first\n\n## Set-up, in C#\n\nsecond\nthird ^b1\n\nfourth",
}


@pytest.fixture(scope="module")
def library(build):
    return build(
        {"food/rye.md": BREAD, "Log.md": "## Mon\n### Notes\none\n## Tue\n### Notes\ntwo", "flat.txt": "a", **ODD}
    )


@pytest.fixture
def show(cli, library):
    return lambda *given: cli("show", *given, "--notes", library.notes, "--index", library.index)


def test_in_a_pipe_a_note_is_plain_and_harmless(show):
    assert show("loaf").out.split("\n") == [
        *("Rye bread", "aliases: Loaf", "", "A dense loaf, from Anna.", "", "Starter", "", "[ ] Feed it", "  - twice"),
        *("", "Flour", "", "Kind\tGrams", "rye\t500", "", "Baking", "", "oven --heat *", "\tls | wc", ""),
        *("> TIP: Wait", "> A day.\ufffd[2J", "", "Baking again", ""),
    ]


def test_on_a_terminal_it_is_rendered_in_colour(library, monkeypatch, capfd):
    from notetui import __main__ as program

    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert program.run(["show", "rye", "--notes", str(library.notes), "--index", str(library.index)]) == 0
    out = capfd.readouterr().out
    assert "\x1b[1mdense\x1b[0m" in out
    assert "─────┼──────" in out
    assert "\x1b[2J" not in out


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (["--heading", "starter"], "Starter [ ] Feed it - twice Flour Kind Grams rye 500"),
        (["--heading", "### Flou"], "Flour Kind Grams rye 500"),
        (["--heading", "Baking again"], "Baking again"),
        (["--lines", "4-6"], "Rye bread A dense loaf, from Anna."),
        (["--lines", "2"], "aliases: Loaf"),
        (["--lines", "17-22"], "rye 500 Baking oven --heat *"),
        (["--lines", "27-"], "> A day.\ufffd[2J Baking again"),
        (["--lines", "29-900"], "Baking again"),
        (["--lines", "7"], ""),
    ],
)
def test_a_part_is_chosen_by_its_heading_or_by_the_file_s_lines(show, part, words):
    shown = show("food/rye.md", *part)
    assert (shown.status, " ".join(shown.out.split())) == (0, words)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("rye#Flour", "Flour Kind Grams rye 500"),
        ("[[Loaf#Baking again|later]]", "Baking again"),
        ("food/rye.md#baking-again", "Baking again"),
        ("food/rye.md#Baking%20again", "Baking again"),
        ("Log#Tue#Notes", "Notes two"),
        ("food/rye.md:17", "Kind Grams rye 500"),
        ("food/rye.md:4-6", "Rye bread A dense loaf, from Anna."),
        ("Log.md:3:the line: as grep prints it", "one"),
        ("rows.txt:19", "11 12 13 14 15 16 17 18 19 20"),
        ("flat.txt:1", "a"),
        ("C# at 10:30#Set-up, in C#", "Set-up, in C# second third ^b1 fourth"),
        ("C%23%20at%2010:30.md:1", "first"),
        ("C# at 10:30#^b1", "second third ^b1"),
    ],
)
def test_a_part_is_named_as_a_link_or_a_hit_names_it(show, name, words):
    assert " ".join(show(name).out.split()) == words


def test_the_outline_has_each_heading_with_its_line(show):
    assert show("rye", "--outline").out == " 4 Rye bread\n 8   Starter\n13     Flour\n19   Baking\n29   Baking again\n"
    assert show("rye#Starter", "--outline").out == " 8 Starter\n13   Flour\n"
    assert ((none := show("flat", "--outline")).status, none.out) == (1, "")


def test_the_title_is_the_heading_of_the_whole_note_and_a_repeated_heading_gives_each_section(show):
    assert show("rye", "--heading", "Rye Bread").out == show("rye").out
    assert show("Log", "--heading", "Notes").out == "Notes\none\n\nNotes\ntwo\n"


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (["Wheat"], "No indexed note"),
        (
            ["rye", "--heading", "Oven"],
            'no heading "Oven". Choose from: Rye bread; Starter; Flour; Baking; Baking again.',
        ),
        (["rye", "--heading", "Bak"], 'several headings that hold "Bak". Choose from: Baking; Baking again.'),
        (["flat", "--heading", "a"], "It has none."),
        (["rye", "--lines", "30-31"], "ends at line 29"),
        *((["rye", "--lines", lines], "is no range of lines") for lines in ("0-3", "5-2", "a-b", "-", "")),
        (["rye", "--lines", "1", "--heading", "a"], "not both"),
        (["rye#Oven"], 'no heading "Oven"'),
        (["food/rye.md:30"], "ends at line 29"),
        (["food/rye.md:0"], "no line 0"),
        (["Wheat#Starter"], "alias Wheat#Starter"),
    ],
)
def test_what_cannot_be_shown_is_an_error_that_says_why(show, given, said):
    shown = show(*given)
    assert (shown.status, shown.out) == (2, "")
    assert said in shown.err


def test_a_heading_in_a_chat_ends_with_its_turn(cli, make_library):
    said = r"User: How?\n\nAssistant: ## Steps\n\nShut it.\n\nUser: Thanks"
    library = make_library({"conv_c.json": f'{{"id": "c", "title": "Help", "content": "{said}"}}'})
    done = cli("show", "Help", "--heading", "steps", "--notes", library.notes, "--index", library.index)
    assert done.out == "Assistant:\nSteps\n\nShut it.\n"


def test_without_a_locale_a_note_is_printed_as_utf_8(write, tmp_path):
    notes = write(tmp_path / "notes", {"a.md": "Café Бупо"})
    command = [sys.executable, "-m", "notetui", "show", "a", "--notes", notes]
    done = subprocess.run(command, env={**os.environ, "PYTHONIOENCODING": "ascii"}, capture_output=True, check=True)
    assert "Café Бупо".encode() in done.stdout
