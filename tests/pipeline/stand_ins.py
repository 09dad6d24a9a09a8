"""Recordings made of tones, and stand-ins for the networks that read them.

A word is one tone that says which word it is, and another that says who speaks. Music lies below both.
"""

from dataclasses import dataclass, field, replace
from types import SimpleNamespace

import numpy as np
from scipy import signal

from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE, Audio, to_samples
from asrun.core.errors import ModelError
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Word
from asrun.pipeline.networks import Networks
from asrun.recognition.parakeet.calibration import PARAKEET_CALIBRATION
from asrun.recognition.recogniser import Hypothesis
from asrun.recognition.whisper.calibration import WHISPER_CALIBRATION
from asrun.segmentation.segmenter import FRAME_SECONDS, Curve, Segmentation
from asrun.segmentation.timelines import music_timeline, speech_timeline
from asrun.speakers.calibration import HEAD_CALIBRATION
from examples.jingle import theme

HARBOUR = "The harbour bridge opened again this morning after a long winter."
MINISTER = "Minister Kowalski said that the work was finished on time."
WEATHER = "Rain will reach the coast by evening, and then move north."
TURKISH = "Köprü bu sabah uzun bir kışın ardından yeniden açıldı."
LYRICS = "Ooh baby yeah yeah baby ooh."
MUMBLE = "mumble mumble mumble mumble"
LEXICON = sorted(set(f"{HARBOUR} {MINISTER} {WEATHER} {TURKISH} {LYRICS} {MUMBLE}".split()))

_WORD, _STEP = 0.4, 0.48
_WORD_TONES, _VOICE_TONES = 4000 + 50 * np.arange(len(LEXICON)), 6800 + 200 * np.arange(4)
_CLEAR, _MURKY = 0.1, 0.04


def bed(seconds):
    return signal.sosfilt(signal.butter(12, 2000, fs=SAMPLE_RATE, output="sos"), theme(seconds)).astype(np.float32)


def say(speaker, text, murky=False):
    """The samples of a sentence. The segmenter is unsure that a murky one is speech."""
    times, words = np.arange(to_samples(_WORD)) / SAMPLE_RATE, []
    for word in text.split():
        tones = sum(np.sin(2 * np.pi * hz * times) for hz in (_WORD_TONES[LEXICON.index(word)], _VOICE_TONES[speaker]))
        words += [tones * signal.windows.tukey(len(times), 0.05), np.zeros(to_samples(_STEP - _WORD))]
    return (np.concatenate(words) * (_MURKY if murky else _CLEAR)).astype(np.float32)


def programme(*sentences):
    """The sentences with a pause of 2.4 s around each, so that each has a window of its own."""
    pause = np.zeros(to_samples(2.4), np.float32)
    return np.concatenate([pause, *(part for sentence in sentences for part in (sentence, pause))])


def saved(samples, path):
    with write_audio(path, SAMPLE_RATE, 1) as write:
        write(samples)
    return path


def _spectra(samples, seconds):
    """Each frame's amplitudes, and their frequencies."""
    size = to_samples(seconds)
    frames = np.pad(samples, (0, -len(samples) % size)).reshape(-1, size) * np.hanning(size)
    return np.abs(np.fft.rfft(frames)) * 4 / size, np.fft.rfftfreq(size, 1 / SAMPLE_RATE)


def _amplitudes(samples, seconds, tones):
    spectra, hertz = _spectra(samples, seconds)
    return spectra[:, np.abs(hertz[:, None] - tones).argmin(axis=0)]


def _music(samples):
    spectra, hertz = _spectra(samples, FRAME_SECONDS)
    return np.linalg.norm(spectra[:, hertz < 3000], axis=1)


def _spoken(audio):
    """The true words, each with whether music drowns it."""
    amplitudes, music = _amplitudes(audio.samples, FRAME_SECONDS, _WORD_TONES), _music(audio.samples)
    edges = np.flatnonzero(np.diff(amplitudes.max(axis=1) > _MURKY / 2, prepend=False, append=False))
    for first, last in edges.reshape(-1, 2).tolist():
        if last - first > 4:
            span = Span(first * FRAME_SECONDS, last * FRAME_SECONDS).shifted(audio.start)
            text = LEXICON[amplitudes[first:last].sum(axis=0).argmax()]
            yield Word(span.start, span.end, f" {text}"), music[first:last].mean() > _CLEAR / 4


