"""What rooms, lines and transmitters do to sound. Each effect takes (batch, samples) and varies by row."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from asrun.core.audio import SAMPLE_RATE
from asrun.dsp.spectra import FFT_SIZE, HOP


def uniform(count: int, low: float, high: float) -> Tensor:
    """Shape (count, 1), like the other draws, so that it broadcasts along time."""
    return low + (high - low) * torch.rand(count, 1)


def log_uniform(count: int, low: float, high: float) -> Tensor:
    return uniform(count, math.log(low), math.log(high)).exp()


def chance(count: int, probability: float) -> Tensor:
    return torch.rand(count, 1) < probability


def gain(decibels: Tensor) -> Tensor:
    return 10 ** (decibels / 20)


def stretched(curve: Tensor, length: int) -> Tensor:
    return functional.interpolate(curve[:, None], length, mode="linear")[:, 0]


def wander(count: int, length: int, knots: int) -> Tensor:
    """Random curves of about unit deviation that turn at `knots` points."""
    return stretched(torch.randn(count, knots), length)


def smoothed(curve: Tensor, width: int) -> Tensor:
    """The moving mean over an odd `width`."""
    return functional.avg_pool1d(curve[:, None], width, 1, width // 2, count_include_pad=False)[:, 0]


def hop_power(sound: Tensor) -> Tensor:
    return sound.unflatten(1, (-1, HOP)).square().mean(2)


def unit_power(sound: Tensor) -> Tensor:
    return sound * (sound.square().mean(1, keepdim=True) + 1e-8).rsqrt()


def spectrum(sound: Tensor) -> Tensor:
    """Shape (batch, 257, hops), complex: the frames of asrun.dsp.spectra.power_spectrogram."""
    window = torch.hann_window(400, periodic=False)
    return torch.stft(sound, FFT_SIZE, HOP, 400, window, pad_mode="constant", return_complex=True)[..., :-1]


def filtered(sound: Tensor, response: Tensor) -> Tensor:
    """Apply a frequency response, sampled evenly from 0 Hz to half the rate, at unchanged power."""
    bins = torch.fft.rfft(sound)
    return _as_loud_as(torch.fft.irfft(bins * stretched(response, bins.shape[1]), sound.shape[1]), sound)


def equalised(sound: Tensor, decibels: float = 5.0, telephone: float = 0.1) -> Tensor:
    """Random tone controls and band limits; a `telephone` share of the rows keeps about 300 to 3,400 Hz."""
    count, hertz = len(sound), torch.linspace(1, SAMPLE_RATE / 2, 1024)
    warp = ((hertz / 200).log1p() / math.log1p(SAMPLE_RATE / 400) * 255).long()
    tone = wander(count, 256, 9)[:, warp] + torch.randn(count, 1) * torch.linspace(-1, 1, 256)[warp]
    line = chance(count, telephone)
    low = torch.where(line, uniform(count, 200, 450), log_uniform(count, 10, 180))
    high = torch.where(line, uniform(count, 2800, 3900), uniform(count, 3500, 16000))
    order = uniform(count, 3, 12)
    band = ((1 + (low / hertz) ** order) * (1 + (hertz / high) ** (4 * order))).rsqrt()
    return filtered(sound, gain(tone * uniform(count, 0, decibels)) * band)


def reverberated(sound: Tensor, share: float = 0.3, longest: float = 1.2) -> Tensor:
    """Put a `share` of the rows in rooms that ring for up to `longest` seconds, near or far from the microphone."""
    count, length = sound.shape
    seconds = torch.arange(SAMPLE_RATE) / SAMPLE_RATE
    echoes = torch.randn(count, SAMPLE_RATE) * (torch.rand(count, SAMPLE_RATE) < 0.02 + 10 * seconds)
    tail = filtered(echoes, gain(torch.linspace(0, -1, 16) * uniform(count, 0, 20)))
    tail = tail * gain(-60 * seconds / log_uniform(count, 0.15, longest))
    response = functional.normalize(tail) * gain(uniform(count, -15, 8)) * chance(count, share)
    response[:, 0] = 1
    size = length + SAMPLE_RATE
    wet = torch.fft.irfft(torch.fft.rfft(sound, size) * torch.fft.rfft(response, size), size)
    return _as_loud_as(wet[:, :length], sound)


def compressed(sound: Tensor, share: float = 0.5) -> Tensor:
    """A broadcast compressor, from gentle to crushing. The length must be whole hops."""
    count, power = len(sound), hop_power(sound) + 1e-12
    level = torch.where(chance(count, 0.6), smoothed(power, 9), smoothed(power, 41))
    threshold = power.mean(1, keepdim=True) * gain(uniform(count, -20, 3)) ** 2
    slope = uniform(count, 0.3, 0.95) * chance(count, share)
    return _as_loud_as(sound * stretched((level / threshold).clamp(min=1) ** (-slope / 2), sound.shape[1]), sound)


def overdriven(sound: Tensor, share: float = 0.1) -> Tensor:
    driven = torch.tanh(unit_power(sound) * log_uniform(len(sound), 0.2, 2.5))
    return torch.where(chance(len(sound), share), _as_loud_as(driven, sound), sound)


def coloured_noise(count: int, length: int) -> Tensor:
    """Hiss and rumble of unit power, from brown to blue."""
    slope = torch.linspace(0.004, 1, 512) ** uniform(count, -1.1, 0.3)
    return unit_power(filtered(torch.randn(count, length), slope))


def _as_loud_as(sound: Tensor, model: Tensor) -> Tensor:
    return unit_power(sound) * model.square().mean(1, keepdim=True).sqrt()
