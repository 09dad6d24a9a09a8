"""`--keep`: deleting old sound, and nothing else."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from asrun.monitor.archive import Archive
from asrun.monitor.clock import DAY, HOUR, Clock, moment_of
from asrun.monitor.takes import result_path

_log = logging.getLogger(__name__)


class Retention:
    """Deletes recordings that are older than `days`. With None, it deletes nothing."""

    def __init__(self, archive: Archive, stations: Sequence[str], days: float | None, clock: Clock) -> None:
        self._archive, self._stations, self._days, self._clock = archive, stations, days, clock
        self._setting = clock.now() - clock.monotonic()
        self.interval = min(HOUR, (days or 1) * DAY)
        """Seconds between two looks for old sound."""

    def delete_old_sound(self) -> None:
        """Delete each recording that a station's log lists, that is old and unchanged, and that has its result."""
        if self._days is not None:
            # A clock that is set forward does not make sound old.
            before = min(self._clock.now(), self._setting + self._clock.monotonic()) - self._days * DAY
            for station in self._stations:
                for day in self._archive.days(station):
                    with suppress(OSError):  # A log that cannot be read may not end the watch.
                        self._delete_from(station, day, before)

    def _delete_from(self, station: str, day: str, before: float) -> None:
        for record in self._archive.logged(station, day, "recording"):
            with suppress(OSError, KeyError, TypeError, ValueError):  # Gone already, or a line that was edited.
                path = self._archive.day_folder(station, day) / Path(record["file"]).name
                is_own = not path.is_symlink() and path.stat().st_size == record["bytes"]
                if is_own and moment_of(record["end"]) < before and result_path(path).is_file():
                    path.unlink()
                    _log.info("%s: deleted %s", station, path)
