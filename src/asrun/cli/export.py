"""`asrun export`."""

import gc
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from asrun.cli.console import complain, progress_bars, say
from asrun.cli.format_flags import STANDARD_OUTPUT, tell, with_format_flags
from asrun.cli.stage_flags import Replace
from asrun.core.errors import AsrunError, InputError, OptionError, OutputError
from asrun.formats.options import SUFFIXES, ExportOptions

if TYPE_CHECKING:
    from asrun.core.transcript import Transcript
    from asrun.formats.exports.report import Report

_OUTPUT_HELP = "Where to write; - prints one format.  [default: here, or for a folder beside each result]"


@with_format_flags
def export(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULT_OR_FOLDER...", help="Results that asrun wrote, or folders of them.")
    ],
    output_dir: Annotated[
        Path | None, typer.Option("-o", "--output-dir", "--output_dir", metavar="DIR", help=_OUTPUT_HELP)
    ] = None,
    replace: Replace = None,
    *,
    export: ExportOptions,
    default_layout: dict[str, Any],
    from_settings: frozenset[str],
) -> None:
    """Bring a result's files up to date after a correction, or make other formats."""
    from asrun.formats.exports.stamps import retried
    from asrun.formats.result import NotAResultError

    if output_dir == STANDARD_OUTPUT and any(map(os.path.isdir, results)):
        raise OptionError("-o - prints one result, not a folder of them; name the result, or give -o a folder")
    gc.set_threshold(50_000)  # A long result is many small objects, which the collector would scan again and again.
    respelt = _respelling(replace)
    owners: dict[tuple[Path, str], Path] = {}
    failed = False
    is_refresh = all(
        not value or name in from_settings for name, value in (("output_dir", output_dir), ("formats", export.formats))
    )
    for given in results:
        is_folder, found = os.path.isdir(given), 0  # noqa: PTH112  Path.is_dir raises for a name that is too long.
        for result in _results_in(given) if is_folder else [given]:
            folder = (output_dir or given) / result.parent.relative_to(given) if is_folder else output_dir or Path()
            try:
                attempt = partial(_export, result, folder, export, default_layout, respelt, owners, is_refresh)
                tell(report := retried(result, attempt))
                failed |= bool(report.errors or report.kept)
            except AsrunError as error:
                if is_folder and isinstance(error, NotAResultError):
                    continue
                complain(error)
                failed = True
            found += 1
        if not found:
            complain(f"there is no result in {given}; make some with `asrun transcribe`")
            failed = True
    if failed:
        raise typer.Exit(1)


def _respelling(replace: Path | None) -> "Callable[[Transcript], Transcript]":
    if replace is None:
        return lambda transcript: transcript
    from asrun.pipeline.styling import replacing

    return replacing(replace)


def _export(
    result: Path,
    folder: Path,
    options: ExportOptions,
    default_layout: dict[str, Any],
    respelt: "Callable[[Transcript], Transcript]",
    owners: dict[tuple[Path, str], Path],
    is_refresh: bool,
    stamp: str,
) -> "Report":
    from asrun.formats.corrections.records import misfit_notes
    from asrun.formats.exports.paths import moved
    from asrun.formats.exports.printing import print_format
    from asrun.formats.exports.shots import with_shots
    from asrun.formats.result import read_result
    from asrun.formats.writing import refresh_exports, write_formats

    try:
        transcript = respelt(read_result(result))
    except InputError as error:
        raise _with_right_command(result, error) from error
    for note in misfit_notes(transcript.corrections):
        say(f"Note: {result}: {note}")
    with progress_bars() as progress:
        transcript = with_shots(transcript, result, options, progress=progress, default_layout=default_layout)
    if folder == STANDARD_OUTPUT:
        return print_format(moved(transcript, result.parent, Path()), result.stem, options)
    if is_refresh and any(Path(one.path).name.startswith(f"{result.stem}.") for one in transcript.exports):
        return refresh_exports(transcript, result, options, default_layout=default_layout, stamp=stamp)
    owner = owners.setdefault((folder.resolve(), result.stem.casefold()), result)
    if owner.resolve() != result.resolve():
        raise OutputError(f"{result} would get the same files as {owner}; export it to another folder with -o")
    return write_formats(transcript, folder, result.stem, options, result, default_layout=default_layout, stamp=stamp)


def _with_right_command(path: Path, error: InputError) -> InputError:
    """For a deliverable or a recording that was given in place of a result, an error that names what to run."""
    from asrun.batch.walk import FoundFile

    suffixes = (
        suffix for suffix in SUFFIXES.values() if suffix != ".json" and path.name.lower().endswith(suffix.lower())
    )
    if not os.path.isfile(path):  # noqa: PTH113
        return error
    if suffix := max(suffixes, key=len, default=None):
        result = path.with_name(f"{path.name[: -len(suffix)]}.json")
        remedy = f"run `asrun export {result}`" if result.is_file() else "give the JSON that `asrun transcribe` wrote"
        return type(error)(f"{path} is an exported file, not a result; {remedy}")
    if FoundFile(path, "", None).is_recording:
        return InputError(f"{path} is a recording, not a result; run `asrun transcribe {path}`")
    return error


def _results_in(folder: Path) -> Iterator[Path]:
    from asrun.batch.walk import find_results

    for found in find_results([folder]):
        if isinstance(found, OSError):
            complain(f"cannot list {found.filename}: {found.strerror}; its results are not exported")
        else:
            yield found.source
