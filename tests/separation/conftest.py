import pytest

from tests.separation.studio import save, tune


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("asrun.separation.library.cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    """A library of a theme, a bed in a subfolder, and a sting of one second."""
    for name, samples in {"theme.flac": tune(1), "beds/soft.wav": tune(2), "sting.wav": tune(3, 1.0)}.items():
        save(tmp_path / "library" / name, samples)
    return tmp_path / "library"
