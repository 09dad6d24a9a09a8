"""Aligning a source with the recording to a fraction of a sample, and detecting where it is present.

Everything here compares phases alone (the phase transform of Knapp and Carter, 1976), so that a bin in which the
music dominates counts as much as a loud vowel, and equalising or ducking changes nothing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asrun.core.audio import SAMPLE_RATE, AudioSource, Floats
from asrun.core.time import Span, Timeline
from asrun.dsp.moments import Times
from asrun.dsp.stft import Spectra, frame_times, phasors, smooth, spectra_at
from asrun.dsp.viterbi import two_state_path

FRAME = 1024
STEP = FRAME / 2 / SAMPLE_RATE
CLOCK_DRIFT = 250e-6
"""The largest expected relative difference between two devices' sample clocks."""
PULL_DOWN = 1250e-6
"""`CLOCK_DRIFT` plus the 0.1% between 30 and 29.97 frames a second."""
PRESENCE_THRESHOLD = 1.5
"""The per-frame evidence, in standard deviations, above which a source counts as present."""

_LOCK_FRAME, _LOCK_REACH, _LOCK_SECONDS = 4096, 1024, 4.0
_LOCK_THRESHOLD = 8.0  # Standard deviations of the correlation.
_BAND, _BANDS = 8, 48  # Phases are pooled over 125 Hz, up to 6 kHz.
_BLOCK = 4
_SWITCH_COST = 12.0
_AGREEING = 0.8  # The mean cosine of the phase error.


@dataclass(frozen=True)
class Alignment:
    """A linear map from times in the recording to times in a source, in seconds."""

    at: float
    lead: float
    """Seconds by which the source is ahead at the time `at`."""
    drift: float = 0.0
    """The growth of `lead`, in seconds per second."""

    def lead_at(self, time: float) -> float:
        return self.lead + self.drift * (time - self.at)

    def __call__(self, times: Times) -> Times:
        in_source: Times = times + self.lead + self.drift * (times - self.at)
        return in_source


@dataclass(frozen=True)
class Repeat:
    """A part of the recording, `timeline`, that is also in a source, at the times that `alignment` gives."""

    timeline: Timeline
    alignment: Alignment


def densest_span(times: Times) -> Span:
    """The 4 s that hold the most of these sorted times: the best place to try `lock`."""
    stops = np.searchsorted(times, times + _LOCK_SECONDS)
    first = int(np.argmax(stops - np.arange(len(times))))
    return Span(float(times[first]), float(times[stops[first] - 1])).padded(0.3)


def lock(
    audio: AudioSource, source: AudioSource, span: Span, lead: float, max_drift: float = CLOCK_DRIFT
) -> Alignment | None:
    """The exact alignment near a rough `lead` in seconds, or None if the waveforms do not correlate over `span`."""
    times = frame_times(span, _LOCK_FRAME)
    agreement = _agreement(spectra_at(audio, times, _LOCK_FRAME), spectra_at(source, times + lead, _LOCK_FRAME))
    correlations = np.roll(np.fft.irfft(agreement[:, : _LOCK_FRAME // 4], _LOCK_FRAME), _LOCK_FRAME // 2, axis=1)

    # Under drift the peak moves from frame to frame, so sum along every line that it could follow.
    from_middle = (times - span.middle) * SAMPLE_RATE
    steps = int(np.ceil(max_drift * span.duration * SAMPLE_RATE))
    drifts = np.array(sorted(np.linspace(-max_drift, max_drift, 2 * steps + 1), key=abs))
    starts = _LOCK_FRAME // 2 - _LOCK_REACH - np.rint(np.outer(drifts, from_middle)).astype(int)
    lines = np.lib.stride_tricks.sliding_window_view(correlations, 2 * _LOCK_REACH, axis=1)
    sums = np.zeros((len(drifts), 2 * _LOCK_REACH), np.float32)
    for windows, start in zip(lines, starts.T, strict=True):
        sums += windows[start]
    sums = np.abs(sums)
    line, lag = np.unravel_index(np.argmax(sums), sums.shape)
    if sums[line, lag] <= _LOCK_THRESHOLD * np.sqrt(np.mean(np.square(sums[line]))):
        return None
    return Alignment(span.middle, lead - float(lag - _LOCK_REACH) / SAMPLE_RATE, float(drifts[line]))


def refine_alignment(
    mixture: Spectra, source: AudioSource, times: Times, alignment: Alignment
) -> tuple[Alignment, Floats]:
    """The alignment with its drift refined, and each frame's evidence that the source is present.

    `mixture` is the recording's STFT at `times`. Where the source is absent the evidence is about standard normal.
    """
    used = _BAND * _BANDS
    agreement = _agreement(mixture[:, :used], spectra_at(source, alignment(times), FRAME)[:, :used])
    bands: Spectra = np.einsum("tbk->tb", agreement.reshape(-1, _BANDS, _BAND))
    hertz = (np.arange(_BANDS) + 0.5) * _BAND * SAMPLE_RATE / FRAME
    correction = _residual_drift(bands, times - alignment.at, hertz)
    bands *= phasors(-correction * (times - alignment.at), hertz)

    # Each frame is compared with the channel's phase as estimated from all the other frames.
    channel = bands.sum(axis=0) - bands
    spread = np.sqrt(_BAND / 2 * np.square(np.abs(channel)).sum(axis=1)) + np.float32(1e-9)
    evidence: Floats = ((bands * channel.conj()).real.sum(axis=1) / spread).astype(np.float32)
    return Alignment(alignment.at, alignment.lead, alignment.drift + correction), evidence


def positive_spans(times: Times, margin: Floats) -> Timeline:
    """Where `margin`, one value for each frame, stays positive for long enough to pay the Viterbi switch cost."""
    present = two_state_path(margin, _SWITCH_COST)
    edges = times[0] + (np.flatnonzero(np.diff([False, *present, False])) - 0.5) * STEP
    return Timeline(map(Span, edges[::2].tolist(), edges[1::2].tolist()))


def agreeing_bins(mixture: Spectra, source: Spectra) -> tuple[Spectra, NDArray[np.bool_]]:
    """The channel's phase at each frequency, and the bins around which the source dominates the mixture."""
    phases = _agreement(mixture, source)
    channel = smooth(phases.sum(axis=0), 4)
    channel /= np.abs(channel) + np.float32(1e-12)
    return channel, blur((phases * channel.conj()).real, 2) > _AGREEING


def blur(values: Floats, passes: int) -> Floats:
    """`values` smoothed over both time and frequency."""
    return smooth(smooth(values, passes).T, passes).T


def _agreement(mixture: Spectra, source: Spectra) -> Spectra:
    """The phase difference in each time-frequency bin, as a unit phasor; zero where either is silent."""
    cross = mixture * source.conj()
    cross *= 1 / (np.abs(cross) + np.float32(1e-12))
    return cross


def _residual_drift(bands: Spectra, elapsed: Times, hertz: Times) -> float:
    """The drift that holds each band's phase steadiest, searched from coarse to fine."""
    firsts = np.arange(0, len(bands), _BLOCK)
    blocks = np.add.reduceat(bands, firsts)
    best, step = 0.0, 4e-6
    for reach in (12, 4, 4):
        drifts = best + step * np.array(sorted(range(-reach, reach + 1), key=abs))
        rotations = phasors(-np.outer(drifts, elapsed[firsts]).ravel(), hertz).reshape(len(drifts), *blocks.shape)
        best = float(drifts[np.argmax(np.square(np.abs((rotations * blocks).sum(axis=1))).sum(axis=1))])
        step /= 4
    return best
