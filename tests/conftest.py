from pathlib import Path

import pytest
from hypothesis import settings

import asrun  # Before any test imports ONNX Runtime, whose telemetry it turns off.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def corpus():
    """The folder of real speech, music and noise that may lie beside the checkout."""
    folder = ROOT.parent / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("real speech is not here: ../shared/corpus is missing")
    return folder


@pytest.fixture(scope="session")
def transcriber():
    """The real models, loaded once. Derive others with `with_options`."""
    return asrun.Transcriber()


@pytest.fixture(scope="session")
def example():
    return ROOT / "examples" / "bulletin.mp3"


@pytest.fixture(scope="session")
def listener(transcriber):
    """Takes 16 kHz arrays, and finds no speakers."""
    return transcriber.with_options(sample_rate=16_000, diarizer="none")
