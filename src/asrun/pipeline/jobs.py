"""A command's jobs: each input, the name of its files, and what is asked for all of them."""

import os
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from asrun.audio.matching import is_made_from
from asrun.core.errors import InputError, OutputError
from asrun.core.transcript import Transcript
from asrun.formats.exports.paths import output_path
from asrun.formats.options import ExportOptions
from asrun.formats.result import read_result
from asrun.pipeline.defaults import applicable
from asrun.pipeline.options import Options

if TYPE_CHECKING:
    from asrun.alignment.script import Script

PIPE = Path("-")
"""Standard input as a source, and standard output as a folder."""
Task = Literal["transcribe", "align", "diarize", "segment", "update"]


@dataclass(frozen=True)
class Job:
    source: Path
    """The recording; for `update`, the result."""
    folder: Path
    stem: str

    @classmethod
    def of_result(cls, result: Path) -> "Job":
        result = result.resolve() if os.path.islink(result) else result  # noqa: PTH114  Writing would replace the link.
        return cls(result, result.parent, result.stem)

    @property
    def result(self) -> Path:
        return output_path(self.folder, self.stem, "json")

    def is_source_of(self, result: Transcript) -> bool:
        return self.source != PIPE and is_made_from(result, self.result, self.source)


@dataclass(frozen=True)
class JobOptions:
    """What a command asks for each of its inputs."""

    task: Task
    export: ExportOptions
    keywords: dict[str, Any] = field(default_factory=dict)
    """Those of `Transcriber`."""
    discard_corrections: bool = False
    script: "Script | None" = None
    """The text to align."""
    default_layout: dict[str, Any] = field(default_factory=dict)
    """The settings that shape a file whose layout is not recorded."""
    default_keywords: dict[str, Any] = field(default_factory=dict)
    """The settings that an update weighs against each result's own options."""
    _for_recorded: dict[str, Options] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def stages(self) -> Options:
        return Options.from_keywords(**self.keywords)

    def stages_for(self, earlier: Transcript) -> Options:
        """The options that a result was made with, but for those that the keywords name."""
        key = repr(earlier.options)  # An archive's results share a few sets, and a library is slow to list.
        if key not in self._for_recorded:
            keywords = self.keywords | self.settings_for(earlier) | Options.keywords_of(earlier)
            self._for_recorded[key] = Options.from_keywords(**keywords)
        return self._for_recorded[key]

    def settings_for(self, earlier: Transcript) -> dict[str, Any]:
        """The default keywords that an update of this result applies."""
        return applicable(self.default_keywords, earlier.options or {})


def name_outputs(sources: Sequence[Path]) -> dict[Path, str]:
    """A stem for each input: its own, or where two would share it, one that adds what tells them apart."""
    stems = {source: "stdin" if source == PIPE else source.stem for source in sources}
    wider: tuple[Callable[[Path], str], ...] = (
        lambda source: f"{source.absolute().parent.name}-{source.stem}",
        lambda source: source.name,
        lambda source: f"{source.absolute().parent.name}-{source.name}",
    )
    sharing = defaultdict(list)
    for source, stem in stems.items():
        sharing[stem.casefold()].append(source)
    taken = set(sharing)
    for rivals in (rivals for rivals in sharing.values() if len(rivals) > 1):
        choices = [[widen(source) for source in rivals] for widen in wider]
        while not (free := [names for names in choices if len({n.casefold() for n in names} - taken) == len(rivals)]):
            choices = [[f"{name}-{number}" for number, name in enumerate(choices[0], 1)]]
        stems.update(zip(rivals, free[0], strict=True))
        taken.update(name.casefold() for name in free[0])
    return stems


def name_jobs(sources: Sequence[Path], folder: Path, task: Task) -> list[Job]:
    """Jobs that write into one folder. An input keeps the result that it had before a namesake came or went."""
    ending = "" if task in ("transcribe", "align") else f".{task}"
    stems = name_outputs(sources)
    taken = {stem.casefold() for stem in stems.values()}
    jobs = []
    for source, stem in stems.items():
        for earlier in (source.stem, source.name):
            if earlier.casefold() not in taken and _has_own_result(Job(source, folder, earlier + ending)):
                taken.add((stem := earlier).casefold())
                break
        jobs.append(Job(source, folder, stem + ending))
    return jobs


def _has_own_result(job: Job) -> bool:
    with suppress(InputError, OSError):
        return job.result.exists() and job.is_source_of(read_result(job.result))
    return False


def check_writable(folder: Path) -> None:
    """Fail before the long work, not after it."""
    try:
        nearest = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
        # Not TemporaryFile, which on Windows tries name after name in a folder that may not be written.
        trial = nearest / f".{uuid.uuid4().hex}.part"
        try:
            trial.write_bytes(b"A full disk still takes an empty file.")
        finally:
            trial.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write in {folder}: {error.strerror}; choose another folder with -o") from error
