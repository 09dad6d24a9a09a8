"""Turn a checkpoint into the ONNX file that asrun ships: python -m recipes.segmenter.export segmenter.pt"""

import argparse
from pathlib import Path

import torch

from asrun.segmentation.features import BANDS
from asrun.segmentation.neural import WEIGHTS
from recipes.segmenter.network import Network


def export(network: Network, path: Path) -> None:
    torch.onnx.export(
        torch.nn.Sequential(network, torch.nn.Sigmoid()).eval(),
        (torch.rand(1, 400, BANDS),),
        path,
        input_names=["mel_power"],
        output_names=["probabilities"],
        dynamic_axes={"mel_power": {1: "hops"}, "probabilities": {2: "frames"}},
        opset_version=17,
        dynamo=False,  # The newer exporter writes this machine's file paths into the graph.
    )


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
