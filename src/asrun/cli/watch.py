"""`asrun watch`."""

import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Annotated

from typer import Argument, Option

from asrun.cli.config import required
from asrun.cli.console import say
from asrun.cli.flag_groups import flag_group
from asrun.cli.format_flags import STANDARD_OUTPUT, with_format_flags
from asrun.cli.process import on_interrupt
from asrun.cli.stage_flags import Keywords, with_pipeline_flags
from asrun.core.errors import OptionError
from asrun.formats.options import ExportOptions
from asrun.monitor.options import WatchOptions

_SOURCES_HELP = "Addresses, growing files, loggers' folders, or - for a pipe; NAME=SOURCE names one."


def _watch_options(
    *,
    alerts: Annotated[
        Path | None, Option(metavar="TERMS", help="Names and phrases to alert on, one to a line.")
    ] = None,
    notify: Annotated[
        list[str] | None,
        Option(metavar="URL", envvar="ASRUN_NOTIFY", help="Send alerts to a webhook, or an Apprise address."),
    ] = None,
    delay: Annotated[
        float, Option(metavar="SECONDS", help="The longest that a word waits, from 4. Less takes more CPU.")
    ] = WatchOptions.delay,
    keep: Annotated[
        float | None, Option(metavar="DAYS", help="Delete recorded sound once it is this old.  [default: never]")
    ] = None,
) -> WatchOptions:
    return WatchOptions(alerts=alerts, notify=tuple(notify or ()), delay=delay, keep=keep)


@flag_group("watching", _watch_options)
@with_format_flags
@with_pipeline_flags
def watch(
    stations: Annotated[list[str] | None, Argument(metavar="SOURCE...", help=_SOURCES_HELP)] = None,
    output_dir: Annotated[
        Path | None, Option("-o", "--output-dir", metavar="DIR", help="For recordings, results and alerts.")
    ] = None,
    *,
    watching: WatchOptions,
    keywords: Keywords,
    export: ExportOptions,
) -> None:
    """Record stations by the hour, transcribe them live, and print an alert for each mention or fault."""
    folder = required(output_dir, "-o", "output-dir")
    if folder == STANDARD_OUTPUT:
        raise OptionError("recordings cannot be printed; give -o a folder")
    if keywords["start_time"]:
        raise OptionError("a station's times come from the clock, or from --name-pattern; leave out --start-time")
    from asrun.monitor.archive import as_line
    from asrun.monitor.watcher import Watcher

    watcher = Watcher(stations or (), folder, watching, export, keywords)
    logging.getLogger("asrun.monitor").setLevel(logging.INFO)
    say(f"Watching, into {folder}. Ctrl+C stops.")
    with on_interrupt("Interrupted. The same command makes the missing results."), _finishing_on_signal(watcher.stop):
        for alert in watcher.alerts():
            print(as_line(alert), flush=True)


@contextmanager
def _finishing_on_signal(stop: Callable[[], None]) -> Iterator[None]:
    """The first Ctrl+C or SIGTERM calls `stop`. The second does what it does in any other command."""
    earlier = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in earlier.items():
            signal.signal(number, handler)

    def on_signal(number: int, frame: FrameType | None) -> None:
        restore()
        stop()

    for number in earlier:
        signal.signal(number, on_signal)
    try:
        yield
    finally:
        restore()
