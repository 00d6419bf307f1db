"""`notetui model`."""

import difflib
from typing import NamedTuple

import click

from notetui import locations, settings
from notetui.cli.options import json_flag
from notetui.cli.terminal import say, say_json
from notetui.library import user_files
from notetui.models import files
from notetui.settings import OUR_MODELS, ModelSettings


class MeasuredModel(NamedTuple):
    name: str
    megabytes: int
    purpose: str


MEASURED = (
    MeasuredModel(files.MINILM, 90, "English. The default."),
    MeasuredModel(
        files.MULTILINGUAL, 223, "Other languages, and from one to another. As fast; a little worse in English."
    ),
    MeasuredModel(files.MINILM + files.INT8, 23, "English. Smaller, and faster on recent processors."),
    MeasuredModel("intfloat/e5-small-v2", 134, "English, at half the speed."),
    MeasuredModel(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 480, "Other languages, at half the speed."
    ),
)


@click.group("model", invoke_without_command=True, short_help="List the models, or choose one.")
@json_flag
@click.pass_context
def command(context: click.Context, as_json: bool) -> int:
    """List the models that have been measured, what each is for, and which is in use.

    \b
    Examples:
      notetui model
      notetui model use multilingual
    """
    if context.invoked_subcommand:
        return 0
    own, short = settings.load().model, {name: short for short, name in OUR_MODELS.items()}
    in_use = None if own.url else own.name
    rows = [
        {**each._asdict(), "short_name": short.get(each.name), "in_use": each.name == in_use}
        | {"downloaded": files.is_at_hand(each.name)}
        for each in MEASURED
    ]
    if as_json:
        say_json({"name": own.name, "server": own.server, "models": rows})
        return 0
    for row in rows:
        name = f"{row['short_name']} ({row['name']})" if row["short_name"] else row["name"]
        size = "Downloaded." if row["downloaded"] else f"{row['megabytes']} MB to download."
        say(f"{'*' if row['in_use'] else ' '} {name}\n    {row['purpose']} {size}")
    say(f"\nIn use: {_described(own)}. Choose another with `notetui model use NAME`.")
    return 0


@command.command(short_help="Write a model to the config.")
@click.argument("name")
def use(name: str) -> int:
    """Write a model to the config: english, multilingual, a name on the Hugging Face hub, or a folder.

    While the config has a model.url, any name but those that `notetui model` lists is a model of that server.
    """
    old, name = settings.load().model, OUR_MODELS.get(name.lower(), name)
    is_served = bool(old.url) and all(name != each.name for each in MEASURED)
    if not name or (meant := difflib.get_close_matches(name.lower(), OUR_MODELS, 1, 0.8)):
        raise click.UsageError(f"Did you mean {meant[0]}?" if name else "The name is empty.")
    if not is_served and files.is_folder(name):
        name = str(files.find(name).folder.absolute())
    # What belonged to the former model would spoil this one's vectors.
    former = [*(() if is_served else ("url", "key_variable", "send_notes"))]
    former += ("query_prefix", "passage_prefix") if name != old.name else ()
    dropped = [key for key in former if getattr(old, key) != getattr(ModelSettings(), key)]
    user_files.configure(locations.config_file(), "model", {"name": name, **dict.fromkeys(dropped)})
    say(f"{locations.config_file()} now names {_described(settings.load().model)}.")
    if dropped:
        say(f"Commented out, as they were for the former model: {', '.join(dropped)}.")
    downloads = "" if is_served or files.is_at_hand(name) else "downloads it and "
    say(f"The next `notetui index`, or the next start of the UI, {downloads}makes the vectors that it lacks.")
    return 0


def _described(model: ModelSettings) -> str:
    return f"{model.name}, served at {model.server}" if model.url else model.name
