"""What a route can ask FastAPI for: the server's state, an upload, the workspace, the caller and a temporary folder."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, Request
from fastapi import Path as InPath

from asrun.audio.spool import scratch_file
from asrun.core.errors import AsrunError, InputError, OptionError, OutputError
from asrun.core.private_cache import temporary_folder
from asrun.formats.options import ExportOptions
from asrun.server.errors import ApiError
from asrun.server.options import ServerOptions
from asrun.server.queue import JobQueue
from asrun.server.request import TranscriptionRequest, read_request
from asrun.server.service import Service
from asrun.server.upload import Upload, read_upload
from asrun.workspace.document import Author
from asrun.workspace.folder import ConflictError, NotFoundError
from asrun.workspace.uploads import NotARecordingError
from asrun.workspace.workspace import Workspace

_STATUSES: dict[type[AsrunError], int] = {
    NotFoundError: 404,
    ConflictError: 409,
    NotARecordingError: 415,
    OutputError: 422,
}


@dataclass(frozen=True)
class ServerState:
    service: Service
    options: ServerOptions
    export: ExportOptions
    queue: JobQueue
    workspace: Workspace | None


async def _server(http_request: Request) -> ServerState:
    server: ServerState = http_request.app.state.server
    return server


Server = Annotated[ServerState, Depends(_server)]


@dataclass(frozen=True)
class _Admitted:
    upload: Upload
    request: TranscriptionRequest
    exit_stack: AsyncExitStack


async def _admit(http_request: Request, server: Server) -> AsyncIterator[_Admitted]:
    """Reserve a queue slot and read the upload. FastAPI resumes this after the response, which deletes the file."""
    with server.queue.slot(), scratch_file() as file:
        upload = await read_upload(http_request, file, server.options.max_upload_mb)
        request = await asyncio.to_thread(read_request, upload.fields, server.service.models)
        upload.fields.clear()  # They may be megabytes, and the wait long.
        async with AsyncExitStack() as stack:
            yield _Admitted(upload, request, stack)


Admitted = Annotated[_Admitted, Depends(_admit)]


async def _workspace(server: Server) -> AsyncIterator[Workspace]:
    """The workspace. Its errors are shown to the caller, without the place of its folder."""
    assert server.workspace  # Its routes are added only with one.
    try:
        yield server.workspace
    except (InputError, OptionError, OutputError) as error:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
        raise ApiError(server.workspace.folder.without_root(error), status=status) from error


Space = Annotated[Workspace, Depends(_workspace)]


async def _author(request: Request) -> Author:
    """The name that the caller gives. It labels the history, and proves nothing."""
    return Author(*(unquote(request.headers.get(f"x-asrun-{name}", ""))[:80].strip() for name in ("who", "client")))


Caller = Annotated[Author, Depends(_author)]


def _temporary_folder() -> Iterator[Path]:
    with temporary_folder() as folder:
        yield folder


TemporaryFolder = Annotated[Path, Depends(_temporary_folder)]
"""It is deleted once the response has been sent."""

RowId = Annotated[int, InPath(ge=0, lt=2**63)]
"""An id in the request's path, within the range that SQLite can look up."""
