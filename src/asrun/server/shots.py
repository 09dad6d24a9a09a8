"""The shot changes of an uploaded video, for subtitles in a style that follows them."""

import logging
from dataclasses import replace

from asrun.audio.shots import find_shots
from asrun.core.errors import InputError
from asrun.core.progress import Progress
from asrun.core.transcript import Transcript
from asrun.formats.options import ExportOptions
from asrun.formats.subtitles.styles import STYLES
from asrun.server.upload import Upload

_log = logging.getLogger(__name__)


def with_shots_of(upload: Upload, transcript: Transcript, export: ExportOptions, progress: Progress) -> Transcript:
    """The transcript with the upload's `shots`, if the style asks for them."""
    media = transcript.media
    if not (STYLES[export.style].shot_margin and media.has_video and transcript.segments):
        return transcript
    try:
        upload.file.seek(0)
        return replace(transcript, shots=find_shots(upload.file, 1, progress, media.damage))
    except InputError as error:
        _log.warning("The subtitles cannot follow shot changes: %s", error)
        return transcript
