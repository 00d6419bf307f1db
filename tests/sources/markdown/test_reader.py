import pytest


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: Declared\n---\n# Heading", "Declared"),
        ("---\ntags: a\n---\n\n# Heading #\nwords", "Heading"),
        ("Heading\n=======\nwords", "Heading"),
        ("<!-- generated -->\n# Heading", "Heading"),
        ("#\xa0Heading", "Heading"),
        ("# **Bold** `a_b` [link](x) [[Page|label]] R&amp;D \\* {#id}", "Bold a_b link label R&D *"),
        ("# C#", "C#"),
        ("# $", "$"),
        ("# __init__ and snake_case_name", "__init__ and snake_case_name"),
        ("words\n\n# Later", "note"),
        ("## Second level", "note"),
        ("- # A block", "note"),
        ("# {{title}}", "note"),
        ("```\n# comment\n```", "note"),
    ],
)
def test_the_title_is_declared_or_the_opening_heading_or_the_name(folder, text, title):
    assert folder.note(text).title == title


@pytest.mark.parametrize(
    ("text", "path", "title"),
    [
        ("# Monday\n\nThe forum.\n\n# Tuesday\n", "Rome.md", "Rome"),
        ("Monday\n======\n\nThe forum.\n\nTuesday\n=======\n", "Rome.txt", "Rome"),
        ("* Monday\nThe forum.\n* Tuesday\n", "Rome.org", "Rome"),
        ("# Crème Brûlée\n\n# Method\n", "2024-01-05-creme-brulee.md", "Crème Brûlée"),
        ("# How to set up a kiln\n\n# Firing\n", "kiln-set-up.md", "How to set up a kiln"),
        ("# Road Map\n\n# Later\n", "roadmap.md", "Road Map"),
        ("# Monday\n\n## Morning\n\n> # Quoted\n", "Rome.md", "Monday"),
    ],
)
def test_the_first_of_several_top_headings_is_a_title_only_if_the_file_is_named_after_it(folder, text, path, title):
    note = folder.note(text, path)
    assert note.title == title
    assert ("Monday" in note.prose) == (title == "Rome")


def test_the_opening_heading_is_prose_only_if_it_differs_from_the_title(folder):
    assert folder.note("---\ntitle: Tea\n---\n# TEA\nwords").prose.split() == ["words"]
    assert folder.note("---\ntitle: Tea\n---\n# Green\nwords").prose.split() == ["Green", "words"]


def test_each_place_knows_its_heading(folder):
    note = folder.note("# Title\nzero\n## One\nfirst\n```\n# code\n```\n\nTwo\n---\nsecond\nline\n---\nthird")
    places = [note.heading_at(note.prose.index(word)) for word in ("zero", "first", "code", "second", "third")]
    assert places == [None, "One", "One", "Two", "Two"]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("lynx #cats #1984 `#code` https://example.org/#anchor", ("cats",)),
        ("#a/b-c_d, #y2k. #Y2K #日本語 #हिन्दी", ("a/b-c_d", "y2k", "日本語", "हिन्दी")),
        ("#🔥hot #to/📚 #❤️", ("🔥hot", "to/📚", "❤️")),
        ("\\#escaped", ()),
        ("""---\ntags: '["a b", "c"]'\n---""", ("a b", "c")),
        ("""---\ntags:\n- '["kayak"'\n- '"rivers"]'\n---""", ("kayak", "rivers")),
        ("(#aside) **#bold** #one,#two", ("aside", "bold", "one", "two")),
        ("#b12 #facade but not #ff00aa or #ffffff", ("b12", "facade")),
        ("## Heading\nC# and&#39; #-- ##no", ()),
        ('[[Note #part]] [see #this](#there) [two\nlines](#here) <a title="x #y"> $$ #x $$', ()),
        ("---\ntags: first\n---\n#second #First", ("first", "second")),
    ],
)
def test_inline_tags(folder, text, tags):
    assert folder.note(text).tags == tags


