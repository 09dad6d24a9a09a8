"""The choices a user has about recognition."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class RecognitionOptions:
    model_dir: Path | None = None
    """Where models are stored. None is $ASRUN_MODELS, or else the user's cache folder."""
