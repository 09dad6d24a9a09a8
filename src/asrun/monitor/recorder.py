"""Recording one station, through lost connections, changes of codec and a full disk. It never waits for recognition."""

import logging
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from threading import Event, RLock

from asrun.audio.remux import Remuxer, suffix_for
from asrun.audio.streams import CodedSound, Coding
from asrun.core.errors import InputError, OutputError
from asrun.monitor import dead_air
from asrun.monitor.air_time import MOST_DRIFT
from asrun.monitor.archive import Archive
from asrun.monitor.clock import Clock, back_off
from asrun.monitor.sources import Source, reason_for
from asrun.monitor.takes import Take, new_take

_log = logging.getLogger(__name__)

OnFault = Callable[[str, float, str], None]
"""Takes the kind of a fault, its time and a message."""

# All in seconds.
_LONGEST_BACK_OFF = 30.0
_STEADY = 60.0
"""A connection that lasts this long resets the back-off, and faults of one kind are alerted at most this often."""
_DISK_RETRY = 5.0
_SHORTEST_GAP = 0.5


class Recorder:
    """Records one source into takes.

    `run` needs a thread of its own. Each take goes to `on_take` as it opens, and None once there will be no more.
    """

    def __init__(
        self,
        station: str,
        source: Source,
        archive: Archive,
        clock: Clock,
        stop: Event,
        on_take: Callable[[Take | None], None],
        on_fault: OnFault,
        *,
        recorded_until: float | None = None,
        retries: bool = True,
    ) -> None:
        self._station, self._source, self._archive, self._clock, self._stop = station, source, archive, clock, stop
        self._on_take, self._on_fault, self._retries = on_take, on_fault, retries
        self._lock, self._silence = RLock(), dead_air.DeadAir()
        self._open: tuple[Take, Remuxer, Coding, float] | None = None
        self._until, self._reason = recorded_until, "asrun was not running"
        self._state, self._last_sound, self._next_attempt = "connecting", clock.monotonic(), 0.0
        self._alerted: dict[str, float] = {}
        self._is_alerted = False
        self.error: InputError | None = None
        """Why a source that cannot be opened again gave no sound at all."""

    @property
    def state(self) -> str:
        return "dead_air" if self._state == "recording" and self._silence.is_dead else self._state

    def run(self) -> None:
        failures = 0
        while not self._stop.is_set():
            began = self._clock.monotonic()
            try:
                self._record()
                if not self._stop.is_set():
                    _log.info("%s: the source has ended", self._station)
                break
            except Exception as error:  # Whatever a source sends, it may not end the watch.
                # Not the error's own text, which has the address.
                _log.debug("%s failed in\n%s", self._station, "".join(traceback.format_tb(error.__traceback__)))
                if self._stop.is_set():  # Ctrl+C also ends the program that feeds a source.
                    break
                if not self._retries and self._state == "connecting":
                    self.error = InputError(
                        f"standard input gave no sound: {reason_for(error)}; pipe in a stream such as MP3 or MPEG-TS"
                    )
                else:
                    self._fault("lost_stream", f"the stream is lost: {reason_for(error)}")
                if not self._retries:
                    break
            failures = 1 if self._last_sound - began >= _STEADY else failures + 1
            self._clock.wait(back_off(failures, _LONGEST_BACK_OFF), self._stop)
        self.close()

    def check(self) -> None:
        """Notice a source that has gone quiet without failing. Called from another thread."""
        with self._lock:
            if self._state != "full_disk" and self._clock.monotonic() - self._last_sound > self._source.patience:
                self._fault("lost_stream", "the stream is lost: no sound is arriving")

    def close(self) -> None:
        """End the recording at once, from any thread, though the source may still be waiting for data."""
        with self._lock:
            if self._state != "stopped":
                self._close_take()
                self._state = "stopped"
                self._on_take(None)

    def _record(self) -> None:
        with closing(self._source.sound()) as packets:
            for timed in packets:
                if timed is None:
                    self._pause()
                while timed and not self._write(*timed) and self._source.can_wait and not self._stop.is_set():
                    self._clock.wait(_DISK_RETRY, self._stop)
                if self._stop.is_set() or self._state == "stopped":
                    return

    def _pause(self) -> None:
        """Let the take have its last words and its result, since no sound is due for now."""
        with self._lock:
            if self._open:
                self._close_take()
                self._reason = "the source had no sound"

    def _write(self, time: float, sound: CodedSound) -> bool:
        with self._lock:
            self._last_sound = self._clock.monotonic()
            if self._state == "stopped" or self._last_sound < self._next_attempt:
                return False
            try:
                take, remuxer = self._take_for(time, sound)
                remuxer.write(sound)
            except OutputError as error:
                self._next_attempt = self._last_sound + _DISK_RETRY
                self._fault("full_disk", f"recording has stopped: {error}")
                return False
            if not take.seconds and sound.seconds:
                self._begin(take)
            take.seconds += sound.seconds
            if self._silence.add(time, sound):
                message = f"dead air for {dead_air.SHORTEST_SECONDS:.0f} s"
                self._on_fault("dead_air", self._silence.since or time, message)
            return True

    def _take_for(self, time: float, sound: CodedSound) -> tuple[Take, Remuxer]:
        if self._open:
            take, remuxer, coding, turnover = self._open
            if sound.coding == coding and time < turnover and abs(time - take.end) <= MOST_DRIFT:
                return take, remuxer
            self._reason = "the stream skipped, or the clock was set forward"
            if abs(time - take.end) <= MOST_DRIFT:
                self._close_take()
                self._until = None  # Drift is no gap.
        self._close_take()
        take = new_take(self._archive, self._station, time, suffix_for(sound.coding), self._clock)
        try:
            self._open = take, Remuxer(take.path, sound), sound.coding, self._clock.next_hour(time)
        except BaseException:
            take.forget()
            raise
        return self._open[:2]

    def _begin(self, take: Take) -> None:
        """Pass on a take that now has sound, and log the gap before it."""
        if self._state != "recording":
            _log.info("%s: recording to %s", self._station, take.path)
        if self._until is not None and take.start - self._until >= _SHORTEST_GAP:
            _log.warning("%s: a gap of %.0f s, since %s", self._station, take.start - self._until, self._reason)
            gap = {"kind": "gap", "start": self._clock.stamp(self._until), "end": take.stamp, "reason": self._reason}
            with suppress(OutputError):
                self._archive.log(self._station, gap)
        self._state, self._is_alerted = "recording", False
        self._on_take(take)

    def _close_take(self) -> None:
        if self._open:
            (take, remuxer, *_), self._open = self._open, None
            remuxer.close()
            take.closed.set()
            if take.seconds:
                self._until = take.end
            else:
                with suppress(OSError):
                    take.path.unlink()
                take.forget()

    def _fault(self, kind: str, message: str) -> None:
        """Close the take, and alert once for each outage. A stream that keeps dropping is alerted once a minute."""
        with self._lock:
            if self._state == "stopped":
                return
            if self._state != kind:
                self._close_take()
                self._state, self._reason, self._is_alerted = kind, message, False
            now = self._clock.monotonic()
            if not self._is_alerted and now >= self._alerted.get(kind, -_STEADY) + _STEADY:
                self._is_alerted, self._alerted[kind] = True, now
                self._on_fault(kind, self._clock.now(), message)
