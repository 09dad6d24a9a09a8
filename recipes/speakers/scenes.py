"""Training windows: several voices, rooms, lines, music and noise, with their truth."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from asrun.core.audio import SAMPLE_RATE, to_samples
from asrun.models.parakeet.layout import FRAME_SECONDS
from recipes.common import effects
from recipes.common.bank import Bank
from recipes.common.effects import chance, gain, uniform
from recipes.speakers.frozen import log_mel
from recipes.speakers.voices import TAKE_ODDS, TRACT_ODDS, VoiceBank

FRAME = to_samples(FRAME_SECONDS)
_MICROPHONES = 3
_SHORTEST_HOPS = 35


@dataclass
class Talker:
    """A voice in one window, and how much of its material is still unused there."""

    person: int
    tract: int
    microphone: int
    place: int
    left: int


@dataclass(frozen=True)
class Scenes:
    bands: Tensor
    """(windows, hops, 128): log-mel power."""
    turns: np.ndarray
    """Rows of window, first frame, end frame, person, vocal tract."""
    change: Tensor
    """(windows, frames): 1 between the turns of two voices."""
    solo: Tensor
    """(windows, frames): 1 where exactly one voice is heard."""


class SceneMixer:
    def __init__(self, voices: VoiceBank, music: Bank, noise: Bank, seed: int) -> None:
        self._voices, self._music, self._noise = voices, music, noise
        self._random = np.random.default_rng(seed)
        self._cumulative_odds = voices.odds.cumsum()
        self.rivals: np.ndarray | None = None
        """For each person, the others who sound most alike: training fills it in."""

    def mix(self, windows: int, frames: int) -> Scenes:
        dry = torch.zeros(windows, _MICROPHONES, frames * FRAME)
        change, talking = np.zeros((2, windows, frames), np.float32)
        turns = []
        for window in range(windows):
            before, ended = None, 0
            for talker, start, sound in self._talk(frames * FRAME):
                level = 10 ** self._random.normal(0, 0.1)
                dry[window, talker.microphone, start : start + len(sound)].add_(sound, alpha=level)
                first, end = round(start / FRAME), round((start + len(sound)) / FRAME)
                talking[window, first:end] += 1
                turns.append((window, first, end, talker.person, talker.tract))
                if before not in (None, (talker.person, talker.tract)):
                    change[window, max(min(first, ended) - 1, 0) : max(first, ended) + 1] = 1
                before, ended = (talker.person, talker.tract), end
        loud = functional.max_pool1d(dry.sum(1).view(windows, frames, FRAME).square().mean(2), 3, 1, 1) > 0.01
        return Scenes(
            self._broadcast(dry), np.array(turns), torch.tensor(change), (torch.tensor(talking == 1) & loud).float()
        )

    def _talk(self, length: int) -> Iterator[tuple[Talker, int, Tensor]]:
        random = self._random
        shared = random.random() < 0.45
        count = random.choice(4, p=(0.25, 0.45, 0.2, 0.1)) + 1
        pace = (0.4, 6) if random.random() < 0.4 else (2, 16)
        talkers: list[Talker] = []
        now, current = to_samples(random.uniform(0, 0.4)), 0
        while now < length - SAMPLE_RATE // 2:
            talkers = [talker for talker in talkers if talker.left >= _SHORTEST_HOPS]
            while len(talkers) < count:
                talkers.append(self._talker(talkers, 0 if shared else random.integers(_MICROPHONES)))
            if count > 1 and random.random() < 0.85:
                current = (current + random.integers(1, count)) % count
            talker = talkers[current]
            if random.random() < 0.2:
                talker.microphone = random.integers(_MICROPHONES)
            sound = self._turn(talker, int(100 * np.exp(random.uniform(*np.log(pace)))))[: length - now]
            yield talker, now, sound
            gap = random.uniform(
                *((-0.5, 0), (0, 0.15), (0.1, 0.7), (0.7, 3))[random.choice(4, p=(0.15, 0.3, 0.48, 0.07))]
            )
            now += max(len(sound) + to_samples(gap), len(sound) * 2 // 3)

    def _talker(self, others: list[Talker], microphone: int) -> Talker:
        random, voices = self._random, self._voices
        person = int(np.searchsorted(self._cumulative_odds, random.random()))
        tract = random.choice(voices.tracts, p=TRACT_ODDS[: voices.tracts] / np.sum(TRACT_ODDS[: voices.tracts]))
        if others:
            # People who share a language, a similar voice or even a recording leave only the voice to go by.
            other, draw = others[0], random.random()
            if draw < 0.35:
                person = random.choice(np.flatnonzero(voices.origins == voices.origins[other.person]))
            elif draw < 0.65 and self.rivals is not None:
                person, tract = random.choice(self.rivals[other.person]), other.tract
            elif draw > 0.88 and tract != other.tract:
                person = other.person
        return Talker(person, tract, microphone, random.integers(voices.lengths[person]), voices.lengths[person])

    def _turn(self, talker: Talker, hops: int) -> Tensor:
        """About `hops` of what the talker has not said yet, between two quiet moments."""
        voices, length = self._voices, self._voices.lengths[talker.person]
        if length - talker.place < min(hops, 100):
            talker.place = 0
        first = self._quietest(voices.starts[talker.person] + talker.place)
        last = self._quietest(min(first + min(hops, talker.left), voices.starts[talker.person + 1] - 12))
        last = max(last, first + 25)
        talker.place, talker.left = last - voices.starts[talker.person], talker.left - (last - first)
        take = self._random.choice(voices.takes, p=TAKE_ODDS[: voices.takes] / np.sum(TAKE_ODDS[: voices.takes]))
        return voices.excerpt(talker.tract, take, first, last)

    def _quietest(self, hop: int) -> int:
        return hop + int(self._voices.energy[hop : hop + 12].argmin())

    def _broadcast(self, dry: Tensor) -> Tensor:
        windows, _, length = dry.shape
        feeds = dry.flatten(0, 1)
        count = len(feeds)
        live = effects.stretched((effects.smoothed(effects.hop_power(feeds), 31) > 0).float(), length)
        feeds = effects.reverberated(feeds, 0.5, 0.9)
        feeds = effects.filtered(feeds, gain(torch.randn(count, 48) * uniform(count, 0, 3.5)))
        feeds += self._noise.draw(count, length, 0.3) * live * gain(-uniform(count, 5, 30)) * chance(count, 0.25)
        feeds = effects.equalised(effects.overdriven(feeds, 0.06), 7, telephone=0.13)
        mix = feeds.view(windows, _MICROPHONES, length).sum(1)

        cue = (torch.rand(windows, length // SAMPLE_RATE // 6 + 1) < 0.7).float()
        fader = functional.interpolate(cue[:, None], length)[:, 0] * chance(windows, 0.4)
        mix += effects.unit_power(self._music.draw(windows, length, 0.3)) * fader * gain(-uniform(windows, -5, 22))
        mix += self._noise.draw(windows, length, 0.3) * gain(-uniform(windows, 8, 35)) * chance(windows, 0.25)
        mix += effects.coloured_noise(windows, length) * gain(-uniform(windows, 18, 65))
        mix = effects.unit_power(effects.compressed(effects.equalised(mix, 3, telephone=0.03)))
        mix = mix * gain(uniform(windows, -40, -16))
        emphasised = mix - 0.97 * functional.pad(mix, (1, -1))
        return log_mel(_coded(effects.spectrum(emphasised).abs().square()))


def _coded(power: Tensor) -> Tensor:
    """What a starved codec does: it roughens the spectrum and empties the bins that their neighbours mask."""
    windows = len(power)
    harm = (uniform(windows, 0, 1) * chance(windows, 0.4))[..., None]
    masked = power < 0.25 * harm * functional.avg_pool2d(power, (13, 3), 1, (6, 1))
    return power * (0.6 * harm * torch.randn_like(power)).exp() * torch.where(masked, 0.05, 1.0)