@pytest.mark.parametrize(
    "code",
    [
        *("`{}`", "`` ` {} ``", "```sh\n{}\n```", "~~~\n```\n{}\n~~~", "````\n```\n{}\n```\n````"),
        *("- ```\n  {}\n  ```", "> ```\n> {}\n> ```", "text\n\n    {}", "- ```\n  open\n- ```\n  {}\n  ```"),
        *("```\n> ```\n{}\n```", "```\n- ```\n{}\n```"),
        *("<!-- {} -->", "<PRE>\n{}\n</pre>", "#+BEGIN_QUERY\n{}\n#+END_QUERY"),
    ],
)
def test_code_holds_no_tag_or_link_but_is_still_prose(folder, code):
    note = folder.note(code.format("x #inside [[Inside]]") + "\n\n#after [[After]]")
    assert (note.tags, note.links) == (("after",), ("After",))
    assert "#inside" in note.prose


def test_a_fence_that_is_never_closed_runs_to_the_end(folder):
    assert folder.note("#before\n```\n#inside").tags == ("before",)


@pytest.mark.parametrize(
    "text", ["- item\n\n    more #tag", "a ` alone\n\n#tag `", "<pre> <pre> #tag", "`<pre>` #tag `</pre>`"]
)
def test_what_only_resembles_code_is_read(folder, text):
    assert folder.note(text).tags == ("tag",)


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("[[Note]]", "Note"),
        ("[[Folder/Note#Heading|label]]", "Folder/Note"),
        ("[[Note#^block]]", "Note"),
        ("![[Note.md]]", "Note"),
        ("| [[Note\\|label]] |", "Note"),
        ("[[Version 1.2]]", "Version 1.2"),
        ("[[../Note]]", "Note"),
        ("[label](Note%20name.md)", "sub/Note name"),
        ("[label](<Note name.md>)", "sub/Note name"),
        ('[label](../top.md#part "Title")', "top"),
        ("[label](/top.md 'Title')", "top"),
        ("[label](other.md?plain=1)", "sub/other"),
        ("| a | b |\n|---|---|\n| [[Note|label]] | c |", "Note"),
        ("[[Note [draft] two]]", "Note [draft] two"),
        ("[label](Node.js)", "sub/Node.js"),
        ("[label](other)", "sub/other"),
        ("[label](Node.js%20notes)", "sub/Node.js notes"),
        ("[label](release-1.2)", "sub/release-1.2"),
        ("[label](my note.md)", "sub/my note"),
        ("[label]([[Page]])", "Page"),
        ('<a href="other.md">label</a>', "sub/other"),
        ("See memory://specs/search.", "specs/search"),
        ("[label](memory://specs/search)", "specs/search"),
        ("[label][1]\n\n[1]: other.md", "sub/other"),
        ("[label]: other.md", "sub/other"),
    ],
)
def test_a_link_names_a_note_without_heading_label_or_ending(folder, link, target):
    assert folder.note(link, "sub/note.md").links == (target,)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "about:: `[[code]]`",
            "![[photo.PNG]]",
            "[[#Heading]]",
            "\\[[escaped]]",
            "[[{{date}}]]",
            'if [[ -f "$file" ]]',
        ),
        *("[a](https://example.org/a.md)", "[a](#here)", "[a](script.py)", "[a](../outside.md)"),
    ],
)
def test_what_leads_to_no_other_note_is_no_link(folder, text):
    assert folder.note(text).links == ()


def test_plain_text_has_a_title_and_front_matter_but_no_other_markup(folder):
    note = folder.note("---\ntags: a\nalias: List\n---\n# Shopping\n#milk [[eggs]]\n- [fact] x\n## More", "a.txt")
    assert (note.title, note.tags, note.aliases) == ("Shopping", ("a",), ("List",))
    assert (note.links, note.items, note.sections) == ((), (), ())
    assert note.prose.split()[0] == "#milk"


def test_a_long_opening_heading_of_plain_text_loses_no_words(folder):
    assert folder.note(f"# {'word ' * 200}finale\nbody", "a.txt").prose.split()[-2:] == ["finale", "body"]


def test_plain_text_has_lists_and_tasks(folder):
    note = folder.note("Shop\n====\nFor *today*\n- [x] milk\n  - skimmed\n[ ] eggs\n\nThat is all", "a.txt")
    assert [(each.kind, note.prose[each.start : each.end], each.level, each.detail) for each in note.blocks] == [
        ("paragraph", "For *today*", 0, ""),
        ("task", "milk", 1, "x"),
        ("item", "skimmed", 2, "-"),
        ("task", "eggs", 1, " "),
        ("paragraph", "That is all", 0, ""),
    ]


