"""The workspace's folder, and the paths that may be reached in it."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pathvalidate import sanitize_filename

from asrun.core.errors import InputError, OptionError
from asrun.core.transcript import Transcript
from asrun.core.walk import is_skipped

_MOST_NAME_BYTES = 200
"""It leaves room for a number and for the longest suffix of an export."""
_MOST_DEPTH = 16


class NotFoundError(InputError):
    """Something that the workspace does not have, or no longer has."""


class ConflictError(InputError):
    """A request that would undo or overwrite someone's work."""


@dataclass(frozen=True)
class Folder:
    root: Path
    """Absolute, with no link in it."""

    @property
    def state(self) -> Path:
        """The workspace's own files. It is hidden, so searches and batches skip it."""
        return self.root / ".asrun"

    def holds(self, path: Path) -> bool:
        """Whether a path lies in the folder once its links are followed, and is none of the workspace's own."""
        real = Path(os.path.realpath(path))
        return real.is_relative_to(self.root) and not real.is_relative_to(self.state)

    def link_to(self, path: Path) -> str:
        """A path from the root, with forward slashes."""
        return path.relative_to(self.root).as_posix()

    def place_for(self, typed: str) -> Path:
        """Where a path that a browser sent belongs. Each step is made a plain, visible name."""
        steps = [step for step in typed.replace("\\", "/").split("/") if step.strip(". ")]
        if not 0 < len(steps) <= _MOST_DEPTH:
            raise OptionError(f"give a file's name, at most {_MOST_DEPTH} folders deep")
        path = self.root.joinpath(*map(_plain_name, steps))
        if not (self.holds(path.parent) and self.holds(path)):
            raise OptionError("that folder is a link that leads out of the workspace; choose another")
        path = Path(os.path.realpath(path.parent), path.name)  # A linked folder is listed under its real name.
        if skipped := next(filter(is_skipped, path.relative_to(self.root).parent.parts), None):
            raise OptionError(f"the workspace does not list what is in {skipped}; choose another folder")
        return path

    def without_root(self, message: object) -> str:
        """A message that names files from the root, since colleagues do not know where the folder lies."""
        return readable(str(message).replace(f"{self.root}{os.sep}", ""))


def recording_of(result: Transcript, path: Path) -> Path:
    """The recording that the result at `path` names."""
    if not result.media.path:
        raise NotFoundError("this result does not say where its recording is")
    recording = path.parent / result.media.path
    if not os.path.isfile(recording):  # noqa: PTH113  Unlike Path's, it never raises.
        raise NotFoundError(f"its recording, {result.media.path}, is missing; ask the administrator to put it back")
    return recording


def id_of(link: str) -> str:
    """A result's name in addresses. Requests give only this, and never a path."""
    return hashlib.sha256(os.fsencode(link)).hexdigest()[:16]


def readable(name: str) -> str:
    """A file's name as valid text, though its bytes may not be UTF-8."""
    return name.encode(errors="replace").decode()


def _plain_name(step: str) -> str:
    name = PurePosixPath(readable(step).lstrip(". "))
    suffix = name.suffix[:16]
    stem = name.stem.encode()[: _MOST_NAME_BYTES - len(suffix.encode())].decode(errors="ignore")
    return sanitize_filename(stem + suffix, "_", platform="auto").rstrip(". ") or "_"
