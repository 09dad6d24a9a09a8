import json

import numpy as np
import pytest

from asrun.core.audio import SAMPLE_RATE, Audio
from asrun.core.time import Span, Timeline
from asrun.segmentation.neural import WEIGHTS, NeuralSegmenter

SECONDS = np.arange(10 * SAMPLE_RATE) / SAMPLE_RATE
HISS = np.random.default_rng(0).normal(0, 0.1, len(SECONDS))
NEITHER = {
    "silence": 0 * SECONDS,
    "offset": 0 * SECONDS + 0.2,
    "hiss": HISS,
    "rumble": np.cumsum(HISS) / 100,
    "line-up tone": 0.125 * np.sin(2 * np.pi * 1000 * SECONDS),
    "time pips": 0.3 * np.sin(2 * np.pi * 1000 * SECONDS) * (SECONDS % 1 < 0.1),
    "mains hum": sum(0.1 / n * np.sin(2 * np.pi * 50 * n * SECONDS) for n in range(1, 8)),
}


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size <= 3_000_000


@pytest.mark.parametrize(("found", "true"), [("speech", "turns"), ("music", "music")])
def test_the_example_is_segmented_as_it_was_mixed(segmenter, bulletin_samples, example, found, true):
    spans = json.loads(example.with_suffix(".truth.json").read_bytes())[true]
    truth = Timeline((Span(span["start"], span["end"]) for span in spans), bridging=0.8)
    timeline = getattr(segmenter.segment(Audio(bulletin_samples)), found)
    assert 2 * (truth & timeline).duration / (truth.duration + timeline.duration) > 0.9


@pytest.mark.parametrize("name", NEITHER)
def test_plain_signals_are_neither_speech_nor_music(segmenter, name):
    found = segmenter.segment(Audio(NEITHER[name].astype(np.float32)))
    assert not found.speech
    assert not found.music


@pytest.mark.parametrize("gain", [1e-5, 32768])
def test_level_changes_nothing(segmenter, bulletin_samples, gain):
    usual, scaled = (segmenter.segment(Audio(bulletin_samples * np.float32(factor))) for factor in (1, gain))
    np.testing.assert_allclose(scaled.speech_probability, usual.speech_probability, atol=0.01)


def test_blocks_leave_no_seams(segmenter, bulletin_samples):
    whole = segmenter.segment(Audio(bulletin_samples))
    pieces = NeuralSegmenter(block_frames=97).segment(Audio(bulletin_samples))
    np.testing.assert_allclose(pieces.speech_probability, whole.speech_probability, atol=1e-4)
    assert pieces.music == whole.music


def test_times_are_on_the_recordings_clock(segmenter, bulletin_samples):
    early, late = (segmenter.segment(Audio(bulletin_samples, start)) for start in (0, 86_000.013))
    assert [span.start - 86_000.013 for span in late.speech] == pytest.approx([span.start for span in early.speech])
    assert late.confidence(late.speech.spans[0]) == pytest.approx(early.confidence(early.speech.spans[0]), abs=0.02)


@pytest.mark.parametrize("length", [0, 1, 639, 640, 641, 8000])
def test_the_shortest_sounds_get_one_probability_a_frame(segmenter, bulletin_samples, length):
    audio = Audio(bulletin_samples[10 * SAMPLE_RATE :][:length])
    found = segmenter.segment(audio)
    assert len(found.speech_probability) == np.ceil(length / 640)
    assert found.speech == found.speech.within(audio.span)


def test_a_long_source_is_read_in_bounded_ranges_and_reports_progress(segmenter):
    class Silence:
        span = Span(0, 400)

        def read(self, span):
            reads.append(span.duration)
            return Audio(np.zeros(round(span.within(self.span).duration * SAMPLE_RATE), np.float32), span.start)

    reads, reports = [], []
    segmenter.segment(Silence(), lambda task, done, total: reports.append((done, total)))
    assert max(reads) < 80
    assert reports == [(done, 400) for done in (60, 120, 180, 240, 300, 360, 400)]
