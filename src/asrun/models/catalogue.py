"""The models that asrun can fetch, each pinned to one revision."""

from pathlib import Path

from asrun.models.store import HubModel


def _build_parakeet(source: Path, target: Path) -> None:
    from asrun.models.parakeet.build import build_parakeet

    build_parakeet(source, target)


PARAKEET = HubModel(
    name="parakeet",
    repository="nvidia/parakeet-tdt-0.6b-v3",
    revision="541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
    licence="CC BY 4.0",
    files=("config.json", "tokenizer.json", "model.safetensors"),
    download_bytes=2_510_000_000,
    built_bytes=690_000_000,
    build=_build_parakeet,
)
