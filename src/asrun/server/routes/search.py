"""Searching the workspace."""

from collections import Counter
from datetime import date
from typing import Literal

from fastapi import APIRouter

from asrun.core.errors import ModelError
from asrun.search.moments import Moments, search
from asrun.search.query import phrases_in
from asrun.search.scope import EmptyArchiveError
from asrun.server.errors import ApiError
from asrun.server.responses import JsonObject
from asrun.server.routes.state import Server, Space
from asrun.workspace.browsing import PAGE, described
from asrun.workspace.folder import id_of

routes = APIRouter()

_MOST_HITS, _MOST_RANKED = 5000, 500
_INDEXING_SECONDS = 3.0
"""Seconds that one request spends on indexing by meaning. The page asks again until nothing is left."""


@routes.get("/search")
def hits(
    space: Space,
    server: Server,
    q: str = "",
    by: Literal["", "any", "sound", "meaning"] = "",
    speaker: str = "",
    day: date | None = None,
    offset: int = 0,
) -> JsonObject:
    """A page of the hits, and their count on each day. `day` narrows the page, and leaves the counts as they are."""
    most = _MOST_RANKED if by in ("sound", "meaning") else _MOST_HITS
    try:
        moments = search(
            phrases_in(q) if by in ("any", "sound") else q,
            space.folder.root,
            sounds_like=by == "sound",
            about=by == "meaning",
            speaker=speaker or None,
            limit=most + 1,
            follow_links=False,
            erase=False,  # It would take a second after every edit, so the workspace does it in the background.
            patience=_INDEXING_SECONDS,
            model_dir=server.service.model_dir,
            download=False,
            threads=1,  # The rest are for the jobs.
        )
    except EmptyArchiveError:
        moments = Moments()
    except ModelError as error:
        message = "the model of meaning is not ready; ask the administrator to run `asrun models fetch minilm`"
        raise ApiError(message, status=503) from error
    ids = {result: id_of(space.folder.link_to(result)) for result in {moment.result for moment in moments}}
    listed = described(space.catalogue.database, ids.values())
    found = [
        recording
        | {name: getattr(moment, name) for name in ("time", "end", "speaker", "story", "before", "match", "after")}
        | {"aired": moment.aired and moment.aired.isoformat()}
        | {"day": moment.aired.date().isoformat() if moment.aired else recording["began"][:10]}
        for moment in moments[:most]
        if (recording := listed.get(ids[moment.result]))
    ]
    chosen = [hit for hit in found if day is None or hit["day"] == day.isoformat()]
    return {
        "count": len(chosen),
        "is_cut_short": len(moments) > most,
        "unread": moments.unread,
        "near_spellings": moments.near_spellings,
        "days": dict(sorted(Counter(hit["day"] for hit in found).items())),
        "hits": chosen[max(offset, 0) :][:PAGE],
    }
