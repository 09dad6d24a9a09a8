"""The passages of an edited file, with speakers' names told from words, and timed from the recording's start."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from statistics import median

from asrun.core.time import Span
from asrun.core.transcript import Transcript, Word
from asrun.formats.readers.block import Block
from asrun.formats.round_trip.history import Version, speaker_check, text_check
from asrun.formats.round_trip.passages import LABEL, Passage, token_lines
from asrun.formats.span_index import SpanIndex
from asrun.formats.tokens import match_key

_MOST_NAME_WORDS = 5
_TIMECODE_OFFSET = 1800.0
"""Seconds. Cues that are all later by this much count from a start timecode."""


def edited_passages(blocks: Sequence[Block], transcript: Transcript, versions: Sequence[Version]) -> list[Passage]:
    starts = {summary.check: summary.start / 1000 for version in versions for summary in version.summaries}
    passages = list(_timed([block for block in blocks if not block.heading], transcript.duration))
    shifts = [one.start - starts[check] for one in passages if (check := text_check(one.tokens)) in starts]
    if shifts and (shift := median(shifts)) >= _TIMECODE_OFFSET:
        passages = [replace(one, start=max(one.start - shift, 0), end=max(one.end - shift, 0)) for one in passages]
    labels, is_document = _Labels(transcript, versions), blocks[0].end is None
    return [
        one if (is_document and one.speakers) or text_check(one.tokens) in starts else labels.read(one)
        for one in passages
    ]


def _timed(blocks: Sequence[Block], duration: float) -> Iterator[Passage]:
    """The blocks as passages. A paragraph lasts until the next time, and one without a time shares the last."""
    ends, following = [], duration
    for block in reversed(blocks):
        ends.append(following)
        following = following if block.start is None else block.start
    start = 0.0
    for block, latest in zip(blocks, reversed(ends), strict=True):
        start = start if block.start is None else block.start
        end = max(latest, start) + 1 if block.end is None else block.end
        yield Passage(start, end, block.text, {0: block.speaker} if block.speaker else {}, channel=block.channel)


class _Labels:
    """Tells speakers' names from words that are said before a colon."""

    def __init__(self, transcript: Transcript, versions: Sequence[Version]) -> None:
        self._sentences = SpanIndex(transcript.segments or ())
        self._names = {speaker_check(name) for name in {one.speaker for one in self._sentences} if name}
        self._names.update(summary.speaker for version in versions for summary in version.summaries)

    def read(self, passage: Passage) -> Passage:
        """The passage with the names that open its lines moved out of its text."""
        kept, speakers, rest = "", {}, passage.text
        while rest:
            label = LABEL.match(rest)
            if label and self._is_name(label[1], passage):
                speakers[sum(map(len, token_lines(kept)))] = " ".join(label[1].split())
                rest = rest[label.end() :]
            line, _, rest = rest.partition("\n")
            kept += f"{line}\n"
        # WebVTT may name a speaker twice, and only one of the two may have been changed.
        voices = {token: name for token, name in passage.speakers.items() if speaker_check(name) not in self._names}
        return replace(passage, text=kept.strip(), speakers=passage.speakers | speakers | voices)

    def _is_name(self, label: str, place: Span) -> bool:
        """Whether the words before a colon are a speaker's name, and not something that was said."""
        if speaker_check(label) in self._names:
            return True
        words = label.split()
        is_capitalised = not (words[0][0].islower() or words[-1][0].islower()) and label[0].isalpha()
        if not is_capitalised or len(words) > _MOST_NAME_WORDS or "\n" in label or set(label) & set("!?,"):
            return False
        said = [word for one in self._sentences.touching(place.padded(1)) for word in one.words]
        near = [word for word in said if word.overlap(place.padded(0.3))]
        # Where the transcript has a colon too, these are its words, perhaps respelt.
        has_colon = any(word.word.endswith(":") for word in near[: len(words) + 1])
        return not (has_colon or any(_spells(near[first:], label) for first in range(2)))


def _spells(words: Sequence[Word], text: str) -> bool:
    """Whether the first words are those of the text."""
    return match_key(text) in accumulate(word.letters for word in words)
