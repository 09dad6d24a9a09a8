"""The default diarizer: cut each window into segments of one voice, cluster them, then place the changes."""

import logging
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise, starmap
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from asrun.core.audio import Audio, Floats
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn, Word
from asrun.dsp.viterbi import Indices, best_path
from asrun.speakers.calibration import EmbedderCalibration
from asrun.speakers.clustering import Segments, cluster, to_count, totals
from asrun.speakers.diarizer import Excerpts, WindowFeatures, labelled, spoken_turns
from asrun.speakers.doubt import embedded_again, unsure
from asrun.speakers.embedder import VOICE, Embedder, unit
from asrun.speakers.grid import ChangeGrid, change_grids, segment_starts
from asrun.speakers.naming import Roster
from asrun.speakers.options import SpeakerOptions
from asrun.speakers.overlap import by_speaker, second_speakers, suspect_excerpts
from asrun.speakers.store import VoiceStore

_log = logging.getLogger(__name__)


class NeuralDiarizer:
    def __init__(self, embedder: Embedder, options: SpeakerOptions) -> None:
        self.embedder, self.count = embedder, options.count
        self.roster = Roster(VoiceStore(options.voices).people() if options.voices else [], embedder)

    def embed(self, audio: Audio) -> Floats:
        """The embedder's frames, with each voice embedded apart from the others, which it would otherwise draw on."""
        frames, calibration = self.embedder.embed(audio), self.embedder.calibration
        for grid in change_grids([(audio.span, frames)], Timeline([audio.span]), (), calibration):
            cuts = np.round((grid.edges[segment_starts(grid)[1:]] - audio.start) / calibration.frame_seconds)
            if len(cuts):
                frames[:, VOICE] = self.embedder.embed(audio, cuts.astype(int).tolist())[:, VOICE]
        return frames

    def _segments(
        self, windows: WindowFeatures, speech: Timeline, words: Sequence[Word]
    ) -> tuple[list[Span], Segments]:
        """The stretches of one voice each, which together cover the windows' speech."""
        spans, embeddings, seconds = list[Span](), list[Floats](), list[float]()
        for grid in change_grids(windows, speech, words, self.embedder.calibration):
            starts = segment_starts(grid)
            spans += _spans(grid, starts)
            embeddings.extend(np.add.reduceat(grid.embeddings, starts))
            seconds.extend(np.add.reduceat(grid.seconds, starts))
        return spans, Segments(np.array(embeddings, np.float32), np.array(seconds, np.float32))

    def cluster(
        self, windows: WindowFeatures, speech: Timeline, words: Sequence[Word], excerpts: Excerpts | None = None
    ) -> "NeuralClustering | None":
        calibration = self.embedder.calibration
        spans, segments = self._segments(windows, speech, words)
        if not spans:
            return None
        long = segments.seconds >= min(calibration.shortest_segment, np.sort(segments.seconds)[-self.count[0] :][0])
        groups, overlaps = np.full(len(spans), -1), Timeline()
        if excerpts and self.count[1] > 1:
            spoken = [_spoken(span, speech) for span in compress(spans, long)]
            again = embedded_again(segments[long], spoken, calibration, excerpts.embeddings)
            segments.embeddings[long] = again.embeddings
            overlaps = excerpts.overlaps(suspect_excerpts(windows, words or speech.spans, calibration))
        groups[long] = cluster(segments[long], calibration)
        return NeuralClustering(self, windows, speech, spans, segments, groups, overlaps)

    def diarize(
        self, windows: WindowFeatures, speech: Timeline, words: Sequence[Word], excerpts: Excerpts | None = None
    ) -> tuple[Turn, ...]:
        """Both steps, for words and speech that are already final."""
        clustering = self.cluster(windows, speech, words, excerpts)
        return clustering.turns(speech, words) if clustering else ()


