"""Station music from nothing but arithmetic: chords, a bass line, a tune and drums."""

import numpy as np
from scipy import signal

from asrun.core.audio import SAMPLE_RATE, to_samples

BEAT = 0.5  # 120 beats a minute
# MIDI notes. Four bars: A minor, F, C, G.
CHORDS = [(57, 60, 64, 69), (57, 60, 65, 69), (55, 60, 64, 67), (55, 59, 62, 67)]
ROOTS = [45, 41, 48, 43]
# For each bar: (beat, note, beats held).
TUNE = [
    [(0, 76, 0.75), (0.75, 76, 0.75), (1.5, 81, 1), (3, 79, 0.5), (3.5, 76, 0.5)],
    [(0, 77, 0.75), (0.75, 77, 0.75), (1.5, 81, 1.5), (3.5, 84, 0.5)],
    [(0, 79, 0.75), (0.75, 76, 0.75), (1.5, 72, 1), (3, 76, 0.5), (3.5, 79, 0.5)],
    [(0, 83, 1.5), (1.5, 79, 0.5), (2, 74, 1), (3, 79, 1)],
]


def theme(seconds: float) -> np.ndarray:
    """The whole band, from the top, for as long as asked."""
    band = _Band(seconds)
    for bar in range(int(seconds / BEAT / 4) + 1):
        top, chord, root = 4 * bar, CHORDS[bar % 4], ROOTS[bar % 4]
        for note in chord:
            band.add(top, 0.10 * _strings(note, 4 * BEAT))
        for beat, note, held in TUNE[bar % 4]:
            band.add(top + beat, 0.30 * _plucked(note, held * BEAT + 0.2, brightness=1.3))
        for eighth in range(8):
            band.add(top + eighth / 2, 0.45 * _plucked(root - 12 * (eighth % 4 != 3), BEAT * 0.55, brightness=1.1))
            band.add(top + eighth / 2 + 0.25, 0.10 * _plucked(chord[eighth % 4] + 12, BEAT / 2, brightness=2))
            band.add(top + eighth / 2, (0.10 if eighth % 2 else 0.05) * band.hiss(0.03, above=5500))
        for beat in (0, 1.5, 2):
            band.add(top + beat, 0.7 * _kick())
        for beat in (1, 3):
            band.add(top + beat, 0.25 * band.hiss(0.06, above=900))
    return band.in_a_hall()


def sting(seconds: float) -> np.ndarray:
    """Three stabs that rise to a held chord."""
    band = _Band(seconds)
    for beat, bar, held in ((0, 1, 0.35), (0.75, 3, 0.35), (1.5, 0, seconds - 0.75)):
        for note in CHORDS[bar]:
            band.add(beat, 0.15 * _strings(note, held) + 0.15 * _plucked(note + 12, held, brightness=1.3))
        band.add(beat, 0.5 * _plucked(ROOTS[bar] - 12, held, brightness=1.1))
        band.add(beat, 0.7 * _kick())
        band.add(beat, 0.12 * band.hiss(held / 4, above=3000))
    for sixteenth in range(int((seconds / BEAT - 2) * 4)):
        band.add(2 + sixteenth / 4, 0.14 * _plucked(CHORDS[0][sixteenth % 4] + 12, BEAT, brightness=1.6))
    return band.in_a_hall()


class _Band:
    def __init__(self, seconds: float) -> None:
        self._mix = np.zeros(to_samples(seconds))
        self._rng = np.random.default_rng(0)

    def add(self, beat: float, sound: np.ndarray) -> None:
        room = self._mix[to_samples(beat * BEAT) :][: len(sound)]
        room += sound[: len(room)]

    def hiss(self, decay: float, above: float) -> np.ndarray:
        """A cymbal or a snare: a burst of noise above a frequency, in hertz."""
        time = _clock(6 * decay)
        filtered = signal.butter(2, above, "highpass", fs=SAMPLE_RATE, output="sos")
        return signal.sosfilt(filtered, self._rng.normal(size=len(time))) * np.exp(-time / decay)

    def in_a_hall(self) -> np.ndarray:
        echoes = 0.012 * self.hiss(0.25, above=250)
        return self._mix + signal.fftconvolve(self._mix, echoes)[: len(self._mix)]


def _clock(seconds: float) -> np.ndarray:
    return np.arange(to_samples(seconds)) / SAMPLE_RATE


def _harmonics(note: float) -> tuple[np.ndarray, np.ndarray]:
    """The ranks and angular frequencies of a note's harmonics, as columns, kept under half the sample rate."""
    hertz = 440 * 2 ** ((note - 69) / 12)
    ranks = np.arange(1, min(16, int(0.45 * SAMPLE_RATE / hertz)) + 1)[:, None]
    return ranks, 2 * np.pi * hertz * ranks


def _plucked(note: int, seconds: float, brightness: float) -> np.ndarray:
    time, (ranks, speeds) = _clock(seconds), _harmonics(note)
    wave = np.sum(np.sin(speeds * time) * np.exp(-(2 + ranks) * time) / ranks**brightness, axis=0)
    return wave * np.interp(time, [0, 0.004, seconds - 0.03, seconds], [0, 1, 1, 0])


def _strings(note: int, seconds: float) -> np.ndarray:
    """Three sawtooth waves, a little out of tune with each other."""
    time = _clock(seconds)
    players = [_harmonics(note + detuning) for detuning in (-0.08, 0, 0.07)]
    wave = sum(np.sum(np.sin(speeds * time + ranks**2) / ranks**1.3, axis=0) for ranks, speeds in players)
    return wave / 2 * np.interp(time, [0, 0.05, seconds - 0.08, seconds], [0, 1, 0.8, 0])


def _kick() -> np.ndarray:
    time = _clock(0.25)
    hertz = 50 + 110 * np.exp(-time / 0.025)
    return np.sin(2 * np.pi * np.cumsum(hertz) / SAMPLE_RATE) * np.exp(-time / 0.06)
