"""Parakeet's lower layers in torch, with the 7-bit weights that asrun runs. Pack them once:

python -m recipes.speakers.frozen PARAKEET_CHECKPOINT_FOLDER encoder.npz
"""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor

from asrun.dsp.spectra import mel_filters
from asrun.models.parakeet.layout import MEL_BANDS, VOICE_LAYERS

_QUANTISED = ("linear1", "linear2", "_proj", "pointwise_conv1", "pointwise_conv2")


def pack(checkpoint: Path, target: Path) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())["encoder_config"]
    arrays = {"config": np.array(json.dumps(config | {"num_hidden_layers": VOICE_LAYERS}))}
    wanted = ("encoder.subsampling.", *(f"encoder.layers.{layer}." for layer in range(VOICE_LAYERS)))
    with safe_open(checkpoint / "model.safetensors", "np") as weights:
        for key in filter(lambda key: key.startswith(wanted), weights.keys()):
            name, array = key.removeprefix("encoder."), weights.get_tensor(key)
            if name.removesuffix(".weight").endswith(_QUANTISED):
                arrays[f"{name}.scale"] = np.abs(array).max(axis=1, keepdims=True).clip(1e-12) / 63
                array = np.rint(array / arrays[f"{name}.scale"]).astype(np.int8)
            arrays[name] = array
    np.savez_compressed(target, **arrays)


def log_mel(power: Tensor) -> Tensor:
    """Shape (batch, hops, bands), from the (batch, bins, hops) power of pre-emphasised sound."""
    return (power.mT @ torch.tensor(mel_filters(MEL_BANDS)) + 2.0**-24).log()


class FrozenEncoder:
    def __init__(self, packed: Path, dtype: torch.dtype) -> None:
        from transformers import ParakeetEncoder, ParakeetEncoderConfig

        arrays = dict(np.load(packed))
        self._model = ParakeetEncoder(ParakeetEncoderConfig(**json.loads(str(arrays["config"])))).eval()
        self._model.load_state_dict(
            {
                name: torch.tensor(arrays[name]) * torch.tensor(arrays.get(f"{name}.scale", 1))
                for name in self._model.state_dict()
            }
        )
        self._model.subsampling.to(dtype, memory_format=torch.channels_last)
        self._model.layers.to(dtype)
        self._dtype = dtype

    @torch.no_grad()
    def __call__(self, bands: Tensor) -> Tensor:
        """Shape (layers, batch, frames, 1024), from `log_mel`."""
        features = (bands - bands.mean(1, keepdim=True)) / (bands.std(1, keepdim=True) + 1e-5)
        states = [self._model.subsampling(features.to(self._dtype))]
        positions = self._model.encode_positions(states[0])
        for layer in self._model.layers:
            states.append(layer(states[-1], position_embeddings=positions))
        return torch.stack(states[1:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("target", type=Path)
    arguments = parser.parse_args()
    pack(arguments.checkpoint, arguments.target)
