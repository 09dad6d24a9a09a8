"""The `asrun` command. Heavy libraries are imported inside the commands, so that help is instant."""

import atexit
import gc
import logging
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from asrun import __version__
from asrun.cli import models, music, voices
from asrun.cli.align import align
from asrun.cli.clip import clip
from asrun.cli.config import with_settings
from asrun.cli.console import SayHandler, complain, write_pipes_in_utf8
from asrun.cli.export import export
from asrun.cli.help import Command, Group
from asrun.cli.process import prune_cache, stopping_cleanly
from asrun.cli.report import report
from asrun.cli.score import score
from asrun.cli.search import search, settings_of_search
from asrun.cli.separate import separate
from asrun.cli.serve import serve
from asrun.cli.train import train
from asrun.cli.transcribe import diarize, segment, transcribe
from asrun.cli.update import update
from asrun.cli.watch import watch
from asrun.cli.wildcards import expand_wildcards
from asrun.core.errors import AsrunError
from asrun.core.memory import tune_allocator

app = typer.Typer(
    help="Who said what and when, which music played, and where each story starts.",
    cls=Group,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


class _PruningCommand(Command):
    """A command that first prunes the cache. Its --help does not."""

    def invoke(self, ctx: Any) -> Any:
        prune_cache(Path(ctx.params["folder"]) if self.name == "search" else None)
        return super().invoke(ctx)


def _add(parent: typer.Typer, commands: Mapping[str, Callable[..., None]]) -> None:
    for name, command in commands.items():
        parent.command(name, cls=_PruningCommand)(command)


def _add_group(name: str, purpose: str, commands: Mapping[str, Callable[..., None]]) -> None:
    group = typer.Typer(cls=Group, help=purpose, no_args_is_help=True)
    _add(group, commands)
    app.add_typer(group, name=name)


_WITH_SETTINGS = (transcribe, align, update, export, segment, diarize, separate, train, watch)
_add(app, {command.__name__: with_settings(command) for command in _WITH_SETTINGS})
_add(app, {"serve": with_settings(serve, serves=True), "report": report, "clip": clip})
# The --music and --language of these two are not the station's.
_add(app, {"search": with_settings(search, only=settings_of_search), "score": score})
_add_group(
    "music",
    "Build a library of the station's music.",
    {"learn": with_settings(music.learn, creates={"into": "music", "spots": "spots"})},
)
_add_group(
    "voices",
    "Name people once, for every transcript made with --voices.",
    {
        "add": with_settings(voices.add, creates={"voices": "voices"}),
        "list": with_settings(voices.list_people),
        "remove": with_settings(voices.remove),
    },
)
_add_group(
    "models",
    "Prepare for offline use, and see or free the room that models take.",
    {
        "fetch": with_settings(models.fetch),
        "list": with_settings(models.list_models),
        "remove": with_settings(models.remove),
    },
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"asrun {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # The collector would scan every imported module several times, and again at exit: a fifth of a short command.
    gc.freeze()
    atexit.register(gc.freeze)
    tune_allocator()
    logging.getLogger("asrun").addHandler(SayHandler())
    write_pipes_in_utf8()
    with stopping_cleanly():
        try:
            app(expand_wildcards(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:], prog_name="asrun")
        except AsrunError as error:
            complain(error)
            sys.exit(1)
