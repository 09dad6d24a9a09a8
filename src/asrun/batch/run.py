"""Planning and running a command's inputs, whether named files or whole folders."""

import logging
import os
import time
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from asrun.batch.estimate import Estimate, estimate
from asrun.batch.ledger import Ledger, LedgerEntry, locked
from asrun.batch.options import BatchOptions
from asrun.batch.plan import BatchPlan, Planner, plan_in_order, plan_updates
from asrun.batch.processes import RETRIES, Lost, in_processes
from asrun.batch.walk import Stamp, find_results, stamp_of, walk
from asrun.batch.work import FileResult, Pending, Work
from asrun.core.errors import AsrunError, InputError, OptionError, OutputError
from asrun.core.extras import require_extra
from asrun.core.progress import Activity, Progress, unwatched
from asrun.formats.exports.printing import printed_format
from asrun.pipeline.jobs import PIPE, JobOptions
from asrun.pipeline.signatures import PATH_OPTIONS
from asrun.pipeline.workers import ThreadBudget

_log = logging.getLogger(__name__)

_SAME_ERRORS = 3
"""An error about a recording names it, so one that comes this often is about something that they all need."""
_SEEN_SECONDS = 90
"""An NFS client may go on believing for a minute that a file which another machine wrote is missing."""


class Batch:
    """A command's inputs, planned and then run.

    Files that are named with no option of a batch run `in_process`: in their order, with no worker, ledger or lock.
    They start at once, and several commands may share an output folder.
    """

    def __init__(
        self,
        inputs: Sequence[Path],
        folder: Path,
        jobs: JobOptions,
        options: BatchOptions,
        progress: Progress = unwatched,
    ) -> None:
        self._folders = [source for source in inputs if source.is_dir()]
        self.in_process = not (options.workers or options.ray or options.dry_run or self._folders)
        self._inputs, self._folder, self._options, self._progress = inputs, folder, options, progress
        self._stages = jobs.stages
        self._check(jobs)
        export = jobs.export
        if folder != PIPE and jobs.task != "update":
            export = export.with_result(default=()) if self._folders else export.with_result()
        keywords = jobs.keywords | {"model": self._stages.recognition.model}  # A model's folder is now a Path.
        self.jobs = replace(jobs, export=export, keywords=keywords)
        self._ledger = None if self.in_process or jobs.task == "update" else Ledger(folder, jobs.task)

    def _check(self, jobs: JobOptions) -> None:
        if self._folder == PIPE:
            if not self.in_process:
                raise OptionError("a batch writes files, so it cannot print with -o -; give -o a folder")
            printed_format(jobs.export)
        if PIPE in self._inputs and not self.in_process:
            raise OptionError("a pipe cannot be part of a batch; give it alone, or save it as a file")
        if self._stages.audio.start_time and self._folders:
            raise OptionError("a folder's recordings did not all begin at one --start-time; use --name-pattern")
        for name in sorted(PATH_OPTIONS - {"model"}):
            if isinstance(path := jobs.keywords.get(name), Path) and not os.path.exists(path):  # noqa: PTH110
                raise InputError(f"cannot find {path}; check the name that --{name.replace('_', '-')} gives")
        if self._options.ray:
            require_extra("ray", "--ray", "ray")
            if self._stages.recognition.device != "cpu":
                raise OptionError("Ray's workers are given no GPU; leave out --ray or --device")

    @cached_property
    def plan(self) -> BatchPlan:
        """What needs work, and what does not. It writes nothing."""
        if self.in_process:
            return plan_in_order(self._inputs, self._folder, self.jobs)
        if self._ledger is None:
            return plan_updates(find_results(self._inputs), self.jobs, self._progress)
        libraries = [value for value in self.jobs.keywords.values() if isinstance(value, Path)]
        planner = Planner(self.jobs, self._folder, self._ledger, self._cores, self._options.settle, self._progress)
        return planner.plan(walk(self._inputs, skipped=libraries))

    @cached_property
    def _cores(self) -> int:
        return ThreadBudget.of(self._stages.threads).total

    @property
    def shares(self) -> list[int]:
        """Each worker's threads, if the work is done on this machine."""
        return self._options.shares(self._cores, len(self.plan.pending))

    @property
    def estimate(self) -> Estimate:
        return estimate(self.plan, self.jobs, self._ledger.entries.values() if self._ledger else ())

    def run(self) -> Iterator[FileResult]:
        """The status of each of the plan's pending files, as it comes. A bad option or a missing model stops all."""
        tally = _BatchProgress(self.plan, unwatched if self.in_process else self._progress)
        errors = Counter[str]()
        with self._exclusively(), closing(self._results(tally)) as results:
            for pending, returned in results:
                result = _failure(pending, returned) if isinstance(returned, Lost) else returned
                self._record(pending, result)
                if isinstance(result.error, InputError):
                    errors[str(result.error)] += 1
                if result.error and (result.stops_all or errors[str(result.error)] >= _SAME_ERRORS):
                    raise result.error
                yield result
                tally.finish(pending)

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        with ExitStack() as stack:
            if self._ledger:
                stack.enter_context(self._ledger.writing(overwriting=self.jobs.export.overwrite))
            elif self.plan.pending:
                for folder in {folder.resolve(): folder for folder in self._folders}.values():
                    stack.enter_context(locked(folder, "transcribe"))
            yield

    def _results(self, tally: "_BatchProgress") -> Generator[tuple[Pending, FileResult | Lost]]:
        pending, options, work = self.plan.pending, self._options, Work(self.jobs, self._stages.threads)
        if self.in_process:
            yield from ((one, work(one, self._progress)) for one in pending)
        elif pending and options.ray:
            from asrun.batch.cluster import on_ray

            yield from on_ray(work, pending, options, self._stages.threads)
        elif pending:
            if (options.workers or 0) > self._cores:
                _log.warning("There are %d cores to share, so there will be no more workers than that.", self._cores)
            yield from in_processes([replace(work, threads=n) for n in self.shares], pending, tally.watch)

    def _record(self, pending: Pending, result: FileResult) -> None:
        found, outcome = pending.found, result.outcome
        if not (self._ledger and found.stamp and outcome and outcome.complete):
            return
        entry = LedgerEntry(
            found.stamp,
            outcome.transcript.duration,
            _once_seen(pending.job.result),
            outcome.transcript.options or {},
            replaced=self.jobs.export.overwrite,
            discarded=self.jobs.discard_corrections,
            exported=not outcome.stale,
        )
        if outcome.action == "process":
            entry = replace(entry, core_seconds=result.seconds * result.threads)
        elif earlier := self._ledger.get(found):
            entry = replace(entry, core_seconds=earlier.core_seconds)
        self._ledger.put(found, entry)


