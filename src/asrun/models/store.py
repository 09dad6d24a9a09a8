"""The folder of models: each is downloaded and built once, and afterwards needs no network."""

import json
import logging
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from asrun.core.errors import ModelError
from asrun.core.files import cache_folder

_log = logging.getLogger(__name__)

MANIFEST = "asrun-model.json"
FORMAT_VERSION = 2
"""From 2, a Whisper folder may hold its encoder as an ONNX graph. Folders of version 1 open as they are."""


@dataclass(frozen=True)
class HubModel:
    """A published model, and how to turn its files into the ones that asrun runs."""

    name: str
    repository: str
    revision: str
    licence: str
    files: tuple[str, ...]
    download_bytes: int
    built_bytes: int
    build: Callable[[Path, Path], None]
    """Reads the downloaded folder and fills the built one."""


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.2f} GB"


def is_built(folder: Path) -> bool:
    """Whether `folder` holds a finished model. One that is damaged or too new is an error."""
    if not (folder / MANIFEST).is_file():
        return False
    remedy = "delete that folder and run `asrun models fetch`"
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise ModelError(f"the model in {folder} was built by a newer asrun; upgrade, or {remedy}")
        for name, size in manifest["files"].items():
            if (folder / name).stat().st_size != size:
                raise ModelError(f"{folder / name} is incomplete; {remedy}")
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(f"the model in {folder} is damaged ({error}); {remedy}") from error
    return True


class ModelStore:
    def __init__(self, root: Path | None = None, *, download: bool = True) -> None:
        self._download = download
        self.root = root or Path(os.environ.get("ASRUN_MODELS") or cache_folder() / "models")

    def folder(self, model: HubModel) -> Path:
        return self.root / model.name

    def has(self, model: HubModel) -> bool:
        return is_built(self.folder(model))

    def fetch(self, model: HubModel) -> Path:
        """The model's folder, downloaded and built first if need be."""
        if not self.has(model):
            if not self._download:
                raise ModelError(f"the model {model.name} is not here; run `asrun models fetch {model.name}`")
            from filelock import FileLock

            try:
                self.root.mkdir(parents=True, exist_ok=True)
                lock = FileLock(self.root / f".{model.name}.lock")
                with lock:
                    if not self.has(model):  # Another process may have built it while we waited.
                        self._install(model)
            except OSError as error:
                raise ModelError(
                    f"cannot store {model.name} in {self.root}: {error.strerror or error}; "
                    "set ASRUN_MODELS to a folder that is writable and has room"
                ) from error
        return self.folder(model)

    def remove(self, model: HubModel) -> bool:
        """Delete the model and any unfinished download of it; say whether there was either."""
        found = [folder for folder in (self.folder(model), self._staging(model)) if folder.exists()]
        for folder in found:
            shutil.rmtree(folder)
        return bool(found)

    def _staging(self, model: HubModel) -> Path:
        return self.root / f".{model.name}.unfinished"

    def _install(self, model: HubModel) -> None:
        staging = self._staging(model)
        downloaded, built = staging / "downloaded", staging / "built"
        shutil.rmtree(staging, ignore_errors=True)
        self._check_room(model)
        _log.warning(
            "Downloading %s (%s, %s) once. It will take %s in %s.",
            *(model.repository, gigabytes(model.download_bytes), model.licence),
            *(gigabytes(model.built_bytes), self.root),
        )
        _download(model, downloaded)
        _log.warning("Building %s.", model.name)
        built.mkdir()
        model.build(downloaded, built)
        manifest = {
            "format_version": FORMAT_VERSION,
            "source": f"{model.repository}@{model.revision}",
            "licence": model.licence,
            "files": {file.name: file.stat().st_size for file in sorted(built.iterdir())},
        }
        (built / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
        # The rename makes the model appear whole or not at all.
        built.rename(self.folder(model))
        shutil.rmtree(staging)

    def _check_room(self, model: HubModel) -> None:
        needed, free = model.download_bytes + model.built_bytes, shutil.disk_usage(self.root).free
        if free < needed:
            raise ModelError(
                f"fetching {model.name} needs {gigabytes(needed)} in {self.root}, which has {gigabytes(free)}; "
                "free some room, or set ASRUN_MODELS to a folder on another disk"
            )


def _download(model: HubModel, folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    # It warns of each retry, and asks for a token that we do not need.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        for name in model.files:
            hf_hub_download(model.repository, name, revision=model.revision, local_dir=folder, token=False)
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise ModelError(
            f"cannot download {model.repository} ({cause}); connect to the internet and run this again, "
            f"or copy the folder {model.name} from another machine into {folder.parents[1]}"
        ) from error
