"""The voices that recur across the archive, and the names that are given to them."""

import asyncio

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.responses import FileResponse

from asrun.server.responses import JsonObject
from asrun.server.routes.browsing import Offset
from asrun.server.routes.state import Caller, RowId, Space, TemporaryFolder
from asrun.server.upload import read_json
from asrun.workspace.people.listing import MOST_AT_ONCE

routes = APIRouter()

_MOST_MB = 0.1


class _Naming(BaseModel):
    name: str
    ticked: list[int] = Field(max_length=MOST_AT_ONCE)
    unticked: list[int] = Field(default=[], max_length=MOST_AT_ONCE)
    merging: list[str] = Field(default=[], max_length=MOST_AT_ONCE)
    """The recordings in which the user has agreed that two speakers become one."""


@routes.get("/voices")
def overview(space: Space, offset: Offset = 0) -> JsonObject:
    return space.people.overview(offset)


@routes.get("/voices/{voice_id}")
def recurring_with(voice_id: RowId, space: Space) -> JsonObject:
    return space.people.recurring_with(voice_id)


@routes.get("/voices/{voice_id}/clip")
def clip(voice_id: RowId, space: Space, folder: TemporaryFolder) -> FileResponse:
    space.people.write_clip(voice_id, path := folder / "voice.wav")
    return FileResponse(path, media_type="audio/wav")


@routes.post("/namings/merges")
async def merges(request: Request, space: Space) -> list[JsonObject]:
    """The recordings in which a naming would join two speakers. It changes nothing."""
    naming = await read_json(request, _Naming, _MOST_MB)
    return await asyncio.to_thread(space.people.merges, naming.name, naming.ticked)


@routes.post("/namings")
async def name(request: Request, space: Space, caller: Caller) -> JsonObject:
    naming = await read_json(request, _Naming, _MOST_MB)
    choices = naming.ticked, naming.unticked, naming.merging
    return {"id": await asyncio.to_thread(space.people.name, naming.name, caller.who, *choices)}


@routes.get("/namings/{naming_id}")
def renamings(naming_id: str, space: Space) -> list[JsonObject]:
    return space.people.renamings(naming_id)


@routes.delete("/namings/{naming_id}")
def undo(naming_id: str, space: Space, caller: Caller) -> None:
    space.people.undo(naming_id, caller.who)
