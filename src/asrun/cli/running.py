"""Running a command over its inputs: what is shown meanwhile, and the exit status."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer

from asrun.batch.options import BatchOptions
from asrun.batch.run import Batch
from asrun.batch.work import FileResult
from asrun.cli.batch import print_plan, print_report, print_stale, to_do, trouble
from asrun.cli.console import complain, hide_progress, progress_bars, say
from asrun.cli.process import on_interrupt
from asrun.cli.stage_flags import Keywords
from asrun.cli.summary import summarise
from asrun.core.errors import AsrunError
from asrun.formats.clock import clock
from asrun.formats.exports.printing import print_format
from asrun.formats.options import ExportOptions
from asrun.pipeline.jobs import PIPE, JobOptions, Task

FAILED, UNFINISHED = 1, 3


def run(
    task: Task,
    inputs: Sequence[Path],
    folder: Path,
    export: ExportOptions,
    keywords: Keywords,
    options: BatchOptions,
    **more: Any,
) -> None:
    """Do the task for every input. A bad input stops no other; a bad option or a missing model stops all.

    `more` are the other fields of `JobOptions`.
    """
    with progress_bars() as progress:
        batch = Batch(inputs, folder, JobOptions(task, export, keywords, **more), options, progress)
        if options.dry_run:
            print_plan(batch)
            return
        with on_interrupt("Interrupted. The same command goes on from here."):
            states = {result.state for result in _run(batch, prints=folder == PIPE)}
    if states <= {"other"}:
        complain(
            f"there is no {'result' if task == 'update' else 'recording'} in what was given; check the folder's name"
        )
    if states <= {"other"} or states & {"failed", "stale"}:
        raise typer.Exit(FAILED)
    if "growing" in states:
        raise typer.Exit(UNFINISHED)


def _run(batch: Batch, *, prints: bool) -> list[FileResult]:
    """Every file's status. Each is shown as it comes, and a batch of workers ends with a report."""
    plan, began = batch.plan, time.perf_counter()
    results, audio_seconds, stale = list(plan.settled), 0.0, []
    if plan.pending and not batch.in_process:
        say(f"{to_do(batch)}.")
    try:
        for number, returned in enumerate(batch.run(), 1):
            # Only a batch in this process prints, and that keeps the plan's order.
            result = _printed(returned, plan.pending[number - 1].job.stem, batch.jobs.export) if prints else returned
            if outcome := result.outcome:
                audio_seconds += outcome.transcript.duration if outcome.action != "export" else 0.0
                stale += outcome.stale
            left = (time.perf_counter() - began) * (plan.seconds / audio_seconds - 1) if audio_seconds else 0.0
            outlook = f", {clock(left)} left" if left >= 60 and number < len(plan.pending) else ""
            _show(result, "" if batch.in_process else f"[{number}/{len(plan.pending)}{outlook}] ")
            results.append(replace(result, outcome=None))
    finally:
        if not batch.in_process:
            print_report(batch, results)
            print_stale(stale)
            if audio_seconds:
                # Workers wait for the same download, so the longest wait stands for all.
                took = time.perf_counter() - began - max(result.fetching for result in results)
                say(f"Processed {clock(audio_seconds)} in {clock(took)} ({audio_seconds / took:.1f}× real time).")
    return results


def _printed(result: FileResult, stem: str, export: ExportOptions) -> FileResult:
    """The result, once its transcript has been sent to standard output."""
    if not (outcome := result.outcome):
        return result
    hide_progress()
    try:
        return replace(result, outcome=replace(outcome, files=print_format(outcome.transcript, stem, export)))
    except AsrunError as error:
        return FileResult.of_error(result.source, error)


def _show(result: FileResult, position: str) -> None:
    if result.outcome:
        summarise(f"{position}{result.source}", result.outcome, result.seconds + result.fetching, result.fetching)
    elif position:
        say(f"{position}{trouble(result)}", style="red" if result.error else None)
    else:
        complain(trouble(result))
