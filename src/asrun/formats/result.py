"""The result file: a Transcript as JSON, under Whisper's names."""

import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from asrun.core.errors import InputError
from asrun.core.time import Span
from asrun.core.transcript import Music, Transcript, Utterance
from asrun.formats.clock import rounded, time_of_day
from asrun.formats.edits import checksum, retimed
from asrun.formats.text_file import read_text

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FORMAT_VERSION = 1
LONGEST_SECONDS = 1000 * 3600

_log = logging.getLogger(__name__)
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class NotAResultError(InputError):
    """Valid JSON of another kind."""


def to_document(transcript: Transcript) -> dict[str, Any]:
    """The result as plain dictionaries and lists."""
    fields: dict[str, Any] = _plain(transcript)
    head: dict[str, Any] = {"format_version": FORMAT_VERSION}
    head |= {key: fields[key] for key in ("duration", "language") if key in fields}
    if transcript.segments is not None:
        head["text"] = transcript.text
        for number, (segment, entry) in enumerate(zip(transcript.segments, fields["segments"], strict=True)):
            words, text = entry.pop("words"), segment.text
            fields["segments"][number] = {"id": number, **entry, "text": text, "check": checksum(text), "words": words}
    return head | fields


def to_json(transcript: Transcript) -> str:
    return _laid_out(to_document(transcript), "\n") + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return rounded(value)
    if value is None or isinstance(value, (str, int, dict)):
        return value
    if isinstance(value, (tuple, list)):
        return [_plain(item) for item in value]
    if not hasattr(value, "__dataclass_fields__"):
        return rounded(float(value))  # One of NumPy's numbers.
    kept = "title" if isinstance(value, Music) else None
    return {key: _plain(item) for key, item in vars(value).items() if item is not None or key == kept}


def _laid_out(value: Any, newline: str) -> str:
    """Indented, but with each word or span on one line, for people who edit it."""
    inner = newline + "  "
    if value and isinstance(value, list):
        return f"[{inner}{f',{inner}'.join(_laid_out(item, inner) for item in value)}{newline}]"
    if isinstance(value, dict) and ("start" not in value or "words" in value) and value:
        entries = (f"{_encode(key)}: {_laid_out(item, inner)}" for key, item in value.items())
        return f"{{{inner}{f',{inner}'.join(entries)}{newline}}}"
    return _encode(value)


@cache
def adapter() -> "TypeAdapter[Transcript]":
    from pydantic import TypeAdapter

    return TypeAdapter(Transcript)


def read_result(path: Path) -> Transcript:
    """Read a result, with the corrections that were made to it by hand."""
    from pydantic import ValidationError

    document = _read_document(path)
    entries = document["segments"] if isinstance(document.get("segments"), list) else []
    for entry in entries:
        if isinstance(entry, dict) and "text" in entry:
            entry.setdefault("words", [])
    try:
        transcript = adapter().validate_python(document)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]).lstrip(".")
        raise InputError(f"{path}, at {place}: {fault['msg'].lower()}; correct it there") from error
    _check_times(transcript, path)
    if transcript.segments is None:
        return transcript
    pairs = enumerate(zip(transcript.segments, entries, strict=True))
    segments = tuple(_corrected(segment, entry, f"{path}, at segments[{n}]") for n, (segment, entry) in pairs)
    if segments == transcript.segments and _only_whole_text_differs(transcript, document):
        _log.warning(f"{path}: the top-level text differs from the segments and is not read; correct the segments")
    return replace(transcript, segments=segments)


def _read_document(path: Path) -> dict[str, Any]:
    from pydantic_core import from_json

    try:
        document = from_json(read_text(path), allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}; correct it there") from error
    if not isinstance(document, dict) or "format_version" not in document:
        raise NotAResultError(f"{path} has no format_version, so it is not a result; give the JSON that asrun wrote")
    if str(document["format_version"]) != str(FORMAT_VERSION):
        raise InputError(
            f"{path} has format_version {document['format_version']!r}, and this asrun reads {FORMAT_VERSION};"
            " upgrade asrun"
        )
    return document


def _check_times(transcript: Transcript, path: Path) -> None:
    if place := next(_impossible_times(transcript), None):
        raise InputError(f"{path}, at {place}: times must run forwards, from 0 to 1,000 hours; correct them there")
    try:
        time_of_day(transcript.media, LONGEST_SECONDS)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{path}, at media.start_time: not a time; write it as 2026-03-01T18:00:00+01:00") from error


def _impossible_times(transcript: Transcript) -> Iterator[str]:
    def faults(items: tuple[Any, ...], name: str) -> Iterator[str]:
        for number, item in enumerate(items):
            if isinstance(item, Span) and not 0 <= item.start <= item.end <= LONGEST_SECONDS:
                yield f"{name}[{number}]"
            if isinstance(item, Utterance):
                yield from faults(item.words, f"{name}[{number}].words")

    if not 0 <= transcript.duration <= LONGEST_SECONDS:
        yield "duration"
    for name, value in vars(transcript).items():
        if isinstance(value, tuple):
            yield from faults(value, name)


def _corrected(segment: Utterance, entry: dict[str, Any], place: str) -> Utterance:
    spoken = segment.text
    text = entry.get("text", spoken)
    if not isinstance(text, str):
        raise InputError(f"{place}.text: input should be a valid string; correct it there")
    if text.strip() == spoken or (segment.words and checksum(text) == entry.get("check")):
        return segment
    if segment.words and checksum(spoken) != entry.get("check") and _letters(text) != _letters(spoken):
        raise InputError(f"{place}: its text and its words differ; make them agree, or delete the one that is wrong")
    return replace(segment, words=retimed(text.strip(), segment.words, segment))


def _only_whole_text_differs(transcript: Transcript, document: dict[str, Any]) -> bool:
    written = "".join(entry.get("text", "") for entry in document["segments"])
    return "text" in document and _letters(str(document["text"])) not in (_letters(written), _letters(transcript.text))


def _letters(text: str) -> str:
    return "".join(text.split())
