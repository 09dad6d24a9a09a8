"""Published weights, read one tensor at a time."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open

from asrun.core.audio import Floats


@dataclass(frozen=True)
class Weights:
    """The tensors of a safetensors file whose names start with `prefix`."""

    path: Path
    prefix: str = ""

    def __truediv__(self, part: str | int) -> "Weights":
        return Weights(self.path, f"{self.prefix}{part}.")

    def __getitem__(self, name: str) -> Floats:
        # Opened for each tensor, so that the whole file is never resident.
        with safe_open(self.path, "numpy") as file:
            return np.asarray(file.get_tensor(self.prefix + name), np.float32)
