"""The part of an index that a query's filters leave: its files, shard by shard, and their passages."""

import logging
import sqlite3
from array import array
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from asrun.core.errors import InputError
from asrun.core.media import Media
from asrun.formats.clock import time_of_day
from asrun.search.database import PASSAGE_BITS, open_shard, passage_ids
from asrun.search.index import Index
from asrun.search.query import Query
from asrun.search.terms import WORD_SEPARATOR, terms

_log = logging.getLogger(__name__)

_HAS = "instr(' ' || {} || ' ', ' ' || :{} || ' ')"
_HAS_SPEAKER, _HAS_TITLE = _HAS.format("speaker_terms", "speaker"), _HAS.format("title_terms", "music")
_PLAYING = f"SELECT 1 FROM music m WHERE m.file = {{}} AND m.start <= {{}} AND m.end >= {{}} AND {_HAS_TITLE}"


class EmptyArchiveError(InputError):
    """A folder with nothing to search."""


class File(NamedTuple):
    """A result. Files sort by their paths."""

    path: bytes
    id: int
    shard: int
    began: str | None
    recording: bytes | None
    language: str

    def aired(self, time: float) -> datetime | None:
        return time_of_day(Media(start_time=self.began), time)


@dataclass(frozen=True)
class Passage:
    """A paragraph. Its first `own_words` words are its own, and the rest open the next."""

    file: File
    id: int
    speaker: str | None
    story: str | None
    story_start: float | None
    own_words: int
    text: str
    packed_times: bytes

    @cached_property
    def words(self) -> list[str]:
        return self.text.split(WORD_SEPARATOR)

    def times(self, word: int) -> tuple[float, float]:
        """A word's start and end."""
        start, end = array("I", self.packed_times[8 * word : 8 * word + 8])
        return start / 1000, end / 1000


class Match(NamedTuple):
    """`passage.words[first:stop]` answer `phrase`. With no phrase, the filters chose the passage."""

    passage: Passage
    first: int
    stop: int
    phrase: str | None = None
    score: float | None = None

    @property
    def place(self) -> tuple[bytes, float]:
        return self.passage.file.path, self.passage.times(self.first)[0]

    @property
    def rank(self) -> tuple[float, bytes, float]:
        return -(self.score or 0), *self.place


class Play(NamedTuple):
    """One play of a piece of music."""

    file: File
    start: float
    end: float
    title: str
    story: str | None


class Scope:
    """The indexed results that pass a query's filters."""

    def __init__(self, index: Index, query: Query) -> None:
        self.index, self.query = index, query
        self.shards: dict[int, dict[int, File]] = {}
        """The files by their ids. Shards are in order of their first paths, and so are the files of each."""
        for file in self._files():
            self.shards.setdefault(file.shard, {})[file.id] = file
        self.languages = {file.language for files in self.shards.values() for file in files.values()}

    @contextmanager
    def reading(self, shard: int) -> Iterator["Shard"]:
        with open_shard(self.index.folder, shard) as database:
            database.execute("BEGIN")  # One lock for all the reads, and one state of the shard.
            yield Shard(database, self.shards[shard], self.query)

    def _files(self) -> Iterator[File]:
        catalogue, values = self.index.catalogue, _filters(self.query)
        if not catalogue.execute("SELECT 1 FROM files WHERE size").fetchone():
            remedy = "give the folder that asrun transcribe wrote to"
            raise EmptyArchiveError(f"{self.index.archive} holds no result with words; {remedy}")
        is_dated = values["since"] or values["until"]
        if is_dated and catalogue.execute("SELECT 1 FROM files WHERE size AND began IS NULL").fetchone():
            _log.warning("results with no start time were left out; --start-time or --name-pattern gives them one")
        conditions = {
            "speaker": _HAS_SPEAKER,
            "music": _HAS_TITLE,
            "since": "last_day >= :since",
            "until": "first_day <= :until",
        }
        wanted = "".join(f" AND {condition}" for name, condition in conditions.items() if values[name])
        columns = ", ".join(File._fields)
        rows = catalogue.execute(f"SELECT {columns} FROM files WHERE size{wanted} ORDER BY path", values)
        return (file for file in map(File._make, rows) if file.path not in self.index.left_out)


class Shard:
    """One open shard, seen through a query's filters."""

    def __init__(self, database: sqlite3.Connection, files: Mapping[int, File], query: Query) -> None:
        self.database, self.files, self._query = database, files, query
        self._values = _filters(query)
        playing = f"EXISTS ({_PLAYING.format(f'p.id >> {PASSAGE_BITS}', 'p.end', 'p.start')})"
        self._conditions = f" AND {_HAS_SPEAKER}" * bool(query.speaker) + f" AND {playing}" * bool(query.music)

    def ids(self, expression: str | None = None, most: int = -1) -> list[int]:
        """The passages that match an FTS5 query, or all, in the order in which they were indexed."""
        if expression is None:
            tables, rowid, matching = "passages p", "p.id", ""
        else:
            joined = " CROSS JOIN passages p ON p.id = speech.rowid" * bool(self._conditions)
            tables, rowid, matching = f"speech{joined}", "speech.rowid", " AND speech MATCH :expression"
        first, last = passage_ids(min(self.files))[0], passage_ids(max(self.files))[1]
        rows = self.database.execute(
            f"SELECT {rowid} FROM {tables} WHERE {rowid} BETWEEN :first AND :last{matching}{self._conditions}"
            " LIMIT :most",
            {**self._values, "expression": expression, "first": first, "last": last, "most": most},
        )
        return [found for (found,) in rows if found >> PASSAGE_BITS in self.files]

    def passage(self, rowid: int) -> Passage | None:
        """None if it was deleted after its id was read."""
        row = self.database.execute(
            "SELECT speaker, story, story_start, own_words, words, times"
            " FROM passages p JOIN speech ON speech.rowid = p.id WHERE p.id = ?",
            (rowid,),
        ).fetchone()
        return Passage(self.files[rowid >> PASSAGE_BITS], rowid, *row) if row else None

    def keeps(self, match: Match) -> bool:
        """Whether the filters hold for the match itself, as well as for its passage and its file."""
        file = match.passage.file
        start, end = match.passage.times(match.first)[0], match.passage.times(match.stop - 1)[1]
        if self._query.music and match.phrase:
            span = {"file": file.id, "start": start, "end": end if self._query.about else start}
            if not self.database.execute(_PLAYING.format(":file", ":end", ":start"), self._values | span).fetchone():
                return False
        return self._is_on_a_day(file, start)

    def plays(self) -> Iterator[Play]:
        rows = self.database.execute(
            f"SELECT file, start, end, title, story FROM music WHERE {_HAS_TITLE}", self._values
        )
        plays = (Play(self.files[file], *rest) for file, *rest in rows if file in self.files)
        return (play for play in plays if self._is_on_a_day(play.file, play.start))

    def _is_on_a_day(self, file: File, time: float) -> bool:
        if not (self._query.since or self._query.until):
            return True
        aired = file.aired(time)
        return aired is not None and self._query.has_day(aired.date())


def _filters(query: Query) -> dict[str, str | float | None]:
    return {
        "speaker": query.speaker and terms(query.speaker),
        "music": query.music and terms(query.music),
        "since": query.since.isoformat() if query.since else None,
        "until": query.until.isoformat() if query.until else None,
    }
