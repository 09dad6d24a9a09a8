"""The work that needs the speaker embedder: indexing a result's voices, enrolling people and recognising them."""

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np

from asrun.audio.excerpts import ExcerptReader
from asrun.audio.matching import audio_options_of
from asrun.core.errors import AsrunError, ModelError
from asrun.core.progress import Progress, unwatched
from asrun.core.transcript import Transcript
from asrun.formats.result import read_result
from asrun.pipeline.enrol import Enroller
from asrun.pipeline.naming import sampled_speakers, speaker_of, voice_in
from asrun.pipeline.transcriber import Transcriber
from asrun.pipeline.update import check_same_recording
from asrun.speakers.embedder import Embedder
from asrun.speakers.naming import Roster
from asrun.workspace.catalogue import Catalogue
from asrun.workspace.database import Row
from asrun.workspace.folder import Folder, readable, recording_of
from asrun.workspace.people.groups import comparable, least_similarity
from asrun.workspace.people.index import Provenance, VoiceIndex, sampled_of, vector_of
from asrun.workspace.people.listing import is_introduced_otherwise
from asrun.workspace.people.namings import Namings, ticked_speakers

_log = logging.getLogger(__name__)

_LEAST_SECONDS = 3.0
"""A speaker with less is too noisy to group."""
_MOST_TRIES = 3


class BusyError(Exception):
    """Raised to drop work that can be taken up again, since a job wants the cores or the server is stopping."""


