"""The functions behind the methods of Transcript. It is the only module of a higher layer that `core` imports."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from asrun.core.corrections import Export
from asrun.core.errors import InputError, OptionError, OutputError
from asrun.core.script import is_script_cue
from asrun.core.transcript import Transcript
from asrun.formats.carry_over import carried_over
from asrun.formats.context import ExportContext
from asrun.formats.corrections.editor import Editor
from asrun.formats.edits import renamed as renamed
from asrun.formats.exports.paths import moved, output_path
from asrun.formats.exports.report import Report
from asrun.formats.exports.shots import with_shots
from asrun.formats.exports.stamps import result_stamp
from asrun.formats.introduced import with_introduced_names as with_introduced_names
from asrun.formats.names import format_names
from asrun.formats.options import BINARY_FORMATS, DEFAULT_FORMATS, LAYOUT, ExportOptions, validated_options
from asrun.formats.preview import to_notebook_html as to_notebook_html
from asrun.formats.preview import to_repr as to_repr
from asrun.formats.rendering import render_whole
from asrun.formats.result import read_result
from asrun.formats.rows import segment_rows as segment_rows
from asrun.formats.rows import word_rows as word_rows
from asrun.formats.writing import write_formats
from asrun.text.verbatim import verbatim as verbatim

_log = logging.getLogger(__name__)
_REMEDY = "pass overwrite=True, which keeps a copy of anything that was edited, or choose another folder or name"


def rendered(transcript: Transcript, format_name: str, layout: Mapping[str, Any]) -> str | bytes:
    name = format_name.lower()
    stem, options = _stem(transcript), _options((name,), layout)
    # The recorded files are not written, so their styles need no shots.
    shots = with_shots(replace(transcript, exports=()), transcript.read_from or Path(f"{stem}.json"), options).shots
    context = ExportContext(replace(transcript, shots=shots), stem, options)
    content = render_whole(context, name)
    for note in context.notes:
        _log.warning(note)
    return content if name in BINARY_FORMATS else content.decode()


def save(
    transcript: Transcript,
    folder: Path,
    formats: str | Iterable[str] | None,
    name: str | None,
    overwrite: bool,
    layout: Mapping[str, Any],
) -> list[Path]:
    stem = _stem(transcript) if name is None else name
    if not stem or Path(stem).name != stem:
        raise OptionError(f"{stem!r} is not a file's name; give one such as news, and the folder apart from it")
    default = ("json",) if transcript.segments is None else DEFAULT_FORMATS
    names = default if formats is None else ("json", *format_names(formats))
    options = replace(_options(names, layout), overwrite=overwrite)
    result, origin = output_path(folder, stem, "json"), transcript.read_from
    is_in_place = origin is not None and origin.resolve() == result.resolve() and result.is_file()
    stamp = result_stamp(result)
    imported = [export for export in transcript.exports if export.imported]
    transcript = replace(moved(transcript, origin.parent if origin else Path(), folder), exports=())
    if earlier := _earlier(result, overwrite):
        fingerprint = transcript.media.fingerprint
        if not (overwrite or (earlier.media.fingerprint == fingerprint and (fingerprint or is_in_place))):
            raise OutputError(f"{result} is not known to be of this recording; {_REMEDY}")
        transcript = _merged(replace(earlier, exports=_with_imports(earlier.exports, imported)), transcript)
    transcript = with_shots(transcript, result, options)
    report = write_formats(transcript, folder, stem, options, source=result if is_in_place else None, stamp=stamp)
    _check(report)
    return list(dict.fromkeys([result, *report.written, *report.current]))


def with_edits(transcript: Transcript, path: Path, layout: Mapping[str, Any]) -> Transcript:
    from asrun.formats.round_trip.take_back import take_edits

    taken = take_edits(transcript, path, _stem(transcript), _options((), layout).layout({}))
    for note in taken.notes:
        _log.warning(note)
    return taken.transcript


def _stem(transcript: Transcript) -> str:
    """The stem of the result that was read; or the recording's, marked as `asrun diarize` and `segment` mark it."""
    if transcript.read_from:
        return transcript.read_from.stem
    task = "" if transcript.segments is not None else ".segment" if transcript.turns is None else ".diarize"
    return PurePosixPath(transcript.media.path or "transcript").stem + task


def _options(formats: tuple[str, ...], layout: Mapping[str, Any]) -> ExportOptions:
    if unknown := layout.keys() - LAYOUT:
        raise OptionError(f"there is no option {', '.join(sorted(unknown))}; choose from {', '.join(LAYOUT)}")
    given = {name: value for name, value in layout.items() if value is not None}
    if "fps" in given:
        given["fps"] = str(given["fps"])
    # What is given replaces what was recorded, even where it is the default. A header is changed field by field.
    return validated_options({"formats": formats, "reset": tuple(given.keys() - {"stl_header"}), **given})


def _earlier(result: Path, overwrite: bool) -> Transcript | None:
    try:
        return read_result(result) if os.path.lexists(result) else None
    except InputError as error:
        if overwrite:
            return None
        raise OutputError(f"{result} is in the way, and cannot be read as a result; {_REMEDY}") from error


def _merged(earlier: Transcript, transcript: Transcript) -> Transcript:
    """The transcript with what only the earlier result has. Its own corrections come last, so they win."""
    if transcript.script and transcript.script.sha256 != (earlier.script and earlier.script.sha256):
        earlier = replace(earlier, corrections=tuple(one for one in earlier.corrections if not is_script_cue(one)))
    own, theirs = ({record.id for record in one.corrections} for one in (transcript, earlier))
    has_all = theirs <= own and (transcript.unknown_keys or not earlier.unknown_keys)
    # With other options it comes of an update, which lists the corrections without applying them again.
    if has_all and transcript.options == earlier.options:
        return replace(transcript, exports=earlier.exports)
    editor = Editor(carried_over(earlier, transcript))
    for record in transcript.corrections:
        if record.id not in theirs:
            editor.apply(record)
    return editor.finished()


def _with_imports(exports: Iterable[Export], imported: Iterable[Export]) -> tuple[Export, ...]:
    """A result's record of its files, with what `with_edits` noted of those that have not been written since."""
    noted = {(export.path, export.sha256): export for export in imported}
    return tuple(noted.get((export.path, export.sha256), export) for export in exports)


def _check(report: Report) -> None:
    """Log the report's notices, and raise its first failure."""
    for note in report.notes:
        _log.warning(note)
    for copy in report.copies:
        _log.warning("Kept a copy of the earlier %s as %s", copy.name, copy)
    for path in report.stale:
        _log.warning("Left %s stale, since someone has changed it", path)
    if report.errors:
        raise report.errors[0]
    if report.kept:
        raise OutputError(f"{', '.join(map(str, report.kept))}: left, since not as asrun last wrote it; {_REMEDY}")
