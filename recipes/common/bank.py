"""Hours of sound held end to end in one tensor, from which batches of excerpts are drawn on the GPU."""

import json
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import soundfile
import torch
from torch import Tensor

from asrun.core.audio import SAMPLE_RATE

Row = dict[str, Any]


def read_manifests(paths: Iterable[Path]) -> list[Row]:
    """The rows of JSON Lines manifests, each with the `path` of its audio added."""
    return [
        {**row, "path": path.parent / row["audio"]}
        for path in paths
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    ]


def load_clips(rows: Sequence[Row]) -> list[Tensor]:
    """Each row's samples, scaled to unit power."""

    def load(row: Row) -> Tensor:
        samples, rate = soundfile.read(row["path"], dtype="float32")
        if rate != SAMPLE_RATE or samples.ndim != 1:
            raise ValueError(f"{row['path']} is not mono at {SAMPLE_RATE} Hz")
        return torch.from_numpy(samples / max(float((samples**2).mean()) ** 0.5, 1e-6))

    with ThreadPoolExecutor() as pool:
        return list(pool.map(load, rows))


class Bank:
    """Clips joined into one endless loop, on torch's default device."""

    def __init__(self, clips: Sequence[Tensor]) -> None:
        self.samples = torch.cat([clip.half() for clip in clips]).to(torch.get_default_device())

    def positions(self, count: int, length: int, octaves: float = 0.0) -> Tensor:
        """Shape (count, length): where to read random excerpts, most played up to `octaves` faster or slower."""
        speed = 2 ** (octaves * (2 * torch.rand(count, 1) - 1) * (torch.rand(count, 1) < 0.7))
        start = torch.randint(len(self.samples), (count, 1))
        return (start + speed.double() * torch.arange(length)) % (len(self.samples) - 1)

    def at(self, positions: Tensor) -> Tensor:
        whole = positions.long()
        return torch.lerp(self.samples[whole].float(), self.samples[whole + 1].float(), (positions - whole).float())

    def draw(self, count: int, length: int, octaves: float = 0.0) -> Tensor:
        return self.at(self.positions(count, length, octaves))
