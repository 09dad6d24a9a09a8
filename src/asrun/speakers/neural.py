"""The default diarizer: cut each window into pieces of one voice, cluster them, then place the changes again."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from asrun.core.audio import Audio, Floats
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn, Word
from asrun.speakers.cells import Cells, cells_of
from asrun.speakers.clustering import Pieces, cluster, totals
from asrun.speakers.diarizer import labelled, spoken_turns
from asrun.speakers.embedder import Embedder, unit
from asrun.speakers.naming import Roster
from asrun.speakers.options import SpeakerOptions
from asrun.speakers.paths import best_path, piece_starts
from asrun.speakers.store import VoiceStore

_PIECE_SECONDS = 0.7
"""A shorter piece is too unsure to be clustered; it goes to the nearest voice."""
_RECUT = 0.7


class NeuralDiarizer:
    def __init__(self, embedder: Embedder, options: SpeakerOptions) -> None:
        self._embedder, self._options = embedder, options
        self._roster = Roster(VoiceStore(options.voices).people() if options.voices else [], embedder)

    def describe(self, audio: Audio) -> Floats:
        return self._embedder.embed(audio)

    def diarize(
        self, windows: Sequence[tuple[Span, Floats]], speech: Timeline, words: Sequence[Word]
    ) -> tuple[Turn, ...]:
        columns = list(zip(*map(_pieces, cells_of(windows, speech, words)), strict=True))
        if not columns:
            return ()
        fewest, most = self._options.count
        voices, seconds = _speakers(Pieces(*map(np.concatenate, columns)), fewest, most)
        names = self._roster.names(voices, seconds, once=fewest > 1)
        heard = _stretches(cells_of(windows, speech, words), unit(voices))
        named = ((span, names.get(speaker, speaker)) for span, speaker in heard)
        return labelled(spoken_turns(named, speech), {name: name for name in names.values()})


def _pieces(cells: Cells) -> tuple[Floats, Floats, Floats]:
    """The columns of `Pieces` for one window, which cannot hear across its own start."""
    starts = piece_starts(cells)
    handovers = (starts > 0) / (1 + np.exp(-cells.log_odds[starts]))
    return np.add.reduceat(cells.voices, starts), np.add.reduceat(cells.seconds, starts), handovers


def _speakers(pieces: Pieces, fewest: int, most: int) -> tuple[Floats, Floats]:
    """Each speaker's summed vector and seconds."""
    pieces = pieces[pieces.seconds >= min(_PIECE_SECONDS, np.sort(pieces.seconds)[-fewest:][0])]
    groups = cluster(pieces, fewest, most)
    return totals(pieces.voices, groups), totals(pieces.seconds, groups)


def _stretches(windows: Iterable[Cells], voices: Floats) -> Iterator[tuple[Span, int]]:
    speaker = None
    for cells in windows:
        scores, costs = cells.voices @ voices.T, cells.costs * _RECUT
        if speaker is not None:
            scores[0, speaker] += costs[0]
        path = best_path(scores, costs)
        starts = np.flatnonzero(np.diff(path, prepend=-1))
        edges = cells.edges[[*starts, -1]].tolist()
        for start, end, speaker in zip(edges, edges[1:], path[starts].tolist(), strict=False):
            yield Span(start, end), speaker
