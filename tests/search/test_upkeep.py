import random

import pytest

from notetui.text import likeness

TRIP = (
    "We take the night train north on Friday, sleep at the hut by the lake, and walk over the pass on Sunday if the "
    "weather holds. Bring maps, boots, a stove and food for three days."
)
PROMPTS = "".join(f"## What did I {verb} today, and what does it tell me about the week?\n\n" for verb in ("do", "see"))
NOTES = {
    "Hub.md": "#home\n\n[[Later]] [[Trip]] ![[there.png]] [log](Private/Log.md) [art](art/)\n\nSee [[Gone]].",
    "Album.md": "[[Hub]] ![a](art/there.png) [up](../out.png)\n![[lost.png]]",
    "Bare.md": "[[Hub]]\n![](gone.png)",
    "Later.md": "---\ntags: [idea]\n---\n# Later",
    "Alone.md": "Nothing leads here but [[Alone]].",
    "pages/Tagged.md": "- A tag needs no page #unwritten",
    "pages/Ref.md": "- hub\n- ((64a1b2c3-0000-4000-8000-123456789abc))",
    "Trip.md": f"# Trip\n\n{TRIP}",
    "old/Journey.md": f"---\ndate: 2020-01-01\n---\n# Journey\n\n{TRIP}\nAnd socks.",
    "Half.md": f"{TRIP[:110]} Then we go home by the coast road and take the ferry.",
    "rain.md": "---\ndate: 2021-01-01\n---\n明天下午要去银行办理手续，然后到超市买一些水果和蔬菜。",
    "雨.md": "---\ndate: 2019-01-01\n---\n明天下午要去银行办理手续，然后到超市买一些水果和蔬菜吧。",
    "Templates/Trip.md": TRIP,
    **{f"days/{n}.md": PROMPTS + said for n, said in enumerate(["", "", "Skied.", "Swam."])},
    "art/there.png": "",
    "Private/Log.md": "Kept out.",
    ".notetuiignore": "Private/",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES)


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("is:empty -path:days", ["Later.md"]),
        ("IS:Templates", ["Templates/Trip.md"]),
        ("-is:untagged", ["Hub.md", "Later.md", "pages/Tagged.md"]),
        ("is:orphan -path:days -is:duplicate,template", ["Alone.md", "Half.md"]),
        ("is:(broken OR template) train", ["Templates/Trip.md"]),
    ],
)
def test_a_state_chooses_notes_and_combines_as_any_filter(library, ask, query, ids):
    page = ask(library, query)
    assert (sorted(page.ids), page.warnings) == (ids, [])


@pytest.mark.parametrize("words", ["", "hub"])
def test_a_broken_link_leads_to_no_note_or_file_and_is_the_hits_line(library, ask, words):
    hits = ask(library, f"is:broken {words}").hits
    shown = {hit.id: (hit.line, [hit.snippet[start:end] for start, end in hit.highlights]) for hit in hits}
    assert shown.pop("Bare.md") == (2, ["gone.png"])
    assert shown.pop("pages/Ref.md")[0] == 2
    assert shown == {"Hub.md": (5, ["Gone"]), "Album.md": (2, ["lost.png"])}


def test_twins_stand_together_and_name_each_other(library, ask):
    assert [(hit.id, hit.snippet) for hit in ask(library, "is:duplicate").hits] == [
        ("Trip.md", "Nearly the same as old/Journey.md"),
        ("old/Journey.md", "Nearly the same as Trip.md"),
        ("rain.md", "Nearly the same as 雨.md"),
        ("雨.md", "Nearly the same as rain.md"),
    ]


def test_the_comparisons_grow_in_step_with_the_notes_however_alike_they_are():
    chance = random.Random(0)
    sketches = ["0" * 21 + "".join(chance.choices("abcdef", k=3)) for _ in range(500)]
    pairs = list(likeness.alike(sketches))
    assert len(pairs) <= 32 * len(sketches)
    assert {at for pair in pairs for at in pair} == set(range(500))


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [
        ("folder:old train", "path:old"),
        ("-tags:home", "tag:home"),
        ('titel:"a b"', 'title:"a b"'),
        ("status:done", "[status:done]"),
        ("is:overdue", "task-todo:[due:<today]"),
        ("is:orfan", "is:orphan"),
        ("is:new", "is:empty, is:template"),
    ],
)
def test_a_part_that_only_looks_like_a_filter_stays_text_and_the_real_one_is_named(library, ask, typed, nearest):
    assert any(
        f"is no filter, so it was read as text. The nearest: {nearest}" in each for each in ask(library, typed).warnings
    )


@pytest.mark.parametrize(
    "typed", ["localhost:8080", "https://a.b", "std::map", '"folder:x"', "note: a", "mailto:a@b.c"]
)
def test_other_colons_get_no_such_warning(library, ask, typed):
    assert not any("no filter" in each for each in ask(library, typed).warnings)


def test_a_state_that_is_being_typed_is_not_yet_text(library, ask):
    assert ask(library, "train is:bro", typing=True).ids == ask(library, "train ", typing=True).ids
