"""`asrun transcribe`, and the two commands that run only part of it."""

from pathlib import Path
from typing import Annotated

import typer

from asrun.cli.format_flags import OutputDir, Overwrite, with_format_flags
from asrun.cli.stage_flags import (
    Keywords,
    ModelDir,
    Threads,
    with_audio_flags,
    with_recognition_flags,
    with_removal_flags,
    with_speaker_flags,
)
from asrun.formats.options import ExportOptions

Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Audio or video files; - reads a pipe.")]


@with_format_flags
@with_audio_flags
@with_recognition_flags
@with_removal_flags
@with_speaker_flags
def transcribe(
    inputs: Inputs,
    output_dir: OutputDir = Path(),
    *,
    recognition: Keywords,
    removal: Keywords,
    speakers: Keywords,
    export: ExportOptions,
    audio: Keywords,
    threads: Threads = None,
) -> None:
    """Write who said what and when, which music played, and where each story starts."""
    from asrun.cli.running import run

    run("transcribe", inputs, output_dir, export, audio | recognition | removal | speakers | {"threads": threads})


@with_audio_flags
def segment(
    inputs: Inputs,
    output_dir: OutputDir = Path(),
    *,
    overwrite: Overwrite = False,
    audio: Keywords,
    threads: Threads = None,
) -> None:
    """Find only the speech and the music. Needs no download."""
    from asrun.cli.running import run

    run(
        "segment",
        inputs,
        output_dir,
        ExportOptions(formats=("json",), overwrite=overwrite),
        audio | {"threads": threads},
    )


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
    threads: Threads = None,
) -> None:
    """Find only who spoke when. With --diarizer bic it needs no download."""
    from asrun.cli.running import run

    keywords = audio | removal | speakers | {"model_dir": model_dir, "threads": threads}
    run("diarize", inputs, output_dir, ExportOptions(formats=("json",), overwrite=overwrite), keywords)
