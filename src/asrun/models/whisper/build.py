"""Turn OpenAI's Whisper safetensors into an int8 model, without torch."""

import json
import shutil
from collections.abc import Sequence
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec

from asrun.models.graph import writing_graph
from asrun.models.weights import Weights
from asrun.models.whisper.encoder import embedded, encoder_layer, finished
from asrun.models.whisper.layer import Layer, Pruning
from asrun.models.whisper.layout import ENCODER_GRAPH, STAGES, stage_graph


def build_whisper(source: Path, target: Path, pruning: Sequence[Pruning] = ()) -> None:
    """Build for the CPU, on which ONNX Runtime runs the encoder in three quarters of CTranslate2's time.

    With a `pruning` for each layer, the encoder is also cut into graphs between which frames can be merged.
    """
    config = json.loads((source / "config.json").read_bytes())
    weights, first = Weights(source / "model.safetensors", "model.encoder."), target / ENCODER_GRAPH
    depth, stages = config["encoder_layers"], STAGES if pruning else ()
    edges = [0, *(stage.first_layer for stage in stages), depth]
    for stage, own in zip((None, *stages), starmap(range, pairwise(edges)), strict=True):
        with writing_graph(stage_graph(first, stage) if stage else first, int8=True) as graph:
            if stage:
                state, log_sizes = (
                    graph.input("frames", 1, "count", config["d_model"]),
                    graph.input("log_sizes", "count"),
                )
            else:
                features = graph.input("features", 1, config["num_mel_bins"], "time")
                state, log_sizes = embedded(graph, features, weights), None
            for index in own:
                layer = Layer.read(weights / "layers" / index)
                state = encoder_layer(graph, state, layer.pruned(pruning[index]) if pruning else layer, log_sizes)
            graph.output(**{"encoded": finished(graph, state, weights)} if own.stop == depth else {"state": state})
    build_for_ctranslate2(source, target, encoder_layers=1)  # It cannot load a model with no layers.


def build_for_ctranslate2(source: Path, target: Path, **overrides: int) -> None:
    config, generation, tokenizer = (
        json.loads((source / f"{name}.json").read_bytes()) for name in ("config", "generation_config", "tokenizer")
    )
    config |= overrides
    sizes = (config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec, weights = WhisperSpec(*sizes), Weights(source / "model.safetensors", "model.")
    _fill_encoder(spec.encoder, weights / "encoder")
    _fill_decoder(spec.decoder, weights / "decoder")

    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())  # An English-only model has none.
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))

    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


def _fill_encoder(spec: Any, weights: Weights) -> None:
    _fill_linear(spec.conv1, weights / "conv1")
    _fill_linear(spec.conv2, weights / "conv2")
    _fill_stack(spec, weights)


def _fill_decoder(spec: Any, weights: Weights) -> None:
    spec.embeddings.weight = spec.projection.weight = weights["embed_tokens.weight"]
    _fill_stack(spec, weights)
    for index, layer in enumerate(spec.layer):
        _fill_attention(layer.attention, weights / "layers" / index, "encoder_attn", ("q", "kv"))


def _fill_stack(spec: Any, weights: Weights) -> None:
    """Fill the parts that the encoder and the decoder have in common."""
    spec.position_encodings.encodings = weights["embed_positions.weight"]
    _fill_norm(spec.layer_norm, weights / "layer_norm")
    for index, layer in enumerate(spec.layer):
        own = weights / "layers" / index
        _fill_attention(layer.self_attention, own, "self_attn", ("qkv",))
        _fill_norm(layer.ffn.layer_norm, own / "final_layer_norm")
        _fill_linear(layer.ffn.linear_0, own / "fc1")
        _fill_linear(layer.ffn.linear_1, own / "fc2")


def _fill_attention(spec: Any, layer: Weights, name: str, fused: tuple[str, ...]) -> None:
    """Fill one attention block. `fused` names the projections that CTranslate2 joins into each product."""
    weights = layer / name
    no_bias = np.zeros_like(weights["q_proj.bias"])
    for linear, parts in zip(spec.linear, fused, strict=False):
        linear.weight = np.concatenate([weights[f"{part}_proj.weight"] for part in parts])
        linear.bias = np.concatenate([no_bias if part == "k" else weights[f"{part}_proj.bias"] for part in parts])
    _fill_linear(spec.linear[-1], weights / "out_proj")
    _fill_norm(spec.layer_norm, layer / f"{name}_layer_norm")


def _fill_linear(spec: Any, weights: Weights) -> None:
    spec.weight, spec.bias = weights["weight"], weights["bias"]


def _fill_norm(spec: Any, weights: Weights) -> None:
    spec.gamma, spec.beta = weights["weight"], weights["bias"]
