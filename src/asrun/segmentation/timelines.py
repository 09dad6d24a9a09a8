"""From probabilities, frame by frame, to stretches of time."""

from dataclasses import dataclass

import numpy as np

from asrun.core.audio import Floats
from asrun.core.time import Span, Timeline
from asrun.segmentation.segmenter import FRAME_SECONDS


@dataclass(frozen=True)
class Hysteresis:
    """Keeps each run of frames above `low` that somewhere passes `high`. The other fields are seconds."""

    low: float
    high: float
    bridging: float
    shortest: float
    padding: float

    def timeline(self, probability: Floats, bounds: Span) -> Timeline:
        """The stretches of `bounds` that pass, given one probability for each of its frames."""
        edges = np.flatnonzero(np.diff(probability > self.low, prepend=False, append=False))
        runs = (
            Span(bounds.start + first * FRAME_SECONDS, bounds.start + last * FRAME_SECONDS)
            for first, last in edges.reshape(-1, 2).tolist()
            if probability[first:last].max() > self.high
        )
        return Timeline(runs, bridging=self.bridging).at_least(self.shortest).padded(self.padding).within(bounds)


SPEECH = Hysteresis(low=0.3, high=0.6, bridging=0.8, shortest=0.1, padding=0.06)
MUSIC = Hysteresis(low=0.4, high=0.8, bridging=1.0, shortest=1.0, padding=0.0)
