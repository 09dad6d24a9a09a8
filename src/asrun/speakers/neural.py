"""The default diarizer: cut each window into pieces of one voice, cluster them, then place the changes again."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from asrun.core.audio import Audio, Floats
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn, Word
from asrun.speakers.cells import Cells, cells_of
from asrun.speakers.clustering import cluster, totals
from asrun.speakers.diarizer import labelled
from asrun.speakers.embedder import Embedder, unit
from asrun.speakers.naming import Roster
from asrun.speakers.options import SpeakerOptions
from asrun.speakers.paths import likeliest_speakers, piece_starts
from asrun.speakers.store import VoiceStore

_PIECE_SECONDS = 1.0
"""A shorter piece is too unsure to be clustered; it goes to the nearest voice."""
_SPEAKER_SECONDS = 2.0
"""Nobody counts as a new speaker on less."""
_PAUSE_IN_A_TURN = 0.5


class NeuralDiarizer:
    def __init__(self, embedder: Embedder, options: SpeakerOptions) -> None:
        self._embedder, self._options = embedder, options
        self._roster = Roster(VoiceStore(options.voices).people() if options.voices else [], embedder)

    def describe(self, audio: Audio) -> Floats:
        return self._embedder.embed(audio)

    def diarize(
        self, windows: Sequence[tuple[Span, Floats]], speech: Timeline, words: Sequence[Word]
    ) -> tuple[Turn, ...]:
        pieces = [_pieces(cells) for cells in cells_of(windows, speech, words)]
        if not pieces:
            return ()
        fewest, most = self._options.count
        voices, seconds = _speakers(*(np.concatenate(column) for column in zip(*pieces, strict=True)), fewest, most)
        names = self._roster.names(voices, seconds, once=fewest > 1)
        heard = _stretches(cells_of(windows, speech, words), unit(voices))
        named = ((span, names.get(speaker, speaker)) for span, speaker in heard)
        return labelled(_turns(named, speech), {name: name for name in names.values()})


def _pieces(cells: Cells) -> tuple[Floats, Floats]:
    starts = piece_starts(cells)
    return np.add.reduceat(cells.voices, starts), np.add.reduceat(cells.seconds, starts)


def _speakers(voices: Floats, seconds: Floats, fewest: int, most: int) -> tuple[Floats, Floats]:
    """Each speaker's summed vector and seconds, from those of the pieces."""
    sure = _longest(seconds, _PIECE_SECONDS, fewest)
    groups = cluster(voices[sure], seconds[sure], fewest, most)
    voices, seconds = totals(voices[sure], groups), totals(seconds[sure], groups)
    sure = _longest(seconds, _SPEAKER_SECONDS, fewest)
    return voices[sure], seconds[sure]


def _longest(seconds: Floats, enough: float, fewest: int) -> np.ndarray:
    """Which last long enough, the bar being lowered until `fewest` do."""
    return seconds >= min(enough, np.sort(seconds)[-fewest:][0])


def _stretches(windows: Iterable[Cells], voices: Floats) -> Iterator[tuple[Span, int]]:
    speaker = None
    for cells in windows:
        path = likeliest_speakers(cells, voices, speaker)
        starts = np.flatnonzero(np.diff(path, prepend=-1))
        edges = cells.edges[[*starts, -1]].tolist()
        for start, end, speaker in zip(edges, edges[1:], path[starts].tolist(), strict=False):
            yield Span(start, end), speaker


def _turns(stretches: Iterable[tuple[Span, Hashable]], speech: Timeline) -> Iterator[tuple[Span, Hashable]]:
    for speaker, run in groupby(stretches, itemgetter(1)):
        spoken = (part for span, _ in run for part in speech.within(span))
        for span in Timeline(spoken, bridging=_PAUSE_IN_A_TURN):
            yield span, speaker
