"""What an assistant can ask. Each method's docstring is what it is told of the tool."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, cleandoc, signature
from typing import Any

from msgspec.structs import replace

from notetui.errors import NoIndexError, NotetuiError
from notetui.library import Library
from notetui.library.lookup import note_and_part
from notetui.mcp import replies
from notetui.mcp.replies import MOST_CHARACTERS, MOST_TOKENS, Reply, as_json, compact, tokens
from notetui.query import OPERATORS, filter_flag, filter_text
from notetui.rendering import parts
from notetui.search.passages import BETWEEN, BUDGET, LEAST_BUDGET, Passages, share_budget
from notetui.search.related import Unsaved
from notetui.search.results import Request, mode_named, sort_named
from notetui.text.display import printable

_Tool = Callable[..., Reply | str]
_Filter = str | list[str] | None

_FILTERS = ("tag", "kind", "type", "path", "platform", "after", "before", "on", "modified")
_MOST_QUERIES = 10
_FRAME = 90
"""Characters for the line that names a query, and for saying that it has no passage."""
_MOST_HITS = 50
_LINES, _MOST_LINES = 200, 1000
_MOST_PROBLEMS = 20
_MOST_WARNED = 2000
_QUERIES = f"""

A query is best a plain question or a few words. A time among them (last week, in March) lifts the notes of that time.
It also takes "a phrase", +required, -excluded, AND, OR, NOT, wild*cards, title:word, [property:value], and these:
{"; ".join(f"{each.example} ({each.meaning})" for each in OPERATORS)}.

