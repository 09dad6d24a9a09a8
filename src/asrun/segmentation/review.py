"""A second opinion on the segmenter, which misses shouted speech under a theme and takes some singing for speech.

A voice detector runs on all that the segmenter left out. The verifier then judges the voices found there, and the
speech over music that the segmenter was not certain of.

The constants were set by hand on the recordings that docs/methods/segmentation.md lists.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from asrun.core.audio import Floats
from asrun.core.time import Span, Timeline
from asrun.dsp.viterbi import best_path
from asrun.segmentation.segmenter import FRAME_SECONDS, Curve, Segmentation
from asrun.segmentation.timelines import speech_timeline

Detector = Callable[[Sequence[Span]], Iterable[Curve]]
"""From windows to a curve for each."""

# In seconds.
_VOICE_WINDOW, _VOICE_CONTEXT = 8.0, 1.0
_VERIFIER_WINDOW, _VERIFIER_CONTEXT = 13.0, 1.5
_PIECE, _SHORTEST_PIECE = 4.0, 0.5
_NEAR = 2.0
_SONG_CONTEXT = 20.0

_ROUNDS = 3
_VOICE, _VOICE_IN_MUSIC = (0.7, 0.5), (0.997, 2.0)
"""How sure of a voice the detector must be, and for how long, for the verifier to be asked. Most in music are sung."""
_CERTAIN = 0.9
_SEGMENTER_WEIGHT, _SEGMENTER_RANGE = 0.5, (0.5, 0.998)
"""Its log-odds count for this much of the verifier's. Its denials do not count, since those are in question."""
_EVIDENCE_RANGE = (-8.0, 6.0)
_SPEECH_BIAS = 0.5
"""To lose speech is worse than to write a sung line."""
_SWITCH_COST = 4.0
"""Between speech and singing, in log-odds times seconds. Each has moments that pass for the other, but brief ones."""
_LEAST_SINGING = 25.0
"""The evidence, likewise, that overrules the segmenter. A line that is chanted or shouted has less than a song."""
_MUSIC_ALONE = 0.6
"""The evidence for a song in each second of music that has no voice."""
_DENIED = (-5.0, -2.0)
"""Over this range of log-odds, a voice in the midst of speech comes to count as speech."""


def reviewed(found: Segmentation, bounds: Span, voice: Detector, verifier: Detector) -> Segmentation:
    """`found`, with its speech and the probability of speech revised wherever the verifier was asked."""
    gaps = found.speech.gaps(bounds).at_least(_SHORTEST_PIECE)
    segmenter = found.speech_probability
    scores = _FrameScores(found, bounds, np.zeros_like(segmenter), _log_odds(np.clip(segmenter, 0.01, 0.99)))
    scores.fill(voice, scores.voice, gaps.split(_VOICE_WINDOW), _VOICE_CONTEXT)
    revised, verified = found, Timeline()
    for _ in range(_ROUNDS):  # Each change casts doubt on what lies beside it.
        disputed = _missed(gaps - verified, scores.voice, revised) | _uncertain(found, revised, verified)
        disputed = Timeline(disputed.padded(_SHORTEST_PIECE), bridging=_NEAR).within(bounds) - verified
        if not disputed:
            break
        scores.fill(verifier, scores.log_odds, disputed.split(_VERIFIER_WINDOW), _VERIFIER_CONTEXT)
        verified |= disputed
        probability = scores.combined(verified)
        revised = replace(found, speech=speech_timeline(probability, bounds), speech_probability=probability)
    dropped = (found.speech - revised.speech).at_least(_NEAR).split(_PIECE)
    return replace(revised, overruled=Timeline(span for span in dropped if found.confidence(span) >= _CERTAIN))


