"""Turn a checkpoint into the ONNX file that asrun ships: python -m recipes.segmenter.export segmenter.pt"""

import argparse
from pathlib import Path

import torch

from asrun.segmentation.features import BANDS
from asrun.segmentation.neural import WEIGHTS
from recipes.common.export import to_onnx
from recipes.segmenter.network import Network


def export(network: Network, path: Path) -> None:
    whole, example = torch.nn.Sequential(network, torch.nn.Sigmoid()), torch.rand(1, 400, BANDS)
    path.write_bytes(to_onnx(whole, example, ("mel_power", {1: "hops"}), ("probabilities", {2: "frames"})))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    network = Network()
    network.load_state_dict(torch.load(arguments.checkpoint, map_location="cpu"))
    export(network, arguments.output)


if __name__ == "__main__":
    main()
