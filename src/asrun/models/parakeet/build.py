"""Turn Parakeet's published safetensors into the graphs that asrun runs."""

import json
import shutil
from pathlib import Path

import numpy as np
from onnx import TensorProto
from safetensors import safe_open
from safetensors.numpy import save_file

from asrun.models.graph import Graph, ints, writing_graph
from asrun.models.parakeet import layout
from asrun.models.parakeet.conformer import conformer_layer, subsample
from asrun.models.weights import Weights

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
KEPT_UNITS = Path(__file__).with_name("kept_units.npz")
"""The feed-forward units of the published weights that pruning keeps, as found by recipes/pruning/parakeet.py."""


def build_parakeet(source: Path, target: Path, *, int8: bool = True, pruned: bool = False) -> None:
    config, weights = json.loads((source / _CONFIG).read_bytes()), Weights(source / _WEIGHTS)
    depth, width = (config["encoder_config"][key] for key in ("num_hidden_layers", "hidden_size"))
    kept = np.load(KEPT_UNITS)["kept"] if pruned else [(slice(None), slice(None))] * depth
    layers = [(weights / "encoder.layers" / index, kept[index]) for index in range(depth)]

    with writing_graph(target / layout.LOWER_GRAPH, int8=int8) as graph:
        states = [subsample(graph, graph.input("features", "time", layout.MEL_BANDS), weights / "encoder.subsampling")]
        for layer in layers[: layout.VOICE_LAYERS]:
            states.append(conformer_layer(graph, states[-1], *layer))
        graph.output(layers=graph.op("Concat", *(graph.op("Unsqueeze", s, ints(0)) for s in states[1:]), axis=0))

    with writing_graph(target / layout.UPPER_GRAPH, int8=int8) as graph:
        state = graph.input("state", "frames", width)
        for layer in layers[layout.VOICE_LAYERS :]:
            state = conformer_layer(graph, state, *layer)
        projector = weights / "encoder_projector"
        graph.output(encoded=graph.linear(state, projector["weight"], projector["bias"], exact=True))

    _build_decoder(source, target, int8=int8)


def build_parakeet_for_cuda(source: Path, target: Path) -> None:
    """Store the published checkpoint in half precision for the encoder, and build the CPU's decoder."""
    with safe_open(source / _WEIGHTS, "numpy") as file:
        tensors = ((name, file.get_tensor(name)) for name in file.keys())  # noqa: SIM118  It is no dictionary.
        halved = {name: array.astype(np.float16) if array.dtype.kind == "f" else array for name, array in tensors}
        save_file(halved, target / _WEIGHTS, file.metadata())
    shutil.copyfile(source / _CONFIG, target / _CONFIG)
    _build_decoder(source, target, int8=True)


def _build_decoder(source: Path, target: Path, *, int8: bool) -> None:
    config, weights = json.loads((source / _CONFIG).read_bytes()), Weights(source / _WEIGHTS)
    with writing_graph(target / layout.PREDICTOR_GRAPH, int8=int8) as graph:
        _predictor(graph, weights / "decoder", config["num_decoder_layers"], config["decoder_hidden_size"])

    with writing_graph(target / layout.JOINT_GRAPH, int8=int8) as graph:
        hidden = graph.op("Relu", graph.input("joined", "steps", config["decoder_hidden_size"]))
        graph.output(logits=graph.linear(hidden, weights["joint.head.weight"], weights["joint.head.bias"]))

    shutil.copyfile(source / layout.TOKENIZER, target / layout.TOKENIZER)


def _predictor(graph: Graph, weights: Weights, depth: int, width: int) -> None:
    """One LSTM step. The memory's rows are each layer's hidden state, then its cell state."""
    token = graph.input("token", 1, dtype=TensorProto.INT64)
    before = graph.split(graph.input("memory", 2 * depth, width), [1] * 2 * depth, axis=0)
    signal = graph.op("Gather", weights["embedding.weight"].astype(np.float16), token)
    signal = graph.op("Cast", signal, to=TensorProto.FLOAT)
    after = []
    for layer in range(depth):
        from_input, from_memory = (
            graph.linear(value, weights[f"lstm.weight_{kind}_l{layer}"], weights[f"lstm.bias_{kind}_l{layer}"])
            for value, kind in ((signal, "ih"), (before[2 * layer], "hh"))
        )
        input_gate, forget_gate, candidate, output_gate = graph.split(
            graph.op("Add", from_input, from_memory), [width] * 4, axis=1
        )
        kept = graph.op("Mul", graph.op("Sigmoid", forget_gate), before[2 * layer + 1])
        cell = graph.op("Add", kept, graph.op("Mul", graph.op("Sigmoid", input_gate), graph.op("Tanh", candidate)))
        signal = graph.op("Mul", graph.op("Sigmoid", output_gate), graph.op("Tanh", cell))
        after += [signal, cell]
    projector = weights / "decoder_projector"
    prediction = graph.linear(signal, projector["weight"], projector["bias"], exact=True)
    graph.output(prediction=prediction, next_memory=graph.op("Concat", *after, axis=0))
