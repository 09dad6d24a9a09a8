"""The private index of voices: a vector and a group for each speaker of each result."""

import json
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from pydantic import TypeAdapter

from asrun.core.audio import Floats
from asrun.core.transcript import Speaker
from asrun.pipeline.naming import Sampled
from asrun.workspace.catalogue import Catalogue
from asrun.workspace.database import Row, open_index
from asrun.workspace.folder import Folder
from asrun.workspace.people.groups import Groups

_FILE = "voices-1.sqlite"
_SCHEMA = """
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS results (
    id TEXT PRIMARY KEY, link BLOB, arrived REAL, stamp TEXT, is_due INTEGER DEFAULT 1, fault TEXT
);
CREATE INDEX IF NOT EXISTS results_due ON results (is_due, arrived);
CREATE TABLE IF NOT EXISTS voices (
    id INTEGER PRIMARY KEY AUTOINCREMENT, result TEXT REFERENCES results ON DELETE CASCADE, grouped INTEGER,
    declined TEXT DEFAULT '', is_named INTEGER, seconds REAL, speaker TEXT, introduced_as TEXT,
    is_new INTEGER DEFAULT 1, fingerprint TEXT, embedder TEXT, sampled BLOB, vector BLOB
);
CREATE INDEX IF NOT EXISTS voices_by_result ON voices (result);
CREATE INDEX IF NOT EXISTS voices_by_group ON voices (grouped, declined, result, is_named, seconds);
"""


@cache
def _adapter() -> TypeAdapter[Sampled]:
    return TypeAdapter(Sampled)


@dataclass(frozen=True)
class Provenance:
    """What a vector was made from."""

    fingerprint: str | None
    embedder: str
    sampled: Sampled


def sampled_of(voice: Row) -> Sampled:
    return _adapter().validate_json(voice["sampled"])


def vector_of(voice: Row) -> Floats:
    return np.frombuffer(voice["vector"], np.float32)


