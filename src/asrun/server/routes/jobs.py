"""Adding recordings to the workspace, and their jobs."""

import asyncio

from fastapi import APIRouter, Request

from asrun.core.files import writing
from asrun.recognition.languages import NAMES
from asrun.server.errors import ApiError
from asrun.server.responses import JsonObject
from asrun.server.routes.state import Caller, RowId, Server, Space
from asrun.server.upload import read_upload

routes = APIRouter(prefix="/jobs")


@routes.post("")
async def add(
    request: Request,
    path: str,
    space: Space,
    server: Server,
    caller: Caller,
    language: str = "",
    modified: float | None = None,
) -> JsonObject:
    """Store the form's file at `path` in the workspace, and queue it. `modified` is its time, in Unix seconds."""
    wanted = space.uploads.place_for(path)
    if language and not (await asyncio.to_thread(lambda: server.service.languages)).get(language):
        remedy = "ask the administrator to run `asrun models fetch`"
        raise ApiError(f"this server lacks the model for {NAMES.get(language, 'that language')}; {remedy}", "language")
    with server.queue.slot(), space.uploads.receiving() as received:
        with writing(wanted), received.open("w+b", buffering=0) as file:
            await read_upload(request, file, server.options.max_upload_mb)
        job = await asyncio.to_thread(space.uploads.accept, received, wanted, modified)
    await asyncio.to_thread(space.jobs.add, job, language or None, caller.who)
    return {"name": space.folder.link_to(job.source)}


@routes.get("")
def listed(space: Space) -> list[JsonObject]:
    return space.jobs.listed()


@routes.post("/cancel")
def cancel_all(space: Space) -> None:
    space.jobs.cancel(None)


@routes.post("/clear")
def clear_done(space: Space) -> None:
    space.jobs.clear_done()


@routes.post("/{job_id}/cancel")
def cancel(job_id: RowId, space: Space) -> None:
    space.jobs.cancel(job_id)


@routes.post("/{job_id}/retry")
def retry(job_id: RowId, space: Space) -> None:
    space.jobs.retry(job_id)


@routes.delete("/{job_id}")
def remove(job_id: RowId, space: Space, caller: Caller) -> None:
    space.remove_job(job_id, caller.who)
