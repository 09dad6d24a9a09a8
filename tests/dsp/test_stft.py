import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from asrun.core.audio import SAMPLE_RATE, Audio
from asrun.dsp.stft import frame_times, istft, spectra_at


def noise(length, start=0):
    return Audio(np.random.default_rng(length).normal(size=length).astype(np.float32), start / SAMPLE_RATE)


@given(st.integers(1, 5000), st.integers(0, 10**9), st.sampled_from([64, 512, 1440]))
def test_the_inverse_gives_back_any_stretch(length, start, size):
    audio = noise(length, start)
    rebuilt = istft(spectra_at(audio, frame_times(audio.span, size), size), length)
    assert rebuilt.dtype == np.float32
    np.testing.assert_allclose(rebuilt, audio.samples, atol=1e-5)


def test_frames_match_scipy():
    audio = noise(8192)
    reference = signal.ShortTimeFFT(np.sqrt(signal.get_window("hann", 1024)), 512, SAMPLE_RATE, phase_shift=None)
    ours = spectra_at(audio, frame_times(audio.span, 1024), 1024)
    np.testing.assert_allclose(ours, reference.stft(audio.samples).T, atol=1e-3)


def test_a_frame_may_lie_between_samples():
    def tone(shift):
        return Audio(np.sin(2 * np.pi * 3000 * (np.arange(4000) + shift) / SAMPLE_RATE).astype(np.float32))

    between = spectra_at(tone(0), np.array([2000.3]) / SAMPLE_RATE, 512)
    on = spectra_at(tone(0.3), np.array([2000]) / SAMPLE_RATE, 512)
    assert np.linalg.norm(between - on) < 0.01 * np.linalg.norm(on)
