"""The program: it joins the command line to the other two front ends, so that none of them imports another.

It imports nothing large until `main` is ready for Ctrl+C.
"""

import gc
import os
import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from notetui.library import Library
    from notetui.search.results import Hit


def _browse(library: "Library", query: str, pick: bool) -> "list[Hit]":
    from notetui import tui

    return tui.run(library, query=query, pick=pick)


def _serve(library: "Library") -> None:
    from importlib.util import find_spec

    from notetui.errors import NotetuiError, how_to_add

    if not find_spec("mcp"):
        raise NotetuiError(f"The MCP server needs the mcp extra: {how_to_add('mcp')}.")
    from notetui.mcp import serve

    serve(library)


def run(arguments: list[str]) -> int:
    from notetui import cli

    return cli.run(arguments, cli.FrontEnds(_browse, _serve))


def main() -> None:
    # An interrupted import may raise anything, and there is nothing to put away yet.
    usual = signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    # numpy's threads would spin beside the embedder's, for products too small to gain from them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Starting up and indexing make many small objects and hardly a cycle.
    gc.set_threshold(100_000, 20, 20)
    from contextlib import suppress

    import notetui.cli  # noqa: F401

    status = 130
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGINT, usual)
        status = run(sys.argv[1:])
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError, AttributeError):
                stream.flush()
    # The index is safe at every instant, so there is no reason to wait for a download or a batch of vectors.
    os._exit(status)


if __name__ == "__main__":
    main()
