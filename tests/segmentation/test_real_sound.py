"""Speakers, tracks and noises that the network was not trained on."""

import json

import numpy as np
import pytest
import soundfile
from scipy import signal

from asrun.core.audio import SAMPLE_RATE, Audio
from asrun.core.time import Span, Timeline


def load(path):
    samples = soundfile.read(path, dtype="float32")[0]
    return samples * 0.05 / samples.std()


def share(timeline, samples):
    return timeline.duration * SAMPLE_RATE / len(samples)


@pytest.fixture(scope="module")
def utterances(corpus):
    return [load(path) for path in sorted(corpus.glob("dev/speech/*.opus"))[::70]]


def test_speech_five_decibels_under_music_is_both(segmenter, corpus, utterances):
    for speech, track in zip(utterances, sorted(corpus.glob("dev/music/*.opus")), strict=False):
        bed = np.resize(load(track)[10 * SAMPLE_RATE :], len(speech))
        alone, mixed = (segmenter.segment(Audio(speech + gain * bed * 0.05 / bed.std())) for gain in (0, 1.78))
        assert (mixed.speech & alone.speech).duration > 0.7 * alone.speech.duration > 0, track.name
        assert share(mixed.music, speech) > 0.7, track.name
        assert not alone.music


def test_telephone_speech_is_speech(segmenter, utterances):
    line = signal.butter(4, (300, 3400), "bandpass", fs=SAMPLE_RATE, output="sos")
    for speech in utterances:
        wide = segmenter.segment(Audio(speech)).speech
        narrow = segmenter.segment(Audio(signal.sosfilt(line, speech).astype(np.float32))).speech
        assert (wide & narrow).duration > 0.9 * wide.duration > 0


def test_other_languages_are_speech_and_not_music(segmenter, corpus):
    for path in sorted(corpus.glob("languages/speech/*.opus"))[::5]:
        found = segmenter.segment(Audio(samples := load(path)))
        assert share(found.speech, samples) > 0.4, path.name
        assert not found.music, path.name


def test_talk_in_meetings_is_found(segmenter, corpus):
    found = spoken = 0
    for path in corpus.glob("meetings/*.opus"):
        turns = json.loads(path.with_suffix(".truth.json").read_bytes())["turns"]
        truth = Timeline(Span(turn["start"], turn["end"]) for turn in turns)
        found += (segmenter.segment(Audio(load(path))).speech & truth).duration
        spoken += truth.duration
    assert found / spoken > 0.92


@pytest.mark.parametrize("song", ["librosa_let_s_go_fishin", "usdx_on_the_run"])
def test_singing_is_music(segmenter, corpus, song):
    found = segmenter.segment(Audio(samples := load(corpus / "dev" / "music" / f"{song}.opus")))
    assert share(found.music, samples) > 0.95
    assert share(found.speech, samples) < 0.1


@pytest.mark.parametrize("noise", ["applause_2", "rain"])
def test_applause_and_rain_are_neither(segmenter, corpus, noise):
    found = segmenter.segment(Audio(load(corpus / "dev" / "noise" / f"{noise}.opus")))
    assert not found.speech | found.music
