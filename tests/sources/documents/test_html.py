from datetime import datetime

import pytest

from notetui.sources.documents import elements


def test_a_page_has_its_title_date_keywords_and_author(folder):
    note = folder.note(
        '<title>Birds &amp; bees</title><meta name="Date" content="2024-05-06"><meta name="author" content="Ada">'
        '<meta name="keywords" content="birds, field work"><h1>Birds &amp; bees</h1><svg><title>Icon</title></svg>Hi',
        "clip.HTM",
    )
    assert (note.title, note.date, note.tags) == ("Birds & bees", datetime(2024, 5, 6), ("birds", "field work"))
    assert (note.properties, note.prose.strip(), note.is_file_text) == ((("author", "Ada"),), "Hi", False)


@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        (
            "<h2>Two<br>lines</h2><p>a\n b<p>c<br>d<hr>",
            ["heading2 Two lines", "paragraph a b", "paragraph c\nd", "rule "],
        ),
        (
            "<ol start=7><li>a<ul><li>b</ul><li><p>c<p>d</ol>",
            ["item1[7.] a", "item2[-] b", "item1[8.] c", "paragraph1 d"],
        ),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", ["item1[-] a", "item2[-] b"]),
        ("<li><input type=checkbox checked><label>a</label></li><p>☐ b", ["task1[x] a", "task1[ ] b"]),
        ("<blockquote><p>a<p>b</blockquote>c", ["quote a", "quote b", "paragraph c"]),
        ('<pre><code class="language-py">if a:\n  <b>*b*</b></code></pre>', ["code[py] if a:\n  *b*"]),
        ("<table><tr><th>a<th>b|c<tr><td><p>d<p>e<td>f</table>", ["table a\tb|c\n\nd e\tf"]),
        ("<table><tr><td><h2>a</h2>b<td>c</table>", ["heading2 a", "paragraph b", "paragraph c"]),
        ("<p># no *markup* [[here]] #either<p>1. x", ["paragraph # no *markup* [[here]] #either", "paragraph 1. x"]),
        ('a<a href="#n">1</a><a href="#top">↩</a> <img alt="b"><img alt="c.png">d', ["paragraph a b d"]),
        ("<script>a</script><style>b</style><p hidden>c<p style='display: none'>d</p><!-- e -->f", ["paragraph f"]),
        ("<script src='a.js'/><title/>light&shy;house", ["paragraph lighthouse"]),
        (
            "<ul><li>a<blockquote>b<ol><li>c</ol></blockquote><li>d",
            ["item1[-] a", "quote1 b", "item2[1.] c", "item1[-] d"],
        ),
        ("<p>a<embed hidden>b", ["paragraph ab"]),
        ("<ruby>漢<rp>(</rp><rt>kan</rt></ruby>字<p hidden=until-found>b", ["paragraph 漢字", "paragraph b"]),
        ("", []),
    ],
)
def test_elements_become_blocks(folder, outline, html, blocks):
    assert outline(folder.note(html, "a.html")) == blocks


def test_styles_and_links_are_kept_without_breaking_words(folder, marked):
    note = folder.note('mar<b>mo</b><b>set, </b><i>a</i> <code>x*y</code> <a href="../My%20note.md">b</a>', "d/a.html")
    assert (note.prose, note.links) == ("marmoset, a x*y b", ("My note",))
    assert marked(note) == [("strong", "moset"), ("emphasis", "a"), ("code", "x*y"), ("link", "b")]


@pytest.mark.parametrize(
    ("declared", "encoding", "words"),
    [
        ("koi8-r", "koi8-r", "цапля"),
        ("shift_jis", "shift_jis", "東京"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("iso-8859-1", "utf-8", "café"),
        ("utf-8", "utf-16", "café"),
        ("koi8-r", "utf-16", "цапля"),
        ("shift_jis", "cp932", "日本語 ①"),
        ("gb2312", "gbk", "朱镕基"),
        ("euc-kr", "cp949", "똠방각하"),
        ("iso-2022-jp", "iso-2022-jp", "東京"),
    ],
)
def test_a_page_is_read_in_its_charset(folder, declared, encoding, words):
    assert folder.note(f'<meta charset="{declared}"><p>{words}'.encode(encoding), "a.html").prose == words


def test_a_bad_byte_costs_only_itself(folder):
    page = "<meta charset=shift_jis><p>東京".encode("cp932") + b"\x81 " + "大阪".encode("cp932")
    assert folder.note(page, "a.html").prose == "東京\ufffd 大阪"


def test_binary_data_is_named(folder):
    assert "not text" in folder.read(b"\x89PNG\0\0\0\rIHDR\0\0\1\0\0\0\1\0\x08", "a.html").refusal


@pytest.mark.parametrize("unclosed", ["<dt><a href=x>w</a>", "<p>w", "w<wbr> ", "<font>w ", "<div>w", "<ul><li>w"])
def test_tags_that_are_never_closed_cost_no_words(folder, unclosed):
    note = folder.note(f"<dl>{unclosed * 2000}<p>walrus", "a.html")
    assert note.prose.split() == ["w"] * 2000 + ["walrus"]


@pytest.mark.parametrize(
    ("html", "prose"),
    [
        ("The plumber<sup>1</sup> came.<sup>2, 3</sup>", "The plumber came."),
        ('It<sup><a href="#c"><span>[</span>4<span>]</span></a></sup> did<sup>*</sup> so', "It did so"),
        ('The 1<sup>st</sup> 10<sup>6</sup> m<sup>2</sup> of part <a href="#3">3</a>', "The 1st 10^6 m2 of part 3"),
    ],
)
def test_a_footnotes_mark_is_no_part_of_a_phrase_but_an_exponent_is(folder, html, prose):
    assert folder.note(html, "a.html").prose == prose


@pytest.mark.parametrize(("module", "limit"), [(elements, "MAX_ELEMENTS"), (elements, "MAX_NOTE_BYTES")])
def test_a_page_past_a_limit_is_named(folder, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 100)
    assert "the limit" in folder.read("<p>words" * 200, "a.html").refusal
