"""Word, OpenDocument and EPUB files, which are all zips of XML."""

from datetime import datetime

import pytest

from notetui.sources.documents import package, word

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:m="urn:math"'
OFFICE = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("o", "t", "s", "x")) + ' xmlns:dc="http://purl.org/dc/"'


def run(words, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def styled(style, words):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run(words)}</w:p>'


def docx(body, prologue=""):
    return {"word/document.xml": f"{prologue}<w:document {WORD}><w:body>{body}</w:body></w:document>"}


def odt(body, styles="", prologue=""):
    return {
        "content.xml": f"{prologue}<o:content {OFFICE}>{styles}<o:body><o:text>{body}</o:text></o:body></o:content>"
    }


def epub(chapters, metadata="", prologue=""):
    items = "".join(f'<item id="{name}" href="{name.replace(" ", "%20")}"/>' for name in sorted(chapters))
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    return {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": f"{prologue}<package>{metadata}{items}{spine}</package>",
    } | {f"book/{name}": html for name, html in chapters.items() if html}


KINDS = {
    "a.docx": lambda words, prologue="": docx(f"<w:p>{run(words)}</w:p>", prologue),
    "a.odt": lambda words, prologue="": odt(f"<t:p>{words}</t:p>", prologue=prologue),
    "a.epub": lambda words, prologue="": epub({"1.html": "<p>text"}, f"<title>{words}</title>", prologue),
}


def test_a_word_file_has_its_blocks_with_split_words_whole(folder, zip_of, outline, marked):
    cells = "".join(f"<w:tc><w:p>{run(words)}</w:p></w:tc>" for words in ("vole", "12"))
    body = (
        styled("Heading2", "Diet")
        + f"<w:p>{run('The marmo')}<w:proofErr/>{run('set ')}{run('ate', '<w:b/>')}<w:del>{run(' not')}</w:del></w:p>"
        + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl><w:p>{run('☒ feed it')}</w:p>"
    )
    note = folder.note(zip_of(docx(body)), "Zoo.docx")
    assert outline(note) == ["heading2 Diet", "paragraph The marmoset ate", "table vole\t12", "task1[x] feed it"]
    assert (note.title, note.format, marked(note)) == ("Zoo", "document", [("strong", "ate")])


