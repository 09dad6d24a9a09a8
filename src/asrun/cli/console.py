"""What the user sees on stderr: messages, errors and a progress bar."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

import typer

from asrun.core.progress import Activity, Progress

if TYPE_CHECKING:
    import rich.console
    import rich.progress


@cache
def _console() -> "rich.console.Console":
    from rich.console import Console

    # File names and titles are text, never markup.
    return Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def write_pipes_in_utf8() -> None:
    """Windows would give a pipe or a file a code page, which lacks most letters. A terminal keeps its encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


class _Bar:
    """Shows the task that last reported, with its time left."""

    def __init__(self) -> None:
        self._shown: rich.progress.Progress | None = None

    def show(self, task: Activity, done: float, total: float | None) -> None:
        if self._shown is None or self._shown.tasks[0].description != task:
            from rich import progress

            self.hide()
            name = progress.TextColumn("{task.description}", markup=False)
            columns = (name, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn())
            self._shown = progress.Progress(*columns, console=_console(), transient=True, refresh_per_second=4)
            self._shown.add_task(task, total=total)
            self._shown.start()
        self._shown.update(self._shown.task_ids[0], completed=done, total=total)

    def hide(self) -> None:
        if self._shown is not None:
            self._shown.stop()
            self._shown = None


_bar = _Bar()
hide_progress = _bar.hide


def _show_progress(task: Activity, done: float, total: float | None) -> None:
    if sys.stderr and sys.stderr.isatty():
        _bar.show(task, done, total)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """The hook that draws the bar, which is gone when the block ends."""
    try:
        yield _show_progress
    finally:
        hide_progress()


def say(message: str, style: str | None = None) -> None:
    # What follows a message, such as a download, may draw a bar of its own.
    hide_progress()
    if style:
        _console().print(message, style=style)
    else:  # Most commands then never import Rich, which is slow to load.
        typer.echo(message, err=True)


def complain(error: object) -> None:
    say(f"asrun: {error}", style="red")


class SayHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())
