"""The program: it joins the command line to the other two front ends, so that none of them imports another."""

import gc
import os
import sys
from contextlib import suppress

from notetui import cli
from notetui.errors import NotetuiError
from notetui.library import Library


def _browse(library: Library, query: str, pick: bool) -> str | None:
    from notetui import tui

    return tui.run(library, query=query, pick=pick)


def _serve(library: Library) -> None:
    from importlib.util import find_spec

    if not find_spec("mcp"):
        raise NotetuiError("The MCP server needs the extra `mcp`. Install notetui again as `notetui[mcp]`.")
    from notetui.mcp import serve

    serve(library)


def run(arguments: list[str]) -> int:
    return cli.run(arguments, cli.FrontEnds(_browse, _serve))


def main() -> None:
    # numpy's threads would spin beside the embedder's, for products too small to gain from them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Indexing makes millions of small objects and hardly a cycle.
    gc.set_threshold(20_000, 20, 20)
    status = run(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
    # The index is safe at every instant, so there is no reason to wait for a download or a batch of vectors.
    os._exit(status)


if __name__ == "__main__":
    main()
