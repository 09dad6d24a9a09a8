"""The weights of one layer of Whisper's encoder, whole or pruned."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from asrun.core.audio import Floats
from asrun.models.weights import Weights

HEAD_SIZE = 64
TURBO_PRUNING = Path(__file__).with_name("turbo_pruning.npz")
"""What each layer of large-v3-turbo keeps, as found by recipes/pruning/whisper.py."""


class Affine(NamedTuple):
    """A linear layer, whose weight is shaped (outputs, inputs), or the scale and shift of a normalisation."""

    weight: Floats
    bias: Floats

    @classmethod
    def read(cls, weights: Weights) -> Self:
        return cls(weights["weight"], weights["bias"])


class Pruning(NamedTuple):
    """What one layer keeps."""

    key_size: int
    units: NDArray[np.bool]
    offset: Floats
    """The mean output of the feed-forward units that are left out."""


def read_pruning(path: Path) -> list[Pruning]:
    with np.load(path) as file:
        return list(map(Pruning, *(file[name] for name in Pruning._fields)))


@dataclass(frozen=True)
class Layer:
    attention_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    mix: Affine
    feed_forward_norm: Affine
    expand: Affine
    contract: Affine

    @classmethod
    def read(cls, weights: Weights) -> Self:
        attention = weights / "self_attn"
        keys = attention["k_proj.weight"]
        return cls(
            Affine.read(weights / "self_attn_layer_norm"),
            Affine.read(attention / "q_proj"),
            Affine(keys, np.zeros(len(keys), np.float32)),
            *(Affine.read(attention / name) for name in ("v_proj", "out_proj")),
            *(Affine.read(weights / name) for name in ("final_layer_norm", "fc1", "fc2")),
        )

    @property
    def heads(self) -> int:
        return len(self.value.bias) // HEAD_SIZE

    def pruned(self, kept: Pruning) -> Self:
        expand = Affine(self.expand.weight[kept.units], self.expand.bias[kept.units])
        contract = Affine(self.contract.weight[:, kept.units], self.contract.bias + kept.offset)
        return replace(self.with_key_size(kept.key_size), expand=expand, contract=contract)

    def with_key_size(self, size: int) -> Self:
        """With `size` dimensions in each head's queries and keys, of which the last is free for a bias on each key.

        The others are the truncated SVD of the head's product of the two, which has a low rank in the early layers.
        """
        gain, shift = self.attention_norm
        queries, keys = (
            np.column_stack(part).astype(np.float64).reshape(self.heads, HEAD_SIZE, -1)
            for part in (self.query, self.key)
        )
        # The normalised frames are taken to be white. What is the same in every key changes no attention.
        with_mean = np.dstack([queries[..., :-1] * gain, queries @ np.append(shift, 1)])
        query_root, key_root = (np.asarray(np.linalg.qr(part.mT, "r")) for part in (with_mean, keys[..., :-1] * gain))
        left, values, right = np.linalg.svd(query_root @ key_root.mT)

        def reduced(
            part: NDArray[np.float64], root: NDArray[np.float64], basis: NDArray[np.float64], last: int
        ) -> Affine:
            rows = np.linalg.solve(root, basis * np.sqrt(values)[:, None])[..., :size].mT @ part
            rows[:, -1], rows[:, -1, -1] = 0, last
            rows = rows.reshape(self.heads * size, -1)
            return Affine(rows[:, :-1].astype(np.float32), rows[:, -1].astype(np.float32))

        return replace(self, query=reduced(queries, query_root, left, 1), key=reduced(keys, key_root, right.mT, 0))
