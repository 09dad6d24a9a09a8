"""The one hook through which long work reports, and through which it can be stopped."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: float, total: float | None, /) -> None:
        """Hear that `done` of `total` units of `task` are finished. Raising stops the work."""


def unwatched(task: str, done: float, total: float | None, /) -> None:
    """The default: nobody is watching."""
