"""Published models, and downloading their files from Hugging Face."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from asrun.core.errors import ModelError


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
    recipe: int = 1
    """Raise this when a change to `build` is worth a new download: stored copies are then built again."""
    optional: bool = False
    """Whether a job can do without it, and so should not wait for a hub that does not answer."""

    @property
    def source(self) -> str:
        return f"{self.repository}@{self.revision}"


def cached_snapshot(model: HubModel) -> Path | None:
    """The model's folder in the user's Hugging Face cache, if that has every file at the pinned revision."""
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(model.repository, name, revision=model.revision) for name in model.files]
    if not all(isinstance(path, str) for path in paths):
        return None
    return Path(str(paths[0]).removesuffix(str(Path(model.files[0]))))


def download(model: HubModel, folder: Path, store: Path, *, optional: bool = False) -> Path:
    """Download the model's files into `folder`, and return it. An error's remedy names the `store`.

    An `optional` download gives up at once if the hub does not answer; any other retries for over 20 s.
    """
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    # It warns of each retry, and asks for a token that we do not need.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        if optional:
            get_hf_file_metadata(hf_hub_url(model.repository, model.files[0], revision=model.revision), token=False)
        for name in model.files:
            hf_hub_download(model.repository, name, revision=model.revision, local_dir=folder, token=False)
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        remedy = "connect to the internet"
        if constants.HF_HUB_OFFLINE:
            cause, remedy = "Hugging Face's offline mode is on, and its cache lacks the model", "unset HF_HUB_OFFLINE"
        raise ModelError(
            f"cannot download {model.repository} ({cause}); {remedy} and run this again, "
            f"or copy the folder {model.name} from another machine into {store}"
        ) from error
    return folder
