"""The index of the folder's results, kept in step with the files. It can be deleted, and is then made again."""

import logging
import os
import posixpath
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path

from asrun.core.errors import InputError
from asrun.core.files import stamp_of
from asrun.core.transcript import Transcript
from asrun.formats.result import NotAResultError, from_document, read_document
from asrun.search.listing import json_files
from asrun.text.folding import folded
from asrun.workspace.database import Row, open_index
from asrun.workspace.folder import Folder, NotFoundError, id_of, readable
from asrun.workspace.summary import people_of, summary_of

_log = logging.getLogger(__name__)

_FILE = "catalogue-1.sqlite"
"""The number is the schema's, so that a new one starts afresh."""
_SCHEMA = """
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS files (id TEXT PRIMARY KEY, link BLOB, stamp TEXT, fault TEXT);
CREATE TABLE IF NOT EXISTS recordings (
    id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE, folder TEXT, name TEXT, began TEXT, last_day TEXT,
    has_start_time INTEGER, duration REAL, has_video INTEGER, corrections INTEGER, speakers INTEGER, recording BLOB,
    people TEXT, opening TEXT, lanes TEXT
);
CREATE INDEX IF NOT EXISTS recordings_by_time ON recordings (began, id, duration, folder, last_day);
CREATE INDEX IF NOT EXISTS recordings_by_folder ON recordings (folder, duration);
CREATE INDEX IF NOT EXISTS recordings_by_file ON recordings (recording);
CREATE TABLE IF NOT EXISTS appearances (id TEXT REFERENCES files ON DELETE CASCADE, person TEXT, seconds REAL);
CREATE INDEX IF NOT EXISTS appearances_by_id ON appearances (id);
CREATE INDEX IF NOT EXISTS appearances_by_person ON appearances (person, id, seconds);
CREATE TABLE IF NOT EXISTS stories (
    id TEXT REFERENCES files ON DELETE CASCADE, start REAL, end REAL, title TEXT, keywords TEXT, terms TEXT
);
CREATE INDEX IF NOT EXISTS stories_by_id ON stories (id, start);
"""


class Catalogue:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.database = open_index(folder.state / _FILE, _SCHEMA)
        self.revision = 0
        """It rises with every change, so that a page knows when to draw itself again."""
        self.unread = 0
        """Files that the scan under way has still to read."""
        self.removals = 0
        """It rises whenever a result leaves the list."""
        self._updating = threading.Lock()

    def path_of(self, result_id: str) -> Path:
        """The file of a listed result."""
        for row in self.database.rows("SELECT link FROM files JOIN recordings USING (id) WHERE id = ?", [result_id]):
            path = self._folder.root / os.fsdecode(row["link"])
            if self._folder.holds(path) and path.is_file():
                return path
        raise NotFoundError("this recording is not in the workspace; it may have been moved, or put in the bin")

    def scan(self, is_stopping: Callable[[], bool] = lambda: False) -> float:
        """Update the entry of each file that changed, the newest first. Returns the seconds spent listing."""
        began = time.monotonic()
        known = {os.fsdecode(row["link"]): row["stamp"] for row in self.database.rows("SELECT link, stamp FROM files")}
        present = {file.link: file.stamp for file in json_files(self._folder.root) if not file.is_outside}
        seconds = time.monotonic() - began
        changed = [link for link in known.keys() | present.keys() if known.get(link) != present.get(link)]
        changed.sort(key=lambda link: int(present.get(link, "0").split()[0]))
        while changed and not is_stopping():
            self.unread = len(changed)
            self.update(self._folder.root / changed.pop())
        self.unread = 0
        return seconds

    def update(self, path: Path) -> None:
        """Bring one file's entry up to date."""
        link, fault, result = self._folder.link_to(path), None, None
        with self._updating:
            try:
                stamp = stamp_of(path.stat())
                result = from_document(read_document(path), path)[0] if self._folder.holds(path) else None
                summary = summary_of(result, path) if result else {}
            except OSError:
                self.forget(path)
                return
            except NotAResultError:
                pass
            except InputError as error:
                fault = self._folder.without_root(error)
            except Exception:  # One strange file must not hide the rest of the archive.
                _log.exception("Cannot list %s", path)
                result, fault = None, f"{readable(link)} cannot be listed; the server's log says why"
            with self.database.transaction() as connection:
                connection.execute("DELETE FROM files WHERE id = ?", [id_of(link)])
                connection.execute(
                    "INSERT INTO files VALUES (?, ?, ?, ?)", [id_of(link), os.fsencode(link), stamp, fault]
                )
                if result:
                    _insert(connection, link, result, summary)
            self.revision += 1

    def forget(self, path: Path) -> None:
        result_id = id_of(self._folder.link_to(path))
        self.removals += len(self.database.rows("SELECT id FROM recordings WHERE id = ?", [result_id]))
        self.database.rows("DELETE FROM files WHERE id = ?", [result_id])
        self.revision += 1

    def erase_forgotten(self) -> None:
        """Empty SQLite's log, which still holds the words of rows that have been deleted."""
        self.database.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def ids(self) -> set[str]:
        return {row["id"] for row in self.database.rows("SELECT id FROM recordings")}

    def count_results_of(self, recording: Path) -> int:
        statement = "SELECT id FROM recordings WHERE recording = ?"
        return len(self.database.rows(statement, [os.fsencode(os.path.realpath(recording))]))


def _insert(connection: sqlite3.Connection, link: str, result: Transcript, summary: Row) -> None:
    folder, name = posixpath.split(readable(link).removesuffix(".json"))
    row = {"id": id_of(link), "folder": folder, "name": name, **summary}
    connection.execute(
        f"INSERT INTO recordings ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
    )
    connection.executemany(
        "INSERT INTO appearances VALUES (?, ?, ?)", [(row["id"], *person) for person in people_of(result).items()]
    )
    for story in result.stories or ():
        keywords = "\n".join(story.keywords or ())
        values = (row["id"], story.start, story.end, story.title, keywords, folded(f"{story.title} {keywords}"))
        connection.execute("INSERT INTO stories VALUES (?, ?, ?, ?, ?, ?)", values)
