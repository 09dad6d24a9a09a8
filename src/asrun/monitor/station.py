"""One station under watch: its recorder, the recognition that follows it, and its state."""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress

from asrun.core.errors import OutputError
from asrun.monitor.alerts import Alerts
from asrun.monitor.archive import Archive, write_record
from asrun.monitor.clock import Clock
from asrun.monitor.follower import Follower
from asrun.monitor.mentions import LiveMentions
from asrun.monitor.recorder import Recorder
from asrun.monitor.takes import Take, TakeQueue
from asrun.pipeline.live_windows import LiveTranscriber
from asrun.text.edits import text_of

_log = logging.getLogger(__name__)

_BEHIND, _CAUGHT_UP = 30.0, 5.0
_HEARTBEAT_SECONDS = 5.0
_LATEST_WORDS = 40


class WatchedStation:
    def __init__(
        self,
        name: str,
        recorder: Recorder,
        takes: TakeQueue,
        transcriber: LiveTranscriber,
        archive: Archive,
        clock: Clock,
    ) -> None:
        self.name, self.recorder, self.transcriber = name, recorder, transcriber
        self._takes, self._clock, self._path = takes, clock, archive.hidden / "stations" / f"{name}.json"
        self._follower: Follower | None = None
        self._latest, self._is_behind = "", False
        self._shown, self._since, self._written = ("", ""), clock.now(), clock.monotonic()

    @property
    def behind(self) -> float:
        follower = self._follower
        return self._takes.seconds + (follower.behind if follower else 0.0)

    def recognise(
        self,
        terms: Sequence[str],
        alerts: Alerts,
        delay: float,
        core: AbstractContextManager[object],
        on_done: Callable[[Take], None],
    ) -> None:
        """Follow each take in turn, until the recorder stops. It needs a thread of its own."""
        while take := self._takes.get():
            try:
                follower = self._follower = Follower(take, self.transcriber, delay, core)
                mentions = LiveMentions(terms, self.transcriber.stages)
                for words in follower.words():
                    for mention in mentions.add(words):
                        alerts.mention(take, mention, follower.live.recent)
                    self._latest = text_of(mentions.recent[-_LATEST_WORDS:]) or self._latest
            except Exception as error:  # The recording goes on, and its result will have the words.
                _log.warning("%s: the rest of %s is left for its result: %r", self.name, take.path.name, error)
                _log.debug("Live recognition failed", exc_info=True)
            self._follower = None
            take.closed.wait()
            on_done(take)

    def report_state(self) -> None:
        """Say if recognition has fallen behind or caught up, and write the state for the workspace."""
        behind, now = self.behind, self._clock.now()
        if self._is_behind != (is_behind := behind > (_CAUGHT_UP if self._is_behind else _BEHIND)):
            message = f"recognition is {behind:.0f} s behind; recording goes on" if is_behind else "caught up"
            _log.warning("%s: %s", self.name, message)
        self._is_behind, state = is_behind, self.recorder.state
        shown = "behind" if is_behind and state == "recording" else state, self._latest
        if shown == self._shown and self._clock.monotonic() < self._written + _HEARTBEAT_SECONDS:
            return
        self._since = self._since if shown[0] == self._shown[0] else now
        self._shown, self._written = shown, self._clock.monotonic()
        record = {"name": self.name, "state": shown[0], "since": self._clock.stamp(self._since)}
        with suppress(OutputError):
            progress = {"behind": round(behind, 1), "latest": shown[1], "updated": self._clock.stamp(now)}
            write_record(self._path, record | progress)
