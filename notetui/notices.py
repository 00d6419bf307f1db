"""What the user should be told beside an answer. Code looks at a notice's kind, never at its words."""

from typing import Literal, NamedTuple

NoticeKind = Literal[
    "advice",  # the query is valid, but may not say what was meant
    "guess",  # a word was read as another
    "text_only",  # the vector side is off, so hybrid is the text ranking
    "not_reranked",
    "exact_scan",  # hnswlib can't be loaded
    "partial",  # vectors or terms are still to be made
    "waiting",  # for another writer; of no interest once the work is done
    "indexing",  # a repair, a conversion or a failure
]


class Notice(NamedTuple):
    text: str
    kind: NoticeKind = "indexing"
    needs_indexing: bool = False
    """Whether `notetui index` is the remedy. A front end that indexes by itself shows `text` alone."""

    def __str__(self) -> str:
        return f"{self.text} Run `notetui index`." if self.needs_indexing else self.text
