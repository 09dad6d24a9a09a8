"""A transcript in each of OpenAI's response formats, and as the end of its stream."""

import json
import math
import zlib
from collections.abc import Iterator
from itertools import accumulate, count, product
from statistics import fmean
from string import ascii_uppercase
from typing import Any

from starlette.responses import JSONResponse, PlainTextResponse, Response

from asrun.core.transcript import Transcript, Utterance, Word
from asrun.formats.clock import rounded
from asrun.formats.options import ExportOptions
from asrun.formats.writing import render
from asrun.recognition.languages import NAMES, spoken
from asrun.server.order import Order

Document = dict[str, Any]

_SUBTITLE_TYPES = {"srt": "text/plain", "vtt": "text/vtt"}
_LEAST_PROBABILITY = 1e-6


def answer(transcript: Transcript, order: Order, export: ExportOptions) -> Response:
    missed = sum(span.duration for span in transcript.untranscribed or ())
    headers = {"x-asrun-untranscribed-seconds": f"{missed:.1f}"} if missed else {}
    if order.format == "text":
        return PlainTextResponse(f"{transcript.text}\n", headers=headers)
    if order.format in _SUBTITLE_TYPES:
        return Response(render(transcript, order.format, export), 200, headers, _SUBTITLE_TYPES[order.format])
    document = _plain(transcript, order)
    if order.format != "json":
        document |= {"task": "transcribe", "duration": rounded(transcript.duration)}
        document |= _verbose(transcript, order) if order.format == "verbose_json" else {"segments": _turns(transcript)}
    return JSONResponse(
        document | {"usage": {"type": "duration", "seconds": math.ceil(transcript.duration)}}, 200, headers
    )


def event(document: Document) -> str:
    """One server-sent event."""
    return f"data: {json.dumps(document)}\n\n"


def delta(text: str) -> Document:
    return {"type": "transcript.text.delta", "delta": text}


def closing_events(transcript: Transcript, order: Order, told: int) -> str:
    """What follows the `told` characters that went out while the work ran."""
    words = transcript.words
    starts = accumulate((len(word.word) for word in words), initial=0)
    rest = "".join(word.word for word, start in zip(words, starts, strict=False) if start >= told)
    documents = [delta(rest if told else rest.lstrip())] if rest else []
    if order.format == "diarized_json":
        documents += _turns(transcript)
    documents.append({"type": "transcript.text.done", **_plain(transcript, order)})
    return "".join(map(event, documents)) + "data: [DONE]\n\n"


def _plain(transcript: Transcript, order: Order) -> Document:
    codes = dict.fromkeys(filter(None, [transcript.language, *(one.language for one in transcript.segments or ())]))
    document: Document = {"text": transcript.text, "languages": [{"code": code} for code in codes]}
    if order.logprobs:
        document["logprobs"] = [
            {"token": word.word, "bytes": list(word.word.encode()), "logprob": _logprob(word)}
            for word in transcript.words
        ]
    return document | ({"notes": transcript.notes} if transcript.notes else {})


def _verbose(transcript: Transcript, order: Order) -> Document:
    document: Document = {"language": NAMES.get(spoken(transcript.language or ""), "unknown").lower()}
    if "segment" in order.granularities:
        document["segments"] = [_segment(number, one) for number, one in enumerate(transcript.segments or ())]
    if "word" in order.granularities:
        document["words"] = [{"word": word.word.strip(), **_times(word)} for word in transcript.words]
    return document


def _segment(number: int, utterance: Utterance) -> Document:
    """Clients require all ten of Whisper's fields. The four that only its decoder has are zero or empty."""
    text = "".join(word.word for word in utterance.words)
    return {
        "id": number,
        **_times(utterance),
        "text": text,
        "avg_logprob": round(fmean(map(_logprob, utterance.words)), 4),
        "compression_ratio": round(len(text.encode()) / len(zlib.compress(text.encode())), 4),
        **{"seek": 0, "tokens": [], "temperature": 0.0, "no_speech_prob": 0.0},
    }


def _turns(transcript: Transcript) -> list[Document]:
    segments = transcript.segments or ()
    speakers = dict.fromkeys(one.speaker or "SPEAKER_" for one in segments)
    letters = (label for label in _letters() if label not in speakers)
    labels = {name: next(letters) if name.startswith("SPEAKER_") else name for name in speakers}
    return [
        {
            "type": "transcript.text.segment",
            "id": f"seg_{number}",
            **_times(one),
            "text": one.text,
            "speaker": labels[one.speaker or "SPEAKER_"],
        }
        for number, one in enumerate(segments)
    ]


def _letters() -> Iterator[str]:
    """A to Z, then AA and on."""
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def _times(span: Word | Utterance) -> Document:
    return {"start": rounded(span.start), "end": rounded(span.end)}


def _logprob(word: Word) -> float:
    return round(math.log(max(word.probability, _LEAST_PROBABILITY)), 4)
