"""The head: from Parakeet's lower layers to a voice vector and two cues for every frame."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from asrun.models.parakeet.layout import VOICE_LAYERS

ENCODER_WIDTH = 1024
DIMENSIONS = 128


@dataclass(frozen=True)
class Design:
    blocks: str = "cac"
    """c is a convolution block, a an attention block."""
    rank: int = 80
    width: int = 256
    dropout: float = 0.15
    margin: float = 0.25
    decay: float = 0.1
    rate: float = 2e-3
    centre_rate: float = 1.5


class Convolution(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.along = nn.Conv1d(width, width, 7, padding=3, groups=width)
        self.across = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 2 * width),
            nn.SiLU(),
            nn.Dropout(dropout),
            nn.Linear(2 * width, width),
        )

    def forward(self, state: Tensor) -> Tensor:
        return state + self.across(state + self.along(state.transpose(1, 2)).transpose(1, 2))


class Attention(nn.Module):
    """Self-attention with no positions: it lets a frame borrow from those of the same voice anywhere in the window."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.project_in = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.project_out = nn.Sequential(nn.Linear(width, width), nn.Dropout(dropout))
        self.width = width

    def forward(self, state: Tensor) -> Tensor:
        qkv = self.project_in(state).reshape(state.shape[0], -1, 3, 4, self.width // 4).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(qkv[0], qkv[1], qkv[2])
        return state + self.project_out(attended.transpose(1, 2).flatten(2))


class Head(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        width = design.width
        self.narrow = nn.Parameter(torch.randn(VOICE_LAYERS * design.rank, ENCODER_WIDTH) / ENCODER_WIDTH**0.5)
        self.join = nn.Sequential(nn.Dropout(design.dropout), nn.Linear(VOICE_LAYERS * design.rank, width))
        kinds = {"c": Convolution, "a": Attention}
        self.blocks = nn.Sequential(
            *(kinds[kind](width, design.dropout) for kind in design.blocks), nn.LayerNorm(width)
        )
        self.voice = nn.Linear(width, DIMENSIONS + 2)
        self.change = nn.Sequential(nn.Conv1d(width, 32, 7, padding=3), nn.SiLU(), nn.Conv1d(32, 1, 3, padding=1))

    def forward(self, layers: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From standardised (layers, batch, frames, 1024): voice vectors, and logits of a change and of a lone voice.

        A vector's length, at most 1, is the weight of its frame, so that a sum over frames is attentive pooling.
        """
        narrowed = (
            (layers.flatten(1, 2) @ self.narrow.view(VOICE_LAYERS, -1, ENCODER_WIDTH).transpose(1, 2))
            .transpose(0, 1)
            .flatten(1)
        )
        state = self.join(narrowed).reshape(layers.shape[1], layers.shape[2], -1)
        state = self.blocks(state)
        direction, weight, solo = self.voice(state).float().split((DIMENSIONS, 1, 1), dim=2)
        vectors = functional.normalize(direction, dim=2) * weight.sigmoid()
        return vectors, self.change(state.transpose(1, 2))[:, 0].float(), solo[..., 0]
