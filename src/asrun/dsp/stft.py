"""An invertible short-time Fourier transform in single precision, whose frames may lie between samples."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from asrun.core.audio import SAMPLE_RATE, AudioSource, Floats, to_samples
from asrun.core.time import Span
from asrun.dsp.moments import Times

Spectra = NDArray[np.complex64]


@cache
def _window(size: int, peaked: bool = False) -> Floats:
    """A periodic Hann window if peaked; otherwise its square root, whose squares overlap to one."""
    return (np.sin(np.pi * np.arange(size) / size) ** (2 if peaked else 1)).astype(np.float32)


def frame_times(span: Span, size: int) -> Times:
    """The centres of the half-overlapping frames from which `istft` rebuilds `span`. `size` is even."""
    first, last, hop = to_samples(span.start), to_samples(span.end), size // 2
    return np.arange(first, last + hop, hop) / SAMPLE_RATE


def spectra_at(audio: AudioSource, times: Times, size: int, *, peaked: bool = False) -> Spectra:
    """The STFT frames centred on increasing `times`, shaped (times, size // 2 + 1). The audio is zero-padded."""
    exact = times * SAMPLE_RATE - size // 2
    starts = np.rint(exact).astype(np.int64)
    samples = np.zeros(starts[-1] - starts[0] + size, np.float32)
    part = audio.read(Span(int(starts[0]) / SAMPLE_RATE, int(starts[-1] + size) / SAMPLE_RATE))
    samples[max(to_samples(part.start) - starts[0], 0) :][: len(part.samples)] = part.samples
    frames = sliding_window_view(samples, size)[starts - starts[0]]
    # NumPy keeps single precision, at twice the speed, only if it has to scale. SciPy would take 0.15 s to import.
    frames *= _window(size, peaked) * size
    spectra = np.asarray(np.fft.rfft(frames, norm="forward"), np.complex64)
    if np.abs(exact - starts).max() > 1e-3:
        spectra *= phasors(exact - starts, np.arange(size // 2 + 1) / size)
    return spectra


def phasors(delays: Times, frequencies: NDArray[np.floating]) -> Spectra:
    """The phase factors that advance a signal by each delay, shaped (delays, frequencies), in reciprocal units."""
    angles = np.outer(delays.astype(np.float32), (2 * np.pi * frequencies).astype(np.float32))
    result = np.empty(angles.shape, np.complex64)
    result.real, result.imag = np.cos(angles), np.sin(angles)  # Many times quicker than a complex exponential.
    return result


def istft(spectra: Spectra, length: int) -> Floats:
    """The first `length` samples of the span whose `frame_times` gave these spectra."""
    hop = spectra.shape[1] - 1
    frames = np.asarray(np.fft.irfft(spectra), np.float32)
    frames *= _window(2 * hop)
    return (frames[:-1, hop:] + frames[1:, :hop]).ravel()[:length]


def power(spectra: Spectra) -> Floats:
    return np.square(np.abs(spectra))


def smooth(values: np.ndarray, passes: int) -> np.ndarray:
    """`values` smoothed along the first axis by the kernel (1/4, 1/2, 1/4), `passes` times."""
    for _ in range(passes):
        quarter, values = values * np.float32(0.25), values * np.float32(0.5)
        values[1:] += quarter[:-1]
        values[:-1] += quarter[1:]
        values[0] += quarter[0]
        values[-1] += quarter[-1]
    return values
