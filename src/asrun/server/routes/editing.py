"""One result: reading it, saving edits, its history and its downloads."""

import asyncio
import json
import posixpath
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field, field_validator

from asrun.core.corrections import Correction
from asrun.formats.result import LONGEST_SECONDS
from asrun.pipeline.clip import recorded_layout
from asrun.server.downloads import download, known_format
from asrun.server.editor import for_editor
from asrun.server.responses import JsonObject
from asrun.server.routes.state import Caller, Server, Space
from asrun.server.upload import read_json
from asrun.workspace import browsing
from asrun.workspace.document import Author
from asrun.workspace.history import Entry

routes = APIRouter(prefix="/recordings/{result_id}")

Version = Annotated[int, Query(ge=0)]
_MOST_EDIT_MB = 16
_MOST_LISTED = 200
_NEEDED_FIELD = {"text": "text", "cue": "text", "speaker": "speaker", "name": "name", "title": "of"}


class _Edit(BaseModel):
    seen: int = Field(ge=0)
    """The version that the editor showed."""
    records: list[Correction] = Field(min_length=1)

    @field_validator("records")
    @classmethod
    def _check(cls, records: list[Correction]) -> list[Correction]:
        """A record that could not be read back would spoil the result."""
        for record in records:
            if getattr(record, _NEEDED_FIELD.get(record.kind, ""), None) is None or record.pending or record.unapplied:
                raise ValueError(f"a correction of kind {record.kind[:20]!r} is unknown or incomplete")
            moved = [time for time in (record.new_start, record.new_end) if time is not None]
            new = moved if record.kind == "cue" else [record.new_span.start, record.new_span.end]
            if not all(
                0 <= times[0] <= times[-1] <= LONGEST_SECONDS for times in ([record.start, record.end], new) if times
            ):
                raise ValueError("times must run forwards from 0")
        return records


@routes.get("")
def read(result_id: str, space: Space, server: Server) -> Response:
    version, result = space.documents[result_id].current()
    facts = browsing.described(space.catalogue.database, [result_id]).get(result_id, {})
    return Response(
        json.dumps(facts | {"version": version} | for_editor(result, server.export)), media_type="application/json"
    )


@routes.get("/changes")
def changes(result_id: str, seen: Version, space: Space, caller: Caller) -> JsonObject:
    """Who else has changed the result since version `seen`, and why any of its files lag behind."""
    document = space.documents[result_id]
    document.notice_changes()
    others = [entry for entry in document.history.entries[seen:] if entry.client != caller.client or entry.has_copy]
    return {"others": list(dict.fromkeys(entry.who for entry in others)), "notes": document.notes}


@routes.post("/edits")
async def save(result_id: str, request: Request, space: Space, caller: Caller) -> JsonObject:
    edit = await read_json(request, _Edit, _MOST_EDIT_MB)
    return await asyncio.to_thread(_saved, result_id, edit, space, caller)


def _saved(result_id: str, edit: _Edit, space: Space, caller: Author) -> JsonObject:
    document = space.documents[result_id]
    version = document.edit(edit.records, edit.seen, caller)
    space.documents.write_soon(document)
    return {"version": version}


@routes.delete("/edits/{edit_id}")
def undo(result_id: str, edit_id: str, space: Space, caller: Caller) -> JsonObject:
    document = space.documents[result_id]
    version = document.undo(edit_id, caller)
    space.documents.write_soon(document)
    return {"version": version}


@routes.get("/history")
def history(result_id: str, space: Space, before: Version = 0) -> JsonObject:
    """The latest versions, or those `before` one."""
    document = space.documents[result_id]
    document.notice_changes()
    entries = document.history.entries[: before - 1] if before else document.history.entries[:]

    def listed() -> Iterator[JsonObject]:
        for entry in reversed(entries):
            if not entry.has_copy or document.history.copy_path(entry.number).exists():
                yield _described(entry)

    versions = list(islice(listed(), _MOST_LISTED + 1))
    return {
        "version": document.history.version,
        "versions": versions[:_MOST_LISTED],
        "has_more": len(versions) > _MOST_LISTED,
    }


def _described(entry: Entry) -> JsonObject:
    facts = {name: getattr(entry, name) for name in ("number", "kind", "at", "who", "restores")}
    return facts | ({} if entry.has_copy else {"record": entry.records[0], "count": len(entry.records)})


@routes.post("/history/{number}/restore")
def restore(result_id: str, number: int, seen: Version, space: Space, caller: Caller) -> JsonObject:
    document = space.documents[result_id]
    version = document.restore(number, seen, caller)
    space.documents.write_soon(document, 0)
    return {"version": version}


@routes.get("/downloads/{format_name}")
def download_file(result_id: str, format_name: str, space: Space, server: Server) -> Response:
    """A file that is made now, and so holds every edit that has been saved."""
    document = space.documents[result_id]
    result = document.current()[1]
    layout = recorded_layout(result, format_name, server.export)
    result = space.shots.added(result, document.path, replace(layout, formats=(known_format(format_name),)))
    # Away from the workspace, it has no exports, and its recording can only be beside it.
    media = replace(result.media, path=result.media.path and posixpath.basename(result.media.path))
    return download(replace(result, exports=(), media=media), document.path.stem, format_name, layout)
