"""The manual against the product."""

import dataclasses
import json
import re
import tomllib
from pathlib import Path

import click
import msgspec
import pytest

import notetui
from notetui.cli.main import program
from notetui.errors import QueryError
from notetui.query import FILTER_NAMES
from notetui.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES += [ROOT / folder / "README.md" for folder in ("indexes", "assets", "benchmark/ranking")]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


@pytest.mark.parametrize("name", program.commands)
def test_each_command_and_option_is_documented(name):
    command, text = program.commands[name], page("evaluation" if name in ("eval", "tune") else "commands")
    assert command.hidden or f"`notetui {name}" in text
    flags = [
        flag for each in command.params if isinstance(each, click.Option) for flag in each.opts + each.secondary_opts
    ]
    assert [flag for flag in flags if not re.search(rf"`{flag}[` ]", text)] == []


def keys(table, prefix=""):
    for name, value in msgspec.structs.asdict(table).items():
        yield from keys(value, f"{name}.") if isinstance(value, msgspec.Struct) else [(prefix + name, value)]


@pytest.mark.parametrize(("key", "default"), list(keys(Settings())))
def test_each_config_key_is_documented_with_its_default(key, default):
    assert f"`{key}`" in page("configuration")
    if key.startswith(("ranking.", "model.")) and default is not None:
        assert f"| `{key}` | `{json.dumps(default)}` |" in page("configuration")


@pytest.mark.parametrize("name", ["configuration", "guide"])
def test_the_examples_of_a_config_are_valid(name):
    examples = re.findall(r"```toml\n(.*?)```", page(name), re.S)
    assert {Settings().changed(tomllib.loads(example), name) != Settings() for example in examples} == {True}


def test_each_filter_and_each_public_name_and_field_is_documented():
    assert [name for name in FILTER_NAMES if f"`{name}:" not in page("queries")] == []
    fields = [
        f.name
        for each in (notetui.Page, notetui.Hit, notetui.Components, notetui.Related)
        for f in dataclasses.fields(each)
    ]
    assert [name for name in (*notetui.__all__, *fields) if not re.search(rf"`{name}[`(]", page("scripting"))] == []


EXAMPLES = re.findall(r"^\| `([^`]+)` \| .+ \| `([^`]+)` \|$", page("queries"), re.M)
ERRORS = re.findall(r"^\| `([^`]+)` \| `([^`]+)` \|$", page("queries"), re.M)


def test_the_examples_of_the_query_reference_find_what_it_says(sample, ask):
    assert len(EXAMPLES) > 20
    assert [(query, ask(sample, query).top.path) for query, _ in EXAMPLES] == EXAMPLES


def test_its_errors_say_what_it_says(sample, ask):
    assert ERRORS
    for query, message in ERRORS:
        with pytest.raises(QueryError, match=message):
            ask(sample, query)


def test_the_python_example_runs(write, capsys, one_model):
    write(Path.home() / "notes", {"a.md": "OAuth #work"})
    [example] = re.findall(r"```python\n(.*?)```", page("scripting"), re.S)
    exec(example, {})
    assert capsys.readouterr().out.startswith("a.md 0.")


@pytest.mark.parametrize("file", PAGES, ids=lambda file: str(file.relative_to(ROOT)))
def test_links_lead_somewhere(file):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "x", file.read_text(), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = file.parent / target if target else file
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
