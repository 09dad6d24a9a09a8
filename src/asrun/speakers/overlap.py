"""Two people at once: where to look for them, and who the second is."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

import numpy as np

from asrun.core.audio import Floats
from asrun.core.spans import timelines_by
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn, Word
from asrun.dsp.moments import inside
from asrun.speakers.calibration import EmbedderCalibration
from asrun.speakers.diarizer import WindowFeatures
from asrun.speakers.embedder import SOLO, VOICE, unit
from asrun.text.sentences import ends_sentence

# In seconds.
_EXCERPT = 10.0
"""What the overlap detector was trained on."""
_SMOOTHING = 0.5
_NEAR = 15.0
_LEAST_FOR_A_NEW_SPEAKER = 1.0

_DISTANCE_COST = 0.3
"""Taken from the cosine of someone who has not spoken within _NEAR."""


def suspect_excerpts(windows: WindowFeatures, words: Sequence[Span], calibration: EmbedderCalibration) -> list[Span]:
    """Where someone talks and yet the embedder finds no lone voice. The detector is too slow to run everywhere."""
    talk, width, found = Timeline(words), round(_SMOOTHING / calibration.frame_seconds), list[Span]()
    for window, frames in windows:
        moments = window.start + calibration.frame_seconds * (np.arange(len(frames)) + 0.5)
        not_solo = inside(moments, talk.within(window).spans) * (1 - frames[:, SOLO])
        if len(frames) < width:
            continue
        for moment in moments[np.convolve(not_solo, np.ones(width) / width, "same") > calibration.overlap_cue].tolist():
            if not found or moment > found[-1].end - 2 * _SMOOTHING:
                found.append(Span(moment, moment + _EXCERPT).shifted(-_EXCERPT / 4))
    return found


def second_speakers(
    overlaps: Timeline,
    stretches: Sequence[tuple[Span, int]],
    windows: WindowFeatures,
    centres: Floats,
    calibration: EmbedderCalibration,
) -> Iterator[tuple[Span, int]]:
    """For each stretch's part of the overlaps, the other speaker whom it most resembles, those nearby first.

    Where only one speaker is known, it is a new one, numbered after the `centres`.
    """
    parts = [(part, speaker) for span, speaker in stretches for part in overlaps.within(span)]
    if len(talk := by_speaker(stretches)) == 1:
        if sum(part.duration for part, _ in parts) >= _LEAST_FOR_A_NEW_SPEAKER:
            yield from ((part, len(centres)) for part, _ in parts)
        return
    voices = _embeddings([part for part, _ in parts], windows, calibration)
    for (part, first), voice in zip(parts, voices, strict=True):
        cosines, around = centres @ unit(voice), part.padded(_NEAR)
        scores = {
            speaker: cosines[speaker] - _DISTANCE_COST * _distance(part, own.within(around)) / _NEAR
            for speaker, own in talk.items()
            if speaker != first
        }
        yield part, max(scores, key=scores.__getitem__)


def exclusive(turns: Sequence[Turn], words: Sequence[Word]) -> list[Turn]:
    """The turns cut so that each word is in one, since a recogniser follows one of two people who talk at once.

    Where one turn takes over from another, that happens at the end of a sentence, or else at the longest pause.
    """
    kept: list[Turn] = []
    for turn in turns:
        last = kept[-1] if kept else None
        if last is None or last.end <= turn.start:
            kept.append(turn)
        elif last.end < turn.end:
            shared = Span(max(turn.start, last.start), last.end)
            first, stop = (bisect_left(words, edge, key=attrgetter("middle")) for edge in (shared.start, shared.end))
            pairs = pairwise(words[max(first - 1, 0) : stop + 1])
            gaps = [(ends_sentence(one.word), other.start - one.end, other.start) for one, other in pairs]
            cut = min(max(max(gaps)[2], shared.start), shared.end) if gaps else shared.middle
            kept[-1:] = replace(last, end=cut), replace(turn, start=cut)
        elif not turn.unsure and last.start <= turn.start:
            kept[-1:] = replace(last, end=turn.start), turn, replace(last, start=turn.end)
    return [turn for turn in kept if turn.duration > 0]


def by_speaker(stretches: Iterable[tuple[Span, int]]) -> Mapping[int, Timeline]:
    return timelines_by(((speaker, span) for span, speaker in stretches), bridging=1e-6)


def _distance(span: Span, others: Timeline) -> float:
    return min((max(other.start - span.end, span.start - other.end, 0) for other in others), default=_NEAR)


def _embeddings(spans: Sequence[Span], windows: WindowFeatures, calibration: EmbedderCalibration) -> Iterator[Floats]:
    """The sum of the frames of each span, in the first window that reaches its end. Both are in order of time."""
    index = 0
    for span in spans:
        while index < len(windows) - 1 and windows[index][0].end < span.end:
            index += 1
        window, frames = windows[index]
        first, last = (round((edge - window.start) / calibration.frame_seconds) for edge in (span.start, span.end))
        yield frames[max(first, 0) : max(last, 0), VOICE].sum(axis=0)