class Segmenter:
    def segment(self, audio, progress=None):
        samples = audio.read(audio.span).samples
        level = _amplitudes(samples, FRAME_SECONDS, _VOICE_TONES).max(axis=1)
        level = np.max([np.roll(level, shift) for shift in range(-2, 3)], axis=0)
        probability = np.select([level > 0.7 * _CLEAR, level > _MURKY / 2], [1, 0.62], 0).astype(np.float32)
        music = music_timeline((_music(samples) > 0.01).astype(np.float32), audio.span)
        return Segmentation(speech_timeline(probability, audio.span), music, probability, audio.span.start)


@dataclass
class FirstRecogniser:
    """Unsure of Turkish, lyrics and drowned words. It misspells one name unless that is listed, and skips mumbling."""

    calibration = PARAKEET_CALIBRATION
    windows: list = field(default_factory=list)
    entries: tuple = ()
    limit: SimpleNamespace = field(default_factory=lambda: SimpleNamespace(windows=np.inf))

    def biased(self, vocabulary):
        return replace(self, entries=tuple(vocabulary.spellings))

    def recognise(self, audio, speech, language):
        if len(self.windows) >= self.limit.windows:
            raise KeyboardInterrupt
        self.windows.append(audio.span)
        words = []
        for word, drowned in _spoken(audio):
            text = word.word.strip()
            if drowned or text in TURKISH.split():
                word = replace(word, word=" blah", probability=0.5)
            elif text in LYRICS.split():
                word = replace(word, probability=0.5)
            elif text == "Kowalski" and "kowalski" not in self.entries:
                word = replace(word, word=" Covalsky")
            words += [word] * (text != "mumble")
        return Hypothesis(tuple(words), language)


@dataclass
class SecondRecogniser:
    calibration = WHISPER_CALIBRATION
    windows: list = field(default_factory=list)
    available: bool = True

    def load(self, *_):
        if not self.available:
            raise ModelError("cannot download")
        return self

    def identify(self, samples):
        turkish = [word.word.strip() in TURKISH.split() for word, _ in _spoken(Audio(samples))]
        return {"tr" if 2 * sum(turkish) > len(turkish) else "en": 1.0}

    def recognise(self, audio, speech, language):
        self.windows.append(audio.span)
        return Hypothesis(
            tuple(word for word, _ in _spoken(audio)), language or next(iter(self.identify(audio.samples)))
        )


@dataclass
class Embedder:
    calibration, version = HEAD_CALIBRATION, "stand-in"
    seconds: float = 0.0

    def embed(self, audio, cuts=()):
        self.seconds += 0 if cuts else audio.span.duration
        amplitudes = _amplitudes(audio.samples, self.calibration.frame_seconds, _VOICE_TONES)
        voices = amplitudes > _MURKY / 2
        return np.column_stack([0.4 * voices, np.full(len(voices), -3), voices.any(axis=1)]).astype(np.float32)


class StandInNetworks(Networks):
    def __init__(self, store, budget):
        super().__init__(store, budget, "cpu")
        self.segmenter, self.parakeet, self.embedder = Segmenter(), FirstRecogniser(), Embedder()
        self.sentence_encoder = None
        self.identifier = self.second = SecondRecogniser()
        self.voice_detector = SimpleNamespace(
            probability=lambda audio: Curve(np.array([audio.start]), np.zeros(1, np.float32)),
            overlap=lambda audio: Timeline(),
        )
        self.verifier = SimpleNamespace(log_odds=lambda audio: Curve(np.array([audio.start]), np.full(1, 9.0)))

    def has_identifier(self):
        return True

    def forget_calls(self):
        self.parakeet.windows.clear()
        self.second.windows.clear()
        self.embedder.seconds = 0.0
