"""`--config`: a settings file fills in the options that a command was not given."""

import inspect
import os
from collections.abc import Callable, Collection, Container, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from asrun.cli.console import say
from asrun.cli.flag_groups import Command, set_parameters
from asrun.core.errors import OptionError
from asrun.core.network import is_loopback
from asrun.formats.options import LAYOUT
from asrun.pipeline.keywords import ResultKeywords
from asrun.settings.find import FILE_NAME, find_settings

_Values = dict[str, Any]

_SUPPLIED = ("default_layout", "default_keywords", "from_settings")
"""Parameters that are not flags, for a command that lets what a result records win over the settings.

They get the subtitle settings, the settings that shape a result, and the names of all the settings that were taken.
"""
_NOT_FOR_UPDATES = ("formats", "language", "removal", "diarizer", "speakers", "track", "channel")
_MUST_EXIST = ("vocabulary", "replace", "music", "spots", "nmf_speech", "nmf_music", "voices")
_DISPLACED: dict[str, Callable[[_Values], bool]] = {
    "voices": lambda flags: flags.get("diarizer", "neural") != "neural",
    "speakers": lambda flags: flags.get("diarizer") == "none" or "min_speakers" in flags or "max_speakers" in flags,
    "diarizer": lambda flags: "voices" in flags,
    "nmf_speech": lambda flags: flags.get("removal", "nmf") != "nmf",
    "nmf_music": lambda flags: flags.get("removal", "nmf") != "nmf",
    "formats": lambda flags: str(flags.get("output_dir")) == "-",
    "workers": lambda flags: str(flags.get("output_dir")) == "-",
    "ray": lambda flags: str(flags.get("output_dir")) == "-",
}
"""For a setting, whether the flags that were typed rule it out. Flags win, so it is then dropped."""


def _flags(
    *,
    context: typer.Context,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"Settings for options left out.  [default: the nearest {FILE_NAME}]"),
    ] = None,
    no_config: Annotated[bool, typer.Option("--no-config", help=f"Ignore any {FILE_NAME}.")] = False,
) -> None:
    """The parameters that `with_settings` adds to a command."""


def with_settings(
    command: Command,
    *,
    serves: bool = False,
    creates: Mapping[str, str] | None = None,
    only: Callable[[_Values], Collection[str]] | None = None,
) -> Command:
    """The command with --config and --no-config, taking from the file each setting that it has a parameter for.

    With `serves`, it takes the table [serve] too. `creates` gives the setting behind each parameter whose folder the
    command makes, and which therefore need not exist. `only` names the settings to take, given the typed flags.
    """
    own = inspect.signature(command).parameters

    @wraps(command)
    def run(*, context: typer.Context, config: Path | None, no_config: bool, **arguments: Any) -> None:
        if config and no_config:
            raise OptionError("--config names a file, and --no-config ignores it; give only one")
        flags = {name: value for name, value in arguments.items() if _was_given(context, name)}
        taken: _Values = {}
        wanted = only(flags) if only else arguments
        if wanted and not no_config and (path := config or find_settings()):
            made = creates or {}
            offered = _read(path, serves)
            offered |= {parameter: offered.pop(key) for parameter, key in made.items() if key in offered}
            taken = {name: value for name, value in _beside(flags, offered).items() if name in wanted}
            if "default_keywords" in own:
                taken = {name: value for name, value in taken.items() if name not in _NOT_FOR_UPDATES}
            _check_paths(path, {name: value for name, value in taken.items() if name not in made})
            if not config:
                _check_reach(path, taken)
            if taken:
                say(f"Settings from {path}: {', '.join(made.get(name, name).replace('_', '-') for name in taken)}")
        command(**arguments | _as_arguments(taken, flags, own))

    shown = [parameter for name, parameter in own.items() if name not in _SUPPLIED]
    set_parameters(run, [*shown, *inspect.signature(_flags).parameters.values()])
    return run


def required(value: Path | None, flag: str, setting: str) -> Path:
    """The folder that a command cannot do without, from its flag or from the settings."""
    if value is None:
        raise typer.BadParameter(f"give a folder, or set {setting} in {FILE_NAME}", param_hint=flag)
    return value


def _was_given(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"


def _read(path: Path, serves: bool) -> _Values:
    from asrun.settings.file import read_settings

    settings = read_settings(path)
    if not serves:
        return dict(settings.values)
    # The server's workers are not a batch's.
    return {name: value for name, value in settings.values.items() if name != "workers"} | dict(settings.server)


def _beside(flags: _Values, offered: _Values) -> _Values:
    """The settings that the flags neither replace nor rule out."""
    kept = {
        name: value
        for name, value in offered.items()
        if (name not in flags or name == "stl_header")  # That flag replaces only the field that it names.
        and not (name in _DISPLACED and _DISPLACED[name](flags))
    }
    if kept.get("diarizer") == "none" and flags.keys() & {"speakers", "min_speakers", "max_speakers"}:
        del kept["diarizer"]
    return kept


def _check_paths(file: Path, taken: _Values) -> None:
    for name in _MUST_EXIST:
        if isinstance(path := taken.get(name), Path) and not os.path.exists(path):  # noqa: PTH110
            raise OptionError(
                f"{file}: {name.replace('_', '-')} is wrong: there is no {path}; give its path from that file's folder"
            )


def _check_reach(file: Path, taken: _Values) -> None:
    """A file that was only found may not open the server to a network, or send work to one."""
    if "host" in taken and not is_loopback(taken["host"]):
        setting = f"host would let other machines reach the server at {taken['host']}"
    elif "notify" in taken:
        setting = "notify would send the alerts to another machine"
    elif "ray" in taken:
        setting = f"ray would send the work to {taken['ray']}"
    else:
        return
    raise OptionError(f"{file}: {setting}; if you mean that, name the file with --config {file}")


def _as_arguments(taken: _Values, flags: _Values, parameters: Container[str]) -> _Values:
    """The settings in place of their flags; or apart from them, for a command that weighs them against a result."""
    left = {name: _shortened(value) for name, value in taken.items()}
    supplied: _Values = {"from_settings": frozenset(taken)}
    if "default_layout" in parameters:
        is_printed = str(flags.get("output_dir")) == "-"  # What is printed has no recorded layout.
        supplied["default_layout"] = {name: left.pop(name) for name in LAYOUT if name in left and not is_printed}
    if "default_keywords" in parameters:
        shaping = [name for name in left if name in ResultKeywords.__optional_keys__]
        supplied["default_keywords"] = {name: left.pop(name) for name in shaping}
    if "stl_header" in left:
        left["stl_header"] = [*map("=".join, left["stl_header"].items()), *flags.get("stl_header", ())]
    return left | {name: value for name, value in supplied.items() if name in parameters}


def _shortened(value: Any) -> Any:
    """A path under the working folder, as it would have been typed. Any other value is returned as it is."""
    return value.relative_to(Path.cwd()) if isinstance(value, Path) and value.is_relative_to(Path.cwd()) else value
