"""Random mixtures of speech, music and noise, with a label for each frame."""

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

from asrun.core.audio import SAMPLE_RATE
from asrun.dsp.spectra import HOP, mel_filters
from asrun.segmentation.features import BANDS, HOPS_PER_FRAME
from recipes.common import effects
from recipes.common.bank import Bank
from recipes.common.effects import chance, gain, hop_power, log_uniform, smoothed, stretched, uniform, wander
from recipes.segmenter.material import Material

LENGTH = 16 * SAMPLE_RATE
_HOPS = LENGTH // HOP


class Scenes(NamedTuple):
    mel_power: Tensor  # (batch, hops, bands)
    truth: Tensor  # (batch, 2, frames): speech, then music
    weight: Tensor  # Like `truth`; 0 where a listener could not tell either.


def mix(material: Material, count: int) -> Scenes:
    first, first_active = random_talker(
        material.speech, material.activity, random_fader(count, present=0.62, throughout=0.4, longest_fade=3)
    )
    # The second talker mostly takes turns with the first, and sometimes talks across them.
    turns = torch.where(chance(count, 0.6), smoothed(first_active, 41) < 0.05, 1)
    second, second_active = random_talker(
        material.speech, material.activity, random_fader(count, present=0.25, throughout=0.1, longest_fade=3) * turns
    )
    speech = first + second * gain(uniform(count, -14, 4))
    talking = torch.maximum(first_active, second_active)

    fader = random_fader(count, present=0.62, throughout=0.55, longest_fade=120)
    under = gain(torch.where(chance(count, 0.6), uniform(count, -12, 9), uniform(count, -26, -6)))
    track, sung = _music(material, count)
    under = torch.where(sung & (first_active.sum(1, keepdim=True) > 0), under.clamp(max=1.4), under)
    ducked = smoothed((smoothed(talking, 101) > 0).float(), 31)
    level = torch.where(chance(count, 0.4), gain(uniform(count, -5, 5)).lerp(under, ducked), under)
    music = track * stretched(fader * level, LENGTH)
    noise = random_noise(material, count)

    sounding = smoothed(hop_power(track), 51) * fader**2 > 0.003
    rest = smoothed(hop_power(speech), 101) * 0.002 + smoothed(hop_power(noise), 51) * 0.2
    playing = fader > 0.05
    audible = sounding & (smoothed(hop_power(music), 51) > rest)
    # Learning to hear speech that is all but drowned would teach the network to hear it in any song or crowd.
    drowned = (talking > 0) & (smoothed(hop_power(speech), 101) < 0.05 * smoothed(hop_power(music + noise), 101))
    truth = torch.stack([talking, playing.float()], 1)
    weight = torch.stack([~drowned, audible | ~playing], 1).float()
    truth, weight = (values.unflatten(2, (-1, HOPS_PER_FRAME)).mean(3) for values in (truth, weight))
    return Scenes(_transmitted(speech + music + noise), truth, weight)


def random_fader(count: int, present: float, throughout: float, longest_fade: int) -> Tensor:
    """Shape (count, hops), 0 to 1: closed, open throughout, or moved up to four times. Fades are in hops."""
    moves = torch.rand(count, 4, 1) * _HOPS * uniform(count, 1, 2)[..., None]
    fades = longest_fade ** (torch.rand(count, 4, 1) ** 2)
    passed = ((torch.arange(_HOPS) - moves.sort(1).values) / fades).clamp(0, 1)
    opened = (passed[:, ::2] - passed[:, 1::2]).sum(1).clamp(0, 1)
    opened = torch.where(chance(count, 0.5), opened, 1 - opened)
    return torch.where(chance(count, throughout), 1, opened) * chance(count, present)


def random_talker(speech: Bank, activity: Tensor, fader: Tensor) -> tuple[Tensor, Tensor]:
    """Speech, and at which hops it is active."""
    count = len(fader)
    positions = speech.positions(count, LENGTH, octaves=0.25)
    active = activity[positions[:, HOP // 2 :: HOP].long() // HOP] * (fader > 0.3)
    swell = gain(wander(count, _HOPS, 12) * uniform(count, 0, 4))
    voice = effects.overdriven(speech.at(positions)) * stretched(fader * swell, LENGTH)
    return effects.equalised(effects.reverberated(voice, share=0.35), telephone=0.13), active


def _music(material: Material, count: int) -> tuple[Tensor, Tensor]:
    """Instrumentals, recorded songs and made singing, and which rows are sung. Quick singing is always accompanied."""
    kind = torch.rand(count, 1)
    backing = material.music.draw(count, LENGTH, octaves=0.45)
    backing += material.music.draw(count, LENGTH, octaves=0.45) * uniform(count, 0, 1) * chance(count, 0.2)
    song = material.songs.draw(count, LENGTH, octaves=0.4)
    quick = chance(count, 0.55)
    voice = torch.where(chance(count, 0.7), material.slow_singing.draw(count, LENGTH, octaves=0.1), song)
    voice = torch.where(quick, material.quick_singing.draw(count, LENGTH, octaves=0.1), voice)
    voice = effects.equalised(effects.reverberated(voice, share=0.5, longest=2), telephone=0.02)
    sung = voice + backing * gain(uniform(count, -10, 7)) * (quick | chance(count, 0.6))
    track = torch.where(kind < 0.4, backing, torch.where(kind < 0.55, song, sung))
    return effects.equalised(effects.unit_power(track), telephone=0.04), kind >= 0.4


def random_noise(material: Material, count: int) -> Tensor:
    recorded, made = material.noise.draw(count, LENGTH, octaves=0.6), material.made_noise.draw(count, LENGTH, 0.2)
    noise = effects.equalised(effects.reverberated(torch.where(chance(count, 0.6), recorded, made), share=0.2))
    fader = random_fader(count, present=0.55, throughout=0.6, longest_fade=100) * gain(uniform(count, -32, 2))
    hiss = gain(torch.where(chance(count, 0.25), uniform(count, -35, -6), uniform(count, -75, -35)))
    return noise * stretched(fader, LENGTH) + effects.coloured_noise(count, LENGTH) * hiss * chance(count, 0.9)


def _transmitted(sound: Tensor) -> Tensor:
    """Mel power after a transmission chain, with the holes that a codec or a noise gate leaves in a spectrum."""
    count = len(sound)
    sound = effects.compressed(effects.equalised(effects.overdriven(sound, share=0.05), decibels=2, telephone=0.05))
    power = effects.spectrum(sound).abs().square().transpose(1, 2)
    masked = power.mean(2, keepdim=True) * (log_uniform(count, 1e-5, 1e-2) * chance(count, 0.2))[..., None]
    gated = power.mean((1, 2), keepdim=True) * (log_uniform(count, 1e-5, 3e-3) * chance(count, 0.1))[..., None]
    return torch.where(power > masked + gated, power, power * 0.01) @ _mel_filters()


@cache
def _mel_filters() -> Tensor:
    return torch.tensor(mel_filters(BANDS))
