"""The jobs that concern the index as a whole."""

from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.notices import Notice
from notetui.tui.model.filters import FACETS, unlinked
from notetui.tui.model.picker import Picker
from notetui.tui.model.replies import Fetched, Indexed, Surveyed
from notetui.tui.workers.worker import Job


def survey(library: Library) -> Job:
    try:
        status = library.status()
        facets = {name: library.facets(name) for name in (*FACETS, "links")}
        properties = library.properties()
    except NotetuiError as error:
        yield Indexed(Notice(str(error)))
        return
    facets["["] = [(each.name, each.notes) for each in properties]
    facets |= {f"[{each.name}": [(unlinked(value), n) for value, n in each.values] for each in properties}
    about = [
        f"notes    {status.notes:,} in {library.folders}",
        f"rows     {status.observations:,} observations, {status.relations:,} relations, {status.passages:,} passages",
        f"vectors  {int(status.vector_coverage * 100)}% made, by {status.model}",
        f"index    {(status.text_bytes + status.vector_bytes) / 1e6:.1f} MB in {library.index}",
    ]
    yield Surveyed(status.notes, status.vector_coverage, about, status.problems, facets)


def options(picker: Picker) -> Job:
    try:
        yield Fetched(picker, picker.source())
    except NotetuiError as error:
        yield Fetched(picker, [])
        yield Indexed(error.notice())


def load_model(library: Library) -> Job:
    library.warm()
    yield None
