import pytest

from notetui.sources.markdown.flow import dialogue_draft, flow_of


def blocks(flow):
    return [(kind, flow.prose[start:end], *rest) for kind, start, end, *rest in flow.blocks]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("ask the [harbour office](https://example.org/desk) for", "ask the harbour office for"),
        ("see the [[Almanac#March|tide table]] or ![[map.png|200]]", "see the tide table or map.png"),
        ("**un**sinkable caf&eacute; max\\_depth `f(**kwargs)`", "unsinkable café max_depth f(**kwargs)"),
        ('the <span style="color:red">red</span> buoy<br>floats', "the red buoy floats"),
        ("<details>\n    <summary>More</summary>\n- **bold**\n</details>", "\nMore\nbold\n"),
        ("<pre><code>a &lt; *b*\n</code></pre>", "a < *b*\n"),
        ("a ==marked== word %% to self %% ^a1b2c3", "a marked word to self"),
        ("a <!-- to self --> b", "a to self b"),
        ("a `b\n  c` d $x\n y$", "a b\nc d $x\ny$"),
        ("a word[^1] on\n\n[^1]: Its source", "a word on\n\nIts source"),
        ("````\n```\n*a*\n```\n````\n*b*", "\n```\n*a*\n```\n\nb"),
        ("| a | b |\n|---|---|\n| 1 | 2 | 3 |", "a\tb\n\n1\t2\t3"),
        ("#+BEGIN_SRC sh\nls *a*\n#+END_SRC", "\nls *a*\n"),
    ],
)
def test_markup_goes_and_each_word_keeps_its_line(written, read):
    assert flow_of(written).prose == read


@pytest.mark.parametrize(
    "text",
    [
        *("List<String> and Promise<Object>", "<placeholder>", "cp <path> <title>", "2*3*4", "__init__.py", "~a~"),
        *("a==b and c==d", "x^2", "$a_1 * b_2 * c$", 'if [[ -f "$file" ]]', "100%% sure"),
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert flow_of(text).prose == text


def test_each_block_has_its_kind_its_own_words_and_its_depth():
    text = (
        "## Head\n\nWords\n\n1. one\n   - [X] two\n\n     more\n   - [/] three\n- TODO four\n\n"
        "> [!tip]- Title\n> body\n> > inner\n\n***\n```py\ncode\n```\n| a |\n|---|\n"
    )
    assert blocks(flow_of(text)) == [
        ("heading", "Head", 2, 0, ""),
        ("paragraph", "Words", 0, 0, ""),
        ("item", "one", 1, 0, "1."),
        ("task", "two", 2, 0, "x"),
        ("paragraph", "more", 2, 0, ""),
        ("task", "three", 2, 0, "/"),
        ("task", "four", 1, 0, "TODO"),
        ("callout", "Title", 0, 1, "tip"),
        ("quote", "body", 0, 1, ""),
        ("quote", "inner", 0, 2, ""),
        ("rule", "", 0, 0, ""),
        ("code", "code", 0, 0, "py"),
        ("table", "a", 0, 0, ""),
    ]


def test_inlines_say_what_was_marked_and_where_links_lead():
    flow = flow_of("*a* ==b== `c` [d](../N.md#Part) ![[e.png]] <kbd>f</kbd> #g [h](https://x.org)", "sub/a.md")
    assert [(kind, flow.prose[start:end], target) for kind, start, end, target in flow.inlines] == [
        ("emphasis", "a", ""),
        ("highlight", "b", ""),
        ("code", "c", ""),
        ("link", "d", "N#Part"),
        ("embed", "e.png", "file:e.png"),
        ("code", "f", ""),
        ("tag", "#g", "g"),
        ("link", "h", "https://x.org"),
    ]


def test_what_a_label_hides_is_an_aside_and_what_it_shows_is_not():
    flow = flow_of('[a](https://x.org "Tip") [[Note|b]] [[Shown]] <img alt="Cat" src="c.png">')
    assert [aside.text for aside in flow.asides] == ["Tip", "https://x.org", "Note", "Cat c.png"]


def test_a_fence_left_open_ends_with_its_turn():
    assert blocks(dialogue_draft("User:\n```\n*code*\n\nAssistant: **Close** it", 2)) == [
        ("speaker", "User:", 0, 0, "user"),
        ("code", "*code*\n", 0, 0, ""),
        ("speaker", "Assistant:", 0, 0, "assistant"),
        ("paragraph", "Close it", 0, 0, ""),
    ]
