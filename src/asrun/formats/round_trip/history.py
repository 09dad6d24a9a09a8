"""Every version of an exported file, as times and short checksums, to compare an edited copy with.

It holds no words, so that those which were deleted are not kept.
"""

import zlib
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from asrun.formats.clock import milliseconds
from asrun.formats.context import ExportContext
from asrun.formats.packing import packed, unpacked
from asrun.formats.readers.block import tidy
from asrun.formats.round_trip.passages import Passage, name_key, rendered_headings, rendered_passages

_MOST_VERSIONS = 200


class Summary(NamedTuple):
    """What is kept of one cue or paragraph."""

    start: int
    """Milliseconds."""
    length: int
    check: int
    speaker: int
    """The checksum of its speaker's name."""
    lines: tuple[int, ...]
    """The count of tokens in each line."""

    @classmethod
    def of(cls, passage: Passage) -> "Summary":
        start, speaker = milliseconds(passage.start), speaker_check(passage.speakers.get(0, ""))
        lines = tuple(map(len, passage.lines))
        return cls(start, milliseconds(passage.end) - start, text_check(passage.tokens), speaker, lines)


class Version(NamedTuple):
    """What is kept of a file as it was once written or taken back."""

    summaries: tuple[Summary, ...]
    corrections: int
    """How many corrections the result had. Those that follow were made since."""
    titles: tuple[int, ...] = ()
    """The checksums of the headings of a document."""

    @classmethod
    def rendered(cls, context: ExportContext, format_name: str) -> "Version":
        """The version of a file that has just been rendered from this context."""
        count, headings = len(context.transcript.corrections), rendered_headings(context, format_name)
        return cls.of(rendered_passages(context, format_name), count, headings)

    @classmethod
    def of(cls, passages: Iterable[Passage], corrections: int, titles: Iterable[str] = ()) -> "Version":
        return cls(
            tuple(Summary.of(passage) for passage in passages if passage.tokens),
            corrections,
            tuple(map(title_check, titles)),
        )


def text_check(tokens: Iterable[str]) -> int:
    return zlib.crc32(" ".join(map(str.strip, tokens)).encode(errors="replace")) & 0xFFFFFF


def title_check(title: str) -> int:
    return text_check(tidy(title).split())


def speaker_check(name: str) -> int:
    return zlib.crc32(name_key(name).encode(errors="replace")) & 0xFFFF


def with_version(history: str | None, version: Version) -> str:
    """A history with one more version, unless that is its last already. The first is never dropped."""
    versions = versions_in(history)
    if history and versions and versions[-1]._replace(corrections=version.corrections) == version:
        return history
    return _encoded([*versions[:1], *versions[1:][2 - _MOST_VERSIONS :], version])


def versions_in(history: str | None) -> list[Version]:
    """The versions, oldest first. None of a damaged history."""
    try:
        columns, lists = unpacked(history)
        summaries = [
            Summary(int(start), int(length), int(check), int(speaker), tuple(map(int, lines)))
            for start, length, check, speaker, lines in zip(accumulate(columns[0]), *columns[1:], strict=True)
        ]
        return [
            Version(tuple(summaries[n] for n in accumulate(steps)), int(count), tuple(map(int, titles)))
            for steps, count, titles in lists
        ]
    except (LookupError, TypeError, ValueError):
        return []


def _encoded(versions: Sequence[Version]) -> str:
    """The versions as a history. Each summary is stored once, so a version costs little more than its changes."""
    summaries = sorted({summary for version in versions for summary in version.summaries})
    numbers = {summary: number for number, summary in enumerate(summaries)}
    columns = [
        _steps(summary.start for summary in summaries),
        *([summary[n] for summary in summaries] for n in range(1, 5)),
    ]
    lists = [(_steps(numbers[summary] for summary in version.summaries), *version[1:]) for version in versions]
    return packed([columns, lists])


def _steps(values: Iterable[int]) -> list[int]:
    return [later - earlier for earlier, later in pairwise([0, *values])]
