"""Dynamic batching of calls from many threads."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from threading import Lock
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Batches concurrent calls: those that arrive while `queue` is busy, or up to `delay` seconds after."""

    def __init__(
        self, run: Callable[[Sequence[Item]], Sequence[Result]], queue: Executor | None = None, delay: float = 0.0
    ) -> None:
        self._run, self._queue, self._delay = run, queue or ThreadPoolExecutor(1, "asrun"), delay
        self._lock = Lock()
        self._waiting: list[tuple[Item, Future[Result]]] = []

    def __call__(self, item: Item) -> Result:
        future: Future[Result] = Future()
        with self._lock:
            self._waiting.append((item, future))
            if len(self._waiting) == 1:
                self._queue.submit(self._run_waiting)
        return future.result()

    def _run_waiting(self) -> None:
        time.sleep(self._delay)
        with self._lock:
            batch, self._waiting = self._waiting, []
        try:
            results = list(zip(batch, self._run([item for item, _ in batch]), strict=True))
        except BaseException as error:  # Each caller raises it.
            for _, future in batch:
                future.set_exception(error)
        else:
            for (_, future), result in results:
                future.set_result(result)
