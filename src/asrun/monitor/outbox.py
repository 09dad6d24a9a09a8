"""The alerts that one recipient has not yet had. They are kept on disk, so that a restart goes on with them."""

import hashlib
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from asrun.core.errors import OutputError
from asrun.monitor.archive import Archive, Record, read_record, write_record


class Outbox:
    """One recipient's queue of alerts.

    One thread at a time stores. Another takes each alert with `first`, and removes it once it is delivered.
    """

    def __init__(self, archive: Archive, recipient: str) -> None:
        # An address may hold a password.
        self._folder = archive.hidden / "outbox" / hashlib.sha256(recipient.encode(errors="replace")).hexdigest()[:16]
        self._queue: SimpleQueue[Path | Record] = SimpleQueue()
        self._first: Path | Record | None = None
        for path in sorted(self._folder.glob("*.json")):
            self._queue.put(path)
        self._number = max((int(path.stem) for path in self._folder.glob("*.json")), default=0)

    def __len__(self) -> int:
        return self._queue.qsize() + (self._first is not None)

    def newest(self) -> Record | None:
        path = max(self._folder.glob("*.json"), default=None)
        return read_record(path) if path else None

    def store(self, alert: Record) -> Path | Record:
        """Keep the alert for a restart, and return what `release` takes."""
        self._number += 1
        path = self._folder / f"{self._number:020}.json"
        try:
            write_record(path, alert)
        except OutputError:  # The alert that the disk is full has to go out too.
            return alert
        return path

    def release(self, stored: Path | Record) -> None:
        self._queue.put(stored)

    def first(self, timeout: float) -> Record | None:
        if self._first is None:
            try:
                self._first = self._queue.get(timeout=timeout)
            except Empty:
                return None
        alert = read_record(self._first) if isinstance(self._first, Path) else self._first
        if alert is None:
            self.remove_first()
        return alert

    def remove_first(self) -> None:
        if isinstance(self._first, Path):
            with suppress(OSError):
                self._first.unlink()
        self._first = None
