"""Raising alerts: each goes once into every outbox, and into the day's file."""

import hashlib
import logging
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from threading import RLock

from asrun.core.audio import AudioSource
from asrun.core.errors import OutputError
from asrun.formats.clock import rounded
from asrun.monitor.archive import Archive, Record, append_line, read_lines
from asrun.monitor.clips import write_clip
from asrun.monitor.clock import Clock, day_of, moment_of
from asrun.monitor.mentions import Mention
from asrun.monitor.outbox import Outbox
from asrun.monitor.takes import Take
from asrun.text.edits import text_of

_log = logging.getLogger(__name__)

_SAME_MENTION = 1.0
"""Seconds. Live recognition and the hour's result may time a word a little differently."""

_Times = dict[tuple[str, str], list[float]]


class Alerts:
    """Raises the alerts of all stations, from any thread."""

    def __init__(self, archive: Archive, outboxes: Sequence[Outbox], clock: Clock) -> None:
        self._archive, self._outboxes, self._clock, self._lock = archive, outboxes, clock, RLock()
        self._unsaved: deque[Record] = deque()
        self._times = lru_cache(maxsize=4)(self._read_times)
        newest = [outbox.newest() for outbox in outboxes]
        for alert in filter(None, newest):  # A kill may have come while it was being raised.
            if all(alert["id"] != other.get("id") for other in read_lines(archive.alerts(day_of(alert["time"])))):
                self._raise(alert, [outbox for outbox, own in zip(outboxes, newest, strict=True) if own != alert])

    def fault(self, station: str, kind: str, time: float, message: str) -> None:
        _log.warning("%s: %s", station, message)
        self._raise(self._alert(kind, station, time) | {"message": message}, self._outboxes)

    def mention(self, take: Take, mention: Mention, audio: Callable[[], AudioSource]) -> None:
        """Raise it, unless that has been done. Only then is `audio` asked for."""
        time = take.start + mention.start
        if self._is_known(take.station, mention.term, time):
            return
        alert = self._alert("mention", take.station, time, mention.term)
        clip = self._archive.clip(day_of(alert["time"]), alert["id"])
        try:
            write_clip(clip, audio(), mention)
        except Exception as error:  # The alert matters more than its clip.
            _log.warning("%s: an alert has no clip: %s", take.station, error)
        alert |= {
            "term": mention.term,
            "written": mention.written,
            "sentence": text_of(mention.sentence),
            "clip": str(clip.absolute()) if clip.exists() else None,
            "recording": str(take.path.absolute()),
            "offset": rounded(mention.start),
        }
        with self._lock:
            if not self._is_known(take.station, mention.term, time):
                self._times(day_of(alert["time"])).setdefault((take.station, mention.term), []).append(time)
                self._raise(alert, self._outboxes)

    def save(self) -> None:
        """Write to the days' files what is not there yet, if the disk has room."""
        with self._lock, suppress(OutputError):
            while self._unsaved:
                append_line(self._archive.alerts(day_of(self._unsaved[0]["time"])), self._unsaved[0])
                self._unsaved.popleft()

    def _alert(self, kind: str, station: str, time: float, term: str = "") -> Record:
        stamp = self._clock.stamp(time)
        digest = hashlib.sha256(ascii((kind, station, stamp, term)).encode()).hexdigest()
        return {
            "id": f"{self._clock.local(time):%H%M%S}-{digest[:12]}",
            "kind": kind,
            "station": station,
            "time": stamp,
        }

    def _raise(self, alert: Record, outboxes: Sequence[Outbox]) -> None:
        """In this order, an alert that the day's file lacks is one that nobody has had."""
        with self._lock:
            stored = [outbox.store(alert) for outbox in outboxes]
            self._unsaved.append(alert)
            self.save()
            for outbox, one in zip(outboxes, stored, strict=True):
                outbox.release(one)

    def _is_known(self, station: str, term: str, time: float) -> bool:
        days = {day_of(self._clock.stamp(time + shift)) for shift in (-_SAME_MENTION, _SAME_MENTION)}
        with self._lock:
            known = (other for day in days for other in self._times(day).get((station, term), ()))
            return any(abs(other - time) < _SAME_MENTION for other in known)

    def _read_times(self, day: str) -> _Times:
        times: _Times = {}
        for alert in (*read_lines(self._archive.alerts(day)), *self._unsaved):
            if "term" in alert:
                times.setdefault((alert["station"], alert["term"]), []).append(moment_of(alert["time"]))
        return times
