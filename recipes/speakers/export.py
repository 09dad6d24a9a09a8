"""Turn a checkpoint into the ONNX file that asrun ships: python -m recipes.speakers.export head-0.pt"""

import argparse
import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from asrun.models.parakeet.layout import VOICE_LAYERS
from asrun.speakers.embedder import WEIGHTS
from recipes.speakers.network import ENCODER_WIDTH, Design, Head


class Shipped(nn.Module):
    """One window in, and the columns of asrun.speakers.embedder out."""

    def __init__(self, checkpoint: dict) -> None:
        super().__init__()
        self.head = Head(Design(**checkpoint["design"]))
        self.head.load_state_dict(checkpoint["weights"])
        self.mean, self.spread = checkpoint["mean"], checkpoint["spread"]

    def forward(self, layers: Tensor) -> Tensor:
        vectors, change, solo = self.head((layers[:, None] - self.mean) / self.spread)
        return torch.cat([vectors[0], change.T, solo.sigmoid().T], dim=1)


def export(head: Shipped, path: Path) -> None:
    written = io.BytesIO()
    torch.onnx.export(
        head.eval(),
        (torch.rand(VOICE_LAYERS, 50, ENCODER_WIDTH),),
        written,
        input_names=["layers"],
        output_names=["frames"],
        dynamic_axes={"layers": {1: "time"}, "frames": {0: "time"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(written.getvalue())
    # Stored at half precision, which halves the file; ONNX Runtime widens the weights once, on loading.
    for weight in model.graph.initializer:
        name, values = weight.name, numpy_helper.to_array(weight)
        if values.dtype == np.float32:
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    export(Shipped(torch.load(arguments.checkpoint, map_location="cpu")), arguments.output)
