"""Work in other processes, so that a file which crashes a decoder stops nothing else."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from asrun.core.memory import tune_allocator
from asrun.core.progress import Activity, Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

RETRIES = 2
"""A lost worker may have been killed for another's use of memory, so its file is given this many more tries."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lost:
    """What stands for the result of an item whose worker died on every try."""

    cause: str


def in_processes(
    works: Sequence[Callable[[Item, Progress], Result]],
    items: Sequence[Item],
    watch: Callable[[Item, Activity, float, float | None], None] = lambda *_: None,
) -> Iterator[tuple[Item, Result | Lost]]:
    """Start the items in order, on one process for each of `works`, and give each result as it comes."""
    waiting = deque(items)
    workers: list[_Worker[Item]] = []
    try:
        for work in works[: len(waiting)]:
            workers.append(_Worker(work, waiting.popleft()))
        while workers:
            ready = wait([worker.pipe for worker in workers])
            for worker in [worker for worker in workers if worker.pipe in ready]:
                item, (kind, content) = worker.item, worker.receive()
                if kind == "progress":
                    watch(item, *content)
                elif kind == "warning":
                    _log.warning("%s", content)
                elif kind == "result":
                    if waiting:
                        worker.take(waiting.popleft())
                    else:
                        workers.remove(worker)
                        worker.stop()
                    yield item, content
    finally:
        for worker in workers:
            worker.stop()


class _Worker(Generic[Item]):
    """A process with the item that it is working on. It is started again whenever it dies."""

    def __init__(self, work: Callable[[Item, Progress], Any], item: Item) -> None:
        self._work = work
        self._start()
        self.take(item)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._work, far_end), daemon=True)
        self._process.start()
        far_end.close()

    def take(self, item: Item, retries: int = RETRIES) -> None:
        self.item, self._retries = item, retries
        with suppress(OSError):  # If it has died, `receive` finds out.
            self.pipe.send(item)

    def receive(self) -> tuple[str, Any]:
        try:
            message: tuple[str, Any] = self.pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            code = self._process.exitcode or 0
            self.pipe.close()
            self._start()
            if not self._retries:
                return "result", Lost(str(signal.strsignal(-code)).lower() if code < 0 else f"exit status {code}")
            self.take(self.item, self._retries - 1)
            return "retry", None
        return message

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


class _Reporter(logging.Handler):
    """A worker's line to its parent, which any of its threads may use."""

    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self._pipe, self._sending = pipe, threading.Lock()

    def send(self, kind: str, content: object) -> None:
        with self._sending:
            try:
                self._pipe.send((kind, content))
            except OSError:
                os._exit(1)

    def emit(self, record: logging.LogRecord) -> None:
        self.send("warning", record.getMessage())

    def progress(self, task: Activity, done: float, total: float | None, /) -> None:
        self.send("progress", (task, done, total))


def _serve(work: Callable[[Any, Progress], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which stops its workers.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    tune_allocator()
    reporter = _Reporter(pipe)
    logging.getLogger("asrun").addHandler(reporter)
    with suppress(EOFError):
        while True:
            reporter.send("result", work(pipe.recv(), reporter.progress))


def _end_with_parent() -> None:
    """A worker that outlived a killed batch would race the rerun for its file."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
