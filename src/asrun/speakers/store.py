"""The voice store: a folder of enrolled people, each in a private subfolder with name, audio and embeddings."""

import hashlib
import json
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from asrun.audio.recording import load_audio
from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE, Audio, Floats
from asrun.core.errors import InputError, OptionError, OutputError
from asrun.core.files import atomically

FORMAT_VERSION = 1
LONGEST_NAME = 100
_CARD = "person.json"


@dataclass(frozen=True)
class Person:
    """An enrolled person, and their folder in the store."""

    name: str
    folder: Path

    @property
    def samples(self) -> list[Path]:
        return sorted(self.folder.glob("*.flac"))

    def vectors(self, version: str, embed: Callable[[Audio], Floats]) -> list[Floats]:
        """The embedding of each sample: as saved for this version of the embedder, or else computed from the audio."""
        return [_embedding(sample, version, embed) for sample in self.samples]


class VoiceStore:
    """A folder of enrolled people."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def people(self) -> list[Person]:
        try:
            folders = [folder for folder in self.root.iterdir() if re.fullmatch("person-[0-9a-f]{16}", folder.name)]
        except OSError as error:
            raise InputError(
                f"cannot read voices from {self.root}: {error.strerror}; give the folder that `asrun voices add` filled"
            ) from error
        people = (_read_card(folder) for folder in folders)
        return sorted((person for person in people if person.samples), key=lambda person: person.name.casefold())

    def add(self, name: str, audio: Audio) -> Person:
        """Add a sample of this person's voice. The same sample twice is kept once."""
        person = Person(checked_name(name), self._folder(name))
        sample = person.folder / f"{hashlib.sha256(audio.samples.tobytes()).hexdigest()[:16]}.flac"
        with self._writing():
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            person.folder.mkdir(mode=0o700, exist_ok=True)
            if (person.folder / _CARD).exists():
                _read_card(person.folder)
            with atomically(person.folder / _CARD, private=True) as scratch:
                card = {"format_version": FORMAT_VERSION, "name": person.name}
                scratch.write_text(json.dumps(card, ensure_ascii=False), encoding="utf-8")
            with write_audio(sample, SAMPLE_RATE, 1) as write:
                write(audio.samples / max(float(np.abs(audio.samples).max()), 1.0))
            sample.chmod(0o600)
        return person

    def remove(self, name: str) -> None:
        """Erase the person's name, audio and embeddings."""
        folder = self._folder(name)
        if not folder.is_dir():
            raise InputError(f"{name!r} is not enrolled in {self.root}; `asrun voices list` shows who is")
        with self._writing():
            shutil.rmtree(folder)

    def _folder(self, name: str) -> Path:
        """A person's folder, named by a hash so that any name is safe on any file system and case is ignored."""
        return self.root / f"person-{hashlib.sha256(checked_name(name).casefold().encode()).hexdigest()[:16]}"

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(f"cannot change {self.root}: {error.strerror}; give a folder that is yours") from error


def checked_name(name: str) -> str:
    """The name on one line, in NFC. Raises if it is empty, too long or unprintable, or looks like a label."""
    tidy = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(tidy) <= LONGEST_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in tidy):
        raise OptionError(f"{name!r} cannot be a name; give 1 to {LONGEST_NAME} printable characters")
    if tidy.upper().startswith("SPEAKER_"):
        raise OptionError(f"{tidy} would look like an unnamed speaker; give the person's own name")
    return tidy


def _read_card(folder: Path) -> Person:
    try:
        card = json.loads((folder / _CARD).read_bytes())
        if card["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a newer asrun; upgrade asrun")
        return Person(checked_name(card["name"]), folder)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"cannot read {folder / _CARD} ({error}); delete that folder and enrol again") from error


def _embedding(sample: Path, version: str, embed: Callable[[Audio], Floats]) -> Floats:
    saved = sample.with_suffix(f".{version}.npy")
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(saved), np.float32)
    embedding = embed(load_audio(sample))
    # A store that is read-only still works, only more slowly.
    with suppress(OutputError), atomically(saved, private=True) as scratch, scratch.open("wb") as file:
        np.save(file, embedding)
    return embedding