In a filter a list or a comma means any of, and describe_notes has the values that exist. kind is note, observation,
relation or task; type is the note's own, such as conversation. after, before, on (the note's date) and modified
(changed since) take 2025-06-01, 2025-06, 7d, monday or last-month."""


def _taking_filters(tool: _Tool) -> _Tool:
    """The tool with an argument for each filter in place of its first, which gets them as they would be typed."""

    @wraps(tool)
    def call(**given: Any) -> Reply | str:
        values = {name: given.pop(name, None) or [] for name in _FILTERS}
        typed = (filter_flag(n, each) if isinstance(each, str) else filter_text(n, each) for n, each in values.items())
        return tool(" ".join(filter(None, typed)), **given)

    _, *own = signature(tool).parameters.values()
    filters = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=_Filter) for name in _FILTERS]
    vars(call)["__signature__"] = signature(tool).replace(parameters=[*own, *filters])
    call.__doc__ = cleandoc(tool.__doc__ or "") + _QUERIES
    return call


class Tools:
    def __init__(self, library: Library, warnings: Callable[[], list[str]]) -> None:
        """`warnings` gives what indexing has to say."""
        self._library = library
        self._warnings = warnings

    @property
    def offered(self) -> list[_Tool]:
        return [
            _taking_filters(self.find_passages),
            _taking_filters(self.search_notes),
            self.read_note,
            self.related_notes,
            self.describe_notes,
            self.index_status,
        ]

    def find_passages(
        self, filters: str, query: str = "", queries: list[str] | None = None, budget: int = BUDGET
    ) -> str:
        """Start here to answer a question from the user's notes. Gives the passages that best answer it, whole.

        They come best first, within `budget` characters in all. Each stands under a line that begins with its note's
        id and its lines, as id:first-last. Cite that, or give it to read_note to see more. If nothing in the notes
        answers, the reply says so: then tell the user, or try other words. Several `queries`, such as the parts of a
        question or other words for it, share the budget, and no passage is given twice.
        """
        asked = list(dict.fromkeys(filter(str.strip, [query, *(queries or ())]))) or [""] * bool(filters)
        if not 1 <= len(asked) <= _MOST_QUERIES:
            raise NotetuiError(f"Give a query, or up to {_MOST_QUERIES} queries.")
        if not (least := LEAST_BUDGET * len(asked)) <= budget <= MOST_CHARACTERS:
            raise NotetuiError(f"budget is from {LEAST_BUDGET} characters for each query to {MOST_CHARACTERS:,}.")
        requests = [Request(each, filters=filters, rerank=None) for each in asked]
        try:
            searches, view = list(map(self._library.search, requests)), requests[0].view
        except NoIndexError as error:
            raise NotetuiError(" ".join([error.notice().text, *self._warnings()])) from error
        notices = [*self._warnings(), *(str(each) for search in searches for each in search.answer(view).notices)]
        room = budget
        while True:
            warnings = "".join(f"Warning: {printable(each)}\n" for each in dict.fromkeys(notices))
            warnings = warnings if len(warnings) <= _MOST_WARNED else f"{warnings[:_MOST_WARNED]}…\n"
            # All but the passages comes out of the budget first.
            frame = len(warnings) + sum(len(each) + _FRAME for each in asked if asked[1:])
            reply = warnings + _under_queries(share_budget(searches, view, max(room - frame, least)))
            if (size := tokens(reply)) <= MOST_TOKENS or room <= least:
                return reply
            room = len(reply) * (MOST_TOKENS - replies.ROOM_FOR_WARNING) // size
            notices.append("The budget was lowered, as this text takes many tokens for its length.")

    def search_notes(
        self,
        filters: str,
        query: str = "",
        mode: str = "hybrid",
        page: int = 1,
        page_size: int = 10,
        sort: str = "relevance",
        only_matches: bool = False,
    ) -> Reply:
        """List the notes that fit a query, ranked, each with a snippet. To answer a question, use find_passages.

        mode is hybrid, text (words) or vector (meaning). sort is relevance, newest, oldest, modified, title or the name
        of a property; rating:desc reverses it. An empty query with a sort or a filter lists notes.
        Of the `total` rows, `matches` fit the query. The others have is_match false: they are merely the nearest, so
        don't count or cite them. only_matches drops them, and gives every match.
        """
        if page_size > _MOST_HITS:
            raise NotetuiError(f"page_size is {_MOST_HITS} at most. Ask for further pages.")
        request = Request(query, mode_named(mode), page, page_size, filters, sort_named(sort))
        found = self._library.page(replace(request, only_matches=only_matches))
        is_blank = not query.strip() and not filters and sort == "relevance"
        advice = ["The query is empty. To list notes, give a sort or a filter."] * is_blank
        advice += ["There are more matches than this ranking holds. only_matches gives all."] * found.more_matches
        kept = ("mode", "page", "total", "matches", "has_more", "verdict", "vector_coverage", "understood")
        return {
            **{name: getattr(found, name) for name in kept},
            "warnings": [*self._warnings(), *found.warnings, *advice],
            "hits": [compact(hit) for hit in found.hits],
        }

    def read_note(
        self,
        id: str,
        start_line: int | None = None,
        end_line: int | None = None,
        heading: str | None = None,
        outline: bool = False,
    ) -> Reply:
        """Read lines of a note, by its id, path, title or alias. Note#Heading and id:first-last name a part of it.

        Lines count from 1, and end_line is included; 200 by default. `heading` reads that section instead. `outline`
        gives the headings with their lines and no text, so ask for it first in a long note.
        """
        note, ranges = note_and_part(self._library.note, id, heading or None)
        count, warnings = parts.line_count(note), self._warnings()
        about = {"id": note.id, "title": note.title, "total_lines": count}
        if outline:
            return {**about, "outline": [each._asdict() for each in parts.outline(note, ranges)], "warnings": warnings}
        first, last = ranges[0] if ranges else (1, count)
        start = first if start_line is None else start_line
        if not 1 <= start <= count or (end_line is not None and end_line < start):
            raise NotetuiError(f"The note has lines 1 to {count:,}. Give a start_line and end_line among them.")
        if ranges[1:]:
            warnings.append(f"That heading is also at lines {', '.join(f'{a}-{b}' for a, b in ranges[1:])}.")
        last = last if start <= last and not end_line else count
        stop = min(end_line or (last if ranges else start + _LINES - 1), start + _MOST_LINES - 1, last)
        text = "\n".join(note.text.split("\n")[start - 1 : stop])
        room = MOST_TOKENS - tokens(as_json([about, warnings])) - replies.ROOM_FOR_WARNING
        if (fitting := replies.beginning(text, max(room, replies.ROOM_FOR_WARNING))) != text:
            whole, cut, _ = fitting.rpartition("\n")
            text = whole if cut else fitting
            stop = start + text.count("\n")
            warnings += [] if cut else [f"Line {stop} was cut at {len(text):,} characters."]
        lines = {"start_line": start, "end_line": stop, "has_more": stop < last}
        return {**about, **lines, "text": text, "warnings": warnings}

    def related_notes(self, id: str = "", limit: int = 10, text: str = "") -> Reply:
        """The notes that are like this one, that it links to, that link to it, and that mention it without a link.

        Gives `limit` of each. id is a note's id, path, title or alias. For a draft that is no note yet, give its `text`
        instead. `suggested` has the ids of the similar notes that are not linked yet.
        """
        if not 1 <= limit <= _MOST_HITS or bool(id) == bool(text):
            raise NotetuiError(f"Give an id or a text, not both. limit is from 1 to {_MOST_HITS}.")
        found = self._library.related(id or Unsaved(text), limit)
        lists = {name: getattr(found, name)[:limit] for name in ("similar", "links", "backlinks", "mentions")}
        return {
            "id": found.id,
            **{name: list(map(compact, hits)) for name, hits in lists.items()},
            "suggested": [hit.id for hit in found.suggested],
            "unresolved": found.unresolved,
            "totals": {"links": len(found.links), "backlinks": len(found.backlinks)},
            "warnings": [*self._warnings(), *found.warnings],
        }

    def describe_notes(self) -> Reply:
        """What there is to filter by: the tags, types, folders and properties, each with how many notes have it.

        Also the range of the notes' dates, and today's date. A long list has its commonest values, and `totals` says
        how many there are in all.
        """
        return {**self._library.overview(), "warnings": self._warnings()}

    def index_status(self) -> Reply:
        """How many notes are indexed, how far their vectors have got, and which files were skipped."""
        status = self._library.status().to_dict()
        problems = status["problems"]
        return {
            **status,
            "problems": problems[:_MOST_PROBLEMS],
            "problem_count": len(problems),
            "warnings": self._warnings(),
        }


def _under_queries(found: list[Passages]) -> str:
    def text(each: Passages) -> str:
        is_crowded_out = not each.passages and each.verdict in ("match", "unchecked")
        return "No passage for it fits beside those of the other queries." if is_crowded_out else str(each)

    return BETWEEN.join(f"Query: {printable(each.query)}\n{text(each)}" for each in found) if found[1:] else str(*found)
