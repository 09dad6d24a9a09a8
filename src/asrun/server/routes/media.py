"""A result's recording: playing it, and cutting clips from it."""

import zipfile
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import FileResponse

from asrun.core.errors import OptionError
from asrun.core.files import writing
from asrun.core.time import Span
from asrun.pipeline.clip import write_clip
from asrun.server.downloads import attachment
from asrun.server.routes.state import Space, TemporaryFolder
from asrun.workspace.folder import NotFoundError, readable
from asrun.workspace.playback import Playback

routes = APIRouter(prefix="/recordings/{result_id}")

LONGEST_CLIP_MINUTES = 30
Seconds = Annotated[float, Query(allow_inf_nan=False)]


@routes.get("/playback")
def playback(result_id: str, space: Space) -> Playback:
    """Which form of the recording can be played now, and how far any better one has come."""
    return space.copies.playback(result_id, space.source_of(result_id))


@routes.get("/media/{form}")
def media(result_id: str, form: str, space: Space) -> FileResponse:
    """The recording or a copy of it, whole or by range."""
    if (file := space.copies.file(result_id, space.source_of(result_id), form)) is None:
        raise NotFoundError("that form of the recording is not ready")
    return FileResponse(file[0], media_type=file[1], headers={"cache-control": "private, no-cache"})


@routes.get("/clip")
def clip(
    result_id: str, start: Seconds, end: Seconds, space: Space, folder: TemporaryFolder, sound_only: bool = False
) -> FileResponse:
    """A ZIP archive of the clip and its subtitles."""
    if end - start > LONGEST_CLIP_MINUTES * 60:
        raise OptionError(f"a clip may last {LONGEST_CLIP_MINUTES} minutes; select fewer words")
    document, recording = space.documents[result_id], space.source_of(result_id).path
    stem = readable(document.path.stem)
    paths = write_clip(document.current()[1], recording, Span(start, end), folder, stem, sound_only=sound_only)
    packed = paths[0].with_suffix(".zip")
    with writing(packed), zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
        for path in paths:
            archive.write(path, path.name)
    return FileResponse(packed, headers={"content-disposition": attachment(packed.name)})
