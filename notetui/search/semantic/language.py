"""Notes in a language that the model doesn't know. Their vectors then say little of their meaning."""

import re

from notetui.notices import Notice
from notetui.store import vocabulary
from notetui.store.text import TextIndex

_ENGLISH_MODELS = re.compile(
    r"all-(?:minilm|mpnet)|multi-qa-|(?<!multilingual-)e5-\w+-v2|-en(?:glish)?\b|mxbai|nomic-embed-text(?!-v2)",
    re.IGNORECASE,
)


def knows_only_english(model: str) -> bool:
    """A model's files don't say, so this goes by the names of the common ones."""
    return bool(_ENGLISH_MODELS.search(model.rstrip("/\\").rpartition("/")[2]))


def notices(text: TextIndex, model: str) -> list[Notice]:
    if 2 * sum(vocabulary.languages(text.notes).values()) <= text.notes.size or not knows_only_english(model):
        return []
    remedy = "To search them by meaning, run `notetui model use multilingual`."
    return [Notice(f"Most of the notes are not in English, which is all that the model knows. {remedy}", "advice")]
