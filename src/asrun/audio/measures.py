"""Cheap measures that tell a programme from tone, hum, timecode or silence, and talk from other sound."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asrun.audio.spool import Spool
from asrun.core.audio import SAMPLE_RATE, Floats

FRAME = SAMPLE_RATE // 20
"""50 ms: the power of mains hum, at 50 or at 60 Hz, is the same in every frame."""
FRAMES_A_SECOND = SAMPLE_RATE // FRAME
CHUNK = 20 * SAMPLE_RATE

_FLOOR = 1e-11
_LIVELY_DB = 0.8  # White noise moves 0.2 dB from frame to frame, music about 1.5 and speech 4.
TALK_DB = 2.5


def levels(samples: Floats) -> Floats:
    """Decibels of full scale in each whole frame along the last axis, without any DC offset."""
    frames = samples[..., : samples.shape[-1] // FRAME * FRAME].reshape(*samples.shape[:-1], -1, FRAME)
    centred = frames - frames.mean(-1, keepdims=True)
    decibels: Floats = 10 * np.log10(np.vecdot(centred, centred) / FRAME + _FLOOR)
    return decibels


def movement(decibels: Floats) -> Floats:
    """The median step in level along the last axis, in decibels. The breaks in a line-up tone are too few to count."""
    steps: Floats = np.sort(np.abs(np.diff(decibels)))  # np.median would take 50 ms to import numpy.ma.
    return steps[..., steps.shape[-1] // 2]


def is_talk(decibels: Floats) -> bool:
    """Whether a few seconds rise and fall as syllables do."""
    return bool(movement(decibels) > TALK_DB)


def _lively(seconds: Floats) -> NDArray[np.bool_]:
    """From levels of shape (seconds, frames), which seconds hold five steps in a row of six that move.

    One short word is enough for that. A break in a tone is not, nor is a pip.
    """
    audible = np.maximum(seconds, seconds.max(1, keepdims=True) - 40).ravel()
    moving = np.abs(np.diff(audible, prepend=audible[0])) > _LIVELY_DB
    return np.asarray((np.convolve(moving, np.ones(6), "same") >= 5).reshape(seconds.shape).any(1))


@dataclass(frozen=True, eq=False)
class Channel:
    """One channel of one track, decoded, and what a pass over all of it found."""

    track: int
    number: int
    name: str
    spool: Spool
    lively_seconds: int
    """In which the level moves, as it does in speech and music."""
    talk_seconds: int
    level: float
    """Decibels of full scale in its loud, lively seconds; minus infinity if there are none."""
    peak: float
    offset: float
    """DC."""


def measure(track: int, number: int, name: str, spool: Spool, length: int) -> Channel:
    lively, means, talk, peak = [], [], 0, 0.0
    whole = -(-length // SAMPLE_RATE) * SAMPLE_RATE
    for first in range(0, whole, CHUNK):
        samples = spool.read(first, min(first + CHUNK, whole))
        seconds = levels(samples).reshape(-1, FRAMES_A_SECOND)
        lively.append(seconds.max(1)[_lively(seconds)])
        talk += int(np.sum(movement(seconds) > TALK_DB))
        peak = max(peak, float(samples.max()), -float(samples.min()))
        mean = samples.reshape(-1, SAMPLE_RATE).mean(1)
        means.append(mean[mean != 0])
    level, offset = _quantile(lively, 0.75, -np.inf), _quantile(means, 0.5, 0.0)
    return Channel(track, number, name, spool, sum(map(len, lively)), talk, level, peak, offset)


def _quantile(parts: list[Floats], share: float, if_empty: float) -> float:
    ordered = np.sort(np.concatenate(parts))
    return float(ordered[round((len(ordered) - 1) * share)]) if len(ordered) else if_empty
