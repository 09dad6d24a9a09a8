"""The lists of the People view. They hold no vectors."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from asrun.text.people.introductions import is_same_person
from asrun.workspace import browsing
from asrun.workspace.database import Database, Row
from asrun.workspace.folder import NotFoundError
from asrun.workspace.people.index import sampled_of, vector_of

MOST_AT_ONCE = 1000
"""The speakers that one naming can show and rename. Any others stay listed."""
_OF_GROUP = "FROM voices WHERE grouped = :grouped AND declined = :declined"


def progress(voices: Database) -> Row:
    (counts,) = voices.rows("SELECT total(is_due > 0) AS due, count(fault) AS failed FROM results")
    faults = voices.rows("SELECT fault FROM results WHERE fault IS NOT NULL LIMIT 20")
    return {"due": int(counts["due"]), "failed": counts["failed"], "faults": [row["fault"] for row in faults]}


def recurring(voices: Database, offset: int = 0, limit: int = browsing.PAGE) -> list[Row]:
    """One page of the voices that are in several recordings and lack a name in some, the most frequent first."""
    groups = voices.rows(
        "SELECT grouped, declined, count(DISTINCT iif(is_named, NULL, result)) AS count,"
        " total(iif(is_named, 0, seconds)) AS seconds FROM voices GROUP BY grouped, declined"
        " HAVING min(result) != max(result) AND NOT min(is_named) ORDER BY count DESC, seconds DESC LIMIT ? OFFSET ?",
        [limit, offset],
    )
    return [
        {"count": group["count"], "seconds": group["seconds"], **_names(voices, group), **longest}
        for group in groups
        for longest in voices.rows(f"SELECT id {_OF_GROUP} AND NOT is_named ORDER BY seconds DESC LIMIT 1", group)
    ]


def recurring_with(voices: Database, catalogue: Database, voice_id: int) -> Row:
    """The unnamed speakers in one voice's group, the least typical first, since those most need a listen."""
    for group in voices.rows("SELECT grouped, declined FROM voices WHERE id = ?", [voice_id]):
        members = voices.rows(f"SELECT * {_OF_GROUP} AND NOT is_named ORDER BY id DESC LIMIT {MOST_AT_ONCE}", group)
        if not members:
            break
        names, vectors = _names(voices, group), np.array([vector_of(member) for member in members])
        recordings = browsing.described(catalogue, (member["result"] for member in members))
        likeliest = next(iter(names["named"] + names["introduced_as"]), "")
        typical = [members[row] for row in np.argsort(vectors @ vectors.mean(axis=0), kind="stable")]
        chosen = {member["result"]: member["id"] for member in typical}
        speakers = [
            {key: member[key] for key in ("id", "speaker", "seconds", "introduced_as")}
            | {"recording": recordings[member["result"]], "start": sampled_of(member).clip.start}
            | {"doubt": _doubt(member, likeliest, is_second=chosen[member["result"]] != member["id"])}
            for member in typical
            if member["result"] in recordings
        ]
        return {"name": likeliest, "speakers": speakers}
    raise NotFoundError("this voice has been named or removed in the meantime")


def is_introduced_otherwise(introduced_as: str | None, name: str) -> bool:
    return bool(introduced_as and name and not is_same_person(introduced_as, name))


def _doubt(member: Row, name: str, *, is_second: bool) -> str | None:
    if is_introduced_otherwise(member["introduced_as"], name):
        return "Introduced by another name"
    return "Another speaker of this recording is more like the rest" if is_second else None


def _names(voices: Database, group: Row) -> Row:
    """The names that a group's speakers have, and those that they were introduced by, the commonest first."""
    rows = voices.rows(f"SELECT iif(is_named, speaker, NULL) AS named, introduced_as {_OF_GROUP} LIMIT 200", group)
    return {key: _commonest([row[key] for row in rows if row[key]]) for key in ("named", "introduced_as")}


def _commonest(names: Sequence[str]) -> list[str]:
    return [name for name, _ in Counter(names).most_common(3)]
