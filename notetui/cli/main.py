"""The commands, and how each run ends."""

import os
import sys
from collections import UserDict
from importlib import import_module
from typing import Any

import click

import notetui
from notetui.cli import formats
from notetui.cli.options import FrontEnds, folders, notes_argument
from notetui.cli.terminal import tell, write
from notetui.errors import NotetuiError, reason
from notetui.folders import Named
from notetui.library import Library
from notetui.text.display import printable

_COMPLETE = "_NOTETUI_COMPLETE"
_TAKES_A_VALUE = ("--notes", "--folder", "--index", "--query", "--format")


@click.command(hidden=True)
@notes_argument
@click.option("--query", default="", help="Start with this query.")
@click.option("--pick", is_flag=True, help="Print the path of the chosen note, or of each marked one, and exit.")
@click.option("--format", "form", type=click.Choice(["paths", "grep"]), help="With --pick: grep prints file:line:text.")
@folders
@click.pass_obj
def browse(ends: FrontEnds, query: str, pick: bool, form: str | None, notes: Named | None, index: str | None) -> int:
    """Open the terminal UI."""
    first = next(iter(click.get_current_context().params["places"]), "")
    if first and set(first).isdisjoint(("/", os.sep, "=", "~")) and not os.path.exists(first):  # noqa: PTH110
        raise click.UsageError(f"{first} is neither a folder nor a command ({', '.join(_names())}).")
    if form and not pick:
        raise click.UsageError("--format goes with --pick, or with a command such as `notetui search`.")
    with Library(notes, index) as library:
        picked = ends.browse(library, query, pick)
    if form == "grep":
        formats.Format("grep").pipe(picked)
    else:
        for file in filter(formats.fits_a_line, dict.fromkeys(hit.file for hit in picked)):
            write(os.fsencode(printable(file) if sys.stdout.isatty() else file) + b"\n")
    return 1 if pick and not picked else 0


@click.command(short_help="Print the script for shell completion.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> int:
    """Print the script that completes notetui's commands and options.

    \b
    Example, for ~/.bashrc:
      eval "$(notetui completion bash)"
    """
    from click.shell_completion import shell_complete

    return shell_complete(program, {}, "notetui", _COMPLETE, f"{shell}_source")


class _Commands(UserDict[str, Any]):
    """A command's module is imported only when the command is wanted, since start-up is most of a search's time."""

    def __getitem__(self, name: str) -> Any:
        if isinstance(command := self.data[name], str):
            module, _, attribute = command.partition(".")
            return getattr(import_module(f"notetui.cli.{module}"), attribute)
        return command


class _Program(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The command may follow its options, and without one the UI opens."""
        pairs = enumerate(zip(["", *args], args, strict=False))
        at = next((n for n, (before, word) in pairs if before not in _TAKES_A_VALUE and word[:1] != "-"), None)
        if at is not None and args[at] in _names():
            args = [args[at], *args[:at], *args[at + 1 :]]
        elif not ctx.resilient_parsing and {"-h", "--help", "--version"}.isdisjoint(args):
            args = ["browse", *args]
        elif not ctx.resilient_parsing:
            args = ["--version" if "--version" in args else "--help"]
        return super().parse_args(ctx, args)


@click.group(
    cls=_Program,
    commands=_Commands(
        browse=browse,
        search="search.search",
        grep="grep.grep",
        passages="show.passages",
        show="show.show",
        related="about.related",
        describe="about.describe",
        index="indexing.index",
        rebuild="indexing.rebuild",
        indexes="indexing.indexes",
        status="status.status",
        doctor="status.doctor",
        model="model.command",
        eval="evaluate.evaluate",
        tune="evaluate.tune",
        mcp="assistant.mcp",
        completion=completion,
    ),
    subcommand_metavar="[NOTES]... | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(notetui.__version__, message="notetui %(version)s")
def program() -> None:
    """Search your notes by text, by meaning and by both, and see why each result is there.

    \b
    Without a command, the terminal UI opens, and indexes behind itself:
      notetui ~/notes
      notetui ~/work ~/private              several folders as one
      notetui --query 'tag:work budget'     start with a query
      vim "$(notetui --pick)"               print the chosen path and exit

    \b
    Each command takes --notes DIR and --index DIR, or NOTETUI_NOTES and NOTETUI_INDEX.
    For several folders, repeat --folder [NAME=]DIR, or list them in the config.
    Exit status: 0 done or found; 1 nothing found, or a fault; 2 error; 130 interrupted.
    """


def _names() -> list[str]:
    return [name for name in program.commands if name != "browse"]


def run(arguments: list[str], ends: FrontEnds) -> int:
    """The exit status. No error leaves as a traceback."""
    try:
        if instruction := os.environ.get(_COMPLETE):
            from click.shell_completion import shell_complete

            return shell_complete(program, {}, "notetui", _COMPLETE, instruction)
        with program.make_context("notetui", arguments, obj=ends) as context:
            return int(program.invoke(context) or 0)
    except click.exceptions.Exit as exit:
        return exit.exit_code
    except SystemExit as exit:
        return exit.code if isinstance(exit.code, int) else 2
    except click.ClickException as error:
        path = error.ctx.command_path if isinstance(error, click.UsageError) and error.ctx else "notetui"
        tell(f"notetui: {error.format_message()} See `{path.removesuffix(' browse')} --help`.")
    except NotetuiError as error:
        tell(f"notetui: {error}")
    except BrokenPipeError:
        return 0
    except OSError as error:
        tell(f"notetui: {error.filename or 'Input or output'}: {reason(error)}. Check the space and permissions there.")
    except (KeyboardInterrupt, click.Abort):
        return 130
    except BaseException as error:  # tantivy's panics are no `Exception`
        if os.environ.get("NOTETUI_DEBUG"):
            raise
        tell(f"notetui: {type(error).__name__}: {reason(error)}. Try `notetui doctor`; NOTETUI_DEBUG=1 shows more.")
    return 2
