"""Deleting a recording, and the bin that it goes to."""

from fastapi import APIRouter

from asrun.server.responses import JsonObject
from asrun.server.routes.state import Caller, Space

routes = APIRouter()


@routes.delete("/recordings/{result_id}")
def delete(result_id: str, space: Space, caller: Caller) -> JsonObject:
    return {"item": space.delete(result_id, caller.who)}


@routes.get("/bin")
def items(space: Space) -> list[JsonObject]:
    return space.bin.items()


@routes.post("/bin/{item_id}/restore")
def restore(item_id: str, space: Space) -> None:
    space.restore(item_id)


@routes.delete("/bin/{item_id}")
def erase(item_id: str, space: Space) -> None:
    space.erase(item_id)