class VoiceIndexer:
    """Works in small steps on one thread, and raises `BusyError` from any of them once `is_busy`."""

    def __init__(
        self,
        folder: Folder,
        catalogue: Catalogue,
        index: VoiceIndex,
        namings: Namings,
        transcriber: Transcriber,
        is_busy: Callable[[], bool],
    ) -> None:
        self._folder, self._catalogue, self._index, self._namings = folder, catalogue, index, namings
        self._transcriber, self._is_busy = transcriber, is_busy
        store = transcriber.options.diarization.voices or folder.state / "voices"
        self._enroller = Enroller(store, transcriber, self._stop_if_busy)

    @cached_property
    def embedder(self) -> Embedder:
        embedder = self._transcriber.networks.embedder
        self._index.keep_only(embedder.version)
        return embedder

    def step(self) -> bool:
        """Enrol one person, or bring one result's voices up to date. Returns whether there was either to do."""
        _ = self.embedder  # Its version decides which results are due.
        if (naming := self._namings.next_to_enrol()) and not self._is_busy():
            return self._enrol(naming)
        if (due := self._index.next_due()) is None:
            return False
        with self._faults() as faults:
            self._index_voices(due["id"], self._catalogue.path_of(due["id"]))
            self._recognise(due)
        self._index.finish(due, f"{readable(os.fsdecode(due['link']))}: {faults[0]}" if faults else None)
        return True

    def withdraw(self) -> None:
        """Take the samples of undone namings out of the store."""
        statement = "SELECT * FROM namings WHERE undone_by IS NOT NULL AND samples != '[]'"
        for naming in self._namings.database.rows(statement):
            with self._faults() as faults:
                self._enroller.withdraw(naming["name"], json.loads(naming["samples"]))
            self._namings.note_samples(naming["id"], [], *faults)

    def _enrol(self, naming: Row) -> bool:
        """Add a naming's voice to the store, from a speaker who got the name. Returns False if it is too early."""
        statement = "SELECT * FROM renamings WHERE naming = ? AND state = ? ORDER BY seconds DESC LIMIT ?"
        if self._namings.database.rows(statement, [naming["id"], "waiting", 1]):
            return False
        fault = "no recording was renamed"
        for renaming in self._namings.database.rows(statement, [naming["id"], "done", _MOST_TRIES]):
            self._stop_if_busy()
            with self._faults() as faults:
                result = read_result(path := self._catalogue.path_of(renaming["result"]))
                speaker, recording = ticked_speakers(renaming, result)[0], _checked_recording(result, path)
                samples = self._enroller.add_speaker(naming["name"], result, speaker, recording)
                self._namings.note_samples(naming["id"], samples)
                return True
            fault = faults[0]
        self._namings.note_samples(naming["id"], [], fault)
        return True

    def _stop_if_busy(self, *_: object) -> None:
        if self._is_busy():
            raise BusyError

    @contextmanager
    def _faults(self) -> Iterator[list[str]]:
        """Yields a list that gets the reason if the block fails, so that one strange file holds up no other."""
        faults: list[str] = []
        try:
            yield faults
        except (BusyError, ModelError):
            raise
        except AsrunError as error:
            faults.append(self._folder.without_root(error))
        except Exception:
            _log.exception("Cannot compare voices")
            faults.append("the server's log says why")

    def _index_voices(self, result_id: str, path: Path) -> None:
        """Each voice is stored as it is made, so none is lost to `BusyError`."""
        result, embedder = read_result(path), self.embedder
        speakers = {speaker.name: speaker for speaker in result.speakers or ()}
        wanted = {
            label: sampled
            for label, sampled in sampled_speakers(result).items()
            if label in speakers and sampled.seconds >= _LEAST_SECONDS
        }
        # An edit costs no embedding. A speaker of a live result is embedded again once there is twice as much.
        for voice in self._index.voices_of(result_id):
            sampled = sampled_of(voice)
            label = speaker_of(sampled, voice["speaker"], result) or ""
            is_same = voice["fingerprint"] == result.media.fingerprint and label in wanted
            if is_same and wanted[label].seconds < 2 * sampled.seconds:
                self._index.describe(voice["id"], speakers[label])
                del wanted[label]
            else:
                self._index.remove([voice])
        if not wanted:
            return
        self._stop_if_busy()
        with reading(result, path, self._stop_if_busy) as reader:
            for label, sampled in wanted.items():
                self._stop_if_busy()
                vector = comparable(
                    *voice_in(reader.read(sampled.excerpts, sampled.channel), embedder), embedder.calibration
                )
                provenance = Provenance(result.media.fingerprint, embedder.version, sampled)
                self._index.add(result_id, speakers[label], provenance, vector, least_similarity(embedder.calibration))

    def _recognise(self, due: Row) -> None:
        """Queue the names that were given before a result arrived. In older ones, a person has to tick the speaker."""
        namings, voices = self._namings.in_force(due["arrived"]), self._index.voices_of(due["id"])
        if not namings or not any(voice["is_new"] and not voice["is_named"] for voice in voices):
            return
        if self._namings.next_to_enrol():  # The store must first have every name that was given.
            raise BusyError
        roster, vectors = Roster(self._enroller.enrolled(), self.embedder), np.array(list(map(vector_of, voices)))
        seconds = np.array([sampled_of(voice).seconds for voice in voices], np.float32)
        for row, name in roster.names(vectors, seconds).items():
            voice, naming = voices[row], namings.get(name.casefold())
            threshold = self._index.threshold(vectors[row], least_similarity(self.embedder.calibration))
            is_sure = roster.similarities(vectors, seconds)[row].max() >= threshold
            is_open = voice["is_new"] and not voice["is_named"]
            if naming and is_sure and is_open and not is_introduced_otherwise(voice["introduced_as"], name):
                self._namings.extend(naming, voice)


@contextmanager
def reading(result: Transcript, path: Path, progress: Progress = unwatched) -> Iterator[ExcerptReader]:
    """A reader of the recording of the result at `path`."""
    recording = _checked_recording(result, path)
    with ExitStack() as held:
        yield ExcerptReader(recording, audio_options_of(result), result.media, result.duration, held, progress)


def _checked_recording(result: Transcript, path: Path) -> Path:
    recording = recording_of(result, path)
    check_same_recording(result.media, recording)
    return recording
