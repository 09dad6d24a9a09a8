"""A summary of a result as asrun wrote it, against which hand edits show. It holds no words, only their checksums."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from asrun.core.time import Span
from asrun.core.transcript import Music, Story, Transcript, Utterance
from asrun.formats.clock import milliseconds, rounded
from asrun.formats.corrections.stories import quoting_stories
from asrun.formats.packing import packed, unpacked
from asrun.formats.validation import validated


class Sentence(NamedTuple):
    """What a baseline keeps of one segment."""

    start: float
    end: float
    channel: int | None
    speaker: str | None
    check: str | None
    """The checksum of its text."""
    timing: str
    """The checksum of its words' times."""


class Title(NamedTuple):
    """What a baseline keeps of one story or piece of music."""

    of: str
    start: float
    end: float
    check: str
    is_quotation: bool


@dataclass(frozen=True)
class Baseline:
    sentences: list[Sentence]
    talk_times: dict[str, float]
    titles: list[Title]
    checks: dict[str, str] = field(default_factory=dict)
    """The checksums of the parts whose edits do not become corrections, and under "file" that of the whole."""


def checksum(text: str) -> str:
    """The CRC-32 of a text. Written beside a segment's text, it later tells which of text and words was changed."""
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def sentence_of(segment: Utterance, check: str | None) -> Sentence:
    start, end = rounded(segment.start), rounded(segment.end)
    return Sentence(start, end, segment.channel, segment.speaker, check, _times_check(segment.words))


def baseline_of(transcript: Transcript) -> Baseline:
    quoting = quoting_stories(transcript)
    titled: list[tuple[str, Story | Music]] = [
        *(("story", one) for one in transcript.stories or ()),
        *(("music", one) for one in transcript.music or ()),
    ]
    return Baseline(
        [sentence_of(segment, checksum(segment.text)) for segment in transcript.segments or ()],
        {speaker.name: rounded(speaker.talk_time) for speaker in transcript.speakers or ()},
        [
            Title(
                of, rounded(one.start), rounded(one.end), checksum(one.title or ""), Span(one.start, one.end) in quoting
            )
            for of, one in titled
        ],
        part_checks(transcript) | {"text": checksum(transcript.text)},
    )


def part_checks(transcript: Transcript) -> dict[str, str]:
    """A checksum for each part of a result whose edits do not become corrections."""
    checks = {name: _times_check(getattr(transcript, name) or ()) for name in ("speech", "music", "stories")}
    turns = transcript.turns or ()
    typed = [(r.id, r.text, r.speaker, r.name, r.title) for r in transcript.corrections if not r.pending]
    return checks | {
        "turns": checksum(_times_check(turns) + "\n".join(turn.speaker for turn in turns)),
        "corrections": checksum(json.dumps(typed)),
    }


def encoded(baseline: Baseline, document: dict[str, Any]) -> str:
    """The value of a document's `baseline` key."""
    checks = baseline.checks | {"file": _file_check(document)}
    return packed([baseline.sentences, baseline.talk_times, baseline.titles, checks])


def decoded(text: Any) -> Baseline | None:
    """The baseline that was encoded. None if it is damaged, or missing as in a result of 0.2.0."""
    try:
        return validated(Baseline, dict(zip(Baseline.__dataclass_fields__, unpacked(text), strict=False)))
    except (TypeError, ValueError):
        return None


def is_unedited(document: dict[str, Any]) -> bool:
    """Whether a result file holds just the values that asrun wrote."""
    baseline = decoded(document.get("baseline"))
    return baseline is not None and baseline.checks.get("file") == _file_check(document)


def _file_check(document: dict[str, Any]) -> str:
    text = json.dumps({key: value for key, value in document.items() if key != "baseline"})
    return checksum(text.replace(".0,", ",").replace(".0}", "}"))  # 2.0 and 2 are one number.


def _times_check(spans: Iterable[Span]) -> str:
    return checksum(str([(milliseconds(span.start), milliseconds(span.end)) for span in spans]))
