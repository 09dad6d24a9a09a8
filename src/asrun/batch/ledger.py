"""What earlier runs learnt of each file, so that a rerun opens neither recordings nor results.

It is only a shortcut: an entry counts while its sizes and times still hold, and otherwise the result decides.
"""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from asrun.batch.walk import FoundFile, Stamp
from asrun.core.files import atomically
from asrun.core.locks import exclusive
from asrun.pipeline.jobs import Task, check_writable

FORMAT_VERSION = 2
_HEADER, _HEADER_V1 = (json.dumps({"format_version": version}) + "\n" for version in (FORMAT_VERSION, 1))


@dataclass(frozen=True)
class LedgerEntry:
    source: Stamp
    seconds: float | None
    """The recording's length: 0 where its header gives none, and None for a file that is not a recording."""
    result: Stamp | None = None
    """Set once there is a whole result of this recording."""
    options: dict[str, str] = field(default_factory=dict)
    core_seconds: float = 0.0
    """Core-seconds that processing it took."""
    replaced: bool = False
    """Written with --overwrite, by the latest run, which has not reached its end."""
    discarded: bool = False
    """Written with --discard-corrections."""
    exported: bool = False
    """The deliverables were up to date with the result."""


class Ledger:
    """A file of JSON lines in the output folder, in which a later line overrules an earlier one."""

    def __init__(self, folder: Path, task: Task) -> None:
        self._path, self._task = folder / f".asrun-{task}.jsonl", task
        self.entries: dict[str, LedgerEntry] = {}
        self._appending = False
        with suppress(OSError), self._path.open(encoding="utf-8", errors="replace") as file:
            header = file.readline()
            for line in file if header in (_HEADER, _HEADER_V1) else ():
                with suppress(ValueError, TypeError, IndexError):  # A kill may cut the last line short.
                    key, source, seconds, result, *rest = json.loads(line)
                    if header == _HEADER_V1 and result and source[1] > result[1]:
                        result = None  # 0.2.0 matched a sample of a newer recording, which may have missed an edit.
                    self.entries[key] = LedgerEntry(tuple(source), seconds, result and tuple(result), *rest)

    def get(self, found: FoundFile) -> LedgerEntry | None:
        entry = self.entries.get(_key(found))
        return entry if entry and entry.source == found.stamp else None

    def put(self, found: FoundFile, entry: LedgerEntry) -> None:
        self.entries[_key(found)] = entry
        if self._appending:
            with suppress(OSError), self._path.open("a", encoding="utf-8") as file:
                file.write(_line(_key(found), entry))

    @contextmanager
    def writing(self, *, overwriting: bool) -> Iterator[None]:
        """Save each entry as it is put, and keep other batches out of the folder."""
        check_writable(self._path.parent)
        with locked(self._path.parent, self._task):
            if not overwriting:  # Only the same command resumes an interrupted --overwrite.
                self._end_overwriting()
            self._save()
            self._appending = True
            try:
                yield
            finally:
                self._appending = False
            if overwriting:
                self._end_overwriting()
                self._save()

    def _end_overwriting(self) -> None:
        self.entries |= {key: replace(entry, replaced=False) for key, entry in self.entries.items() if entry.replaced}

    def _save(self) -> None:
        with atomically(self._path) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.write(_HEADER)
            file.writelines(_line(key, entry) for key, entry in self.entries.items())


def locked(folder: Path, task: Task) -> AbstractContextManager[None]:
    """Keep other batches of the task out of an output folder."""
    refusal = f"another batch is writing in {folder}; let it end, then run this again"
    return exclusive(folder / f".asrun-{task}.lock", refusal)


def _key(found: FoundFile) -> str:
    return found.place + found.source.name


def _line(key: str, entry: LedgerEntry) -> str:
    return json.dumps([key, *vars(entry).values()], separators=(",", ":")) + "\n"
