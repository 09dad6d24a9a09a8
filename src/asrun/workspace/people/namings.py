"""The record of each name that was given to a voice, and making or undoing its edits, one recording at a time."""

import json
import logging
import time
import uuid
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter

from asrun.core.errors import AsrunError
from asrun.core.transcript import Transcript
from asrun.formats.corrections.editor import Editor
from asrun.pipeline.naming import Sampled, names_in, speaker_of
from asrun.workspace.database import Database, Row
from asrun.workspace.document import Author, Document
from asrun.workspace.documents import Documents
from asrun.workspace.folder import ConflictError, Folder, NotFoundError
from asrun.workspace.history import standing
from asrun.workspace.people.index import sampled_of

_log = logging.getLogger(__name__)

_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS namings (
    id TEXT PRIMARY KEY, name TEXT, who TEXT, at REAL, undone_by TEXT, samples TEXT, fault TEXT
);
CREATE TABLE IF NOT EXISTS renamings (
    naming TEXT REFERENCES namings ON DELETE CASCADE, result TEXT, fingerprint TEXT, speakers BLOB, seconds REAL,
    may_merge INTEGER, is_automatic INTEGER, state TEXT DEFAULT 'waiting', reason TEXT, PRIMARY KEY (naming, result)
);
CREATE INDEX IF NOT EXISTS renamings_by_state ON renamings (state);
"""


@cache
def _adapter() -> TypeAdapter[dict[str, Sampled]]:
    return TypeAdapter(dict[str, Sampled])


class Namings:
    """A renaming is waiting, done or skipped. Once its naming is undone, it is undoing, and then undone or kept.

    A naming's `samples` are those that it added to the voice store, and are null until that has been tried.
    """

    def __init__(self, folder: Folder, documents: Documents) -> None:
        self._folder, self._documents = folder, documents
        self.database = Database(folder.state / "namings.sqlite", _SCHEMA)

    def add(self, name: str, who: str, voices: Sequence[Row], merging: Collection[str]) -> str:
        """Queue a name for some voices. In the results that `merging` lists, it may join two speakers."""
        naming, by_result = uuid.uuid4().hex[:12], defaultdict(list)
        for voice in voices:
            by_result[voice["result"]].append(voice)
        with self.database.transaction() as connection:
            connection.execute(
                "INSERT INTO namings (id, name, who, at) VALUES (?, ?, ?, ?)", [naming, name, who, time.time()]
            )
            connection.executemany(
                "INSERT INTO renamings VALUES (?, ?, ?, ?, ?, ?, 0, 'waiting', NULL)",
                [(naming, *_target(own), key in merging) for key, own in by_result.items()],
            )
        return naming

    def extend(self, naming: str, voice: Row) -> None:
        """Queue a name for a voice in a new recording, unless it was given there before, or has been undone."""
        self.database.rows(
            "INSERT OR IGNORE INTO renamings"
            " SELECT id, ?, ?, ?, ?, 0, 1, 'waiting', NULL FROM namings WHERE id = ? AND undone_by IS NULL",
            [*_target([voice]), naming],
        )

    def undo(self, naming: str, who: str) -> None:
        with self.database.transaction() as connection:
            if not connection.execute("UPDATE namings SET undone_by = ? WHERE id = ?", [who, naming]).rowcount:
                raise NotFoundError("that name is no longer listed")
            connection.execute(
                "UPDATE renamings SET state = 'undoing' WHERE naming = ? AND state IN ('waiting', 'done')", [naming]
            )

    def in_force(self, given_before: float) -> dict[str, str]:
        """The latest naming of each name, by that name in folded case."""
        statement = "SELECT id, name FROM namings WHERE undone_by IS NULL AND at < ? ORDER BY at"
        return {row["name"].casefold(): row["id"] for row in self.database.rows(statement, [given_before])}

    def next_to_enrol(self) -> Row | None:
        statement = "SELECT * FROM namings WHERE samples IS NULL AND undone_by IS NULL ORDER BY at LIMIT 1"
        return next(iter(self.database.rows(statement)), None)

    def listed(self, offset: int, limit: int) -> list[Row]:
        """The namings, the latest first, each with a count of its renamings by state."""
        rows = self.database.rows(
            "SELECT id, name, who, at, fault, undone_by IS NOT NULL AS is_undone, samples IS NULL AS is_enrolling"
            " FROM namings ORDER BY at DESC LIMIT ? OFFSET ?",
            [limit, offset],
        )
        by_state = "SELECT state, count(*) AS count FROM renamings WHERE naming = ? GROUP BY state"
        return [
            row | {"states": {one["state"]: one["count"] for one in self.database.rows(by_state, [row["id"]])}}
            for row in rows
        ]

    def renamings(self, naming: str, limit: int) -> list[Row]:
        """Those with something to explain come first, and then the latest."""
        return self.database.rows(
            "SELECT * FROM renamings WHERE naming = ? ORDER BY reason IS NULL, rowid DESC LIMIT ?", [naming, limit]
        )

    def step(self) -> tuple[str, str] | None:
        """Make or undo any one edit, and return its result and new state. To repeat it after a crash does no harm."""
        for row in self.database.rows(
            "SELECT * FROM renamings JOIN namings ON naming = id WHERE state IN ('waiting', 'undoing')"
            " ORDER BY state LIMIT 1"
        ):
            is_undoing, reason = row["state"] == "undoing", None
            try:
                document = self._documents[row["result"]]
                if is_undoing:
                    document.undo(_edit_id(row), Author(row["undone_by"]))
                else:
                    _rename(document, row)
                self._documents.write_soon(document, 0)
            except AsrunError as error:
                reason = self._folder.without_root(error)
            except Exception:  # One strange result must not hold up the others.
                _log.exception("Cannot rename a speaker")
                reason = "the server's log says why"
            state = ("kept" if reason else "undone") if is_undoing else ("skipped" if reason else "done")
            self.database.rows(
                "UPDATE renamings SET state = ?, reason = ? WHERE naming = ? AND result = ? AND state = ?",
                [state, reason, row["naming"], row["result"], row["state"]],
            )
            return row["result"], state
        return None

    def note_samples(self, naming: str, samples: Sequence[str], fault: str | None = None) -> None:
        self.database.rows(
            "UPDATE namings SET samples = ?, fault = ? WHERE id = ?", [json.dumps(samples), fault, naming]
        )


def ticked_speakers(renaming: Row, result: Transcript) -> list[str]:
    """The present labels of the speakers that were ticked."""
    ticked = _adapter().validate_json(renaming["speakers"])
    labels = [speaker_of(sampled, label, result) for label, sampled in ticked.items()]
    if None in labels or result.media.fingerprint != renaming["fingerprint"]:
        raise ConflictError("its speakers changed in the meantime")
    return list(dict.fromkeys(filter(None, labels)))


def _target(voices: Sequence[Row]) -> tuple[str, str | None, bytes, float]:
    speakers = _adapter().dump_json({voice["speaker"]: sampled_of(voice) for voice in voices})
    return voices[0]["result"], voices[0]["fingerprint"], speakers, voices[0]["seconds"]


def _edit_id(renaming: Row, number: int = 0) -> str:
    return f"{renaming['naming']}-{number}"


def _rename(document: Document, renaming: Row) -> None:
    version, result = document.current()
    if any(edit.edit_id == _edit_id(renaming) for edit in standing(document.history.entries)):
        return
    labels, names, name = ticked_speakers(renaming, result), names_in(result), renaming["name"]
    if named := names.intersection(labels):
        raise ConflictError(f"this speaker is already named {min(named)}")
    same = next((other for other in names if other.casefold() == name.casefold()), None)
    if same and not renaming["may_merge"]:
        raise ConflictError(f"another speaker there is already named {same}")
    editor = Editor(result)
    records = [
        replace(
            editor.new_record("name", editor.longest_turn(label), was=label, name=same or name),
            id=_edit_id(renaming, number),
        )
        for number, label in enumerate(labels)
    ]
    document.edit(records, version, Author("asrun, by voice" if renaming["is_automatic"] else renaming["who"]))
