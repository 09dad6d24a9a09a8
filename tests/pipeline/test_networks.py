from types import SimpleNamespace

import pytest

from asrun.models.catalogue import LANGUAGE_IDENTIFIER, PARAKEET
from asrun.pipeline.engines import ENGINES
from asrun.pipeline.networks import Networks
from asrun.pipeline.workers import ThreadBudget
from asrun.recognition.options import RecognitionOptions
from asrun.recognition.parakeet.recogniser import ParakeetRecogniser


@pytest.mark.parametrize("asked_first", ["encoder", "parakeet"])
@pytest.mark.parametrize("is_first_run", [True, False])
def test_the_identifier_is_downloaded_along_with_parakeet(asked_first, is_first_run, tmp_path, monkeypatch):
    stored = set() if is_first_run else {PARAKEET}
    store = SimpleNamespace(has=stored.__contains__, fetch=lambda model: stored.add(model) or tmp_path)
    monkeypatch.setattr(ParakeetRecogniser, "load", lambda *_: SimpleNamespace(biased=lambda vocabulary: None))
    networks = Networks(store, ThreadBudget(1), "cpu")
    getattr(networks, asked_first)
    ENGINES["parakeet"].load(networks, RecognitionOptions(), None)
    assert (LANGUAGE_IDENTIFIER in stored) == is_first_run
