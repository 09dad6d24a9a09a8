"""The result file: a Transcript as JSON, under Whisper's names."""

import json
import logging
from collections.abc import Iterator
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import Any

from asrun.core.corrections import Correction
from asrun.core.errors import InputError
from asrun.core.time import Span
from asrun.core.transcript import Music, Transcript, Word
from asrun.formats.clock import rounded, time_of_day
from asrun.formats.hand_edits.baseline import baseline_of, checksum, decoded, encoded
from asrun.formats.hand_edits.reader import with_hand_edits
from asrun.formats.text_file import read_text
from asrun.formats.unknown_keys import find_unknown_keys, restore_unknown_keys
from asrun.formats.validation import validated
from asrun.text.verbatim import without_overruled

FORMAT_VERSION = 1
LONGEST_SECONDS = 1000 * 3600
NOT_STORED = frozenset({"unknown_keys", "read_from"})
"""The fields of a Transcript that are not keys of its file."""

_TIMES_RULE = "times must run forwards, from 0 to 1,000 hours; correct them there"

_log = logging.getLogger(__name__)
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class NotAResultError(InputError):
    """Valid JSON of another kind."""


def to_document(transcript: Transcript) -> dict[str, Any]:
    """The result as plain dictionaries and lists."""
    transcript = without_overruled(transcript)
    stored = {key: value for key, value in vars(transcript).items() if key not in NOT_STORED}
    fields = {key: _plain(value) for key, value in stored.items() if value is not None}
    for key in ("corrections", "exports"):
        if not fields[key]:
            del fields[key]
    head: dict[str, Any] = {"format_version": FORMAT_VERSION}
    head |= {key: fields[key] for key in ("duration", "language") if key in fields}
    if transcript.segments is not None:
        head["text"] = transcript.text
        for number, (segment, entry) in enumerate(zip(transcript.segments, fields["segments"], strict=True)):
            words, text = entry.pop("words"), segment.text
            fields["segments"][number] = {"id": number, **entry, "text": text, "check": checksum(text), "words": words}
    document = head | fields
    restore_unknown_keys(document, transcript.unknown_keys)
    return document | {"baseline": encoded(baseline_of(transcript), document)}


def to_json(transcript: Transcript) -> str:
    return _laid_out(to_document(transcript), "\n") + "\n"


def _plain(value: Any) -> Any:
    """A field's value as JSON holds it: with times rounded, and without the keys that are None."""
    if type(value) is Word and value.said is None:  # Nearly all of a result, so worth a shorter way.
        start, end, probability = rounded(value.start), rounded(value.end), rounded(value.probability)
        return {"start": start, "end": end, "word": value.word, "probability": probability}
    if isinstance(value, float):
        return rounded(value)
    if value is None or isinstance(value, (str, int, dict)):
        return value
    if isinstance(value, (tuple, list)):
        return [_plain(item) for item in value]
    if not hasattr(value, "__dataclass_fields__"):
        return rounded(float(value))  # One of NumPy's numbers.
    has_title = isinstance(value, Music) or (isinstance(value, Correction) and value.kind == "title")
    kept = "title" if has_title else None
    return {key: _plain(item) for key, item in vars(value).items() if item is not None or key == kept}


def _laid_out(value: Any, newline: str) -> str:
    """A value as JSON: indented, but with each word or span on one line, for people who edit it."""
    inner = newline + "  "
    if value and isinstance(value, list):
        return f"[{inner}{f',{inner}'.join(_laid_out(item, inner) for item in value)}{newline}]"
    if (
        isinstance(value, dict)
        and (value.keys().isdisjoint(("start", "format")) or "words" in value or "format_version" in value)
        and value
    ):
        entries = (f"{_encode(key)}: {_laid_out(item, inner)}" for key, item in value.items())
        return f"{{{inner}{f',{inner}'.join(entries)}{newline}}}"
    return _encode(value)


def read_result(path: Path | str) -> Transcript:
    """A result file's transcript, with the corrections that were made to it in the page or by hand."""
    transcript, warnings = from_document(read_document(Path(path)), Path(path))
    for warning in warnings:
        _log.warning(warning)
    return replace(transcript, read_from=Path(path).absolute())


def from_document(document: dict[str, Any], path: Path) -> tuple[Transcript, list[str]]:
    """The corrected transcript of a parsed result file, and a warning for each edit that is not read."""
    return with_hand_edits(parsed(document, path), document, decoded(document.get("baseline")), str(path))


def parsed(document: dict[str, Any], path: Path) -> Transcript:
    """A result file's values as they stand, with no edit of a segment's `text` applied."""
    from pydantic import ValidationError

    for entry in _objects(document, "segments"):
        if "text" in entry and entry.get("words") is None:
            entry["words"] = []
    for entry in _objects(document, "stories"):
        if entry.get("title", "") is None:
            entry["title"] = ""
    try:
        transcript = validated(Transcript, {key: document[key] for key in document.keys() - NOT_STORED})
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]).lstrip(".")
        raise InputError(f"{path}, at {place}: {fault['msg'].lower()}; correct it there") from error
    _check_numbers(transcript, path)
    return replace(transcript, unknown_keys=tuple(find_unknown_keys(transcript, document)))


def _objects(document: dict[str, Any], key: str) -> list[dict[str, Any]]:
    entries = document.get(key)
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


def read_document(path: Path) -> dict[str, Any]:
    """A result file as plain dictionaries and lists."""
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


def _check_numbers(transcript: Transcript, path: Path) -> None:
    for place, rule in _impossible_numbers(transcript, ""):
        raise InputError(f"{path}, at {place.lstrip('.')}: {rule}")
    try:
        time_of_day(transcript.media, LONGEST_SECONDS)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{path}, at media.start_time: not a time; write it as 2026-03-01T18:00:00+01:00") from error


def _impossible_numbers(value: Any, place: str) -> Iterator[tuple[str, str]]:
    """The place in the file of each span or number that is out of range, with the rule that it breaks."""
    for span in _spans_of(value) if isinstance(value, Correction) else (value,):
        if isinstance(span, Span) and not 0 <= span.start <= span.end <= LONGEST_SECONDS:
            yield place, _TIMES_RULE
    if isinstance(value, Word):  # Nearly all of a result, so its fields are not gone through.
        if not 0 <= value.probability <= 1:
            yield f"{place}.probability", "it must be from 0 to 1; correct it there"
        if value.said:
            yield from _impossible_numbers(value.said, f"{place}.said")
    elif isinstance(value, float) and not 0 <= value <= LONGEST_SECONDS:  # Any other is seconds or a share.
        yield place, "it is negative or far too large; correct it there"
    elif isinstance(value, tuple):
        for number, item in enumerate(value):
            yield from _impossible_numbers(item, f"{place}[{number}]")
    elif is_dataclass(value):
        for name, item in vars(value).items():
            yield from _impossible_numbers(item, f"{place}.{name}")


def _spans_of(record: Correction) -> tuple[Span, Span]:
    """A record's span and its new one. A cue's missing time is its ordinary one, which is not known here."""
    times = [time for time in (record.new_start, record.new_end) if time is not None]
    return record.span, Span(times[0], times[-1]) if record.kind == "cue" and times else record.new_span
