"""Sharing work among threads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Lock, Semaphore


@contextmanager
def thread_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """On an error or an interrupt, only the work that has begun is waited for."""
    pool = ThreadPoolExecutor(threads, "asrun")
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


class Cores:
    """Shares of a budget of threads, for work that takes one and work that takes them all. Each waits its turn."""

    def __init__(self, shares: int) -> None:
        self.shares, self._free, self._queue = shares, Semaphore(shares), Lock()

    @contextmanager
    def taking(self, shares: int) -> Iterator[None]:
        with ExitStack() as held:
            with self._queue:
                for _ in range(shares):
                    held.enter_context(self._free)
            yield
