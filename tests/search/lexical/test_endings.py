"""Words in other languages, in one folder with English ones."""

import pytest

from notetui.text.languages import language_of

NOTES = {
    "de.md": "Die Hausratversicherung und die Gärten sind teuer, aber wir müssen zur Prüfung.",
    "de2.md": "Nach der Pruefung sind wir mit dem Zug gefahren.",
    "es.md": "Los niños compraron las manzanas en el mercado.",
    "ru.md": "Мы долго говорили о новой квартире.",
    "tr.md": "Dün bahçedeki ağaçları suladım ve eve döndüm.",
    "ar.md": "وصلت الرسالة إلى المكتب أمس",
    "hi.md": "हमने बाज़ार से किताबें खरीदीं",
    "fa.md": "این \u06a9ل\u06cc\u062f خانه است",
    "zh.md": "我们明天去火车\n站接朋友。",
    "ja.md": "駅の ｶﾒﾗ 屋で会う。",
    "en.md": "The wardrobe is by the door, and the plant is dying.",
    "pl.md": "Nie mam czasu dla kota, ale jest 1402 powodów.",
    "list.md": "Zahnarzttermin verschieben",
    "land.md": "We own some land.",
    "nl.md": "Ik ga met de trein naar het buitenland en niet naar andere landen.",
    "ward.md": "She is on the ward.",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, vectors=True)


@pytest.mark.parametrize("literal", [False, True])
@pytest.mark.parametrize(
    ("query", "note", "word"),
    [
        ("Versicherung", "de.md", "Hausratversicherung"),
        ("manzana", "es.md", "manzanas"),
        ("comprar", "es.md", "compraron"),
        ("квартира", "ru.md", "квартире"),
        ("ağaç", "tr.md", "ağaçları"),
        ("رسالة", "ar.md", "الرسالة"),
        ("किताब", "hi.md", "किताबें"),
        ("\u0643ل\u064a\u062f", "fa.md", "\u06a9ل\u06cc\u062f"),
        ("カメラ", "ja.md", "ｶﾒﾗ"),
        ("kot", "pl.md", "kota"),
        ("Arzttermin", "list.md", "Zahnarzttermin"),
        ("\u06f1\u06f4\u06f0\u06f2", "pl.md", "1402"),
        ("die", "en.md", "dying"),
    ],
)
def test_another_form_of_a_word_is_found_and_marked(library, ask, query, note, word, literal):
    [hit] = [hit for hit in ask(library, query, literal=literal).hits if hit.path == note]
    assert [hit.snippet[start:end] for start, end in hit.highlights] == [word]


def test_an_ending_is_shown_as_a_guess(library, ask):
    page = ask(library, "квартира")
    assert "квартира as квартире" in page.understood
    assert (list(page.top.components.fields), page.warnings) == (["ending"], [])


def test_english_words_are_not_looked_for_inside_others(library, ask):
    assert ask(library, "robe").ids == []
    assert ask(library, "ward").ids == ["ward.md"]


def test_a_word_of_the_english_notes_takes_endings_in_the_others_but_is_not_looked_for_inside_their_words(library, ask):
    assert ask(library, "land").understood == "rank by land · taking land as landen"


def test_an_umlaut_may_be_spelt_out(library, ask):
    assert ask(library, "Prüfung").ids == ["de.md", "de2.md"]
    assert ask(library, "Pruefung").ids == ["de2.md", "de.md"]


def test_a_line_may_be_wrapped_inside_a_chinese_word(library, ask):
    assert ask(library, '"火车站"').ids == ["zh.md"]


def test_vectors_of_a_language_that_the_model_lacks_count_for_little_and_a_warning_names_a_model(library, ask):
    page = ask(library, "новая квартира", "hybrid")
    assert page.top.path == "ru.md"
    assert (
        page.top.components.shares["vector"] < 0.06 < ask(library, "cupboard", "hybrid").top.components.shares["vector"]
    )
    assert any("notetui model use multilingual" in warning for warning in page.warnings)


def test_an_english_folder_gets_no_such_warning(sample, ask):
    assert ask(sample, "sourdough loaf", "hybrid").warnings == []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (NOTES["de2.md"], "de"),
        (NOTES["es.md"], "es"),
        (NOTES["ru.md"], "ru"),
        (NOTES["zh.md"], "other"),
        ("We met at the café in Zürich to talk about the plan.", "en"),
        ("import os\nfor la in os.listdir(path): print(la)", "en"),
        ("Gloves, boots, hat", "en"),
    ],
)
def test_a_note_is_english_unless_it_shows_otherwise(text, language):
    assert language_of(text) == language