def _failure(pending: Pending, lost: Lost) -> FileResult:
    source, remedy = pending.found.source, "check that it plays, and that there is 2 GB of memory for each worker"
    error = AsrunError(f"{source} ended its worker {RETRIES + 1} times ({lost.cause}); {remedy}")
    return FileResult(source, "failed", error)


def _once_seen(result: Path) -> Stamp:
    """The stamp of a result that a worker wrote, as soon as this machine sees the file."""
    deadline = time.monotonic() + _SEEN_SECONDS
    while not (stamp := stamp_of(result)):
        if time.monotonic() > deadline:
            raise OutputError(f"a worker wrote {result}, but it is not here; give -o a folder that every node shares")
        time.sleep(0.5)
    return stamp


class _BatchProgress:
    """Overall progress, in seconds of sound. A file of unknown length counts as one."""

    def __init__(self, plan: BatchPlan, progress: Progress) -> None:
        self._progress = progress
        self._total = sum(pending.seconds or 1.0 for pending in plan.pending)
        self._finished = 0.0
        self._running: dict[Pending, float] = {}
        self._report()

    def watch(self, pending: Pending, task: Activity, done: float, total: float | None) -> None:
        if task == Activity.RECOGNISING and total:
            self._running[pending] = (pending.seconds or 1.0) * done / total
        self._report()

    def finish(self, pending: Pending) -> None:
        self._running.pop(pending, None)
        self._finished += pending.seconds or 1.0
        self._report()

    def _report(self) -> None:
        self._progress(Activity.BATCH, self._finished + sum(self._running.values()), self._total)
