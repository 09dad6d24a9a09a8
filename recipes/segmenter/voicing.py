"""Pitch, periodicity and activity of clean speech, hop by hop."""

import torch
from torch import Tensor
from torch.nn import functional

from asrun.core.audio import SAMPLE_RATE
from asrun.dsp.spectra import HOP
from recipes.common.effects import hop_power, smoothed

_WINDOW, _SHORTEST_LAG, _LONGEST_LAG = 640, 32, 250


def widened(curve: Tensor, hops: int) -> Tensor:
    """The greatest value within `hops` to either side."""
    return functional.max_pool1d(curve.float()[:, None], 2 * hops + 1, 1, hops)[:, 0]


def median_filtered(curve: Tensor, width: int) -> Tensor:
    return functional.pad(curve, (width // 2, width // 2), "replicate").unfold(1, width, 1).median(2).values


def pitch_and_periodicity(speech: Tensor) -> tuple[Tensor, Tensor]:
    """Each (batch, hops): hertz, and 0 to 1, by the autocorrelation method of Boersma (1993)."""
    window = torch.hann_window(_WINDOW)
    frames = functional.pad(speech, (_WINDOW // 2, _WINDOW // 2)).unfold(1, _WINDOW, HOP)[:, :-1]
    hertz = torch.fft.rfftfreq(1024, 1 / SAMPLE_RATE)
    power = torch.fft.rfft(frames * window, 1024).abs().square() * ((hertz > 90) & (hertz < 2500))
    autocorrelation, taper = torch.fft.irfft(power), torch.fft.irfft(torch.fft.rfft(window, 1024).abs().square())
    lags = torch.arange(_SHORTEST_LAG, _LONGEST_LAG)
    normalised = autocorrelation[..., lags] / (autocorrelation[..., :1] + 1e-9) * (taper[0] / taper[lags])
    best, index = (normalised - 0.08 * (lags / _SHORTEST_LAG).log2()).max(2)
    return median_filtered(SAMPLE_RATE / lags[index], 7), median_filtered((best + 0.12).clamp(0, 1), 3)


def activity(speech: Tensor) -> Tensor:
    """Shape (batch, hops), 0 or 1: sound above the local floor and near a vowel, so not a click or a breath.

    `speech` is clean and of about unit power. Pauses of up to 0.16 s count as speech.
    """
    level = 10 * (smoothed(hop_power(speech), 3) + 1e-8).log10()
    floor = -widened(-smoothed(level, 9), 200)
    peak = widened(level, 200).clamp(min=0)
    loud = level > torch.maximum(peak - 35, torch.minimum(floor + 9, peak - 14))
    vowel = loud & (level > peak - 24) & (pitch_and_periodicity(speech)[1] > 0.6)
    near_vowel = widened(smoothed(vowel.float(), 5) > 0.7, 22)
    return -widened(-widened(loud * near_vowel, 9), 8)