def test_a_key_without_a_value_is_kept(folder):
    note = folder.note("---\nowner:\ndue: null\nwith: []\nplace: {town: Ely}\ntags: [a, ~]\n---\n")
    assert note.properties == (("owner", ""), ("due", ""), ("with", ""), ("place.town", "Ely"), ("tags", "a"))


def test_a_drawing_is_its_words(folder):
    text = (
        "---\nexcalidraw-plugin: parsed\n---\n==Switch to the drawing view.==\n\nMy remark\n%%\n# Excalidraw Data\n"
        "## Text Elements\nfly\nwheel ^k3Jd8aQp\n\n## Element Links\nk3Jd8aQp: [[Engine]]\n\n"
        '## Drawing\n```json\n{"strokeColor": 1}\n```\n%%'
    )
    note = folder.note(text, "Sketch.excalidraw.md")
    assert (note.title, note.links, note.prose.split()) == (
        "Sketch",
        ("Engine",),
        ["My", "remark", "fly", "wheel", "Engine"],
    )
    assert note.line_at(note.prose.index("wheel")) == 11


@pytest.mark.parametrize(
    ("text", "path", "tags"),
    [
        ("买了白菜。#购物、#菜！#好", "a.md", ("购物", "菜", "好")),
        ("خواندم #کتاب\u200cها", "a.md", ("کتاب\u200cها",)),
        ("---\nkeywords: thin lens, glass\n---", "a.md", ("thin lens", "glass")),
        ("#+keywords: optics, glass", "a.org", ("optics", "glass")),
        ("", "20240302T090000--old-weirs__river_dam.txt", ("river", "dam")),
    ],
)
def test_tags_as_other_scripts_and_programs_write_them(folder, text, path, tags):
    assert folder.note(text, path).tags == tags


def test_a_name_that_denote_gave_holds_the_title(folder):
    assert folder.note("", "20240302T090000==1a--old-weirs__river.md").title == "old weirs"


@pytest.mark.parametrize("mark", ["dendron.yml", "vault/dendron.yml"])
def test_dendron_puts_a_links_label_first(folder, mark):
    text = "[[the soil|garden.soil#lime]] [[dendron://home/seeds]] `[[a|b]]`"
    assert folder.note(text, "vault/root.md").links[0] == "the soil"
    folder.write(mark, "version: 5")
    note = folder.note(text, "vault/root.md")
    assert (note.links, note.prose) == (("garden.soil", "seeds"), "the soil seeds [[a|b]]")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("un==believ==able, high==light this== too", "unbelievable, highlight this too"),
        ("if a==b and c==d", "if a==b and c==d"),
        ("![[shot.png]]The quay, see![map](m.png)*north* (![[a.png]]).", "shot.png The quay, see map north (a.png)."),
    ],
)
def test_a_highlight_joins_its_word_and_a_picture_stands_apart(folder, written, read):
    assert folder.note(written).prose == read


def test_a_label_in_a_drawing_is_not_taken_for_an_id(folder):
    text = "## Text Elements\nDeadline: Friday ^aB3dE5gH\n\n## Element Links\naB3dE5gH: [[Plan]]"
    assert folder.note(f"---\nexcalidraw-plugin: parsed\n---\n{text}").prose.split() == ["Deadline:", "Friday", "Plan"]


def test_a_templates_front_matter_is_no_fault(folder):
    note = folder.note("---\ndate: {{date}}\n<%* if (x) { %>\ncreated: $CURRENT_YEAR\ntags: [a, {{b}}]\n---\nwords")
    assert (note.tags, note.prose.strip()) == (("a",), "words")


def test_underlined_lines_of_plain_text_are_headings(folder):
    note = folder.note("Kiln\n====\n\n# a comment\n\nFiring\n------\nslowly", "a.txt")
    assert (note.title, note.heading_at(note.prose.index("slowly"))) == ("Kiln", "Firing")
    assert "# a comment" in note.prose
