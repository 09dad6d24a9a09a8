"""Writing a trained network as an ONNX file."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

Port = tuple[str, dict[int, str]]
"""The name of an input or output, and those of its axes whose length varies."""


def to_onnx(network: nn.Module, example: Tensor, source: Port, result: Port) -> bytes:
    written = io.BytesIO()
    torch.onnx.export(
        network.eval(),
        (example,),
        written,
        input_names=[source[0]],
        output_names=[result[0]],
        dynamic_axes=dict([source, result]),
        opset_version=17,
        dynamo=False,  # The newer exporter writes this machine's file paths into the graph.
    )
    return written.getvalue()


def export_at_half_precision(network: nn.Module, example: Tensor, path: Path, source: Port, result: Port) -> None:
    """Write the graph with float16 weights, which halves the file. ONNX Runtime widens them once, on loading."""
    model = onnx.load_from_string(to_onnx(network, example, source, result))
    for weight in model.graph.initializer:
        name, values = weight.name, numpy_helper.to_array(weight)
        if values.dtype == np.float32:
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)
