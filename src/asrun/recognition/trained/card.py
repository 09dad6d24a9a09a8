"""The file that makes a folder a trained recogniser, and says how to run it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from asrun.core.errors import InputError, ModelError
from asrun.formats.text_file import read_text

CARD_NAME = "asrun-recogniser.json"
NETWORK_NAME = "network.onnx"
FORMAT_VERSION = 1

FrontEnd = Literal["filterbank", "mfcc"]


@dataclass(frozen=True)
class SearchWeights:
    language: float = 1.0
    """Of the n-gram's log probability, against the network's."""
    word_bonus: float = 0.0
    """Added for each word, in nats."""


@dataclass(frozen=True, kw_only=True)
class Card:
    format_version: int = FORMAT_VERSION
    language: str
    front_end: FrontEnd
    weights: SearchWeights
    units: tuple[str, ...]
    """The network's outputs, the blank first."""
    trigrams: dict[str, int]
    """How often each run of three words was in the training text."""

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), ensure_ascii=False, indent=1), encoding="utf-8")

    @staticmethod
    def read(folder: Path) -> "Card":
        from pydantic import TypeAdapter

        path = folder / CARD_NAME
        try:
            fields = json.loads(read_text(path))
            if (version := fields["format_version"]) != FORMAT_VERSION:
                raise ModelError(f"{path} has format {version}, not {FORMAT_VERSION}; upgrade asrun or train again")
            return TypeAdapter(Card).validate_python(fields)
        except (InputError, ValueError, LookupError, TypeError) as error:
            raise ModelError(f"{path} is missing or damaged; copy the whole folder again, or train again") from error