def _missed(gaps: Timeline, voice: Floats, sound: Segmentation) -> Timeline:
    """The pieces of `gaps` that have a voice."""

    def is_voiced(piece: Span) -> bool:
        in_music = sound.music.within(piece) and not sound.speech.within(piece.padded(_NEAR))
        probability, seconds = _VOICE_IN_MUSIC if in_music else _VOICE
        return bool(FRAME_SECONDS * np.sum(voice[sound.frames(piece)] >= probability) >= seconds)

    return Timeline(filter(is_voiced, gaps.split(_PIECE)))


def _uncertain(found: Segmentation, revised: Segmentation, verified: Timeline) -> Timeline:
    """The pieces of speech over music that the segmenter was not certain of, or that lie beside one it got wrong."""
    wrong = (found.speech - revised.speech).at_least(_NEAR)
    return Timeline(
        piece
        for piece in ((found.speech & found.music) - verified).at_least(FRAME_SECONDS).split(_PIECE)
        if np.median(found.speech_probability[found.frames(piece)]) < _CERTAIN or wrong.within(piece.padded(_NEAR))
    )


@dataclass(frozen=True, eq=False)
class _FrameScores:
    """Each detector's output, for each of the segmenter's frames."""

    found: Segmentation
    bounds: Span
    voice: Floats
    """0 where the voice detector has not been asked."""
    log_odds: Floats
    """The verifier's, or the segmenter's where that has not been asked."""

    def fill(self, detector: Detector, values: Floats, parts: Sequence[Span], context: float) -> None:
        """Set `values` in each part, giving the detector `context` seconds on each side."""
        curves = detector([part.padded(context).within(self.bounds) for part in parts]) if parts else ()
        for frames, curve in zip(map(self.found.frames, parts), curves, strict=True):
            centres = self.found.start + (frames.start + np.arange(len(values[frames])) + 0.5) * FRAME_SECONDS
            values[frames] = np.interp(centres, *curve)

    def combined(self, verified: Timeline) -> Floats:
        """The probability of speech in every frame."""
        probability = self.found.speech_probability.copy()
        is_verified, is_music = self._mask(verified), self._mask(self.found.music)
        for frames in map(self.found.frames, verified.padded(_SONG_CONTEXT)):
            np.copyto(probability[frames], self._spoken(frames, is_music[frames]), where=is_verified[frames])
        return probability

    def _mask(self, timeline: Timeline) -> NDArray[np.bool]:
        mask = np.zeros(len(self.voice), bool)
        for frames in map(self.found.frames, timeline):
            mask[frames] = True
        return mask

    def _spoken(self, frames: slice, is_music: NDArray[np.bool]) -> Floats:
        """The probability of speech through one stretch, once its voices are parted into speech and singing."""
        segmenter, voice = self.found.speech_probability[frames], self.voice[frames]
        log_odds = self.log_odds[frames] + _SEGMENTER_WEIGHT * _log_odds(np.clip(segmenter, *_SEGMENTER_RANGE))
        spoken = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
        # Where no detector finds a voice, there is nothing to tell speech from singing by.
        voiced = np.clip(2 * np.maximum.reduce([segmenter, voice, spoken]) - 1, 0, 1)
        evidence = FRAME_SECONDS * voiced * np.clip(log_odds + _SPEECH_BIAS, *_EVIDENCE_RANGE)
        is_speech = best_path(np.stack([np.zeros_like(evidence), evidence], 1), _SWITCH_COST).astype(bool)
        run = np.cumsum(np.diff(is_speech, prepend=is_speech[0]))
        singing = np.bincount(run, FRAME_SECONDS * _MUSIC_ALONE * is_music * (1 - voiced) - evidence)
        is_song = ~is_speech & (singing[run] >= _LEAST_SINGING)
        in_speech = is_speech * voice * np.interp(log_odds, _DENIED, (0, 1))
        probability: Floats = np.where(is_song, 0, np.maximum.reduce([segmenter, spoken * is_speech, in_speech]))
        return probability


def _log_odds(probability: Floats) -> Floats:
    log_odds: Floats = np.log(probability) - np.log1p(-probability)
    return log_odds
