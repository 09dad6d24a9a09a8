"""The one thread budget, and the pool that spends it on windows."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from asrun.core.time import Span

Result = TypeVar("Result")

_MOST_WORKERS = 8  # Each holds about 100 MB of activations.


@dataclass(frozen=True)
class ThreadBudget:
    """A window on each core scales better than all cores on one window."""

    total: int

    @classmethod
    def of(cls, threads: int | None) -> "ThreadBudget":
        if threads is None:
            from joblib import cpu_count  # Knows affinity and container quotas.

            threads = cpu_count()
        return cls(threads)

    @property
    def workers(self) -> int:
        return min(self.total, _MOST_WORKERS)

    @property
    def per_network(self) -> int:
        """Threads for ONNX Runtime, which counts the caller: the cores left over help whichever worker asks."""
        return self.total - self.workers + 1

    def over_windows(self, work: Callable[[Span], Result], windows: Sequence[Span]) -> Iterator[tuple[Span, Result]]:
        """Each window with its result, in order of time but for the last few."""
        # Ending on the shortest keeps every core busy to the end.
        tail = max(len(windows) - 3 * self.workers, 0)
        ordered = [*windows[:tail], *sorted(windows[tail:], key=lambda window: -window.duration)]
        running: deque[tuple[Span, Future[Result]]] = deque()
        pool = ThreadPoolExecutor(self.workers, "asrun")
        try:
            for count, window in enumerate(ordered, 1):
                running.append((window, pool.submit(work, window)))
                while running and (len(running) > 4 * self.workers or count == len(ordered)):
                    done, future = running.popleft()
                    yield done, future.result()
        finally:
            pool.shutdown(cancel_futures=True)
