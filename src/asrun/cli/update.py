"""`asrun update`."""

from pathlib import Path
from typing import Annotated

import typer

from asrun.batch.options import BatchOptions
from asrun.cli.format_flags import with_format_flags
from asrun.cli.stage_flags import Keywords, with_pipeline_flags
from asrun.cli.transcribe import with_batch_flags
from asrun.formats.options import ExportOptions


@with_batch_flags
@with_format_flags
@with_pipeline_flags
def update(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULT_OR_FOLDER...", help="Results that asrun wrote, or folders of them.")
    ],
    *,
    edited: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="FILE", help="Take the edits in exported subtitles, text or Word as corrections."
        ),
    ] = None,
    keywords: Keywords,
    export: ExportOptions,
    batch: BatchOptions,
    default_layout: Keywords,
    default_keywords: Keywords,
) -> None:
    """Redo only what new options touch, keep the corrections, and bring every exported file up to date."""
    from asrun.cli.running import run
    from asrun.pipeline.options import OF_THE_MACHINE

    if edited:
        from asrun.cli.take_back import take_back

        take_back(results, edited, export, default_layout, dry_run=batch.dry_run)
        if all(value is None or name in OF_THE_MACHINE for name, value in keywords.items()):
            return
    defaults = {"default_layout": default_layout, "default_keywords": default_keywords}
    run("update", results, Path(), export, keywords, batch, **defaults)
