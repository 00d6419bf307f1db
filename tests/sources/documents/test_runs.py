from hypothesis import given, settings
from hypothesis import strategies as st

from notetui.sources.builder import TextRun
from notetui.sources.documents.runs import fenced, markdown_of
from notetui.sources.markdown.flow import flow_of

PIECES = [*"ab1é \n\\`*_[]<>&#=%^~$|!-+.():{};", "==", "%%", "::", "amp;", "<b>", "[[", "]]", "1. ", "#tag", "---"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
STYLES = st.frozensets(st.sampled_from(["strong", "emphasis", "strike", "code"]), max_size=2)
RUNS = st.builds(TextRun, TEXTS, STYLES, st.sampled_from(["", "", "https://example.org/a (b)"]))


@given(st.lists(RUNS, max_size=4))
@settings(max_examples=150, derandomize=True, deadline=None)
def test_text_stays_text_whatever_signs_it_holds(runs):
    flow = flow_of(markdown_of(runs))
    assert flow.prose.split() == "".join(run.text for run in runs).split()
    assert {block.kind for block in flow.blocks} <= {"paragraph"}
    assert {inline.kind for inline in flow.inlines} <= {"strong", "emphasis", "strike", "code", "link"}


def test_code_cannot_close_its_own_fence():
    assert flow_of(fenced("```\n# kept", "py`")).prose == "\n```\n# kept\n"