@dataclass(frozen=True)
class NeuralClustering:
    diarizer: NeuralDiarizer
    windows: WindowFeatures
    speech: Timeline
    spans: Sequence[Span]
    segments: Segments
    groups: Indices
    """The cluster of each segment, or -1 for one that was too short."""
    overlaps: Timeline

    @property
    def names(self) -> frozenset[str]:
        return frozenset(self.diarizer.roster.people)

    def rough_turns(self) -> tuple[Turn, ...]:
        clustered = self.groups >= 0
        speakers = self._speakers(clustered, self.groups[clustered])
        return labelled(spoken_turns(zip(self.spans, speakers.tolist(), strict=True), self.speech))

    def turns(self, speech: Timeline, words: Sequence[Word]) -> tuple[Turn, ...]:
        if not speech:
            return ()
        calibration, (fewest, most) = self.diarizer.embedder.calibration, self.diarizer.count
        chosen = self._clustered_in(speech)
        segments = self.segments[chosen]
        groups = to_count(segments, self.groups[chosen], fewest, most)
        speakers, embeddings = self._speakers(chosen, groups), totals(segments.embeddings, groups)

        grids = change_grids(self.windows, speech, words, calibration)
        stretches = list(spoken_turns(self._placed(grids, speakers, calibration), speech))
        if len(own := by_speaker(stretches)) < fewest:
            # Placing the changes left some speaker with nothing, and the user asked for that speaker.
            stretches = list(spoken_turns(zip(self.spans, speakers.tolist(), strict=True), speech))
            own = by_speaker(stretches)
        if (count := len(own)) < fewest:
            _log.warning("Only %d of the %d speakers that were asked for could be told apart.", count, fewest)
        overlapping = list(second_speakers(self.overlaps, stretches, self.windows, unit(embeddings), calibration))

        is_unsure = ~chosen
        is_unsure[chosen] = unsure(segments, groups, calibration)
        doubts = Timeline(compress(self.spans, is_unsure)) if count > 1 else Timeline()
        names = self.diarizer.roster.names(embeddings, totals(segments.seconds, groups))
        # A second speaker's turn is a guess, unless it only lengthens one of their own.
        joined = [(span, speaker) for speaker, talk in by_speaker(stretches + overlapping).items() for span in talk]
        joined.sort(key=lambda stretch: stretch[0].start)
        return tuple(
            replace(
                turn, unsure=2 * (own.get(speaker, Timeline()).within(turn) - doubts).duration < turn.duration or None
            )
            for turn, (_, speaker) in zip(labelled(joined, names), joined, strict=True)
        )

    def _clustered_in(self, speech: Timeline) -> NDArray[np.bool_]:
        """Which segments have a cluster and are still mostly speech. A singer must not count as a speaker."""
        clustered = self.groups >= 0
        if speech == self.speech:
            return clustered
        spoken = np.array([2 * speech.within(s).duration > self.speech.within(s).duration for s in self.spans])
        return next(chosen for chosen in (clustered & spoken, clustered) if chosen.any())

    def _speakers(self, chosen: NDArray[np.bool_], groups: Indices) -> Indices:
        """The speaker of every segment: the chosen ones' groups, and the nearest for the others."""
        centres = unit(totals(self.segments.embeddings[chosen], groups))
        speakers: Indices = (self.segments.embeddings @ centres.T).argmax(axis=1)
        speakers[chosen] = groups
        return speakers

    def _placed(
        self, grids: Iterable[ChangeGrid], speakers: Indices, calibration: EmbedderCalibration
    ) -> Iterator[tuple[Span, int]]:
        """The stretches of each speaker, by the best path through each window's cells, among the voices found there."""
        for grid in grids:
            first = bisect_right(self.spans, grid.edges[0] + 1e-3, key=attrgetter("end"))
            first = min(first, len(self.spans) - 1)
            near = slice(first, max(bisect_left(self.spans, grid.edges[-1], key=attrgetter("start")), first + 1))
            scores = grid.embeddings @ unit(self.segments.embeddings[near]).T
            path = best_path(scores, grid.costs * calibration.known_voice_cost)
            starts = np.flatnonzero(np.diff(path, prepend=-1))
            yield from zip(_spans(grid, starts), speakers[near][path[starts]].tolist(), strict=True)


def _spans(grid: ChangeGrid, starts: Indices) -> Iterator[Span]:
    return starmap(Span, pairwise(grid.edges[[*starts, -1]].tolist()))


def _spoken(span: Span, speech: Timeline) -> Span:
    """The span without the silence at its ends."""
    parts = speech.within(span).spans or (span,)
    return Span(parts[0].start, parts[-1].end)
