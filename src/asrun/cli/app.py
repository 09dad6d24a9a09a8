"""The `asrun` command. Heavy libraries are imported inside the commands, so that help is instant."""

import sys

import typer

from asrun.cli.console import complain
from asrun.core.errors import AsrunError

app = typer.Typer(
    help="Who said what and when, which music played, and where each story starts.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def main() -> None:
    try:
        app(prog_name="asrun")
    except AsrunError as error:
        complain(error)
        sys.exit(1)
