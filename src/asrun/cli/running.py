"""Running a command over its inputs, one after another, and saying how each went."""

import sys
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import typer

from asrun.cli.console import complain, progress_bars, say, show_progress
from asrun.cli.format_flags import STANDARD_OUTPUT, tell
from asrun.cli.stage_flags import Keywords
from asrun.core.errors import AsrunError, ModelError, OptionError
from asrun.core.transcript import Transcript
from asrun.formats.clock import clock
from asrun.formats.options import ExportOptions
from asrun.formats.writing import print_format, printed_format
from asrun.pipeline.jobs import PIPE, Job, Outcome, name_outputs, run_job
from asrun.pipeline.options import Options

if TYPE_CHECKING:
    from asrun.pipeline.transcriber import Transcriber

Task = Literal["transcribe", "diarize", "segment"]


def run(task: Task, inputs: Sequence[Path], folder: Path, export: ExportOptions, keywords: Keywords) -> None:
    """A bad input stops no other; a bad option or a missing model stops all."""
    signature, ear = Options.from_keywords(**keywords).signature(), _Ear(task, keywords)
    if folder == STANDARD_OUTPUT:
        printed_format(export)
    failed = False
    for source, stem in name_outputs(inputs).items():
        began = time.perf_counter()
        try:
            if folder == STANDARD_OUTPUT:
                transcript = ear.hear(source)
                outcome = Outcome(transcript, print_format(transcript, stem, export), heard=True)
            else:
                job = Job(source, folder, stem if task == "transcribe" else f"{stem}.{task}")
                outcome = run_job(job, ear.hear, signature, export.with_result())
        except (ModelError, OptionError):
            raise
        except AsrunError as error:
            complain(error)
            failed = True
        else:
            _summarise(source, outcome, time.perf_counter() - began)
            failed |= not outcome.complete
    if failed:
        raise typer.Exit(1)


class _Ear:
    """Starts the pipeline only when an input has to be heard."""

    def __init__(self, task: Task, keywords: Keywords) -> None:
        self._task, self._keywords = task, keywords

    @cached_property
    def _transcriber(self) -> "Transcriber":
        from asrun.pipeline.transcriber import Transcriber

        return Transcriber(progress=show_progress, **self._keywords)

    def hear(self, source: Path) -> Transcript:
        with progress_bars():
            heard: Transcript = getattr(self._transcriber, self._task)(sys.stdin.buffer if source == PIPE else source)
        return heard


def _summarise(source: Path, outcome: Outcome, seconds: float) -> None:
    result = outcome.transcript
    if not outcome.heard:
        say(f"{source}: its result is already there")
    else:
        counts = [
            f"{len(items):,} {one if len(items) == 1 else many}"
            for items, one, many in (
                (result.words, "word", "words"),
                (result.speakers, "speaker", "speakers"),
                (result.stories, "story", "stories"),
                (result.music, "piece of music", "pieces of music"),
            )
            if items
        ]
        speech = f"{clock(sum(span.duration for span in result.speech or ()))} of speech in {clock(result.duration)}"
        pace = f"took {seconds:.1f} s ({result.duration / seconds:.1f}× real time)"
        say(f"{source}: {', '.join([speech, *counts])}; {pace}")
    for note in result.notes:
        say(f"Note: {note}")
    tell(outcome.files)
