"""Adding a video's shot changes to its result, once a subtitle style needs them."""

import logging
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from asrun.core.errors import InputError
from asrun.core.progress import Progress, unwatched
from asrun.core.transcript import Transcript
from asrun.formats.options import WITH_LAYOUT, ExportOptions
from asrun.formats.subtitles.styles import STYLES

_log = logging.getLogger(__name__)


def with_shots(
    transcript: Transcript,
    result: Path,
    export: ExportOptions,
    threads: int | None = None,
    progress: Progress = unwatched,
    default_layout: Mapping[str, Any] | None = None,
) -> Transcript:
    """The transcript with its `shots`, if these options or its recorded files ask for them and its video is at hand.

    `result` is where the transcript is kept, since it finds its recording from there.
    """
    media = transcript.media
    if transcript.shots is not None or not (media.has_video and media.path and transcript.segments):
        return transcript
    if not any(style in STYLES and STYLES[style].shot_margin for style in _styles(transcript, export, default_layout)):
        return transcript
    from asrun.audio.matching import is_made_from
    from asrun.audio.shots import find_shots

    recording = Path(os.path.realpath(result.parent / media.path))  # The result's folder may not exist yet.
    try:
        if not os.path.isfile(recording):  # noqa: PTH113  Path.is_file raises for a name that is too long.
            raise InputError(f"{recording} is missing; put it back, or correct media.path")
        if not is_made_from(transcript, result, recording):
            raise InputError(f"{recording} has changed since it was transcribed; put the original back")
        return replace(transcript, shots=find_shots(recording, threads, progress, media.damage))
    except InputError as error:
        _log.warning("The subtitles cannot follow shot changes: %s", error)
        return transcript


def _styles(transcript: Transcript, export: ExportOptions, default_layout: Mapping[str, Any] | None) -> Iterator[str]:
    """The styles of the files that are about to be written, new and recorded."""
    recorded = [one for one in transcript.exports if one.format in WITH_LAYOUT]
    if set(export.wanted) & set(WITH_LAYOUT):
        yield str(export.layout(default_layout or {}).get("style"))
    for one in recorded:
        is_asked = one.format in export.formats or not export.formats
        layout = {"style": one.layout.get("style")}
        yield str((export.layout(layout) if is_asked else layout).get("style"))
