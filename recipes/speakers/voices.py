"""The training voices, augmented: each person at several vocal-tract lengths, each of those in several takes.

A new vocal tract is a new voice. A take (higher, lower, denoised) is the same voice on another day, which
matters because most of these people were recorded only once.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from asrun.core.audio import SAMPLE_RATE
from asrun.dsp.spectra import HOP
from recipes.common.bank import Row, load_clips

TRACTS = (1.0, 0.91, 1.1, 0.83, 1.2)
TRACT_ODDS = (0.44, 0.21, 0.21, 0.07, 0.07)
TAKES = ((1.0, False), (1.0, True), (0.95, True), (1.06, False), (0.9, False), (1.14, True))
"""Pitch and pace relative to the vocal tract, and whether steady noise is removed."""
TAKE_ODDS = (0.35, 0.25, 0.12, 0.12, 0.08, 0.08)

_BLOCK = 100 * SAMPLE_RATE
_FFT, _STEP, _QUEFRENCIES = 512, 128, 34


def split(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Rows to train on, and those of every fourth of the people with 25 s or more, kept for tuning."""
    seconds: dict[str, float] = defaultdict(float)
    for row in rows:
        seconds[row["speaker"]] += row["duration"]
    kept = set(sorted(person for person, total in seconds.items() if total >= 25)[::4])
    return [row for row in rows if row["speaker"] not in kept], [row for row in rows if row["speaker"] in kept]


class VoiceBank:
    """Every person's clips end to end. Places are counted in hops of the unchanged recordings."""

    def __init__(self, rows: Sequence[Row], *, augmented: bool) -> None:
        rows = sorted(rows, key=lambda row: row["speaker"])
        clips = [clip[: len(clip) // HOP * HOP] for clip in load_clips(rows)]
        _, firsts = np.unique([row["speaker"] for row in rows], return_index=True)
        self.starts = np.cumsum([0, *(len(clip) // HOP for clip in clips)])[[*firsts, len(clips)]]
        self.lengths = np.diff(self.starts)
        origins = [rows[first]["subset"] + rows[first]["language"] for first in firsts]
        self.origins = np.unique(origins, return_inverse=True)[1]
        odds = np.minimum(self.lengths, 6000) ** 0.7
        self.odds = odds / odds.sum()

        sound = torch.cat(clips).to(torch.get_default_device())
        self.energy = np.convolve(sound.view(-1, HOP).square().mean(1).cpu().numpy(), np.ones(5), "same")
        blocks = functional.pad(sound, (0, _BLOCK - len(sound) % _BLOCK)).view(-1, _BLOCK)
        self.tracts, self.takes = (len(TRACTS), len(TAKES)) if augmented else (1, 1)
        self._versions = [
            [_version(blocks, tract, *take) for take in TAKES[: self.takes]] for tract in TRACTS[: self.tracts]
        ]
        self._hops = blocks.numel() // HOP

    def __len__(self) -> int:
        return len(self.lengths)

    def excerpt(self, tract: int, take: int, first: int, last: int) -> Tensor:
        version = self._versions[tract][take]
        return version[first * len(version) // self._hops : last * len(version) // self._hops]


def _version(blocks: Tensor, tract: float, pitch: float, denoised: bool) -> Tensor:
    length = round(_BLOCK / (tract * pitch) / 1280) * 1280
    window, parts = torch.hann_window(_FFT), []
    for part in blocks.split(32):
        played = torch.fft.irfft(torch.fft.rfft(part), length) * (length / _BLOCK)
        bins = torch.stft(played, _FFT, _STEP, window=window, return_complex=True)
        if denoised:
            bins = bins * _noise_gate(bins.abs().square())
        if pitch != 1:
            bins = bins * _formant_correction(bins.abs(), pitch)
        parts.append(torch.istft(bins, _FFT, _STEP, window=window, length=length).half().flatten())
    return torch.cat(parts)


def _noise_gate(power: Tensor) -> Tensor:
    """Spectral subtraction, with each bin's least power in about two seconds as its noise."""
    smooth = functional.avg_pool2d(power, (3, 9), 1, (1, 4), count_include_pad=False)
    noise = -functional.max_pool1d(-smooth[..., ::8], 31, 1, 15).repeat_interleave(8, -1)[..., : power.shape[-1]]
    return (1 - 5 * noise / (smooth + 1e-9)).clamp(min=0.01).sqrt()


def _formant_correction(magnitude: Tensor, pitch: float) -> Tensor:
    """The gains that move the spectral envelope back to where it was before the sound was sped up by `pitch`."""
    cepstrum = torch.fft.irfft((magnitude + 1e-3).log(), dim=1)
    cepstrum[:, _QUEFRENCIES : 1 - _QUEFRENCIES] = 0
    envelope = torch.fft.rfft(cepstrum, dim=1).real
    moved = (torch.arange(_FFT // 2 + 1) * pitch).round().long().clamp(max=int(_FFT // 2 * min(pitch, 1)) - 4)
    return (envelope[:, moved] - envelope).clamp(-2, 2).exp()
