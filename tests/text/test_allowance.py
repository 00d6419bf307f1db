"""A note with more different terms than tantivy can hold in the memory that is allowed."""

import os
import random

import pytest

from notetui.store import documents
from notetui.text.allowance import Allowance
from notetui.text.analyzer import Analysis, analyze

MOST = 3000
LOG = "".join(f"GET /items/x{n:04}?page={n % 9} getItem{n} 200\n" for n in range(300))
IDS = "".join(f"job x{n:04}\n" for n in range(2000))
CHINESE = "".join(random.Random(0).choices([chr(0x4E00 + n) for n in range(200)], k=6000))


@pytest.fixture(autouse=True)
def _small_limit(monkeypatch):
    monkeypatch.setattr(documents, "MOST_TERMS", MOST)
    monkeypatch.setattr(documents, "_BIG", 1000)


def joined(pieces):
    return Analysis(*(" ".join(filter(None, column)) for column in zip(*pieces, strict=True)))


def warned(library):
    return [each.path for each in library.status().problems if "too many different words" in each.reason]


@pytest.mark.parametrize("text", [LOG, IDS, CHINESE, " ".join(f"{word}{word[::-1]}é" for word in IDS.split())])
def test_the_terms_stay_within_the_allowance_and_keep_their_places(text):
    allowance, whole = Allowance(MOST), analyze(text)
    fitted = joined(allowance.analyze(text))
    terms, parts, words, joints = (len(set(column.split())) for column in fitted[:4])
    assert (allowance.is_spent, 2 * terms + words + 2 * parts + joints <= MOST + 4) == (True, True)
    assert all(kept in (term, "_") for kept, term in zip(fitted.terms.split(), whole.terms.split(), strict=True))


def test_a_long_note_of_ordinary_words_loses_nothing():
    allowance, text = Allowance(MOST), "Call getUserMedia from src/app.py, and then wait. " * 5000
    fitted, whole = joined(allowance.analyze(text)), analyze(text)
    assert (allowance.is_spent, fitted.terms, fitted.parts) == (False, whole.terms, whole.parts)
    assert set(fitted.joints.split()) == set(whole.joints.split())


@pytest.mark.parametrize("query", ["items/x0299?page=2", '"items/x0299?page=2"', "+items/x0299", "x0299"])
def test_an_identifier_whose_joints_were_left_out_is_still_found(make_library, ask, query):
    page = ask(make_library({"log.md": LOG, "other.md": "Some items on a page."}), query)
    assert (page.top.id, page.top.line, page.warnings) == ("log.md", 300, [])


def test_only_a_note_that_was_cut_is_matched_by_the_words_alone(make_library, ask):
    library = make_library({"log.md": LOG, "other.md": "The items x0299 page 2."})
    assert ask(library, "+items/x0299").ids == ["log.md"]


def test_chinese_whose_pairs_were_left_out_is_still_found(make_library, ask):
    page = ask(make_library({"zh.md": f"{CHINESE}\n\n木琴很好。", "other.md": "木，琴。"}), "木琴")
    assert (page.ids, page.top.line, page.warnings) == (["zh.md"], 3, [])


def test_ids_do_not_crowd_out_a_word_at_the_end_and_no_phrase_closes_over_one(make_library, ask):
    library = make_library({"ids.md": f"{IDS}timeout x9999 reached"})
    assert ask(library, "timeout").ids == ["ids.md"]
    assert ask(library, '"timeout reached"').ids == []


def test_the_warning_stays_until_the_note_is_within_the_limit(make_library, tmp_path):
    library, file = make_library({"ids.md": IDS, "short.md": "x1"}), tmp_path / "notes" / "ids.md"
    assert warned(library) == ["ids.md"]
    file.write_text(f"---\ndate: 2020-01-01\n---\n{IDS}")
    library.sync(vectors=False)
    os.utime(file, (2e9, 2e9))
    library.sync(vectors=False)
    assert warned(library) == ["ids.md"]
    file.write_text("x1 " * 2000)
    library.sync(vectors=False)
    assert warned(library) == []