def test_words_in_fields_equations_footnotes_and_headers_are_read(folder, zip_of, outline):
    body = (
        f"<w:p><w:fldSimple>{run('Figure ')}</w:fldSimple><m:oMath><m:r><m:t>mass</m:t></m:r></m:oMath>"
        '<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    )
    margin = f"<w:hdr {WORD}><w:p>{run('Confi')}{run('dential')}</w:p><w:p>{run('7')}</w:p></w:hdr>"
    parts = docx(body) | {"word/header1.xml": margin, "word/footer1.xml": margin}
    parts["word/footnotes.xml"] = f'<w:n {WORD}><w:footnote w:id="2"><w:p>{run("Lampreys")}</w:p></w:footnote></w:n>'
    note = folder.note(zip_of(parts), "a.docx")
    assert outline(note) == ["paragraph Figure mass", "item1[1.] Lampreys", "paragraph Confidential"]


@pytest.mark.parametrize(("declared", "title"), [("Survey", "Survey"), ("Word Document", "Opening")])
def test_a_word_file_has_its_title_date_and_keywords(folder, zip_of, declared, title):
    core = f"<c><title>{declared}</title><created>2024-05-06T10:00:00Z</created><keywords>a; b c</keywords></c>"
    note = folder.note(zip_of(docx(styled("Heading1", "Opening")) | {"docProps/core.xml": core}), "a.docx")
    assert (note.title, note.date, note.tags) == (title, datetime(2024, 5, 6, 10), ("a", "b c"))


def test_an_opendocument_file_has_its_blocks(folder, zip_of, outline, marked):
    styles = (
        '<s:style s:name="P1" s:parent-style-name="Preformatted_20_Text"/>'
        '<s:style s:name="T1"><s:text-properties x:font-weight="bold"/></s:style>'
        '<t:list-style s:name="L"><t:list-level-style-number t:level="1"/></t:list-style>'
    )
    body = (
        '<t:tracked-changes><t:p>deleted</t:p></t:tracked-changes><t:h t:outline-level="2">Diet</t:h>'
        '<t:p>pan<t:span t:style-name="T1">golin</t:span><t:s/><t:a x:href="https://example.org">map</t:a>'
        "<t:note><t:note-citation>i</t:note-citation><t:note-body><t:p>Ants</t:p></t:note-body></t:note></t:p>"
        '<t:list t:style-name="L"><t:list-item><t:p>a</t:p><t:list><t:list-item><t:p>b</t:p></t:list-item></t:list>'
        '</t:list-item></t:list><t:p t:style-name="P1">if a:</t:p><t:p t:style-name="P1"><t:s t:c="2"/>b</t:p>'
        '<t:p t:style-name="Quotations">wise <x:object x:href="./F/"/></t:p>'
        "<t:table><t:table-row><t:table-cell><t:p>c</t:p></t:table-cell><t:table-cell><t:p>d</t:p></t:table-cell>"
        "</t:table-row></t:table>"
    )
    header = f"<o:styles {OFFICE}><s:master-page><s:header><t:p>Draft</t:p></s:header></s:master-page></o:styles>"
    parts = odt(body, styles) | {"styles.xml": header, "F/content.xml": "<math><mi>x</mi></math>"}
    note = folder.note(zip_of(parts), "a.odt")
    assert outline(note) == [
        *("heading2 Diet", "paragraph pangolin map", "item1[1.] a", "item2[-] b", "code if a:\n  b"),
        *("quote wise x", "table c\td", "item1[1.] Ants", "paragraph Draft"),
    ]
    assert marked(note) == [("strong", "golin"), ("link", "map")]


def test_an_opendocument_file_has_its_title_date_and_keywords(folder, zip_of):
    meta = "<m><title>Letter</title><creation-date>2024-05-06T10:00:00</creation-date><keyword>post</keyword></m>"
    note = folder.note(zip_of(odt("") | {"meta.xml": meta}), "a.odt")
    assert (note.title, note.date, note.tags) == ("Letter", datetime(2024, 5, 6, 10), ("post",))


def test_a_book_is_its_chapters_in_the_order_of_its_spine(folder, zip_of, outline):
    chapters = {"z one.xhtml": '<h2>One</h2><p>See&nbsp;<a href="a.xhtml">on</a></p>', "a.xhtml": "<h2>Two</h2>"}
    about = "<title>Rivers</title><date>0101-01-01</date><subject>Nature, wild</subject><creator>Ada</creator>"
    note = folder.note(zip_of(epub(chapters, about)), "a.epub")
    assert (outline(note), note.links) == (["heading2 One", "paragraph See on", "heading2 Two"], ())
    assert (note.title, note.date, note.tags) == ("Rivers", folder.modified, ("Nature, wild",))


def test_a_missing_chapter_is_named_and_the_rest_are_read(folder, zip_of):
    reading = folder.read(zip_of(epub({"1.html": None, "2.html": "<p>end"})), "a.epub")
    assert (reading.note.prose, reading.warning) == ("end", "its chapter 'book/1.html' is missing")


def test_a_locked_file_is_named(folder, zip_of):
    def encrypting(name):
        return epub({"1.html": "<p>a"}) | {"META-INF/encryption.xml": f'<e><CipherReference URI="{name}"/></e>'}

    assert "DRM" in folder.read(zip_of(encrypting("book/1.html")), "a.epub").refusal
    assert folder.note(zip_of(encrypting("book/font.otf")), "a.epub").prose == "a"
    assert "password" in folder.read(zip_of({"META-INF/manifest.xml": "<m><encryption-data/></m>"}), "a.odt").refusal
    assert "password" in folder.read(b"\xd0\xcf\x11\xe0\xa1\xb1", "a.docx").refusal


@pytest.mark.parametrize("name", KINDS)
def test_a_damaged_file_is_named(folder, zip_of, name):
    assert "cut short or damaged" in folder.read(zip_of(KINDS[name]("words"))[:-30], name).refusal
    assert "damaged" in folder.read(zip_of(KINDS[name]("<open>")), name).refusal
    assert "too deep" in folder.read(zip_of(KINDS[name]("<a>" * 5000 + "</a>" * 5000)), name).refusal
    assert folder.read(zip_of({"other": ""}), name).refusal.startswith(("not a Word", "damaged: its part"))


@pytest.mark.parametrize("name", KINDS)
def test_entities_are_never_expanded_or_fetched(folder, zip_of, name):
    folder.write("other.txt", "private")
    for entity in ('"ha ha"', f'SYSTEM "{(folder.root / "other.txt").as_uri()}"'):
        parts = KINDS[name]("&e;", f"<!DOCTYPE d [<!ENTITY e {entity}>]>")
        assert "declares entities" in folder.read(zip_of(parts), name).refusal


@pytest.mark.parametrize(
    ("module", "limit"), [(package, "MAX_UNPACKED"), (package, "MAX_MARKS"), (word, "MAX_ELEMENTS")]
)
def test_a_file_past_a_limit_is_named_but_its_pictures_do_not_count(folder, zip_of, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1000)
    assert "the limit" in folder.read(zip_of(docx("<w:p/>" * 2000)), "a.docx").refusal
    assert folder.note(zip_of(KINDS["a.docx"]("a") | {"word/media/a.png": "<" * 9000}), "a.docx").prose == "a"


def test_a_drop_cap_is_the_first_letter_of_its_word(folder, zip_of):
    cap = f'<w:p><w:pPr><w:framePr w:dropCap="drop" w:lines="3"/></w:pPr>{run("M")}</w:p>'
    assert folder.note(zip_of(docx(cap + styled("Body", "armosets eat"))), "a.docx").prose == "Marmosets eat"


@pytest.mark.parametrize(
    "dead",
    [
        *(f'<w:r><w:{kind}Reference w:id="9"/></w:r>' for kind in ("footnote", "endnote", "comment")),
        '<w:hyperlink r:id="rId9"/>',
        '<w:r><w:pict><v:shape><v:imagedata r:id="rId9"/></v:shape></w:pict></w:r>',
        '<w:r><w:drawing><wp:inline><a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:embed="rId9"/>'
        "</pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>",
        '<w:pPr><w:pStyle w:val="Gone"/><w:numPr><w:ilvl w:val="0"/><w:numId w:val="9"/></w:numPr></w:pPr>',
        '<w:r><w:fldChar w:fldCharType="separate"/></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>',
    ],
)
def test_a_reference_that_leads_nowhere_costs_no_words(folder, zip_of, dead):
    drawing = "http://schemas.openxmlformats.org/drawingml/2006"
    names = (
        'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
        ' xmlns:v="urn:schemas-microsoft-com:vml"'
        f' xmlns:wp="{drawing}/wordprocessingDrawing" xmlns:a="{drawing}/main" xmlns:pic="{drawing}/picture"'
    )
    body = f"<w:p {names}>{run('Still ')}{dead}{run('here')}</w:p>"
    assert folder.note(zip_of(docx(body)), "a.docx").prose == "Still here"


def test_nor_does_a_list_whose_style_is_gone(folder, zip_of):
    lists = '<w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="Gone"/></w:abstractNum>'
    lists += '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    body = f'<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>{run("Here")}</w:p>'
    parts = docx(body) | {"word/numbering.xml": f"<w:numbering {WORD}>{lists}</w:numbering>"}
    assert folder.note(zip_of(parts), "a.docx").prose == "Here"
