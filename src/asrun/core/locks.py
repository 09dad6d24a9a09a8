"""Keeping other processes out of a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from asrun.core.errors import OutputError
from asrun.core.files import writing


@contextmanager
def exclusive(lock_file: Path, refusal: str) -> Iterator[None]:
    """Hold a lock for the block. Raises OutputError with `refusal` if another process has it."""
    lock = FileLock(lock_file, thread_local=False)
    with writing(lock_file):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise OutputError(refusal) from None
    try:
        yield
    finally:
        lock.release()
