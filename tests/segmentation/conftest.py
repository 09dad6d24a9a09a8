import pytest
import soundfile
from scipy.signal import resample_poly

from asrun.core.audio import SAMPLE_RATE
from asrun.segmentation.neural import NeuralSegmenter


@pytest.fixture(scope="session")
def segmenter():
    return NeuralSegmenter()


@pytest.fixture(scope="session")
def bulletin_samples(example):
    channels, rate = soundfile.read(example, dtype="float32", always_2d=True)
    return resample_poly(channels.mean(1), SAMPLE_RATE, rate)
