"""A transcript in each of OpenAI's response formats, and as the final events of a stream."""

import json
import math
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, product
from statistics import fmean
from string import ascii_uppercase
from typing import Any

from starlette.responses import JSONResponse, PlainTextResponse, Response

from asrun.core.transcript import Speaker, Transcript, Utterance, Word
from asrun.formats.clock import rounded
from asrun.formats.context import ExportContext
from asrun.formats.options import ExportOptions
from asrun.formats.rendering import contexts_for, render
from asrun.recognition.languages import NAMES, spoken
from asrun.server.deltas import remainder
from asrun.server.errors import ApiError
from asrun.server.request import TranscriptionRequest

JsonObject = dict[str, Any]

_SUBTITLE_TYPES = {"srt": "text/plain", "vtt": "text/vtt"}
_LEAST_PROBABILITY = 1e-6


def response_for(transcript: Transcript, request: TranscriptionRequest, export: ExportOptions) -> Response:
    """The transcript in the request's response format."""
    transcript = _by_programme(transcript)
    missed = sum(span.duration for span in transcript.untranscribed or ())
    headers = {"x-asrun-untranscribed-seconds": f"{missed:.1f}"} if missed else {}
    if request.format == "text":
        return PlainTextResponse(f"{transcript.text}\n", headers=headers)
    if request.format in _SUBTITLE_TYPES:
        return Response(_subtitles(transcript, request.format, export), 200, headers, _SUBTITLE_TYPES[request.format])
    document = _plain(transcript, request)
    if request.format != "json":
        document |= {"task": "transcribe", "duration": rounded(transcript.duration)}
        document |= (
            _verbose(transcript, request) if request.format == "verbose_json" else {"segments": _turns(transcript)}
        )
    return JSONResponse(
        document | {"usage": {"type": "duration", "seconds": math.ceil(transcript.duration)}}, 200, headers
    )


def event(document: JsonObject) -> str:
    """One server-sent event. Some clients know its type only from the `event:` line, and others only from the data."""
    name = "error" if "error" in document else document.get("type")
    return (f"event: {name}\n" if name else "") + f"data: {json.dumps(document)}\n\n"


def delta(text: str) -> JsonObject:
    return {"type": "transcript.text.delta", "delta": text}


def closing_events(transcript: Transcript, request: TranscriptionRequest, sent: str) -> str:
    """The stream's final events, which follow the text that was `sent` while the job ran."""
    transcript = _by_programme(transcript)
    documents = [delta(rest)] if (rest := remainder(sent, transcript.text)) else []
    done = {"type": "transcript.text.done", **_plain(transcript, request)}
    if request.format == "diarized_json":
        documents += _turns(transcript)
    else:
        done["segments"] = _segments(transcript)  # Subtitle Edit takes its times from these.
    return "".join(map(event, [*documents, done])) + "data: [DONE]\n\n"


def _by_programme(transcript: Transcript) -> Transcript:
    """The transcript with its segments grouped by channel, so that unrelated programmes do not interleave."""
    return replace(transcript, segments=tuple(sorted(transcript.segments or (), key=lambda one: one.channel or 0)))


def _subtitles(transcript: Transcript, format_name: str, export: ExportOptions) -> bytes:
    if len(contexts_for(ExportContext(transcript, "transcript", export), format_name)) > 1:
        channels = dict.fromkeys(f"channel={one.channel or 1}" for one in transcript.segments or ())
        raise ApiError(
            f"the file holds {len(channels)} programmes, which cannot share one {format_name} file; "
            f"send {' or '.join(channels)}, or set response_format to verbose_json to get all",
            "channel",
            code="several_programmes",
        )
    return render(transcript, format_name, export)


def _plain(transcript: Transcript, request: TranscriptionRequest) -> JsonObject:
    codes = dict.fromkeys(filter(None, [transcript.language, *(one.language for one in transcript.segments or ())]))
    document: JsonObject = {"text": transcript.text, "languages": [{"code": code} for code in codes]}
    if request.logprobs:
        document["logprobs"] = [
            {"token": word.word, "bytes": list(word.word.encode()), "logprob": _logprob(word)}
            for word in transcript.words
        ]
    return document | ({"notes": transcript.notes} if transcript.notes else {})


def _verbose(transcript: Transcript, request: TranscriptionRequest) -> JsonObject:
    document: JsonObject = {"language": NAMES.get(spoken(transcript.language or ""), "unknown").lower()}
    if "segment" in request.granularities:
        document["segments"] = _segments(transcript)
    if "word" in request.granularities:
        document["words"] = [
            {"word": word.word.strip(), **_times(word), **_channel(one)}
            for one in transcript.segments or ()
            for word in one.words
        ]
    return document


def _segments(transcript: Transcript) -> list[JsonObject]:
    return [_segment(number, one) for number, one in enumerate(transcript.segments or ())]


def _segment(number: int, utterance: Utterance) -> JsonObject:
    """A segment with all ten of Whisper's fields, which clients require. Its decoder's four are zero or empty."""
    text = "".join(word.word for word in utterance.words)
    return {
        "id": number,
        **_times(utterance),
        **_channel(utterance),
        "text": text,
        "avg_logprob": round(fmean(map(_logprob, utterance.words)), 4),
        "compression_ratio": round(len(text.encode()) / len(zlib.compress(text.encode())), 4),
        **{"seek": 0, "tokens": [], "temperature": 0.0, "no_speech_prob": 0.0},
    }


def _turns(transcript: Transcript) -> list[JsonObject]:
    segments, labels = transcript.segments or (), _speaker_labels(transcript)
    return [
        {
            "type": "transcript.text.segment",
            "id": f"seg_{number}",
            **_times(one),
            **_channel(one),
            "text": one.text,
            "speaker": labels[one.speaker],
        }
        for number, one in enumerate(segments)
    ]


def _speaker_labels(transcript: Transcript) -> dict[str | None, str]:
    """Each speaker's name or, for one who has none, a letter, as in OpenAI's responses."""
    known = {speaker.name: speaker for speaker in transcript.speakers or ()}
    speakers = dict.fromkeys(one.speaker for one in transcript.segments or ())
    names = {speaker for speaker in speakers if speaker and known.get(speaker, Speaker(speaker, 0)).is_named}
    letters = (letter for letter in _letters() if letter not in names)
    return {speaker: speaker if speaker in names else next(letters) for speaker in speakers}


def _letters() -> Iterator[str]:
    """A to Z, then AA and on."""
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def _times(span: Word | Utterance) -> JsonObject:
    return {"start": rounded(span.start), "end": rounded(span.end)}


def _channel(utterance: Utterance) -> JsonObject:
    return {"channel": utterance.channel} if utterance.channel else {}


def _logprob(word: Word) -> float:
    return round(math.log(max(word.probability, _LEAST_PROBABILITY)), 4)
