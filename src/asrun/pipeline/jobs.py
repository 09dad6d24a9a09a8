"""From inputs to their files: what each is called, and whether it needs to be heard again."""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from asrun.audio.fingerprint import fingerprint
from asrun.core.errors import OutputError
from asrun.core.transcript import Transcript
from asrun.formats.options import ExportOptions
from asrun.formats.result import read_result
from asrun.formats.writing import Report, moved, output_path, write_formats

PIPE = Path("-")


@dataclass(frozen=True)
class Job:
    source: Path
    folder: Path
    stem: str


@dataclass(frozen=True)
class Outcome:
    transcript: Transcript
    files: Report
    heard: bool
    """False where the result was already there."""

    @property
    def complete(self) -> bool:
        """A file kept beside an earlier result is someone's edit; beside a new one, it belongs to something else."""
        return not (self.files.errors or self.transcript.untranscribed or (self.heard and self.files.kept))


def name_outputs(sources: Sequence[Path]) -> dict[Path, str]:
    """A stem for each input: its own, or where two would share it, one that adds what tells them apart."""
    stems = {source: "stdin" if source == PIPE else source.stem for source in sources}
    wider: tuple[Callable[[Path], str], ...] = (
        lambda source: f"{source.absolute().parent.name}-{source.stem}",
        lambda source: source.name,
        lambda source: f"{source.absolute().parent.name}-{source.name}",
    )
    taken = Counter(stem.casefold() for stem in stems.values())
    for shared in [stem for stem, uses in taken.items() if uses > 1]:
        rivals = [source for source, stem in stems.items() if stem.casefold() == shared]
        choices = [[widen(source) for source in rivals] for widen in wider]
        while not (
            free := [names for names in choices if len({n.casefold() for n in names} - set(taken)) == len(rivals)]
        ):
            choices = [[f"{name}-{number}" for number, name in enumerate(choices[0], 1)]]
        stems.update(zip(rivals, free[0], strict=True))
        taken.update(name.casefold() for name in free[0])
    return stems


def run_job(job: Job, hear: Callable[[Path], Transcript], options: dict[str, str], export: ExportOptions) -> Outcome:
    """Write the job's missing files, hearing its recording only if it has no result yet."""
    transcript = None if export.overwrite else _earlier_result(job, options)
    heard = transcript is None
    if transcript is None:
        _check_writable(job.folder)
        transcript = moved(hear(job.source), Path(), job.folder)
    else:
        export = replace(export, formats=tuple(name for name in export.wanted if name != "json"))
    files = write_formats(transcript, job.folder, job.stem, export) if export.formats else Report()
    return Outcome(transcript, files, heard)


def _earlier_result(job: Job, options: dict[str, str]) -> Transcript | None:
    path = output_path(job.folder, job.stem, "json")
    if not path.exists():
        return None
    earlier, remedy = read_result(path), "add --overwrite to replace it, or choose another folder with -o"
    if job.source == PIPE or earlier.media.fingerprint != fingerprint(job.source):
        raise OutputError(f"{path} was not made from {'this pipe' if job.source == PIPE else job.source}; {remedy}")
    if changed := sorted({name for name, _ in (earlier.options or {}).items() ^ options.items()}):
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in changed)
        raise OutputError(f"{path} was made with other options ({flags}); {remedy}")
    return earlier


def _check_writable(folder: Path) -> None:
    """Fail before the long work, not after it."""
    try:
        nearest = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise OutputError(f"cannot write in {folder}: {error.strerror}; choose another folder with -o") from error
