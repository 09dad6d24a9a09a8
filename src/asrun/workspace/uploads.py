"""Giving an uploaded recording its place in the folder."""

import filecmp
import os
import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from asrun.audio.container import probe
from asrun.batch.walk import FoundFile
from asrun.core.errors import InputError
from asrun.core.files import writing
from asrun.pipeline.jobs import Job
from asrun.workspace.folder import Folder

_NEUTRAL_SUFFIX = ".recording"


class NotARecordingError(InputError):
    """An upload that is no audio or video."""


class Uploads:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._incoming, self._lock = folder, folder.state / "incoming", threading.Lock()
        shutil.rmtree(self._incoming, ignore_errors=True)  # What a killed server was receiving.
        self._incoming.mkdir(mode=0o700, exist_ok=True)

    def place_for(self, typed: str) -> Path:
        """Where an upload is meant to go. One whose name says that it is a result or a document is refused."""
        wanted = self._folder.place_for(typed)
        if _is_recording(wanted) is False:
            raise NotARecordingError(f"{wanted.name} is not audio or video")
        return wanted

    @contextmanager
    def receiving(self) -> Iterator[Path]:
        """A hidden file for an upload, which is deleted unless it is accepted."""
        path = self._incoming / uuid.uuid4().hex
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)

    def accept(self, received: Path, wanted: Path, modified: float | None) -> Job:
        """Move an upload into place and return its job. It replaces nothing, and the same file is not kept twice."""
        stem, suffix = wanted.stem, wanted.suffix
        if not _is_recording(wanted):
            if probe(received) is None:
                raise NotARecordingError(f"{wanted.name} is not audio or video")
            suffix += _NEUTRAL_SUFFIX  # Or a file that is both sound and settings could be read as settings.
        if modified is not None:
            with suppress(OSError, OverflowError, ValueError):
                os.utime(received, (modified, modified))
        with self._lock, writing(wanted):
            wanted.parent.mkdir(parents=True, exist_ok=True)
            taken = {stem_of(path.name).casefold() for path in wanted.parent.glob("*.*")}
            for number in count(1):
                name = stem if number == 1 else f"{stem} ({number})"
                job = Job(wanted.with_name(name + suffix), wanted.parent, name)
                # The disk may take two spellings for one name, as macOS does with accents.
                if name.casefold() not in taken and not os.path.lexists(job.source):
                    shutil.move(received, job.source)
                    break
                if self._folder.holds(job.source) and job.source.is_file() and filecmp.cmp(received, job.source, False):
                    break
            return job


def stem_of(name: str) -> str:
    """The name that a stored upload's result and exports share."""
    return Path(name.removesuffix(_NEUTRAL_SUFFIX)).stem


def _is_recording(path: Path) -> bool | None:
    return FoundFile(path, "", None).is_recording
