"""`asrun align`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from asrun.batch.options import BatchOptions
from asrun.cli.console import say
from asrun.cli.format_flags import STANDARD_OUTPUT, OutputDir, with_format_flags
from asrun.cli.stage_flags import Keywords, with_pipeline_flags
from asrun.core.errors import InputError, OutputError
from asrun.formats.options import DEFAULT_FORMATS, SUBTITLE_FORMATS, SUFFIXES, ExportOptions


@with_format_flags
@with_pipeline_flags
def align(
    recording: Annotated[Path, typer.Argument(metavar="RECORDING", help="An audio or video file; - reads a pipe.")],
    text: Annotated[
        Path,
        typer.Argument(metavar="TEXT", help="Its script (text, Markdown, Word) or subtitles (SRT, VTT, STL, TTML)."),
    ],
    output_dir: OutputDir = Path(),
    *,
    keywords: Keywords,
    export: ExportOptions,
) -> None:
    """Give a script, or subtitles that are out of step, the times of the recording."""
    if recording.is_dir():
        raise InputError(f"{recording} is a folder, and a script is of one recording; give that file")
    from asrun.alignment.script import Script
    from asrun.cli.running import run

    script = Script.read(text)
    if output_dir != STANDARD_OUTPUT:
        export = _with_formats(export, text, output_dir / recording.stem, is_subtitles=script.is_timed)
    run("align", [recording], output_dir, export, keywords, BatchOptions(), script=script)


def _with_formats(export: ExportOptions, text: Path, stem: Path, *, is_subtitles: bool) -> ExportOptions:
    """By default subtitles also come back in their own format. No file replaces the user's text unasked."""
    own = [name for name in SUBTITLE_FORMATS if is_subtitles and text.name.lower().endswith(SUFFIXES[name])]
    formats = export.formats or tuple(dict.fromkeys([*DEFAULT_FORMATS, *own]))
    paths = {name: stem.with_name(stem.name + SUFFIXES[name]) for name in formats}
    clashes = [name for name, path in paths.items() if os.path.exists(path) and path.samefile(text)]  # noqa: PTH110
    if clashes and not (is_subtitles or export.formats):
        say(f"Note: no {clashes[0]} file will be written, since it would replace the script")
        return replace(export, formats=tuple(name for name in formats if name not in clashes))
    if clashes and not export.overwrite:
        raise OutputError(
            f"the new {clashes[0]} file would replace {text}; choose another folder with -o, "
            "or add --overwrite to replace it and keep a copy"
        )
    return replace(export, formats=formats)
