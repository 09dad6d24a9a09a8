"""Keeping the index of a folder of results up to date. It lies in the user's cache, so an archive may be read-only."""

import hashlib
import logging
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from asrun.core.errors import InputError, OutputError
from asrun.core.files import cache_folder
from asrun.core.private_cache import SEARCH, WHOLE, keep, missing, source_of
from asrun.core.progress import Activity, Progress, unwatched
from asrun.search.database import CATALOGUE, attached, open_catalogue
from asrun.search.listing import Listed, json_files

_log = logging.getLogger(__name__)

FORMAT_VERSION = 4
"""Part of the folder's name. Raise it when the tables, the sound keys or the sentence model change."""
SHARD_WORDS = 2_000_000
"""About 200 hours. Smaller shards are quicker to erase from, and slower to search."""
_FILES_AT_ONCE = 16
"""In one transaction, which is all that an interruption loses."""


@dataclass(frozen=True)
class Index:
    """The open index, in `folder`, of the results in `archive`."""

    archive: Path
    folder: Path
    catalogue: sqlite3.Connection
    left_out: frozenset[bytes] = frozenset()
    """Files that are neither read nor searched, though another search may have indexed them."""


def index_folder(archive: Path) -> Path:
    name = hashlib.sha256(os.fsencode(archive.resolve())).hexdigest()[:20]
    return cache_folder() / SEARCH / f"{name}-{FORMAT_VERSION}"


def page_path(folder: Path, result: bytes) -> Path:
    """The path of a result's player page in the index folder. `result` is its path within the archive."""
    return folder / f"{hashlib.sha256(result).hexdigest()[:12]}.html"


@contextmanager
def open_index(
    archive: Path, progress: Progress = unwatched, *, follow_links: bool = True, erase: bool = True
) -> Iterator[Index]:
    """The index, brought up to date with the results that were added, changed or removed. See `search` for the rest."""
    if not os.path.isdir(archive):  # noqa: PTH112 (unlike Path.is_dir, it never raises)
        raise InputError(f"{archive} is not a folder; give the phrase first, in quotes, then the folder of results")
    folder = index_folder(archive)
    keep(folder, {WHOLE: [archive.resolve()]})
    with _using(folder) as catalogue:
        with _write_lock(folder):
            files = list(json_files(archive, lambda error: _warn(f"{error.filename}: {error.strerror}")))
            left_out = frozenset(os.fsencode(file.link) for file in files if file.is_outside and not follow_links)
            index = Index(archive, folder, catalogue, left_out)
            _update(index, _changes(index, files), progress)
            if erase:
                _erase_forgotten(index)
        for (fault,) in catalogue.execute("SELECT fault FROM files WHERE fault IS NOT NULL").fetchall():
            _warn(fault)
        yield index


@contextmanager
def reopened(index: Index) -> Iterator[Index]:
    """An index that `open_index` has closed, opened as it is, without listing the archive again."""
    with _using(index.folder) as catalogue:
        yield replace(index, catalogue=catalogue)


@contextmanager
def _using(folder: Path) -> Iterator[sqlite3.Connection]:
    """The open catalogue. An error of the disk or of SQLite in the block names the index's folder."""
    try:
        with open_catalogue(folder) as catalogue:
            yield catalogue
    except (OSError, sqlite3.DatabaseError) as error:
        raise OutputError(
            f"cannot use the search index in {folder}: {error}; delete that folder, and see that its disk has room"
        ) from error


def forget_deleted_results(skipped: Path | None = None) -> None:
    """Erase deleted results and replaced words from every index, but for that of the `skipped` archive.

    A busy or damaged index is left for the next time.
    """
    for folder in [path.parent for path in (cache_folder() / SEARCH).glob(f"*/{CATALOGUE}")]:
        if not folder.name.endswith(f"-{FORMAT_VERSION}"):  # Its tables are unknown, so it could not be pruned.
            shutil.rmtree(folder, ignore_errors=True)
        elif (archive := source_of(folder)) and not (skipped and archive == Path(os.path.realpath(skipped))):
            with suppress(OSError, sqlite3.DatabaseError), _write_lock(folder, 1), open_catalogue(folder) as catalogue:
                root = os.path.join(archive, "")  # noqa: PTH118 (a Path for each result would slow every command)
                rows = catalogue.execute("SELECT path FROM files")
                known = {root + os.fsdecode(path).replace("/", os.sep): path for (path,) in rows}
                index = Index(archive, folder, catalogue)
                _update(index, {known[gone]: None for gone in missing(known)})
                _erase_forgotten(index)


def _warn(fault: str) -> None:
    _log.warning(f"not searched: {fault}")


def _write_lock(folder: Path, timeout: float = -1) -> FileLock:
    return FileLock(folder / "write.lock", timeout, mode=0o600)


def _changes(index: Index, files: Iterable[Listed]) -> dict[bytes, str | None]:
    """The new stamp of each file that the index has otherwise or lacks, and None for each that is gone."""
    present = {os.fsencode(file.link): file.stamp for file in files}
    known = dict(index.catalogue.execute("SELECT path, stamp FROM files"))
    return {path: present.get(path) for path, _ in present.items() ^ known.items() if path not in index.left_out}


def _update(index: Index, changes: Mapping[bytes, str | None], progress: Progress = unwatched) -> None:
    catalogue, done = index.catalogue, 0
    for shard, paths in _batches(catalogue, sorted(changes)):
        from asrun.search.entries import replace_entry

        with attached(catalogue, index.folder, shard), catalogue:
            catalogue.execute("BEGIN IMMEDIATE")
            for path in paths:
                progress(Activity.INDEXING_RESULTS, done, len(changes))
                page_path(index.folder, path).unlink(missing_ok=True)
                replace_entry(catalogue, shard, index.archive, path, changes[path])
                done += 1


def _batches(catalogue: sqlite3.Connection, paths: list[bytes]) -> Iterator[tuple[int, list[bytes]]]:
    """A result stays in its shard. New ones fill the last, so that days which are deleted together lie together."""
    shards: dict[int | None, list[bytes]] = {}
    for path in paths:
        (shard,) = catalogue.execute("SELECT max(shard) FROM files WHERE path = ?", (path,)).fetchone()
        shards.setdefault(shard, []).append(path)
    for shard, own in shards.items():
        for first in range(0, len(own), _FILES_AT_ONCE):
            yield _shard_with_room(catalogue) if shard is None else shard, own[first : first + _FILES_AT_ONCE]


def _shard_with_room(catalogue: sqlite3.Connection) -> int:
    (last,) = catalogue.execute("SELECT coalesce(max(shard), 0) FROM files").fetchone()
    (size,) = catalogue.execute("SELECT total(size) FROM files WHERE shard = ?", (last,)).fetchone()
    return int(last + (size >= SHARD_WORDS))


def _erase_forgotten(index: Index) -> None:
    """Erase deleted rows from disk: their words stay in FTS5's segments and in free pages until those are rewritten."""
    catalogue = index.catalogue
    if shards := catalogue.execute("SELECT shard FROM unerased").fetchall():
        from asrun.search.vocabulary import drop_unused_words

        for (shard,) in shards:
            with attached(catalogue, index.folder, shard):
                catalogue.execute("INSERT INTO speech (speech) VALUES ('optimize')")
                catalogue.execute("VACUUM shard")
                drop_unused_words(catalogue, shard)
        catalogue.execute("VACUUM")
        catalogue.execute("DELETE FROM unerased")
