"""Flags that several commands share, declared once as the parameters of a function."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

Command = Callable[..., Any]


def flag_group(name: str, build: Command) -> Callable[[Command], Command]:
    """A decorator that shows Typer the parameters of `build` in place of a command's keyword-only `name`.

    The command then receives, as `name`, what `build` makes of them. `build` may itself have groups.
    """
    flags = inspect.signature(build).parameters

    def decorate(command: Command) -> Command:
        parameters = [
            parameter
            for own in inspect.signature(command).parameters.values()
            for parameter in (flags.values() if own.name == name else [own])
        ]

        @wraps(command)
        def run(**arguments: Any) -> Any:
            built = build(**{flag: arguments.pop(flag) for flag in flags})
            return command(**arguments, **{name: built})

        set_parameters(run, parameters)
        return run

    return decorate


def set_parameters(command: Command, parameters: Sequence[inspect.Parameter]) -> None:
    """Set the signature from which Typer makes a command's options."""
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
