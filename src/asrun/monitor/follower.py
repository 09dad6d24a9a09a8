"""Recognising a take from its file, as that grows. However far behind it falls, the sound waits on disk."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager

from asrun.audio.growing import open_growing
from asrun.audio.streams import coded_sound, mono_blocks
from asrun.monitor.takes import Take
from asrun.pipeline.live import LiveRecognition, LiveWords
from asrun.pipeline.live_windows import LiveTranscriber

_log = logging.getLogger(__name__)

_SHORTEST_SECONDS = 0.5


class Follower:
    """The live recognition of one take. `core` is held during each step, so that many can share a few cores."""

    def __init__(
        self, take: Take, transcriber: LiveTranscriber, delay: float, core: AbstractContextManager[object]
    ) -> None:
        self.take, self._core, self._delay = take, core, delay
        self._channel = transcriber.options.audio.channel
        self.live = LiveRecognition(transcriber.stages, transcriber.windows_in(take.work), delay)

    @property
    def behind(self) -> float:
        """Seconds that are recorded, but have not been read."""
        return max(self.take.seconds - self.live.received, 0.0)

    def words(self) -> Iterator[LiveWords]:
        """The take's words, step by step, until it is closed and all read."""
        with open_growing(self.take.path, lambda _: self.take.closed.is_set()) as container:
            for block in mono_blocks(coded_sound(container), self._channel):
                self.live.add(block)
                if self.live.is_due(hurried=self.behind > self._delay):
                    yield self._step(is_last=False)
        if self.live.received >= _SHORTEST_SECONDS:
            yield self._step(is_last=True)

    def _step(self, *, is_last: bool) -> LiveWords:
        with self._core:
            try:
                return self.live.step(is_last=is_last)
            except Exception as error:  # One bad window may not delay the alerts of the rest of the hour.
                _log.warning("%s: a window is left for the hour's result: %s", self.take.station, error)
                return LiveWords((), ())
