"""Calls from many threads, answered together."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Lock
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Whatever arrives while one batch runs makes the next, so nothing ever waits for a batch to fill."""

    def __init__(self, run: Callable[[Sequence[Item]], Sequence[Result]]) -> None:
        self._run, self._running = run, Lock()
        self._waiting: SimpleQueue[tuple[Item, Future[Result]]] = SimpleQueue()

    def __call__(self, item: Item) -> Result:
        answer: Future[Result] = Future()
        self._waiting.put((item, answer))
        with self._running:
            if not answer.done():
                self._answer([self._waiting.get() for _ in range(self._waiting.qsize())])
        return answer.result()

    def _answer(self, batch: Sequence[tuple[Item, "Future[Result]"]]) -> None:
        try:
            results = self._run([item for item, _ in batch])
        except BaseException as error:  # Each caller raises it.
            for _, answer in batch:
                answer.set_exception(error)
        else:
            for (_, answer), result in zip(batch, results, strict=True):
                answer.set_result(result)
