"""What the People view asks of the workspace, and the background steps that do it."""

import json
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path

from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.core.errors import ModelError, OptionError
from asrun.formats.result import read_result
from asrun.pipeline.transcriber import Transcriber
from asrun.speakers.store import checked_name
from asrun.workspace import browsing
from asrun.workspace.catalogue import Catalogue
from asrun.workspace.database import Row
from asrun.workspace.documents import Documents
from asrun.workspace.folder import ConflictError, Folder, NotFoundError
from asrun.workspace.people import listing
from asrun.workspace.people.index import VoiceIndex, sampled_of
from asrun.workspace.people.indexer import BusyError, VoiceIndexer, reading
from asrun.workspace.people.namings import Namings

_log = logging.getLogger(__name__)

_IDLE_SECONDS, _RETRY_SECONDS = 0.25, 30.0
_REST_TO_WORK_RATIO = 10
"""A large catalogue is compared with the index less often, so that this takes under a tenth of a core."""
_NO_MODEL = "this server lacks the model of voices; ask the administrator to run `asrun models fetch`"


class People:
    """No voice is embedded until someone first asks for the list."""

    def __init__(self, folder: Folder, catalogue: Catalogue, documents: Documents) -> None:
        self._folder, self._catalogue = folder, catalogue
        self._index, self._namings = VoiceIndex(folder, catalogue), Namings(folder, documents)
        self._index.retry_faults()
        self._is_wanted = bool(self._index.database.rows("SELECT 1 FROM results LIMIT 1") or self._namings.listed(0, 1))
        self._indexer: VoiceIndexer | None = None
        self._followed, self._follow_at, self._retry_at = -1, 0.0, 0.0
        self._is_paused = False
        self._fault: str | None = None
        self._naming = threading.Lock()

    def close(self) -> None:
        self._index.database.close()
        self._namings.database.close()

    def overview(self, offset: int = 0) -> Row:
        """One page of the recurring voices and of the names given, and the progress of the indexing."""
        self._is_wanted = True
        is_behind = self._followed != self._catalogue.revision or self._catalogue.unread > 0
        progress = listing.progress(self._index.database)
        return progress | {
            "is_indexing": is_behind or progress["due"] > 0,
            "is_paused": self._is_paused,
            "fault": self._fault,
            "voices": listing.recurring(self._index.database, offset, browsing.PAGE + 1),
            "namings": self._namings.listed(offset, browsing.PAGE + 1),
        }

    def recurring_with(self, voice_id: int) -> Row:
        return listing.recurring_with(self._index.database, self._catalogue.database, voice_id)

    def write_clip(self, voice_id: int, path: Path) -> None:
        """Write a few seconds of one speaker."""
        if not (voices := self._index.voices([voice_id])):
            raise NotFoundError("this voice is no longer listed")
        sampled, result_path = sampled_of(voices[0]), self._catalogue.path_of(voices[0]["result"])
        with reading(read_result(result_path), result_path) as reader, write_audio(path, SAMPLE_RATE, 1) as write:
            write(reader.read([sampled.clip], sampled.channel)[0].samples)

    def merges(self, name: str, ticked: Collection[int]) -> list[Row]:
        """The recordings in which a name would come to stand for two speakers."""
        counts = Counter(voice["result"] for voice in self._index.voices(ticked))
        casefolded = checked_name(name).casefold()
        counts.update(
            row["result"]
            for row in self._index.database.rows(
                "SELECT result, speaker FROM voices WHERE is_named AND result IN (SELECT value FROM json_each(?))",
                [json.dumps(list(counts))],
            )
            if row["speaker"].casefold() == casefolded
        )
        return list(browsing.described(self._catalogue.database, (key for key in counts if counts[key] > 1)).values())

    def name(
        self, name: str, who: str, ticked: Collection[int], unticked: Collection[int], merging: Collection[str]
    ) -> str:
        """Queue a name for the `ticked` voices, and return the naming's id. `merging` must list each of `merges`."""
        name = checked_name(name)
        if not ticked:
            raise OptionError("tick at least one recording")
        with self._naming:
            voices = self._index.voices(ticked)
            if len(voices) != len(set(ticked)) or any(voice["is_named"] for voice in voices):
                raise ConflictError("some of these speakers were named or changed in the meantime; open the list again")
            if unasked := [one["name"] for one in self.merges(name, ticked) if one["id"] not in merging]:
                raise ConflictError(f"two speakers of {unasked[0]} would be named {name}; untick one")
            naming = self._namings.add(name, who, voices, merging)
            self._index.expect_name(ticked, name)
            self._index.decline(set(unticked) - set(ticked), naming)
        return naming

    def undo(self, naming: str, who: str) -> None:
        with self._naming:
            self._namings.undo(naming, who)
            self._index.undo_decline(naming)

    def renamings(self, naming: str) -> list[Row]:
        """What became of each recording of a naming that is still in the workspace."""
        rows = self._namings.renamings(naming, listing.MOST_AT_ONCE)
        recordings = browsing.described(self._catalogue.database, (row["result"] for row in rows))
        return [
            {key: row[key] for key in ("state", "reason", "is_automatic")} | {"recording": recordings[row["result"]]}
            for row in rows
            if row["result"] in recordings
        ]

    def rename_step(self) -> float:
        """A step of editing results, which does not wait for jobs. Returns the seconds to rest."""
        if (outcome := self._namings.step()) is None:
            return _IDLE_SECONDS
        result_id, state = outcome
        if state != "done":  # The index expected the name, and the file may not change to tell it otherwise.
            with self._naming:
                self._index.mark_due(result_id)
        return 0

    def index_step(self, transcriber: Transcriber, is_busy: Callable[[], bool]) -> float:
        """A step of embedding, which waits while `is_busy`. Returns the seconds to rest."""
        if not self._is_wanted:
            return _IDLE_SECONDS
        self._follow_catalogue()
        self._indexer = self._indexer or VoiceIndexer(
            self._folder, self._catalogue, self._index, self._namings, transcriber, is_busy
        )
        self._indexer.withdraw()
        if time.monotonic() < self._retry_at:
            return _IDLE_SECONDS
        try:
            has_worked = self._indexer.step()
        except BusyError:
            self._is_paused = True
            return 4 * _IDLE_SECONDS
        except ModelError as error:
            if not self._fault:
                _log.error("Cannot compare voices: %s", error)
            self._fault, self._retry_at = _NO_MODEL, time.monotonic() + _RETRY_SECONDS
            return _IDLE_SECONDS
        self._is_paused, self._fault = False, None
        return 0 if has_worked else _IDLE_SECONDS

    def _follow_catalogue(self) -> None:
        revision, began = self._catalogue.revision, time.monotonic()
        if revision != self._followed and began >= self._follow_at:
            self._index.follow_catalogue()
            self._followed, self._follow_at = revision, began + _REST_TO_WORK_RATIO * (time.monotonic() - began)
