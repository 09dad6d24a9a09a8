import pytest

from asrun.audio.recording import load_audio
from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.core.time import Span


@pytest.fixture(scope="package")
def clip(example, tmp_path_factory):
    """Gives a WAV file of a stretch of the example. By default: "The harbor bridge has opened again…"."""
    audio, folder = load_audio(example), tmp_path_factory.mktemp("clips")

    def cut(start=8.2, end=11.0):
        path = folder / f"{start}-{end}.wav"
        with write_audio(path, SAMPLE_RATE, 1) as write:
            write(audio.read(Span(start, end)).samples)
        return path

    return cut
