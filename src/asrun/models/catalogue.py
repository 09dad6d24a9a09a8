"""The models that asrun can fetch, each pinned to one revision."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asrun.core.errors import OptionError
from asrun.models.device import DEVICES
from asrun.models.hub import HubModel


def _build_parakeet(source: Path, target: Path) -> None:
    from asrun.models.parakeet.build import build_parakeet

    build_parakeet(source, target, pruned=True)


def _build_parakeet_for_cuda(source: Path, target: Path) -> None:
    from asrun.models.parakeet.build import build_parakeet_for_cuda

    build_parakeet_for_cuda(source, target)


def _build_whisper(source: Path, target: Path) -> None:
    from asrun.models.whisper.build import build_whisper

    build_whisper(source, target)


def _build_whisper_turbo(source: Path, target: Path) -> None:
    from threadpoolctl import threadpool_limits

    from asrun.models.whisper.build import build_whisper
    from asrun.models.whisper.layer import TURBO_PRUNING, read_pruning

    with threadpool_limits(1, "blas"):  # Its factorisations are so small that threads slow them.
        build_whisper(source, target, read_pruning(TURBO_PRUNING))


def _build_whisper_for_cuda(source: Path, target: Path) -> None:
    from asrun.models.whisper.build import build_for_ctranslate2

    build_for_ctranslate2(source, target)


def _build_voice_detector(source: Path, target: Path) -> None:
    shutil.copyfile(source / "onnx/model.onnx", target / "model.onnx")


def _build_sentence_encoder(source: Path, target: Path) -> None:
    from asrun.models.sentences.build import build_sentence_encoder

    build_sentence_encoder(source, target)


def _whisper(
    size: str, revision: str, download_megabytes: int, built_megabytes: int, licence: str = "Apache 2.0"
) -> HubModel:
    settings = ("config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json")
    return HubModel(
        name=f"whisper-{size}",
        repository=f"openai/whisper-{size}",
        revision=revision,
        licence=licence,
        files=(*settings, "model.safetensors"),
        download_bytes=download_megabytes * 10**6,
        built_bytes=built_megabytes * 10**6,
        build=_build_whisper,
    )


PARAKEET = HubModel(
    name="parakeet",
    repository="nvidia/parakeet-tdt-0.6b-v3",
    revision="541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
    licence="CC BY 4.0",
    files=("config.json", "tokenizer.json", "model.safetensors"),
    download_bytes=2_510_000_000,
    built_bytes=600_000_000,
    build=_build_parakeet,
)
VOICE_DETECTOR = HubModel(
    name="pyannote",
    repository="onnx-community/pyannote-segmentation-3.0",
    revision="733a93b6473d019a773298e08cefa686894b1854",
    licence="MIT",
    files=("onnx/model.onnx",),
    download_bytes=6_000_000,
    built_bytes=6_000_000,
    build=_build_voice_detector,
    optional=True,
)
SENTENCE_ENCODER = HubModel(
    name="minilm",
    repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    licence="Apache 2.0",
    files=("config.json", "tokenizer.json", "model.safetensors"),
    download_bytes=480_000_000,
    built_bytes=135_000_000,
    build=_build_sentence_encoder,
    optional=True,
)
WHISPER_TINY = _whisper("tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 154, 51)
WHISPER_BASE = _whisper("base", "e37978b90ca9030d5170a5c07aadb050351a65bb", 293, 90)
WHISPER_SMALL = _whisper("small", "973afd24965f72e36ca33b3055d56a652f456b4d", 970, 272)
WHISPER_MEDIUM = _whisper("medium", "abdf7c39ab9d0397620ccaea8974cc764cd0953e", 3059, 830)
WHISPER_TURBO = replace(
    _whisper("large-v3-turbo", "41f01f3fe87f28c78e2fbf8b568835947dd65ed9", 1621, 685, "MIT"),
    build=_build_whisper_turbo,
    recipe=3,
)
_OTHER_WHISPERS = (
    replace(
        _whisper("large-v1", "4ef9b41f0d4fe232daafdb5f76bb1dd8b23e01d7", 6176, 1610), repository="openai/whisper-large"
    ),
    _whisper("large-v2", "ae4642769ce2ad8fc292556ccea8e901f1530655", 6176, 1610),
    _whisper("large-v3", "06f233fe06e710322aca913c1bc4249a0d71fce1", 3090, 1610),
    _whisper("tiny.en", "87c7102498dcde7456f24cfd30239ca606ed9063", 154, 51),
    _whisper("base.en", "911407f4214e0e1d82085af863093ec0b66f9cd6", 293, 90),
    _whisper("small.en", "e8727524f962ee844a7319d92be39ac1bd25655a", 970, 272),
    _whisper("medium.en", "2e98eb6279edf5095af0c8dedb36bdec0acd172b", 3059, 830),
)
_ALIASES = {"large": "large-v3", "turbo": "large-v3-turbo"}
"""As in Whisper's own command."""

RECOGNISERS = (PARAKEET, WHISPER_TINY, WHISPER_BASE, WHISPER_SMALL, WHISPER_MEDIUM, WHISPER_TURBO, *_OTHER_WHISPERS)
"""The models that `--model` may name. The device decides which build is used."""
LANGUAGE_IDENTIFIER = WHISPER_BASE
_CPU_ONLY = (VOICE_DETECTOR, SENTENCE_ENCODER)
DEFAULT_MODELS = (PARAKEET, *_CPU_ONLY, LANGUAGE_IDENTIFIER, WHISPER_TURBO)


def built_for(device: str, model: HubModel) -> HubModel:
    """The build of `model` for a kind of device."""
    if device == "cpu" or model in _CPU_ONLY:
        return model
    if model is PARAKEET:
        return replace(model, name=f"{model.name}-cuda", built_bytes=1_280_000_000, build=_build_parakeet_for_cuda)
    return replace(model, name=f"{model.name}-cuda", build=_build_whisper_for_cuda, recipe=1)


MODELS = (*(built_for(device, model) for device in DEVICES for model in RECOGNISERS), *_CPU_ONLY)


def model_named(name: str, among: Sequence[HubModel] = MODELS) -> HubModel:
    """The model of this name. Whisper's own names work too: small, base.en, large, turbo."""
    short, cuda, rest = name.lower().removeprefix("whisper-").partition("-cuda")
    wanted = _ALIASES.get(short, short) + cuda + rest
    for model in among:
        if model.name.removeprefix("whisper-") == wanted:
            return model
    raise OptionError(f"there is no model {name!r}; choose from {', '.join(model.name for model in among)}")
