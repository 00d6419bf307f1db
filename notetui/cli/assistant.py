"""`notetui mcp`, and what to put in an assistant's settings, so that its server is set up as the shell is."""

import json
import os
import sys

import click

from notetui import locations
from notetui.cli.options import FrontEnds, folders, notes_argument
from notetui.cli.terminal import say, tell
from notetui.folders import Named
from notetui.library import Library

_NETWORK = (
    *("HF_ENDPOINT", "HF_HUB_OFFLINE", "HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"),
    *(spelt(f"{kind}_proxy") for kind in ("http", "https", "all", "no") for spelt in (str.upper, str.lower)),
    *("SSL_CERT_FILE", "SSL_CERT_DIR"),
)


@click.command(short_help="Serve search to assistants.")
@notes_argument
@folders
@click.pass_obj
def mcp(ends: FrontEnds, notes: Named | None, index: str | None) -> int:
    """Serve search to assistants by the Model Context Protocol, over standard input and output. Read-only.

    \b
    Typed in a terminal, it prints what to put in the assistant's settings:
      notetui mcp --notes ~/notes
    """
    with Library(notes, index) as library:
        if sys.stdin.isatty():
            _print_settings(library, is_named=bool(notes or index))
        else:
            ends.serve(library)
    return 0


def _print_settings(library: Library, *, is_named: bool) -> None:
    """An MCP client starts its server in another folder, with little more than HOME and PATH."""
    named = [f"--folder={top[:-1]}={root}" if top else f"--notes={root}" for top, root in library.folders]
    # What the config names is left to it, so that the server follows a change there.
    is_configured = not is_named and (library.settings.folders or library.settings.notes)
    places = [] if is_configured else [*named, f"--index={library.index}"]
    given = {name: value for name, value in os.environ.items() if value}
    paths = {name: _absolute(name, given[name]) for name in locations.VARIABLES if name in given}
    others = {name: given[name] for name in (*_NETWORK, "TZ", "PYTHONPATH") if name in given}
    secrets = [name for name in _NETWORK if "@" in others.get(name, "")]
    secrets += filter(None, [library.settings.model.key_variable])
    server = {
        "command": sys.executable,
        # Without -P, Python would run what the client's folder holds under the name of one of our modules.
        "args": ["-P", "-m", "notetui", "mcp", *places],
        "env": {name: value for name, value in (paths | others).items() if name not in secrets},
    }
    tell("This command is for an assistant to start. Put this in its settings:")
    say(json.dumps({"mcpServers": {"notetui": server}}, indent=2))
    if secrets:
        tell(f'Secrets are not printed, so add these to "env" yourself: {", ".join(secrets)}.')


def _absolute(name: str, value: str) -> str:
    """The hub's client expands `$NAME` in its paths, and the server would lack that variable."""
    return str(
        locations.expanded(os.path.expandvars(value) if name.startswith(("HF_", "HUGGING")) else value).absolute()
    )
