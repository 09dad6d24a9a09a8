"""The loaded models, and transcribing one upload with them."""

import io
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from asrun.audio.recording import open_recording
from asrun.core.audio import Audio
from asrun.core.errors import InputError, OptionError
from asrun.core.private_cache import temporary_folder
from asrun.core.progress import Activity, Progress, unwatched
from asrun.core.transcript import Transcript
from asrun.formats.clock import clock
from asrun.models.catalogue import RECOGNISERS
from asrun.pipeline.engines import engine_for
from asrun.pipeline.partial_text import TextHook
from asrun.pipeline.transcriber import Transcriber
from asrun.recognition.languages import NAMES
from asrun.recognition.vocabulary_file import as_text, read_entries
from asrun.server.errors import ApiError
from asrun.server.request import TranscriptionRequest
from asrun.server.upload import Upload
from asrun.speakers.store import VoiceStore

DEFAULT_NAMES = (
    "asrun",
    "whisper-1",
    "gpt-transcribe",
    "gpt-4o-transcribe",
    "gpt-4o-mini-transcribe",
    "gpt-4o-transcribe-diarize",
)
"""Aliases of the server's default model, so that software written for OpenAI works unchanged."""
REFERENCE_SECONDS = (1.5, 60.0)

_log = logging.getLogger(__name__)


class Service:
    """Transcribes uploads with one shared set of models."""

    def __init__(self, transcriber: Transcriber, max_hours: float, naming: dict[str, Any] | None = None) -> None:
        """`transcriber` should have downloads turned off. `naming` has the options that read times in files' names."""
        self.transcriber, self._max_hours, self._naming = transcriber, max_hours, naming or {}

    @property
    def model_dir(self) -> Path | None:
        return self.transcriber.options.recognition.model_dir

    @property
    def models(self) -> dict[str, str | None]:
        stored = filter(self.transcriber.networks.has, RECOGNISERS)
        return dict.fromkeys(DEFAULT_NAMES) | {model.name: model.name for model in stored}

    @property
    def languages(self) -> dict[str, bool]:
        """For each language's code, whether it can be transcribed with no download."""
        options, stored = self.transcriber.options.recognition, cache(self.transcriber.networks.has)

        def is_available(code: str) -> bool:
            try:
                model = engine_for(chosen := replace(options, language=code)).model(chosen)
            except OptionError:
                return False
            return isinstance(model, Path) or stored(model)

        return {code: is_available(code) for code in NAMES}

    def transcriber_for(self, language: str | None, progress: Progress) -> Transcriber:
        """The transcriber for a job of the workspace."""
        chosen: dict[str, Any] = self._naming | {"language": language}
        chosen = {name: value for name, value in chosen.items() if value is not None}
        return self.transcriber.with_options(progress=self._bounded(progress), **chosen)

    def _bounded(self, progress: Progress) -> Progress:
        too_long = ApiError(f"the file lasts over {self._max_hours:g} hours; send it in parts", "file", status=413)
        return _with_duration_limit(progress, self._max_hours * 3600, too_long)

    def transcribe(
        self, upload: Upload, request: TranscriptionRequest, progress: Progress, on_text: TextHook | None = None
    ) -> Transcript:
        began = time.perf_counter()
        with self._overrides(request) as overrides:
            bounded = self._bounded(progress)
            result = self.transcriber.with_options(progress=bounded, **overrides).transcribe(upload.file, on_text)
        _log.info("Transcribed %s in %.1f s.", clock(result.duration), time.perf_counter() - began)
        return result

    @contextmanager
    def _overrides(self, request: TranscriptionRequest) -> Iterator[dict[str, Any]]:
        """The request's own options. Terms and voices go in temporary files, which the pipeline reads."""
        overrides: dict[str, Any] = {"model": request.model, "language": request.language, "channel": request.channel}
        with temporary_folder() as name:
            if request.terms:
                own = self.transcriber.options.recognition.vocabulary
                overrides["vocabulary"] = Path(name, "keywords.txt")
                overrides["vocabulary"].write_text(
                    as_text([*(read_entries(own) if own else ()), *request.terms]), "utf-8"
                )
            if request.known_speakers:
                overrides |= {"voices": Path(name, "voices"), "diarizer": "neural"}
            elif request.format == "diarized_json" and self.transcriber.options.diarization.diarizer == "none":
                overrides["diarizer"] = "neural"
            for speaker, sound in request.known_speakers:
                VoiceStore(overrides["voices"]).add(speaker, _reference(speaker, sound))
            yield {option: value for option, value in overrides.items() if value is not None}


def _with_duration_limit(progress: Progress, seconds: float, error: ApiError) -> Progress:
    """A progress callback that raises `error` once more than `seconds` of audio are decoded."""

    def report(task: Activity, done: float, total: float | None, /) -> None:
        if task == Activity.DECODING and done > seconds:
            raise error
        progress(task, done, total)

    return report


def _reference(speaker: str, sound: bytes) -> Audio:
    def invalid(fault: str) -> ApiError:
        remedy = "send 2 to 10 s of their voice alone"
        return ApiError(f"the reference for {speaker} {fault}; {remedy}", "known_speaker_references")

    shortest, longest = REFERENCE_SECONDS
    bounded = _with_duration_limit(unwatched, longest, invalid(f"lasts over {longest:g} s"))
    try:
        with open_recording(io.BytesIO(sound), progress=bounded) as recording:
            if recording.duration < shortest:
                raise invalid(f"lasts only {recording.duration:.1f} s")
            return recording.feeds[0].read(recording.feeds[0].span)
    except InputError as error:
        raise invalid("is not audio") from error
