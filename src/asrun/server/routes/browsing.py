"""The workspace's lists, and its state, which pages poll."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from starlette.responses import JSONResponse

from asrun.server.responses import JsonObject
from asrun.server.routes.state import Space
from asrun.workspace import browsing
from asrun.workspace.browsing import Filter
from asrun.workspace.stations import Station, stations

routes = APIRouter()

Wanted = Annotated[Filter, Depends()]
Offset = Annotated[int, Query(ge=0, le=10**9)]
_MOST_IN_A_DAY = 2000


@routes.get("/status")
def status(space: Space) -> JsonObject:
    catalogue = space.catalogue
    return {
        "revision": catalogue.revision,
        "unread": catalogue.unread,
        "jobs": space.jobs.counts(),
        "stations": len(stations(space.folder)),
    }


@routes.get("/recordings")
def recordings(space: Space, wanted: Wanted, offset: Offset = 0) -> JSONResponse:
    database = space.catalogue.database
    return JSONResponse(
        browsing.recordings(database, wanted, offset)
        | {"folders": browsing.subfolders(database, wanted.folder), "faults": browsing.faults(database)}
    )


@routes.get("/people")
def people(space: Space) -> list[JsonObject]:
    return browsing.people(space.catalogue.database)


@routes.get("/stories")
def stories(space: Space, wanted: Wanted, words: str = "", offset: Offset = 0) -> list[JsonObject]:
    return browsing.stories(space.catalogue.database, wanted, words, offset)


@routes.get("/days")
def days(space: Space) -> list[JsonObject]:
    return browsing.days(space.catalogue.database)


@routes.get("/days/{day}")
def one_day(space: Space, day: date) -> JSONResponse:
    return JSONResponse(browsing.recordings(space.catalogue.database, Filter(day=day), limit=_MOST_IN_A_DAY))


@routes.get("/stations")
def all_stations(space: Space) -> list[Station]:
    return stations(space.folder)
