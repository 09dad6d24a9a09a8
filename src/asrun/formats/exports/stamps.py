"""Keeping two programs that write one result from losing each other's changes.

Each takes the file's stamp before it reads, and writes only if the stamp is still the same.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from asrun.core.errors import OutputError
from asrun.core.files import stamp_of

_MOST_TRIES = 4
_Value = TypeVar("_Value")


class ResultChangedError(OutputError):
    """A result that someone else wrote after it was read."""


def result_stamp(result: Path) -> str:
    """The file's stamp, which is empty while there is no file."""
    try:
        return stamp_of(result.stat())
    except OSError:
        return ""


def check_unchanged(result: Path, stamp: str) -> None:
    if result_stamp(result) != stamp:
        raise ResultChangedError(f"someone else changed {result} meanwhile, so nothing was written; run this again")


def retried(result: Path, attempt: Callable[[str], _Value]) -> _Value:
    """The value of `attempt`, which reads and writes the result, given its stamp. It is repeated on a conflict."""
    for _ in range(_MOST_TRIES - 1):
        with suppress(ResultChangedError):
            return attempt(result_stamp(result))
    return attempt(result_stamp(result))
