"""Work on several threads that stops when its caller does."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def thread_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """On an error or an interrupt, only the work that has begun is waited for."""
    pool = ThreadPoolExecutor(threads, "asrun")
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
