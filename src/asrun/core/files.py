"""Where asrun keeps its own files, and writing that leaves either the whole file or no file."""

import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache, lru_cache
from itertools import count
from pathlib import Path

import platformdirs

from asrun.core.errors import OutputError

_SCRATCH = re.compile(r"\.asrun-(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,9})-[0-9a-f]{12}\.part")
_DAY_SECONDS = 24 * 3600
COPIES_FOLDER = ".asrun-copies"


def cache_folder() -> Path:
    return platformdirs.user_cache_path("asrun", appauthor=False)


@contextmanager
def atomically(path: Path, *, private: bool = False, like: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place once the block ends well.

    Only its owner may read a `private` file. Any other keeps its mode and group, or if new takes those of `like`.
    """
    scratch = path.with_name(f".asrun-{_machine()}-{os.getpid()}-{secrets.token_hex(6)}.part")
    with writing(path):
        path.parent.mkdir(mode=0o700 if private else 0o777, parents=True, exist_ok=True)
        _clear_once(path.parent.absolute())
        try:
            model = next((file for file in (path, like) if file and not private and file.is_file()), None)
            if private or model:
                scratch.touch(mode=0o600)
            status = model.stat() if model else None  # Now, since the block may remove it.
            yield scratch
            if status:
                _copy_access(status, scratch, writable=model != path)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def _copy_access(status: os.stat_result, target: Path, *, writable: bool) -> None:
    if hasattr(os, "chown"):
        for owner in (-1, status.st_uid):  # Only root may give a file away.
            with suppress(OSError):
                os.chown(target, owner, status.st_gid)
    with suppress(OSError):  # FAT and some network shares have no modes.
        target.chmod(status.st_mode & 0o777 | (0o200 if writable else 0))


def keep_copy(path: Path) -> Path:
    """Copy a file into a hidden folder beside it, which searches and batches skip, and return the copy's path."""
    stamp = f"{datetime.now():%Y%m%d-%H%M%S}"
    folders = (path.parent / COPIES_FOLDER / (f"{stamp}-{number}" if number else stamp) for number in count())
    copy = next(folder / path.name for folder in folders if not os.path.lexists(folder / path.name))
    with atomically(copy, like=path) as scratch:
        shutil.copyfile(path, scratch)
    return copy


def stamp_of(status: os.stat_result) -> str:
    """A text that changes whenever a file does."""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"


def is_read_only(path: Path) -> bool:
    """Whether a file is marked as not to be changed. To rename another over it would ignore that."""
    return os.path.isfile(path) and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))  # noqa: PTH113


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's errors into one that names the file."""
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"cannot write {path}: {error.strerror or error}; choose a folder that is writable and has room"
        ) from error


def clear_abandoned(folder: Path) -> None:
    """Remove the scratch files that a killed process left in a folder."""
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208 (a folder of results may be very large)
            with suppress(OSError):
                if (named := _SCRATCH.fullmatch(name)) and _is_abandoned(folder / name, named):
                    (folder / name).unlink()


# To list a folder for every file written into it would take quadratic time.
_clear_once = lru_cache(maxsize=1024)(clear_abandoned)


def _is_abandoned(scratch: Path, named: re.Match[str]) -> bool:
    idle = time.time() - scratch.stat().st_mtime
    if named["machine"] == _machine():
        if os.name != "posix":
            return idle > 60  # Windows refuses to delete a file that is still open.
        try:
            os.kill(int(named["process"]), 0)  # Signal 0 only asks whether the process exists.
        except ProcessLookupError:
            return True
    return idle > _DAY_SECONDS


@cache
def _machine() -> str:
    """A name for the place in which this process's id is unique: the host, and on Linux the container."""
    place = platform.node()
    with suppress(OSError):
        place += str(Path("/proc/self/ns/pid").readlink())
    return f"{zlib.crc32(os.fsencode(place)):08x}"
