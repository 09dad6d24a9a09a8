"""Scattered stretches played as one window, and the way back from its times to the recording's."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from asrun.core.audio import SAMPLE_RATE, Audio
from asrun.core.time import Timeline
from asrun.core.transcript import Word


class Splice:
    def __init__(self, parts: Sequence[Audio]) -> None:
        self._parts = parts
        self._starts = [count / SAMPLE_RATE for count in accumulate((len(p.samples) for p in parts[:-1]), initial=0)]
        self.audio = Audio(np.concatenate([part.samples for part in parts]))

    def onto(self, timeline: Timeline) -> Timeline:
        """A timeline of the recording, in the splice's time."""
        return Timeline(
            span.shifted(start - part.start)
            for part, start in zip(self._parts, self._starts, strict=True)
            for span in timeline.within(part.span)
        )

    def back(self, word: Word) -> Word:
        """A word of the splice, in the recording's time."""
        index = max(bisect_right(self._starts, word.middle) - 1, 0)
        shift = self._parts[index].start - self._starts[index]
        return replace(word, start=word.start + shift, end=word.end + shift).clipped(self._parts[index].span)
