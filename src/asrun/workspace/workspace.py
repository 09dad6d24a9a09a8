"""The workspace's parts, and the threads that keep them going."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from asrun.audio.transcode.mp4 import Source
from asrun.core.errors import InputError, OutputError
from asrun.core.progress import Progress
from asrun.formats.exports.record import ExportRecord
from asrun.formats.options import ExportOptions
from asrun.pipeline.clip import source_of
from asrun.pipeline.jobs import Job, JobOptions
from asrun.pipeline.run_job import run_job
from asrun.pipeline.transcriber import Transcriber
from asrun.search.index import forget_deleted_results
from asrun.search.listing import is_json
from asrun.workspace.bin import Bin
from asrun.workspace.catalogue import Catalogue
from asrun.workspace.documents import Documents
from asrun.workspace.folder import Folder, recording_of
from asrun.workspace.jobs import Jobs
from asrun.workspace.people.people import People
from asrun.workspace.playback import Copies
from asrun.workspace.shots import Shots
from asrun.workspace.uploads import Uploads, stem_of

_log = logging.getLogger(__name__)

TranscriberFor = Callable[[str | None, Progress], Transcriber]
"""Gives the transcriber of a job, from its language and its progress callback."""

_SCAN_SECONDS, _WRITE_SECONDS = 2.0, 0.25
_ERASE_SECONDS = 300.0
"""How long words that were corrected away may stay in the files of the indexes."""
_REST_TO_WORK_RATIO = 10
"""A large archive is listed less often, so that watching it takes under a tenth of a core."""


class Workspace:
    """As a context manager, it holds its folder against any other server."""

    def __init__(self, root: Path, export: ExportOptions) -> None:
        self.folder = Folder(root.resolve())
        self._export = export
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._lock = FileLock(self.folder.state / "server.lock", thread_local=False)
        try:
            self.folder.state.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
            self.catalogue = Catalogue(self.folder)
            self.jobs = Jobs(self.folder)
            self.uploads, self.copies = Uploads(self.folder), Copies(self.folder)
        except Timeout:
            raise OutputError(f"another server is using {root}; open that one, or stop it first") from None
        except OSError as error:
            raise OutputError(f"cannot work in {root}: {error.strerror}; give a folder that is writable") from error
        except sqlite3.DatabaseError as error:
            raise OutputError(
                f"cannot read the queue in {self.folder.state}: {error}; delete queue.sqlite there"
            ) from error
        self.documents, self.bin = Documents(self.folder, self.catalogue), Bin(self.folder)
        self.people = People(self.folder, self.catalogue, self.documents)
        self.shots = Shots()
        self._moving = threading.Lock()
        """Held while a result and its history go to or from the bin, since one of them is then without the other."""
        self._erased_at, self._removals = float("-inf"), 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.jobs.close()
        self.people.close()
        self.catalogue.database.close()
        self._lock.release()

    def start(self, transcriber_for: TranscriberFor, pool: Executor, workers: int) -> None:
        """Begin to watch the folder, write edits out and run jobs, `workers` at a time."""
        self.documents.recover()
        work = partial(self._transcribe, transcriber_for)
        self._threads = [
            threading.Thread(target=self._repeat, args=(self._scan,), name="scan"),
            threading.Thread(target=self._repeat, args=(self._write,), name="write"),
            *(threading.Thread(target=self.jobs.serve, args=(work, pool), name="jobs") for _ in range(workers)),
        ]
        for thread in self._threads:
            thread.start()

    def start_people(self, transcriber: Transcriber, has_requests: Callable[[], bool]) -> None:
        """After `start`, begin to give names, and to compare voices whenever nothing is being transcribed."""

        def is_busy() -> bool:
            return self._stopping.is_set() or has_requests() or bool({"waiting", "running"} & self.jobs.counts().keys())

        for step in (self.people.rename_step, partial(self.people.index_step, transcriber, is_busy)):
            self._threads.append(threading.Thread(target=self._repeat, args=(step,), name="people"))
            self._threads[-1].start()

    def stop(self) -> None:
        """Write every edit out, and leave the running jobs to go on at the next start."""
        self._stopping.set()
        self.jobs.stop()
        self.documents.write_due(everything=True)
        self.copies.close()
        for thread in self._threads:
            thread.join()
        if self._threads:
            self._threads = []
            forget_deleted_results()

    def source_of(self, result_id: str) -> Source:
        """A result's recording, as the input of a conversion."""
        document = self.documents[result_id]
        result = document.unedited()
        return source_of(result, recording_of(result, document.path))

    def delete(self, result_id: str, who: str) -> str:
        """Put a result in the bin with its exports and history, and with its recording if that is its alone."""
        document = self.documents[result_id]
        with self._moving, document.locked():
            result, path = document.unedited(), document.path
            record = ExportRecord(path, path.stem, document.exports())
            files = list(map(record.path, record.entries))
            recording = Path(os.path.normpath(path.parent / (result.media.path or ".")))
            # While files are unread, one of them may name the recording too.
            is_known = os.path.isfile(recording) and not self.catalogue.unread  # noqa: PTH113
            if is_known and self.catalogue.count_results_of(recording) == 1:
                files.append(recording)
            files = [file for file in files if file.is_relative_to(self.folder.root) and self.folder.holds(file)]
            item = self.bin.put([path, *files, document.history.folder], who)
            self.documents.close(path)
        self.catalogue.forget(path)
        if recording in files:
            self.jobs.clear_done(recording)
        return item

    def restore(self, item_id: str) -> None:
        with self._moving:
            paths = self.bin.restore(item_id)
        for path in paths[:1]:
            if is_json(path.name):
                self.catalogue.update(path)
                self.documents.recover()
            else:  # An upload whose job was removed.
                self.jobs.add(Job(path, path.parent, stem_of(path.name)), None, "")

    def erase(self, item_id: str) -> None:
        self.bin.erase(item_id)
        self._erase_leftovers()

    def remove_job(self, job_id: int, who: str) -> None:
        """Take a job off the list. An upload that never got a result goes to the bin."""
        job = self.jobs.remove(job_id)
        if job.source.is_file() and not job.result.exists() and not self.catalogue.count_results_of(job.source):
            self.bin.put([job.source], who)

    def _transcribe(
        self, transcriber_for: TranscriberFor, job: Job, language: str | None, progress: Progress
    ) -> str | None:
        if not (self.folder.holds(job.source) and self.folder.holds(job.result)):
            raise InputError(f"{job.source} now leads out of the workspace; add the recording again")
        note = None
        # A killed server may have written the result, and a recording may be added twice.
        if not job.result.exists():
            outcome = run_job(job, JobOptions("transcribe", self._export), lambda: transcriber_for(language, progress))
            if outcome.files.errors and not job.result.exists():
                raise outcome.files.errors[0]
            note = " ".join((*outcome.transcript.notes, *map(str, outcome.files.errors)))
        self.catalogue.update(job.result)
        return note or None

    def _scan(self) -> float:
        seconds = self.catalogue.scan(self._stopping.is_set)
        is_due = self._removals != self.catalogue.removals or time.monotonic() - self._erased_at > _ERASE_SECONDS
        if is_due and not self._stopping.is_set():
            self._erase_leftovers()
        return max(_SCAN_SECONDS, _REST_TO_WORK_RATIO * seconds)

    def _erase_leftovers(self) -> None:
        """Erase what the histories, the copies for browsers and the indexes still hold of results that are gone."""
        self._erased_at, self._removals = time.monotonic(), self.catalogue.removals
        with self._moving:
            self.documents.erase_orphans()
        self.copies.keep_only(self.catalogue.ids())
        self.catalogue.erase_forgotten()
        forget_deleted_results()

    def _write(self) -> float:
        self.documents.write_due()
        return _WRITE_SECONDS

    def _repeat(self, step: Callable[[], float]) -> None:
        """Take a step again and again, each time resting for the seconds that it returns."""
        rest = 0.0
        while not self._stopping.wait(rest):
            try:
                rest = step()
            except Exception:
                _log.exception("The workspace met a fault, and will try again")
                rest = 30.0
