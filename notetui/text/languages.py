"""What a search knows of languages: English's stop words, which language a note is in, and which words are real.

A general detector takes code and lists for some language or other. Here a note is English unless it shows otherwise:
by its alphabet, or by having more of another language's commonest words than of English's.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from itertools import filterfalse
from pathlib import Path

_FOLDED = """
a about above after again against all also am an and any are as at be because been before being below between both but
by can cant could did didnt do does doesnt doing dont during each for from had has have having he her here hers him
his how i if im in into is isnt it its ive just me might must my no nor not of on or our ours shall she should so some
such than that the their theirs them then there these they this those through to too until very was wasnt we were what
when where which while who whom whose why will with wont would you your yours
"""
STOP_WORDS = frozenset(_FOLDED.split())
"""They say nothing of a subject. They are indexed, so phrases keep them, but a query's are not scored."""

ALSO_NAMES = frozenset(("Will", "Can"))
"""With its capital, each is a term of its own too."""

ENGLISH = "en"
OTHER = "other"
"""Not English, and none of the languages below."""

UNINFLECTED = "vi"
"""Vietnamese words have no endings, and those that look alike have nothing to do with each other."""

_COMMONEST = {
    "cs": "se na je že ve to ale jako pro jsem jsou byl byla také který nebo jak už",
    "da": "og det er til på af av med den ikke som har jeg der et vi fra kan skal",
    "de": "der die das und ist nicht ein eine mit den dem von zu auf für ich wir sich auch im bei nach oder wird sind",
    "es": "el la los las de que en un una es por con para del se al como pero más su está",
    "fi": "ja ei että oli se hän mutta kun niin myös ovat tai kuin joka sen olen",
    "fr": "le la les de des du et est un une que qui dans pour pas sur avec au ce il je nous vous sont",
    "hu": "az és hogy nem egy meg de van volt csak már vagy még mint ez",
    "id": "yang dan di dengan untuk ini itu tidak dari ke pada saya akan adalah juga",
    "it": "il la di che è un una per non con del della sono le gli nel alla anche più ho",
    "nl": "de het een en van dat niet op te met voor zijn ik je er aan ook maar naar",
    "pl": "się nie na że jest jak ale po od za przez dla czy tak oraz jestem",
    "pt": "de que os um uma da em não para com por mais dos das ao foi são na",
    "ro": "și în de la cu pe un din că este nu care mai pentru sunt au",
    "sv": "och att det är på som en av för med inte jag har till ett vi ska",
    "tr": "ve bir bu da de için ile çok ne ama gibi daha olarak var ben sonra değil",
    "vi": "và của là có không được trong một những các cho với này người đã",
}
_OWN = {language: frozenset(words.split()) - STOP_WORDS for language, words in _COMMONEST.items()}
_NOT_ENGLISH = frozenset().union(*_OWN.values())
_SCRIPTS = {"ru": re.compile("[а-я]{3}"), "ar": re.compile("[\u0627-\u064a]{3}")}
_BEYOND_ASCII = re.compile(r"[^\W\d_\x00-\x7f]")
_SAMPLE = 1200
_LEAST_SHARE = 0.1


def language_of(prose: str) -> str:
    """By its opening and its middle."""
    middle = max(len(prose) // 2, _SAMPLE)
    sample = f"{prose[:_SAMPLE]} {prose[middle : middle + _SAMPLE]}".lower()
    words = sample.split()
    common = list(filter(_NOT_ENGLISH.__contains__, words))
    evidence = len(common) if len(set(common)) > 1 else 0
    if not sample.isascii():
        # Chinese and Thai put no spaces between their words, so a long run counts as several.
        evidence += sum(1 + len(word) // 12 for word in filterfalse(str.isascii, words) if _BEYOND_ASCII.search(word))
    if evidence <= _LEAST_SHARE * len(words) or evidence <= sum(word in STOP_WORDS for word in words):
        return ENGLISH
    if script := next((language for language, letters in _SCRIPTS.items() if letters.search(sample)), None):
        return script
    return max(_OWN, key=lambda language: sum(word in _OWN[language] for word in common)) if common else OTHER


def is_real(word: str, languages: Iterable[str] = ()) -> bool:
    """In English or in one of these languages. `word` is in lower case, with its accents."""
    return any(times_said(word, language) for language in (ENGLISH, *languages))


def times_said(word: str, language: str = ENGLISH) -> int:
    """How often a word is said, in the film subtitles that the list was made from."""
    lines, wanted = _word_list(language), word.encode("utf-8", "replace")

    def entry(offset: int) -> list[bytes]:
        """The line `"word": 50,` that holds the offset, split at its quotes."""
        return lines[lines.rfind(b"\n", 0, offset) + 1 : lines.find(b"\n", offset)].split(b'"')

    offsets = range(lines.find(b'"') + 1, lines.rfind(b'"'))
    at = bisect_left(offsets, wanted, key=lambda offset: entry(offset)[1])
    return int(found[-1].strip(b": ,\r")) if at < len(offsets) and (found := entry(offsets[at]))[1] == wanted else 0


@cache
def _word_list(language: str) -> bytes:
    """pyspellchecker's list, as sorted lines of JSON. Loading them would take ten times the time and memory."""
    import gzip
    from importlib.util import find_spec

    package = find_spec("spellchecker")
    assert package and package.origin
    file = Path(package.origin).with_name("resources") / f"{language}.json.gz"
    return gzip.decompress(file.read_bytes()) if language == ENGLISH or file.exists() else b""
