"""The row for each reader: how its processor time and its memory grow from a usual file to one ten times as large."""

import io
import json
import re
import tarfile
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from benchmark import sets, targets, transcripts
from benchmark.bench import Bench
from benchmark.figures import MB, Figure
from notetui import sources
from notetui.errors import NotetuiError

_USUAL = 300
"""Sections of about 270 bytes. Ten times as many keep reStructuredText and AsciiDoc under their limit of 1 MB."""
_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_OFFICE = 'xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:t="urn:text"'

Sections = list[tuple[str, str]]
"""A heading and a paragraph each."""


def readers(bench: Bench) -> Iterator[Figure]:
    """Memory is what Python allocates, which leaves out lxml's trees and the Markdown parser's own."""
    words = re.findall(
        "[a-z]+", " ".join(note.prose[:2000].lower() for note in islice(sets.read(bench.set.notes), 500))
    )
    supply, usual = cycle(words), max(_USUAL * bench.samples**2 // 200**2, 1)
    sections = [(" ".join(islice(supply, 3)), " ".join(islice(supply, 35))) for _ in range(10 * usual)]
    for name, content_of in FILES.items():
        file = bench.scratch / name
        (seconds, peak), (long_seconds, long_peak) = (_cost(file, content_of(sections[:n])) for n in (usual, None))
        what = f"{name}, {file.stat().st_size / MB:.2f} MB"
        for figure, tenth in (
            (Figure(f"{what}: processor time", "ms", long_seconds * 1000), seconds * 1000),
            (Figure(f"{what}: memory", "MB", long_peak / MB), peak / MB),
        ):
            yield figure.over(Figure("", "", tenth), "a tenth").held_to("ratio", targets.TENFOLD_OF_USUAL)


def _cost(file: Path, content: str | bytes) -> tuple[float, int]:
    size = file.write_bytes(content.encode() if isinstance(content, str) else content)

    def seconds() -> float:
        source, start = sources.Source(file.parent, file.name, size, 0), time.process_time()
        if not sum(1 for _ in sources.read(source)) or source.problems:
            raise NotetuiError(f"The benchmark's {file.name} was not read whole: {source.problems}")
        return time.process_time() - start

    least = min(seconds(), seconds())
    tracemalloc.start()
    try:
        seconds()
        return least, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _each(pattern: str, before: str = "", after: str = "") -> Callable[[Sections], str]:
    """In the pattern, {0} is a number, {1} a heading and {2} a paragraph."""
    return lambda sections: before + "".join(pattern.format(n, *each) for n, each in enumerate(sections)) + after


def _zip(members: Iterable[tuple[str, str]]) -> bytes:
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, text in members:
            archive.writestr(name, text)
    return data.getvalue()


_markdown = _each("## {1}\n\n{2} **bold** [[Note {0}]] #tag\n\n- [ ] task\n- item\n\n")
_html = _each('<h2>{1}</h2><p>{2} <b>bold</b> <a href="{0}.html">link</a><ul><li>item</ul><table><td>a<td>b</table>')
_word = _each(
    '<w:p><w:pPr><w:pStyle w:val="Heading2"/></w:pPr><w:r><w:t>{1}</w:t></w:r></w:p>'
    "<w:p><w:r><w:t>{2}</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>bold</w:t></w:r></w:p>",
    f"<w:document {_WORD}><w:body>",
    "</w:body></w:document>",
)
_office = _each("<t:h>{1}</t:h><t:p>{2} <t:span>bold</t:span></t:p>", f"<o:c {_OFFICE}><o:body>", "</o:body></o:c>")


def _book(sections: Sections) -> bytes:
    chapters = [(f"{n}.html", _html(sections[n : n + 20])) for n in range(0, len(sections), 20)]
    spine = "".join(f'<item id="{name}" href="{name}"/><itemref idref="{name}"/>' for name, _ in chapters)
    container = '<container><rootfile full-path="a.opf"/></container>'
    return _zip([("META-INF/container.xml", container), ("a.opf", f"<package>{spine}</package>"), *chapters])


def _pdf(sections: Sections) -> bytes:
    from pypdf import PdfWriter
    from pypdf.generic import ContentStream, DecodedStreamObject, DictionaryObject, NameObject

    def dictionary(**entries: object) -> DictionaryObject:
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, font = PdfWriter(), dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for n in range(0, len(sections), 10):
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        stream.set_data(_each("({1}) ' ({2}) ' ", "BT /F 9 Tf 12 TL 9 780 Td ", "ET")(sections[n : n + 10]).encode())
        page.replace_contents(ContentStream(stream, writer))
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
    writer.write(data := io.BytesIO())
    return data.getvalue()


def _chatgpt(sections: Sections) -> str:
    def node(n: int, words: str) -> dict[str, object]:
        return {"parent": str(n - 1), "message": {"author": {"role": "user"}, "content": {"parts": [words]}}}

    mappings = ({str(n): node(n, words) for n, words in enumerate(section)} for section in sections)
    return json.dumps([{"id": str(n), "current_node": "1", "mapping": mapping} for n, mapping in enumerate(mappings)])


def _claude(sections: Sections) -> str:
    """One long chat, where ChatGPT's are many and short."""
    messages = [{"uuid": f"m{n}", "sender": "human", "text": words} for n, (_, words) in enumerate(sections)]
    return json.dumps([{"uuid": "c", "name": "Long", "chat_messages": messages}])


def _keep(sections: Sections) -> bytes:
    notes = ({"title": title, "textContent": words, "userEditedTimestampUsec": 10**15} for title, words in sections)
    return _zip((f"Keep/{n}.json", json.dumps(note)) for n, note in enumerate(notes))


def _joplin(sections: Sections) -> bytes:
    items = {"f" * 32: "a tag\n\ntype_: 5"}
    for n, (title, words) in enumerate(sections):
        items[f"a{n:031}"] = f"{title}\n\n{words}\n\ntype_: 1"
        items[f"b{n:031}"] = f"note_id: a{n:031}\ntag_id: {'f' * 32}\ntype_: 6"
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for id, text in items.items():
            (member := tarfile.TarInfo(f"{id}.md")).size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


FILES: dict[str, Callable[[Sections], str | bytes]] = {
    "a.md": _markdown,
    "a.txt": _each("{1}\n\n{2}\n\n- [ ] task\n- item\n\n"),
    "a.org": _each("** TODO {1} :tag:\n{2} *bold* [[file:{0}.org][link]]\n- [ ] task\n"),
    "a.rst": _each("{1} {0}\n" + "=" * 60 + "\n\n{2} **bold**\n\n"),
    "a.adoc": _each("== {1}\n\n{2} *bold* xref:{0}.adoc[link]\n\n* [ ] task\n\n"),
    "a.csv": _each('{0},{1},"{2}"\n', "number,name,text\n"),
    "a.eml": _each("{1}\n\n> {2}\n\n", "Subject: Long\n\n"),
    "a.html": _html,
    "a.docx": lambda sections: _zip([("word/document.xml", _word(sections))]),
    "a.odt": lambda sections: _zip([("content.xml", _office(sections))]),
    "a.epub": _book,
    "a.pdf": _pdf,
    "a.ipynb": _each('{{"cell_type": "markdown", "source": "## {1}"}}, {{"source": "{2}"}}, ', '{"cells": [', "{}]}"),
    "a.canvas": _each('{{"type": "text", "text": "{2}", "x": 0, "y": {0}}}, ', '{"nodes": [', "{}]}"),
    "a.enex": _each(
        "<note><title>{1} {0}</title><content><![CDATA[<en-note>{2}</en-note>]]></content></note>",
        "<en-export>",
        "</en-export>",
    ),
    "conv_1.json": _each("User: {1}\\n\\nAssistant: {2}\\n\\n", '{"id": "conv_1", "content": "', '"}'),
    "chatgpt.json": _chatgpt,
    "claude.json": _claude,
    "claude-code.jsonl": lambda sections: "".join(transcripts.claude_code(sections, "ok")),
    "codex.jsonl": lambda sections: "".join(transcripts.codex(sections, "ok")),
    "gemini.jsonl": lambda sections: "".join(transcripts.gemini(sections, "ok")),
    "notes.zip": lambda sections: _zip((f"{n}.md", _markdown([each])) for n, each in enumerate(sections)),
    "keep.zip": _keep,
    "joplin.jex": _joplin,
}
