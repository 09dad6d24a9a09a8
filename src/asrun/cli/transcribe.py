"""`asrun transcribe`, and the two commands that run only part of it."""

from pathlib import Path
from typing import Annotated

import typer

from asrun.batch.options import CORES_PER_WORKER, BatchOptions
from asrun.cli.console import say
from asrun.cli.flag_groups import flag_group
from asrun.cli.format_flags import OutputDir, Overwrite, with_format_flags
from asrun.cli.stage_flags import (
    Device,
    Keywords,
    ModelDir,
    Threads,
    with_audio_flags,
    with_pipeline_flags,
    with_removal_flags,
    with_speaker_flags,
)
from asrun.core.errors import OptionError
from asrun.formats.options import ExportOptions

Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="Audio or video files, or folders of them; - reads a pipe.")
]


def _batch_options(
    *,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Files processed at once.  [default: 1 per {CORES_PER_WORKER} cores]"),
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on this running Ray cluster: HOST:PORT, or auto.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would be done, with its time and disk.")
    ] = BatchOptions.dry_run,
    settle: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long a file in a folder must have stayed the same.")
    ] = BatchOptions.settle,
) -> BatchOptions:
    return BatchOptions(**locals())


with_batch_flags = flag_group("batch", _batch_options)


def _accept_whisper_flags(task: str, fp16: str | None, device: str | None) -> None:
    """Whisper's flags that leave nothing to choose here."""
    if task.lower() != "transcribe":
        raise OptionError(f"--task {task} cannot be done: asrun only transcribes, and does not translate; leave it out")
    if fp16 is not None and fp16.lower() not in ("true", "false"):
        raise OptionError(f"--fp16 takes True or False, not {fp16!r}; it can be left out")
    if fp16 is not None and fp16.lower() == "false" and device not in (None, "cpu"):
        say("Note: --fp16 False has no effect, since asrun chooses the precision that suits the GPU.")


@with_batch_flags
@with_format_flags
@with_pipeline_flags
def transcribe(
    inputs: Inputs,
    output_dir: OutputDir = Path(),
    *,
    keywords: Keywords,
    export: ExportOptions,
    batch: BatchOptions,
    default_layout: Keywords,
    discard_corrections: Annotated[
        bool, typer.Option("--discard-corrections", help="With --overwrite, drop the earlier result's corrections.")
    ] = False,
    task: Annotated[str, typer.Option(hidden=True)] = "transcribe",
    fp16: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """Write who said what and when, which music played, and where each story starts."""
    _accept_whisper_flags(task, fp16, keywords["device"])
    if discard_corrections and not export.overwrite:
        raise OptionError("--discard-corrections applies only to a result that is replaced; add --overwrite")
    from asrun.cli.running import run

    more = {"discard_corrections": discard_corrections, "default_layout": default_layout}
    run("transcribe", inputs, output_dir, export, keywords, batch, **more)


@with_batch_flags
@with_audio_flags
def segment(
    inputs: Inputs,
    output_dir: OutputDir = Path(),
    *,
    overwrite: Overwrite = False,
    audio: Keywords,
    threads: Threads = None,
    batch: BatchOptions,
) -> None:
    """Find only the speech and the music. Needs no download."""
    from asrun.cli.running import run

    export = ExportOptions(formats=("json",), overwrite=overwrite)
    run("segment", inputs, output_dir, export, audio | {"threads": threads}, batch)


@with_batch_flags
@with_audio_flags
@with_removal_flags
@with_speaker_flags
def diarize(
    inputs: Inputs,
    output_dir: OutputDir = Path(),
    *,
    overwrite: Overwrite = False,
    speakers: Keywords,
    removal: Keywords,
    audio: Keywords,
    model_dir: ModelDir = None,
    device: Device = None,
    threads: Threads = None,
    batch: BatchOptions,
) -> None:
    """Find only who spoke when. With --diarizer bic it needs no download."""
    from asrun.cli.running import run

    keywords = audio | removal | speakers | {"model_dir": model_dir, "device": device, "threads": threads}
    run("diarize", inputs, output_dir, ExportOptions(formats=("json",), overwrite=overwrite), keywords, batch)
