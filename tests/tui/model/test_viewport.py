import pytest

from notetui.rendering.document import Document
from notetui.tui.model.viewport import Viewport


def shown(viewport, size):
    return "".join(run.text for _, row in viewport.rows(size) for run in row.runs())


def test_scrolling_stops_at_both_ends():
    viewport, seen = Viewport(Document("\n".join(map(str, range(10))))), []
    for by in (2, 100, -1, -100):
        viewport.scroll(by, (20, 4))
        seen.append(shown(viewport, (20, 4)))
    assert seen == ["2345", "6789", "5678", "0123"]


@pytest.mark.parametrize(("letter", "rows"), [("a", "abcdef"), ("e", "abcdef"), ("f", "defghi"), ("z", "uvwxyz")])
def test_a_note_opens_at_its_top_if_the_match_shows_there_and_else_at_the_match(letter, rows):
    text = "\n".join("abcdefghijklmnopqrstuvwxyz")
    assert shown(Viewport(Document(text), text.index(letter)), (20, 6)) == rows


@pytest.mark.parametrize(("anchor", "by", "match"), [(3, 1, 1), (3, -1, 0), (9, 1, 0), (0, -1, 1), (5, 1, 0)])
def test_stepping_goes_to_the_nearest_match_and_round_the_ends(anchor, by, match):
    viewport = Viewport(Document("ab   ab   ."), anchor, [(0, 2), (5, 7)])
    viewport.step(by)
    assert viewport.match == match
