"""A few convolutions over time and frequency, then dilated residual ones over time."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from asrun.segmentation.features import BANDS

_WIDTH, _INNER = 128, 96
_DILATIONS = (1, 2, 4, 8, 16, 32, 1, 2, 4, 8, 16, 1)
_LEVEL_HOPS = 201


def _convolution(inputs: int, outputs: int, kernel: tuple[int, int], **shape: tuple[int, int]) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, bias=False, **shape), nn.BatchNorm2d(outputs), nn.ReLU())


class Network(nn.Module):
    """From mel power (batch, hops, bands) to logits of speech and of music (batch, 2, frames).

    Time is the last axis and every convolution is two-dimensional, which is what ONNX Runtime runs fastest.
    """

    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Sequential(
            _convolution(1, 16, (5, 6), stride=(2, 2), padding=(2, 2)),
            _convolution(16, 32, (3, 4), stride=(2, 2), padding=(1, 1)),
        )
        # Follows each harmonic for a quarter of a second, which is where a held note differs from a spoken vowel.
        self.harmonics = _convolution(32, 32, (3, 3), dilation=(1, 2), padding=(1, 2))
        self.bands = nn.Sequential(
            _convolution(32, 32, (3, 3), stride=(2, 1), padding=(1, 1)),
            _convolution(32, _WIDTH, (BANDS // 8, 1)),
        )
        self.blocks = nn.ModuleList(
            nn.Sequential(
                _convolution(_WIDTH, _INNER, (1, 3), dilation=(1, dilation), padding=(0, dilation)),
                nn.Conv2d(_INNER, _WIDTH, 1),
            )
            for dilation in _DILATIONS
        )
        self.head = nn.Sequential(_convolution(_WIDTH, 32, (1, 1)), nn.Conv2d(32, 2, 1))

    def forward(self, mel_power: Tensor) -> Tensor:
        # Dividing by the level of the surrounding two seconds makes the recording's own level irrelevant.
        loudness = mel_power.mean(2)[:, None]
        level = functional.avg_pool1d(loudness, _LEVEL_HOPS, 1, _LEVEL_HOPS // 2, count_include_pad=False)
        relative = mel_power.transpose(1, 2) / (level + 1e-24)
        hidden = self.front((torch.log(relative + 1e-6)[:, None] + 4) / 4)
        hidden = self.bands(hidden + self.harmonics(hidden))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.head(hidden)[:, :, 0]
