"""From probabilities, frame by frame, to stretches of time."""

import numpy as np
from numpy.typing import NDArray

from asrun.core.audio import Floats
from asrun.core.time import Span, Timeline
from asrun.segmentation.segmenter import FRAME_SECONDS

_POSSIBLE_SPEECH, _LIKELY_SPEECH = 0.2, 0.6
_POSSIBLE_MUSIC, _LIKELY_MUSIC = 0.4, 0.8
_LONGEST_PAUSE, _SHORTEST_SPEECH, _SPEECH_MARGIN = 0.8, 0.1, 0.06
_LONGEST_REST, _SHORTEST_MUSIC = 1.0, 1.0


def speech_timeline(speech: Floats, bounds: Span) -> Timeline:
    """Where there is speech, given its probability for each frame of `bounds`."""
    likely = _hysteresis(speech, _POSSIBLE_SPEECH, _LIKELY_SPEECH, bounds)
    return Timeline(likely, bridging=_LONGEST_PAUSE).at_least(_SHORTEST_SPEECH).padded(_SPEECH_MARGIN).within(bounds)


def music_timeline(music: Floats, bounds: Span) -> Timeline:
    """Where there is music, given its probability for each frame of `bounds`."""
    likely = _hysteresis(music, _POSSIBLE_MUSIC, _LIKELY_MUSIC, bounds)
    return Timeline(likely, bridging=_LONGEST_REST).at_least(_SHORTEST_MUSIC).within(bounds)


def _hysteresis(probability: Floats, low: float, high: float, bounds: Span) -> Timeline:
    """The runs above `low` that somewhere pass `high`."""
    peaks = _runs(probability > high, bounds)
    return Timeline(run for run in _runs(probability > low, bounds) if peaks.within(run))


def _runs(frames: NDArray[np.bool], bounds: Span) -> Timeline:
    edges = bounds.start + np.flatnonzero(np.diff(frames, prepend=False, append=False)) * FRAME_SECONDS
    return Timeline(Span(start, end) for start, end in edges.reshape(-1, 2).tolist())
