"""Keeping recorded words: a voiced ident, or a headline that is played twice, matches as well as any music does."""

from collections.abc import Callable

import numpy as np

from asrun.core.audio import Audio, AudioSource
from asrun.core.time import Timeline
from asrun.dsp.stft import frame_times, istft, power, spectra_at
from asrun.separation.alignment import FRAME
from asrun.separation.policy import music_below_speech

FindSpeech = Callable[[AudioSource], Timeline]

_MARGIN_SECONDS = 0.2
_PAUSE_SECONDS = 0.6
_LIVE_VOICE = -12.0  # dB against what was cancelled. The remains of a cancelled voice are far quieter.
_VEIL = 10 ** (-9 / 20)


def words_in_track(find_speech: FindSpeech, mixture: Audio, track: Audio, cancelled: Audio | None) -> Timeline:
    """Where a library track speaks, unless a live voice lies on top, as over a song: only one can be transcribed."""
    recorded = find_speech(track).padded(_MARGIN_SECONDS)
    return recorded - _live(find_speech, recorded, mixture, cancelled) if recorded and cancelled else recorded


def words_in_repeats(find_speech: FindSpeech, mixture: Audio, common: Audio, speech: Timeline) -> Timeline:
    """Where what the mixture has in common with its repeats is speech, or where its speech would not survive.

    A trace of the live voice leaks into `common`. Noise hides such a trace, but not a voice that really recurs.
    """
    recorded = find_speech(common).padded(_MARGIN_SECONDS)
    speech = speech.within(mixture.span)
    live = _live(find_speech, recorded | speech, mixture, common)
    lost = (speech - live.padded(_PAUSE_SECONDS / 2)).at_least(_PAUSE_SECONDS).padded(_PAUSE_SECONDS)
    if recorded & live:
        veiled = Audio(common.samples + _VEIL * _noise_like(mixture), common.start)
        recorded = (recorded - live.padded(_PAUSE_SECONDS)) | find_speech(veiled).padded(_MARGIN_SECONDS)
    return recorded | lost


def _live(find_speech: FindSpeech, among: Timeline, mixture: Audio, cancelled: Audio) -> Timeline:
    """Where a voice is left once `cancelled` is gone."""
    left = find_speech(Audio(mixture.samples - cancelled.samples, mixture.start))
    parts = (among & left).at_least(0.3).split(1.5)
    return Timeline(part for part in parts if music_below_speech(mixture, cancelled, Timeline([part])) > _LIVE_VOICE)


def _noise_like(audio: Audio) -> np.ndarray:
    """Steady noise with the same mean spectrum; the same on every call."""
    white = Audio(np.random.default_rng(0).standard_normal(len(audio.samples), np.float32), audio.start)
    heard, noise = (spectra_at(sound, frame_times(audio.span, FRAME), FRAME) for sound in (audio, white))
    noise *= np.sqrt(power(heard).mean(axis=0) / power(noise).mean())
    return istft(noise, len(audio.samples))