class VoiceIndex:
    """Only one thread may add and remove voices.

    A voice's `declined` is the naming from which it was unticked. Such voices are listed apart from their group.
    """

    def __init__(self, folder: Folder, catalogue: Catalogue) -> None:
        self._folder, self._catalogue = folder, catalogue
        self.database = open_index(folder.state / _FILE, _SCHEMA)
        self._groups: Groups | None = None

    def follow_catalogue(self) -> None:
        """Mark new and changed results as due, and erase the voices of those that have gone."""
        files = self._catalogue.database.rows(
            "SELECT id, link, stamp, id IN (SELECT id FROM recordings) AS is_result FROM files"
        )
        known = {row["id"]: row for row in self.database.rows("SELECT id, link, stamp FROM results")}
        with self.database.transaction() as connection:
            for file in files:
                if file["is_result"] and file["stamp"] != known.get(file["id"], {}).get("stamp"):
                    # A result that was moved or restored keeps its file's time, and so does not count as new.
                    arrived = min(int(file["stamp"].split()[0]) / 1e9, time.time())
                    connection.execute(
                        "INSERT INTO results (id, link, arrived, stamp) VALUES (?, ?, ?, ?)"
                        " ON CONFLICT DO UPDATE SET stamp = excluded.stamp, is_due = 1",
                        [file["id"], file["link"], arrived, file["stamp"]],
                    )
        is_result = {file["id"]: file["is_result"] for file in files}
        # A catalogue that is being made again lacks results which are still there.
        gone = [key for key, row in known.items() if not (is_result[key] if key in is_result else self._exists(row))]
        for key in gone:
            self.remove(self.voices_of(key))
            self.database.rows("DELETE FROM results WHERE id = ?", [key])
        if gone:
            self.database.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def next_due(self) -> Row | None:
        """The newest result that is due, but first one with voices, which mostly needs only its names noted."""
        order = "id IN (SELECT result FROM voices) DESC, arrived DESC"
        return next(iter(self.database.rows(f"SELECT * FROM results WHERE is_due ORDER BY {order} LIMIT 1")), None)

    def finish(self, due: Row, fault: str | None = None) -> None:
        """Note that a result was read. It stays due if it was marked again meanwhile."""
        statement = "UPDATE results SET is_due = is_due != :is_due, fault = :fault WHERE id = :id"
        self.database.rows(statement, due | {"fault": fault})
        self.database.rows("UPDATE voices SET is_new = 0 WHERE result = :id", due)

    def mark_due(self, result_id: str) -> None:
        self.database.rows("UPDATE results SET is_due = is_due + 1 WHERE id = ?", [result_id])

    def retry_faults(self) -> None:
        self.database.rows("UPDATE results SET is_due = 1 WHERE fault IS NOT NULL")

    def keep_only(self, embedder: str) -> None:
        """Erase the vectors of any other version of the embedder, and mark their results as due."""
        with self.database.transaction() as connection:
            stale = "FROM voices WHERE embedder != ?"
            connection.execute(f"UPDATE results SET is_due = 1 WHERE id IN (SELECT result {stale})", [embedder])
            connection.execute(f"DELETE {stale}", [embedder])
        self._groups = None

    def voices_of(self, result_id: str) -> list[Row]:
        return self.database.rows("SELECT * FROM voices WHERE result = ? ORDER BY seconds DESC", [result_id])

    def voices(self, ids: Iterable[int]) -> list[Row]:
        statement = "SELECT * FROM voices WHERE id IN (SELECT value FROM json_each(?)) ORDER BY seconds DESC"
        return self.database.rows(statement, [json.dumps(list(ids))])

    def add(self, result_id: str, speaker: Speaker, provenance: Provenance, vector: Floats, least: float) -> None:
        groups, self._groups = self._groups or self._loaded(len(vector)), None  # Loaded afresh if the disk fails.
        group, merged = groups.add(vector, least)
        made_from = provenance.fingerprint, provenance.embedder, _adapter().dump_json(provenance.sampled)
        with self.database.transaction() as connection:
            connection.executemany("UPDATE voices SET grouped = ? WHERE grouped = ?", [(group, old) for old in merged])
            connection.execute(
                "INSERT INTO voices (result, grouped, speaker, is_named, seconds, introduced_as, fingerprint, embedder,"
                " sampled, vector) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [result_id, group, *_described(speaker), *made_from, vector.tobytes()],
            )
        self._groups = groups

    def threshold(self, vector: Floats, least: float) -> float:
        """The least similarity at which a voice matches a person, given how many here are like it."""
        self._groups = self._groups or self._loaded(len(vector))
        return self._groups.threshold(vector, least)

    def describe(self, voice_id: int, speaker: Speaker) -> None:
        statement = "UPDATE voices SET speaker = ?, is_named = ?, seconds = ?, introduced_as = ? WHERE id = ?"
        self.database.rows(statement, [*_described(speaker), voice_id])

    def expect_name(self, ids: Iterable[int], name: str) -> None:
        """List voices as named at once, though their results are still to be edited."""
        statement = "UPDATE voices SET speaker = ?, is_named = 1 WHERE id IN (SELECT value FROM json_each(?))"
        self.database.rows(statement, [name, json.dumps(list(ids))])

    def decline(self, ids: Iterable[int], naming: str) -> None:
        statement = "UPDATE voices SET declined = ? WHERE id IN (SELECT value FROM json_each(?))"
        self.database.rows(statement, [naming, json.dumps(list(ids))])

    def undo_decline(self, naming: str) -> None:
        self.database.rows("UPDATE voices SET declined = '' WHERE declined = ?", [naming])

    def remove(self, voices: Iterable[Row]) -> None:
        for voice in voices:
            self.database.rows("DELETE FROM voices WHERE id = ?", [voice["id"]])
            if self._groups:
                self._groups.remove(vector_of(voice), voice["grouped"])

    def _loaded(self, dimensions: int) -> Groups:
        groups, last = Groups(dimensions), 0
        # In parts, so that no request waits long for the database.
        while rows := self.database.rows(
            "SELECT id, grouped, vector FROM voices WHERE id > ? ORDER BY id LIMIT 2000", [last]
        ):
            for row in rows:
                groups.put(vector_of(row), row["grouped"])
            last = rows[-1]["id"]
        return groups

    def _exists(self, result: Row) -> bool:
        return os.path.isfile(self._folder.root / os.fsdecode(result["link"]))  # noqa: PTH113


def _described(speaker: Speaker) -> tuple[str, bool, float, str | None]:
    return speaker.name, speaker.is_named, speaker.talk_time, speaker.introduced_as
