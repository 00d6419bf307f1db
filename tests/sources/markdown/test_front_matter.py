from datetime import datetime

import pytest


def words(note):
    return " ".join(note.prose.split())


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Birds\ntags: [wading]\n---",
        "---\nTITLE: Birds\nTag: wading\n...",
        "\n--- \n# a comment\ntitle: Birds # another\ntags:\n  - wading\n---",
        '---\n{"title": "Birds", "tags": ["wading", null]}\n---',
        '+++\ntitle = "Birds"\ntags = ["wading"]\n+++',
    ],
)
def test_yaml_json_and_toml_say_the_same_and_are_not_prose(folder, front):
    note = folder.note(f"{front}\nheron\n")
    assert (note.title, note.tags, words(note)) == ("Birds", ("wading",), "heron")


def test_values_stay_as_typed(folder):
    note = folder.note("---\ntitle: 2024\ntags: [no, on, null]\nversion: 1.10\nat: 10:30\nmood: !great day\n---\notter")
    assert (note.title, note.tags) == ("2024", ("no", "on"))
    assert note.properties[-3:] == (("version", "1.10"), ("at", "10:30"), ("mood", "!great day"))


@pytest.mark.parametrize("front", ["+++\nv = 1.10\ndraft = true\n+++", '---\n{"v": 1.10, "draft": true}\n---'])
def test_numbers_and_truth_values_of_toml_and_json_stay_as_typed(folder, front):
    assert folder.note(front).properties == (("v", "1.10"), ("draft", "true"))


@pytest.mark.parametrize(
    ("line", "tags"),
    [
        ('Tags: "#one, two"', ("one", "two")),
        ("tags: one two", ("one", "two")),
        ("tags: #one #two", ("one", "two")),
        ("tags: [#one, One, ~]", ("one",)),
        ("tags:\n  - two words\n  -\n  - #one", ("two words", "one")),
        ("tags: [[two words]]", ("two words",)),
        ("tags: one two\nTags: three, four", ("one", "two", "three", "four")),
        ('tags: ["{{tag}}", one]', ("one",)),
        ("tags:", ()),
    ],
)
def test_tags_are_a_list_or_a_string_split_at_commas_and_spaces(folder, line, tags):
    assert folder.note(f"---\n{line}\n---\n").tags == tags


@pytest.mark.parametrize(
    ("line", "aliases"),
    [
        ("aliases: [Brock]", ("Brock",)),
        ("alias: Old Brock, Meles", ("Old Brock", "Meles")),
        ('aliases: ["Brock, Tommy"]', ("Brock, Tommy",)),
    ],
)
def test_aliases_are_a_list_or_a_string_split_at_commas(folder, line, aliases):
    assert folder.note(f"---\n{line}\n---\n").aliases == aliases


def test_basic_memory_declares_a_type_a_permalink_and_a_date(folder):
    note = folder.note("---\ntype: person\npermalink: /people/ada/\ncreated: 2025-03-04\nmodified: 2026-01-01\n---\n")
    assert (note.type, note.handles, note.date) == ("person", ("people/ada",), datetime(2025, 3, 4))


def test_nested_keys_are_joined_with_dots_and_yaml_aliases_are_followed(folder):
    note = folder.note("---\nbook: &b\n  By: Ada\ncopy:\n  <<: *b\n---\n")
    assert note.properties == (("book.by", "Ada"), ("copy.by", "Ada"))


def test_a_link_in_a_property_is_a_link_but_a_list_is_no_observation(folder):
    note = folder.note('---\nauthor: "[[Ada]]"\nsee:\n  - "[draft] one"\n  - [[Babbage]]\n---\n')
    assert note.links == ("Ada", "Babbage")
    assert {item.kind for item in note.items} == {"relation"}


@pytest.mark.parametrize(
    ("lines", "title", "tags"),
    [
        ("title: Trip: ice & snow\ntags: [arctic]", "Trip: ice & snow", ("arctic",)),
        ("title: 'It's cold'\ntags: [arctic, ice", "It's cold", ("arctic", "ice")),
        ('title: "Unclosed\ntags:\n\t- arctic\n\t- @home', "Unclosed", ("arctic", "@home")),
        ("title: *starred*", "*starred*", ()),
        ("title:Tight\ntags:arctic", "Tight", ("arctic",)),
        ("tags: arctic\ntags: ice snow", "note", ("arctic", "ice", "snow")),
        ("title: Two\n--- a: b", "Two", ()),
    ],
)
def test_invalid_yaml_keeps_what_can_be_read_and_warns(folder, lines, title, tags):
    reading = folder.read(f"---\n{lines}\n---\nwalrus\n")
    assert (reading.note.title, reading.note.tags, words(reading.note)) == (title, tags, "walrus")
    assert "not valid YAML" in reading.warning


def test_invalid_toml_keeps_what_can_be_read_and_warns(folder):
    reading = folder.read('+++\ntitle = Birds\ntags = ["wading"]\n+++\nheron')
    assert (reading.note.title, reading.note.tags) == ("Birds", ("wading",))
    assert "not valid TOML" in reading.warning


def test_a_line_that_belongs_to_no_key_stays_searchable(folder):
    note = folder.read("---\ntitle: Trip\nremember the gloves\n---\n").note
    assert "remember the gloves" in dict(note.properties).values()


def test_unclosed_front_matter_ends_at_a_blank_line(folder):
    reading = folder.read("---\ntitle: Trip\n\nwalrus")
    assert (reading.note.title, words(reading.note)) == ("Trip", "walrus")
    assert "no closing ---" in reading.warning


@pytest.mark.parametrize(
    "text",
    [
        "---\nA stoat ran past.\n\n---\nMore later.\n",
        "---\nWhat I saw on the path: a stoat\n---\n",
        "---\n- stoat\n- weasel\n---\n",
        "---\nA stoat ran past.",
    ],
)
def test_prose_under_an_opening_rule_is_not_front_matter(folder, text):
    note = folder.note(text)
    assert "stoat" in note.prose
    assert note.properties == ()


def test_empty_front_matter_is_hidden(folder):
    assert words(folder.note("---\n---\nstoat")) == "stoat"
