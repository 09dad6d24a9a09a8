"""Sharing work among threads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def thread_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """A thread pool that, on an error or an interrupt, cancels queued work and waits only for what has begun."""
    pool = ThreadPoolExecutor(threads, "asrun")
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
