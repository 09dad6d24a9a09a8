"""How a command starts and ends: the cache is pruned, and a signal or a failed print stops it cleanly."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any

import typer

from asrun.cli.console import complain, say

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_GRACE_SECONDS = 20.0
_INTERRUPTED = 130


class _Stop(BaseException):
    """Like KeyboardInterrupt, it passes every handler that would go on to the next input."""

    def __init__(self, cause: signal.Signals | OSError) -> None:
        self.cause = cause


def prune_cache(searched: Path | None = None) -> None:
    """Remove what the cache holds about deleted recordings and results. A search does so for the `searched` folder."""
    from asrun.core.files import cache_folder
    from asrun.core.private_cache import prune
    from asrun.search.index import forget_deleted_results

    prune(cache_folder())
    forget_deleted_results(skipped=searched)


@contextmanager
def on_interrupt(message: str) -> Iterator[None]:
    """On Ctrl+C, say how to go on, and exit with the status that a shell gives for it."""
    try:
        yield
    except KeyboardInterrupt:
        say(message)
        raise typer.Exit(_INTERRUPTED) from None


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Unwind the block on SIGTERM, SIGHUP or a failure of standard output, so that it removes its unfinished files."""
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup has SIGHUP ignored.
            signal.signal(number, _stop)
    _guard_standard_output()
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except _Stop as stop:
        if isinstance(stop.cause, signal.Signals):
            with suppress(OSError):  # The terminal may be gone.
                complain(f"stopped by {stop.cause.name}; run the same command again to finish")
            signal.raise_signal(stop.cause)  # So that the parent sees what ended it.
        elif not isinstance(stop.cause, BrokenPipeError):  # A reader such as head has all that it wants.
            complain(f"cannot write to standard output: {stop.cause.strerror}; send it to a disk that has room")
        sys.exit(1)


def _stop(number: int, _: FrameType | None) -> None:
    """A second signal ends the process at once, and so does this one if unwinding takes too long."""
    signal.signal(number, signal.SIG_DFL)
    deadline = threading.Timer(_GRACE_SECONDS, os.kill, (os.getpid(), number))
    deadline.daemon = True
    deadline.start()
    raise _Stop(signal.Signals(number))


class _StandardOutput(io.FileIO):
    failed = False

    def write(self, data: Any, /) -> int:
        if self.failed:  # What is still buffered would fail again as Python exits.
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self.failed = True
            raise _Stop(error) from error


def _guard_standard_output() -> None:
    old = sys.stdout
    if old is None:  # It was closed by the shell.
        sys.stdout = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    elif old is sys.__stdout__ and isinstance(old, io.TextIOWrapper) and not old.isatty():
        old.flush()
        buffer = io.BufferedWriter(_StandardOutput(old.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, old.encoding, old.errors, line_buffering=old.write_through)
