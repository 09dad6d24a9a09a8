"""The one thread budget, and the pool that spends it on windows."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Protocol, TypeVar

from asrun.core.progress import Activity, Progress, unwatched
from asrun.core.threads import thread_pool

_MOST_WORKERS = 8  # Each holds about 100 MB of activations.


class Lasting(Protocol):
    @property
    def duration(self) -> float: ...


Window = TypeVar("Window", bound=Lasting)
Result = TypeVar("Result")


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

    def over(
        self,
        work: Callable[[Window], Result],
        windows: Sequence[Window],
        task: Activity = Activity.RECOGNISING,
        progress: Progress = unwatched,
        batch: int = 1,
    ) -> Generator[tuple[Window, Result], None, None]:
        """Each window with its result, in the order given. `batch` is that of the recogniser that does the work."""
        workers = batch if batch > 1 else self.workers
        # Starting the last few by length, so as to end on the shortest, keeps every core busy to the end.
        tail = max(len(windows) - 3 * workers, 0) if batch == 1 else len(windows)
        waiting = deque([*range(tail), *sorted(range(tail, len(windows)), key=lambda index: -windows[index].duration)])
        running: dict[int, Future[Result]] = {}
        done, total = 0.0, sum(window.duration for window in windows)
        with thread_pool(workers) as pool:
            progress(task, done, total)
            for index, window in enumerate(windows):
                while waiting and len(running) < 4 * workers:
                    ahead = waiting.popleft()
                    running[ahead] = pool.submit(work, windows[ahead])
                yield window, running.pop(index).result()
                done += window.duration
                progress(task, done, total)
