"""Noticing that a stream is connected, but silent."""

import av
import numpy as np

from asrun.audio.streams import CodedSound

SHORTEST_SECONDS = 15.0
_SILENT = 10 ** (-55 / 20)
"""The standard deviation of the samples, of full scale. Line noise is under it, and a quiet passage over it."""
_EVERY_SECONDS = 0.2


class DeadAir:
    """Detects a silence of SHORTEST_SECONDS or more in one station's packets."""

    def __init__(self) -> None:
        self.since: float | None = None
        """When the silence that is going on began."""
        self.is_dead = False
        self._silent = self._unmeasured = 0.0

    def add(self, time: float, sound: CodedSound) -> bool:
        """Whether a silence becomes dead air with this packet."""
        self._unmeasured += sound.seconds
        if self._unmeasured < _EVERY_SECONDS or not sound.frames:
            return False
        seconds, self._unmeasured, was_dead = self._unmeasured, 0.0, self.is_dead
        if _level(sound.frames[0]) >= _SILENT:
            self.since, self._silent = None, 0.0
        else:
            self.since, self._silent = self.since or time, self._silent + seconds
        self.is_dead = self._silent >= SHORTEST_SECONDS
        return self.is_dead and not was_dead


def _level(frame: av.AudioFrame) -> float:
    samples = frame.to_ndarray()
    full_scale = 1.0 if samples.dtype.kind == "f" else 2.0 ** (8 * samples.dtype.itemsize - 1)
    return float(np.std(samples, axis=-1).max()) / full_scale
