from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from asrun.core.audio import Audio
from asrun.core.time import Timeline
from asrun.models.catalogue import WHISPER_TINY
from asrun.models.store import ModelStore
from asrun.pipeline.options import Options
from asrun.pipeline.stages import Stages
from asrun.recognition.vocabulary import Vocabulary
from asrun.recognition.whisper import model
from asrun.recognition.whisper.model import Whisper
from asrun.recognition.whisper.recogniser import WhisperRecogniser
from tests.programmes import example_turns, lost, splice, word_error_rate


@pytest.mark.parametrize("skipped", [0, 1, 2])
def test_a_turn_that_whisper_passes_over_is_recognised_again(skipped, monkeypatch):
    samples, turns = splice(*example_turns()[1:4])
    audio, read = Audio(samples), WhisperRecogniser._words

    def skipping(recogniser, encoded, window, *rest, **options):
        words = read(recogniser, encoded, window, *rest, **options)
        return [w for w in words if window != audio.span or not turns[skipped][0].covers(w.middle)]

    monkeypatch.setattr(WhisperRecogniser, "_words", skipping)
    recogniser = Stages(Options.from_keywords(model="base")).recogniser
    words = recogniser.recognise(audio, Timeline(span for span, _ in turns), "en").words
    assert lost(turns, words) == []
    assert word_error_rate(" ".join(text for _, text in turns), "".join(word.word for word in words)) < 0.15


def test_windows_that_are_decoded_together_get_the_words_that_each_gets_alone(monkeypatch):
    batches, decode_all = [], Whisper._decode_all
    monkeypatch.setattr(Whisper, "_decode_all", lambda self, items: batches.append(items) or decode_all(self, items))
    monkeypatch.setattr(model, "_BATCH_DELAY", 0.3)
    recogniser = WhisperRecogniser(Whisper(ModelStore().fetch(WHISPER_TINY)), Vocabulary())
    # Two are long enough to be decoded alike, and the third is not.
    windows = [Audio(splice(*example_turns()[first:stop])[0]) for first, stop in ((0, 3), (1, 4), (0, 1))]

    def recognise(audio):
        return recogniser.recognise(audio, Timeline([audio.span]), "en")

    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(recognise, windows))
    assert max(Counter(search for _, search in batches[0]).values()) == 2
    assert together == list(map(recognise, windows))
