import librosa
import numpy as np
import pytest

from asrun.dsp.spectra import mel_filters


@pytest.mark.parametrize(("bands", "size", "rate"), [(128, 512, 16_000), (26, 256, 8000)])
def test_mel_filters_are_librosas(bands, size, rate):
    expected = librosa.filters.mel(sr=rate, n_fft=size, n_mels=bands).T
    np.testing.assert_allclose(mel_filters(bands, size, rate), expected, atol=1e-7)
