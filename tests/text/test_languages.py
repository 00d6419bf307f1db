import json
import random

import pytest

from notetui.text import languages


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "it", "nl", "pt", "ru", "ar"])
def test_a_look_up_agrees_with_the_whole_list(language):
    counts = json.loads(languages._word_list(language))
    words = list(counts)
    assert words == sorted(words, key=str.encode)
    for word in (words[0], words[-1], *random.Random(0).sample(words, 200)):
        for each in (word, word[:-1], f"{word}q"):
            assert languages.times_said(each, language) == counts.get(each, 0)


@pytest.mark.parametrize("word", ["", '"', "\n", ": 50", "\U0010ffff", "\ud800"])
def test_what_is_no_word_is_in_no_list(word):
    assert not languages.is_real(word, ["de", "a language without a list"])
