"""Short-time spectra and mel filters, in float32."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from asrun.core.audio import SAMPLE_RATE, Floats

HOP = 160
FFT_SIZE = 512
_FRAMES_AT_ONCE = 64  # NumPy transforms in double precision, whose temporaries are ten times the size of the result.
_WINDOW = np.pad(np.hanning(400), (FFT_SIZE - 400) // 2).astype(np.float32)

# Slaney's scale is linear up to 1 kHz (15 mels) and logarithmic above.
_KNEE_HZ, _KNEE_MEL, _LOG_STEP = 1000.0, 15.0, np.log(6.4) / 27


def power_spectrogram(samples: Floats) -> Floats:
    """The power spectrogram, shaped (len(samples) // HOP, 257): 25 ms Hann windows centred on each t * HOP."""
    padded = np.pad(samples, FFT_SIZE // 2)
    frames = sliding_window_view(padded, FFT_SIZE)[::HOP][: len(samples) // HOP]
    power = np.empty((len(frames), FFT_SIZE // 2 + 1), np.float32)
    for first in range(0, len(frames), _FRAMES_AT_ONCE):
        block = slice(first, first + _FRAMES_AT_ONCE)
        spectrum = np.fft.rfft(frames[block] * _WINDOW)
        np.add(np.square(spectrum.real), np.square(spectrum.imag), out=power[block])
    return power


@cache
def mel_filters(bands: int, fft_size: int = FFT_SIZE, sample_rate: int = SAMPLE_RATE) -> Floats:
    """Slaney's mel filters of unit area, from 0 Hz to half the rate, shaped (fft_size // 2 + 1, bands)."""
    top = _KNEE_MEL + np.log(sample_rate / 2 / _KNEE_HZ) / _LOG_STEP
    mels = np.linspace(0, top, bands + 2)
    edges = _KNEE_HZ * np.where(mels < _KNEE_MEL, mels / _KNEE_MEL, np.exp(_LOG_STEP * (mels - _KNEE_MEL)))
    hertz = np.fft.rfftfreq(fft_size, 1 / sample_rate)[:, None]
    low, centre, high = edges[:-2], edges[1:-1], edges[2:]
    triangles = np.minimum((hertz - low) / (centre - low), (high - hertz) / (high - centre)).clip(0)
    filters: Floats = (triangles * 2 / (high - low)).astype(np.float32)
    return filters
