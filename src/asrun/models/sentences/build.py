"""Building the 8-bit sentence encoder from the published BERT weights."""

import json
from pathlib import Path

import numpy as np
from safetensors import safe_open

from asrun.models.graph import CONTRIB, Graph, ints, writing_graph
from asrun.models.sentences.encoder import GRAPH, TOKEN, TOKENS
from asrun.models.sentences.tokenizer import write_vocabulary
from asrun.models.weights import Weights

_ROWS_AT_ONCE = 16384


def build_sentence_encoder(source: Path, target: Path) -> None:
    config, weights = json.loads((source / "config.json").read_bytes()), Weights(source / "model.safetensors")
    write_vocabulary(source / "tokenizer.json", target)
    _write_tokens(weights.path, target / TOKENS, config["vocab_size"])
    epsilon, embeddings = config["layer_norm_eps"], weights / "embeddings"
    with writing_graph(target / GRAPH, int8=True) as graph:
        tokens = graph.input("tokens", 1, "length", config["hidden_size"])
        offsets = embeddings["position_embeddings.weight"] + embeddings["token_type_embeddings.weight"][0]
        positions = graph.op("Slice", offsets, ints(0), graph.op("Shape", tokens, start=1, end=2))
        state = _normalised_sum(graph, tokens, positions, embeddings, epsilon)
        for index in range(config["num_hidden_layers"]):
            state = _layer(graph, state, weights / "encoder.layer" / index, config["num_attention_heads"], epsilon)
        graph.output(mean=graph.op("ReduceMean", state, ints(0, 1), keepdims=0))


def _write_tokens(published: Path, path: Path, count: int) -> None:
    """The token embeddings are four fifths of the model. They stay outside the graph, so that few are ever read."""
    with safe_open(published, "numpy") as file, path.open("wb") as table:
        embeddings = file.get_slice("embeddings.word_embeddings.weight")
        for first in range(0, count, _ROWS_AT_ONCE):
            block = embeddings[first : min(first + _ROWS_AT_ONCE, count)]
            rows = np.empty(len(block), TOKEN)
            rows["scale"] = np.maximum(np.abs(block).max(axis=1), 1e-12) / 127
            rows["values"] = np.rint(block / rows["scale"][:, None])
            table.write(rows.tobytes())


def _layer(graph: Graph, state: str, weights: Weights, heads: int, epsilon: float) -> str:
    def dense(value: str, part: Weights) -> str:
        return graph.linear(value, part["dense.weight"], part["dense.bias"])

    own = weights / "attention.self"
    weight, bias = (
        np.concatenate([own[f"{name}.{kind}"] for name in ("query", "key", "value")]) for kind in ("weight", "bias")
    )
    query, key, value = graph.split(graph.linear(state, weight, bias), [len(bias) // 3] * 3, axis=-1)
    attended = graph.op("MultiHeadAttention", query, key, value, num_heads=heads, domain=CONTRIB)
    output = weights / "attention.output"
    state = _normalised_sum(graph, state, dense(attended, output), output, epsilon)
    hidden = graph.op("Gelu", dense(state, weights / "intermediate"), domain=CONTRIB)
    return _normalised_sum(graph, state, dense(hidden, weights / "output"), weights / "output", epsilon)


def _normalised_sum(graph: Graph, one: str, other: str, weights: Weights, epsilon: float) -> str:
    gain, bias = weights["LayerNorm.weight"], weights["LayerNorm.bias"]
    return graph.op("LayerNormalization", graph.op("Add", one, other), gain, bias, epsilon=epsilon)
