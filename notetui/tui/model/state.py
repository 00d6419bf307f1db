"""All that the screen shows. Commands and jobs change it, and the views only read it."""

import dataclasses

from msgspec.structs import replace

from notetui.indexing.events import Event
from notetui.library import Library, user_files
from notetui.library.history import Filters, History, SearchTerms
from notetui.note import Note
from notetui.search.results import Hit
from notetui.tui.model.actions import Keymap
from notetui.tui.model.completion import Completion, completions
from notetui.tui.model.filters import TOGGLES, Toggle, can_narrow, shown
from notetui.tui.model.layout import layout_of
from notetui.tui.model.panes import Ask, Panes
from notetui.tui.model.picker import Picker
from notetui.tui.model.preview import Preview
from notetui.tui.model.status import IndexState, Messages
from notetui.tui.model.text_field import TextField


class State:
    def __init__(self, library: Library, query: str, *, pick: bool) -> None:
        self.library, self.pick = library, pick
        self.keymap = Keymap(library.settings.keys, library.settings.ui.keys)
        self.history = History(library.notes, library.settings.ui.history)
        self.prompt = TextField(query)
        self.panes = Panes(Ask(SearchTerms(self.prompt.text), library.settings.ranking.rerank))
        self.grades: dict[str, int] = {}
        self.trail: list[tuple[Panes, Preview]] = []
        """Where the user was before each step to a note's related notes."""
        self.marked: dict[str, Hit] = {}
        """By id, in the order of marking. They outlast the query."""
        self.slow: Ask | None = None
        """The latest that took a noticeable time."""
        self.preview = Preview()
        self.index = IndexState()
        self.messages = Messages()
        self.wide = user_files.preferences().get("wide") is True
        """Whether the active pane has the full width."""
        self.layout = layout_of(80, 24, 0, wide=self.wide, full=False)
        self.toggle: Toggle | None = None
        """Which toggle of the filter row has the keys, if one does."""
        self.picker: Picker | None = None
        self._remembered: SearchTerms | None = None

    @property
    def terms(self) -> SearchTerms:
        return self.panes.ask.terms

    @property
    def has_prompt(self) -> bool:
        """Whether what is typed goes to the query."""
        return not (self.picker or self.toggle or self.preview.is_being_read)

    @property
    def completions(self) -> list[Completion]:
        return completions(self.prompt.text, self.index.facets) if self.has_prompt and self.prompt.is_at_end else []

    @property
    def ghost(self) -> str:
        return next((each.ghost for each in self.completions), "")

    @property
    def toggles(self) -> list[Toggle]:
        """Those of the filter row."""
        facets, chosen = self.index.facets, self.terms.filters
        return [each for each in TOGGLES if each == self.toggle or shown(chosen, each) or can_narrow(each, facets)]

    @property
    def is_narrowed(self) -> bool:
        """Whether there is a filter or a sort that is not in the prompt."""
        return self.terms != SearchTerms(self.terms.query)

    def look_for(self, terms: SearchTerms) -> None:
        if terms.query != self.prompt.text:
            self.prompt.set(terms.query)
        if self.trail:
            (self.panes, self.preview), self.trail = self.trail[0], []
        self.panes.restart(replace(self.panes.ask, terms=terms._replace(query=self.prompt.text)))
        self.preview.overlay = None
        # A "why not" stays, to be watched as the query changes.
        self.preview.full &= self.preview.other is not None

    def filter(self, filters: Filters) -> None:
        self.look_for(self.terms._replace(filters=filters))

    def go_to_related(self, id: str) -> None:
        self.trail.append((self.panes, self.preview))
        self.preview = Preview(source=self.preview.source)
        self.panes = Panes(replace(self.panes.ask, around=id, page=1), wanted=0)

    def scroll(self, by: int) -> None:
        if self.preview.viewport:
            self.preview.viewport.scroll(by, self.layout.preview_size)

    def use_hit(self) -> Hit | None:
        """The selected hit, which from now on stays selected."""
        if self.panes.hit:
            self.panes.keep_selection()
            self.remember(used=True)
        return self.panes.hit

    def use_note(self) -> Note | None:
        """The selected hit's note, or the one that a link in the preview has led to."""
        hit, listing = self.use_hit(), self.panes.listing
        if self.preview.visited or not hit or not listing:
            return self.preview.visited
        if listing.ask.kind == "rankings":
            with self.messages.reporting():  # no reason not to open the note
                self.history.opened(self.terms, hit.id)
        return listing.note(hit, self.library)

    @property
    def line(self) -> int:
        """Where to open that note."""
        hit, viewport = self.panes.hit, self.preview.note
        if viewport and self.preview.has_note(self.panes) and (self.preview.visited or viewport.stepped is not None):
            return viewport.document.line_at(viewport.focus)
        return hit.line if hit else 1

    def use_hits(self) -> list[Hit]:
        """The marked hits, or else the note that shows, at the line that the user is at."""
        if self.marked:
            self.remember(used=True)
            return list(self.marked.values())
        note, hit = self.use_note(), self.panes.hit
        if not note or not hit:
            return []
        if self.preview.visited:
            hit = dataclasses.replace(
                hit, id=note.id, path=note.path, title=note.title, file=str(self.library.file(note.path))
            )
        if self.preview.visited or self.line != hit.line:
            hit = dataclasses.replace(hit, line=self.line, snippet=note.prose.split("\n")[self.line - 1].strip())
        return [hit]

    def remember(self, *, used: bool = False) -> None:
        """A search enters the history when it is used or left, and not at every key."""
        panes = self.trail[0][0] if self.trail else self.panes
        listing = panes.listing
        if panes.ask.kind != "rankings" or self.terms == self._remembered or not panes.is_current:
            return
        if listing and listing.page:
            self._remembered = self.terms
            found = used or listing.page.verdict not in ("none", "weak")
            with self.messages.reporting():
                self.history.record(self.terms, ms=panes.took_ms, found=found)

    def hear(self, event: Event) -> None:
        self.index.hear(event)
        self.messages.hear(event)

    def settle(self) -> None:
        """Brings the parts into line with each other after any change."""
        self.panes.keep_within_pages()
        self.preview.keep_up_with(self.panes)
