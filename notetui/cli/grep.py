"""`notetui grep`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from notetui.cli import formats, queries
from notetui.cli.options import Opened, json_flag, reading
from notetui.cli.terminal import is_styled, say_json, styled, warn, write
from notetui.text.display import printable_lines

if TYPE_CHECKING:
    from notetui.library.grep import MatchingLines
    from notetui.text.patterns import Pattern


@click.command(short_help="Print every line that matches a pattern.")
@click.argument("pattern", required=False)
@click.option("-e", "--regexp", multiple=True, metavar="PATTERN", help="In place of the argument; may repeat.")
@click.option("-i", "--ignore-case", is_flag=True, help="Match in any case.")
@click.option("-F", "--fixed-strings", is_flag=True, help="PATTERN is plain text.")
@click.option("-w", "--word-regexp", is_flag=True, help="Match whole words only.")
@click.option("-v", "--invert-match", is_flag=True, help="Print the lines that don't match.")
@click.option("-n", "--line-number", is_flag=True, expose_value=False, help="Print line numbers, as is always done.")
@click.option("-l", "--files-with-matches", is_flag=True, help="Print only the paths.")
@click.option("-c", "--count", is_flag=True, help="Print each path and how many of its lines match.")
@click.option("-C", "--context", type=click.IntRange(0), default=0, metavar="N", help="Print N lines on each side too.")
@queries.filter_flags
@reading
@json_flag
def grep(opened: Opened, pattern: str | None, **given: Any) -> int:
    """Print every line of every note that matches PATTERN, as path:line:text. It sees into chats and documents too.

    \b
    Examples:
      notetui grep '\\d{3}-\\d{4}'
      notetui grep -i -w boiler -C 2 --tag home
      notetui grep -F -e '- [ ]' -e TODO
    """
    from notetui.library.grep import grep as matches
    from notetui.text.patterns import Pattern

    if (pattern is None) == (not given["regexp"]):
        raise click.UsageError("Give one PATTERN, or each with -e. To search only some files, use --path.")
    sources, fixed = given["regexp"] or [pattern], given["fixed_strings"]
    compiled = Pattern(sources, "ignore" if given["ignore_case"] else "match", fixed=fixed, words=given["word_regexp"])
    request = queries.request((), given)
    warnings = opened.catch_up(vectors=False)
    search = opened.library.search(request)
    warnings += map(str, search.answer(request.view).notices)
    found = matches(search, compiled, invert=given["invert_match"])
    if given["as_json"]:
        is_brief = given["files_with_matches"] or given["count"]
        any_found = _as_json(list(found), compiled, None if is_brief else given["context"], warnings)
    elif given["files_with_matches"] or given["count"]:
        any_found = _by_file(found, counts=not given["files_with_matches"])
    else:
        any_found = _by_line(found, compiled, given["context"])
    if not any_found and not fixed and r"\|" in compiled.source:
        warnings.append(r"Here \| is the sign itself. For either of two patterns, write | alone.")
    warn(warnings)
    return 0 if any_found else 1


def _by_file(found: Iterable["MatchingLines"], *, counts: bool) -> bool:
    files: Counter[str] = Counter()
    for note in found:
        files[note.file] += len(note.matching)
    for file in filter(formats.fits_a_line, files):
        write(formats.file_name(file) + (b":%d\n" % files[file] if counts else b"\n"))
    return bool(files)


def _by_line(found: Iterable["MatchingLines"], pattern: "Pattern", context: int) -> bool:
    is_first, is_terminal = True, sys.stdout.isatty()
    for note in found:
        if formats.fits_a_line(note.file):
            name, matching = formats.file_name(note.file), set(note.matching)
            printed: list[bytes] = []
            for run in _runs(note, context):
                printed += [b"--\n"] if context and not (is_first and not printed) else []
                for n in run:
                    mark = b":" if n in matching else b"-"
                    text = _for_terminal(note.lines[n], pattern) if is_terminal else note.lines[n]
                    printed.append(b"%s%s%d%s%s\n" % (name, mark, n + 1, mark, text.encode()))
            write(b"".join(printed))
        is_first = False
    return not is_first


def _runs(note: "MatchingLines", context: int) -> Iterator[range]:
    """The matching lines with their context, joined where they touch."""
    start, stop = max(note.matching[0] - context, 0), 0
    for n in note.matching:
        if stop and n - context > stop:
            yield range(start, stop)
            start = n - context
        stop = min(n + context + 1, len(note.lines))
    yield range(start, stop)


def _for_terminal(line: str, pattern: "Pattern") -> str:
    safe, pieces, at = printable_lines(line), [], 0
    for start, end in pattern.spans(line) if is_styled() else ():
        pieces += [safe[at:start], styled(line[start:end], fg="red", bold=True)]
        at = end
    return "".join([*pieces, safe[at:]])


def _as_json(found: list["MatchingLines"], pattern: "Pattern", context: int | None, warnings: list[str]) -> bool:
    """Without `context`, the lines are only counted."""
    notes = [{"id": each.id, "path": each.path, "file": each.file, "count": len(each.matching)} for each in found]
    lines = [
        {
            "id": note.id,
            "path": note.path,
            "file": note.file,
            "line": n + 1,
            "text": note.lines[n],
            "highlights": pattern.spans(note.lines[n]),
            "before": note.lines[max(n - context, 0) : n],
            "after": note.lines[n + 1 : n + 1 + context],
        }
        for note in found
        for n in note.matching
        if context is not None
    ]
    total = sum(len(each.matching) for each in found)
    say_json({"pattern": pattern.source, "total": total, "matches": lines, "notes": notes, "warnings": warnings})
    return bool(found)
