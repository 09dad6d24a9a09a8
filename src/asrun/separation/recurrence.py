"""Finding where a stretch of music recurs in the same recording: a later play, or another pass of a loop."""

import threading
from bisect import bisect_right
from functools import lru_cache

import numpy as np

from asrun.core.audio import AudioSource
from asrun.core.time import Span, Timeline
from asrun.dsp.moments import inside
from asrun.dsp.stft import frame_times, spectra_at
from asrun.separation.alignment import (
    FRAME,
    PRESENCE_THRESHOLD,
    Repeat,
    densest_span,
    lock,
    positive_spans,
    refine_alignment,
)
from asrun.separation.index import build_index, entries_of, look_up
from asrun.separation.landmarks import Integers, find_landmarks

_SECTION_SECONDS = 3600.0  # Of music. Only one section is searched, so time stays linear and memory flat.
_MIN_VOTES = 8
_MIN_LEAD = 0.5  # Anything nearer is the sound itself, or its reverberation.
_MAX_DEPTH = 6
_MAX_MISSES = 4


class Recurrences:
    """The music of one recording, indexed lazily, an hour's section at a time. Thread-safe."""

    def __init__(self, audio: AudioSource, music: Timeline) -> None:
        self._audio = audio
        self._sections = _sections(music)
        self._building = threading.Lock()
        self._index = lru_cache(maxsize=2)(self._build)

    def find(self, span: Span) -> list[Repeat]:
        """The best repeats of the music in `span`, at most six for any moment."""
        section = bisect_right(self._sections, span.middle, key=lambda music: music.spans[0].start)
        with self._building:
            table = self._index(max(section - 1, 0))
        times = frame_times(span, FRAME)
        mixture = spectra_at(self._audio, times, FRAME)
        depth, misses, repeats = np.zeros(len(times)), 0, []
        for candidate in look_up(table, find_landmarks(self._audio, span, dense=True), _MIN_VOTES):
            wanted = candidate.times[np.interp(candidate.times, times, depth) < _MAX_DEPTH]
            wanted = wanted[inside(wanted, [span])]
            if abs(candidate.lead) < _MIN_LEAD or len(wanted) < _MIN_VOTES:
                continue
            if alignment := lock(self._audio, self._audio, densest_span(wanted), candidate.lead):
                near = slice(*np.searchsorted(times, [candidate.times[0] - 5, candidate.times[-1] + 5]))
                alignment, evidence = refine_alignment(mixture[near], self._audio, times[near], alignment)
                if found := positive_spans(times[near], evidence - PRESENCE_THRESHOLD).within(span):
                    repeats.append(Repeat(found, alignment))
                    depth += inside(times, found.spans)
            elif (misses := misses + 1) == _MAX_MISSES:
                break
        return repeats

    def _build(self, section: int) -> Integers:
        parts = [entries_of(find_landmarks(self._audio, span, dense=False)) for span in self._sections[section]]
        return build_index([np.concatenate(parts)])


def _sections(music: Timeline) -> list[Timeline]:
    """`music` in the fewest equal shares of at most a section each."""
    share = music.duration / max(np.ceil(music.duration / _SECTION_SECONDS), 1)
    sections: dict[int, list[Span]] = {}
    elapsed = 0.0
    for part in music.split(60.0):
        sections.setdefault(int(elapsed / share), []).append(part)
        elapsed += part.duration
    return [Timeline(parts) for parts in sections.values()]
