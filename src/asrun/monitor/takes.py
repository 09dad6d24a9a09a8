"""A take: one unbroken recording of a station, from its first packet until it has a result."""

import shutil
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from threading import Event

from asrun.formats.exports.paths import output_path
from asrun.monitor.archive import Archive, read_record, write_record
from asrun.monitor.clock import Clock, day_of, moment_of

_MARKER = "take.json"


@dataclass(eq=False)
class Take:
    station: str
    path: Path
    stamp: str
    """When its first sample went to air."""
    work: Path
    """Holds its live windows, and marks it as having no result yet."""
    seconds: float = 0.0
    closed: Event = field(default_factory=Event)

    def __post_init__(self) -> None:
        self.start = moment_of(self.stamp)

    @property
    def end(self) -> float:
        return self.start + self.seconds

    def forget(self) -> None:
        """Remove the work folder. The sound stays."""
        shutil.rmtree(self.work, ignore_errors=True)


def result_path(recording: Path) -> Path:
    return output_path(recording.parent, recording.stem, "json")


def new_take(archive: Archive, station: str, start: float, suffix: str, clock: Clock) -> Take:
    """A take with a name that no file has. It is marked before it has any sound, so that a kill cannot hide it."""
    stamp = clock.stamp(start)
    folder, name = archive.day_folder(station, day_of(stamp)), f"{station}-{clock.local(start):%Y%m%dT%H%M%S%z}"
    stems = (f"{name}-{number}" if number > 1 else name for number in count(1))
    stem = next(stem for stem in stems if not any(folder.glob(f"{stem}.*")))
    take = Take(station, folder / f"{stem}{suffix}", stamp, archive.hidden / "takes" / stem)
    try:
        write_record(take.work / _MARKER, {"station": station, "file": take.path.name, "start": stamp})
    except BaseException:
        take.forget()
        raise
    return take


def unfinished_takes(archive: Archive) -> list[Take]:
    """The takes that have no result yet, oldest first, each as long as its file now is."""
    takes = []
    for marker in (archive.hidden / "takes").glob(f"*/{_MARKER}"):
        if record := read_record(marker):
            from asrun.audio.growing import seconds_so_far  # A report with no such take needs no decoder.

            path = archive.day_folder(record["station"], day_of(record["start"])) / record["file"]
            takes.append(Take(record["station"], path, record["start"], marker.parent, seconds_so_far(path)))
    return sorted(takes, key=lambda take: take.start)


class TakeQueue:
    """The takes that a recorder has opened and that wait for recognition."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[Take | None] = SimpleQueue()
        self._waiting: list[Take] = []

    def put(self, take: Take | None) -> None:
        self._waiting += [take] if take else []
        self._queue.put(take)

    def get(self) -> Take | None:
        if take := self._queue.get():
            self._waiting.remove(take)
        return take

    @property
    def seconds(self) -> float:
        return sum(take.seconds for take in list(self._waiting))
