import numpy as np
import pytest
from scipy import fft, signal

from asrun.dsp.mfcc import mfcc
from asrun.dsp.spectra import mel_filters


@pytest.mark.parametrize(("rate", "fft_size", "bands"), [(16_000, 512, 40), (8_000, 256, 24)])
def test_agrees_with_scipy(rate, fft_size, bands):
    samples = np.random.default_rng(0).normal(0, 0.1, rate).astype(np.float32)
    transform = signal.ShortTimeFFT(signal.windows.hamming(rate // 40), rate // 100, rate, mfft=fft_size)
    power = transform.spectrogram(signal.lfilter([1, -0.97], 1, samples), p0=0, p1=100).T
    expected = fft.dct(np.log(power @ mel_filters(bands, fft_size, rate) + 1e-10), norm="ortho")[:, :13]
    np.testing.assert_allclose(mfcc(samples, rate, bands=bands), expected, atol=1e-3)


@pytest.mark.parametrize("length", [0, 1, 159, 160, 1000])
def test_silence_of_any_length_is_finite(length):
    cepstra = mfcc(np.zeros(length, np.float32))
    assert cepstra.shape == (length // 160, 13)
    assert cepstra.dtype == np.float32
    assert np.isfinite(cepstra).all()
