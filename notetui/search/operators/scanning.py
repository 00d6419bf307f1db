"""A pattern run over the text of every note."""

import time
from bisect import bisect_right

from notetui.query.tree import Regex
from notetui.search.operators.effort import Effort
from notetui.search.operators.paths import at_positions
from notetui.store.batches import batches
from notetui.store.clauses import Clause
from notetui.store.text import TextIndex
from notetui.text.patterns import compiled


def matching_notes(text: TextIndex, regex: Regex, effort: Effort) -> Clause:
    pattern, found = compiled(regex.source, regex.case), set()
    for batch in batches(text):
        started, at = time.thread_time(), 0
        while line := pattern.next_line(batch.data, at):
            nth = bisect_right(batch.ends, line[0])
            found.add(batch.rows[nth])
            at = batch.ends[nth]
        effort.spend(regex.source, time.thread_time() - started, len(batch.data))
    return at_positions(text.catalogue, list(map(text.catalogue.position, found)))
