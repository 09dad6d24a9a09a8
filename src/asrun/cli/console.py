"""What the user sees on stderr: messages, errors and progress bars."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from asrun.core.progress import Progress

# File names and titles are text, never markup.
console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(message: str) -> None:
    console.print(message)


def complain(error: object) -> None:
    console.print(f"asrun: {error}", style="red")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar for each task that reports, with the time left; gone when the block ends."""
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def show(task: str, done: float, total: float | None) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task, total=total)
            bars.update(tasks[task], completed=done, total=total)

        yield show
