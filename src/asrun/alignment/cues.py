"""Cue records, by which aligned subtitles keep their own text, cues and line breaks."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from asrun.alignment.script import Script
from asrun.core.corrections import Correction
from asrun.core.script import CUE_ID_PREFIX
from asrun.core.spans import extent
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript, Utterance, Word
from asrun.formats.clock import rounded
from asrun.formats.span_index import SpanIndex

_NEIGHBOURS = 5
"""How many spoken cues on each side show how far a cue has moved."""
_RATE_STRIDE, _RATES = 8, (0.75, 1.35)
"""The rate is measured across this many cues. The bounds hold any mix-up of 23.976, 25 and 30 frames a second."""
_LONGEST_LEAD = 3.0
"""Seconds of speech that a shortened cue may leave out at its start."""


@dataclass(frozen=True)
class Cue(Span):
    """A cue's true time. An edge that is not fixed is timed as any cue's is, by its words."""

    fixed_start: bool = False
    fixed_end: bool = False


class _TimeMap:
    """From the subtitles' times to the recording's: one rate, and an offset that may jump."""

    def __init__(self, script: Script, spoken: Mapping[int, Span]) -> None:
        self._written = [Span(block.start or 0.0, block.end or 0.0) for block in script.blocks]
        self._spoken, self._known = spoken, sorted(spoken)
        slopes = [
            (spoken[last].start - spoken[first].start) / seconds
            for first, last in zip(self._known, self._known[min(_RATE_STRIDE, len(spoken) // 2) :], strict=False)
            if (seconds := self._written[last].start - self._written[first].start) > 0
        ]
        self._rate = median([slope for slope in slopes if _RATES[0] <= slope <= _RATES[1]] or [1.0])

    def neighbours(self, number: int) -> tuple[list[int], list[int]]:
        """The spoken cues before a cue and those after it, nearest first."""
        first, stop = bisect_left(self._known, number), bisect_left(self._known, number + 1)
        return self._known[max(first - _NEIGHBOURS, 0) : first][::-1], self._known[stop : stop + _NEIGHBOURS]

    def estimates(self, number: int) -> Iterator[Span]:
        """Where a cue lies if it moved as those on one side of it did, and then the other. A cut may part the two."""
        cue, sides = self._written[number], filter(None, self.neighbours(number))
        for side in sorted(sides, key=lambda side: abs(self._written[side[0]].middle - cue.middle)):
            offsets = [self._spoken[other].start - self._rate * self._written[other].start for other in side]
            offset = median(one for one in offsets if abs(one - offsets[0]) <= _LONGEST_LEAD)
            yield Span(self._rate * cue.start, self._rate * cue.end).shifted(offset)


def timed_cues(
    script: Script, words: Mapping[int, Word], recognised: Sequence[Utterance], duration: float
) -> dict[int, Cue]:
    """The times of the cues, by index.

    A cue without spoken words, such as a sound, a lyric or a translation, moves as its neighbours did. It is left out
    if there is no room for it there, as when its part of the programme was cut.
    """
    spoken = _spoken(script, words)
    clock, said = _TimeMap(script, spoken), SpanIndex(word for sentence in recognised for word in sentence.words)
    taken, cues, earliest = Timeline(spoken.values()), dict[int, Cue](), 0.0
    for number in range(len(script.blocks)):
        if span := spoken.get(number):
            # A shortened cue starts with the speech that it stands for, and not with the first word that it keeps.
            lead = Span(min(max(earliest, span.start - _LONGEST_LEAD), span.start), span.start)
            starts = [
                span.start,
                *(w.start for w in said.centred_in(lead) if not taken.within(Span(w.start, lead.end))),
            ]
            expected = next(clock.estimates(number), span).start
            start = max(min(starts, key=lambda time: abs(time - expected)), lead.start)
            cues[number] = Cue(start, span.end, fixed_start=start < span.start)
        else:
            after = clock.neighbours(number)[1]
            room = Span(earliest, max(earliest, spoken[after[0]].start if after else duration))
            fitting = (one for one in clock.estimates(number) if 0 < one.duration <= 2 * room.overlap(one))
            if (span := next(fitting, None)) is None:
                continue
            cues[number] = Cue(max(span.start, room.start), min(span.end, room.end), True, True)
        earliest = cues[number].end
    return cues


def _spoken(script: Script, words: Mapping[int, Word]) -> dict[int, Span]:
    """Where the words of each cue lie, or most of them."""
    runs: dict[int, list[list[Word]]] = defaultdict(list)
    previous = None
    for index, word in words.items():
        if (block := script.phrases[script.phrase_of[index]].block) != previous:
            runs[block].append([])
        runs[block][-1].append(word)
        previous = block
    return {block: extent(max(own, key=len)) for block, own in runs.items()}


def cue_records(
    script: Script, cues: Mapping[int, Cue], result: Transcript, channel: int | None
) -> Iterator[Correction]:
    """A record for each cue, and an empty one for each gap in which the result's words or music would be shown."""

    def record(name: object, cue: Cue, text: str) -> Correction:
        start, end = rounded(cue.start), rounded(cue.end)
        return Correction(
            id=f"{CUE_ID_PREFIX}{script.sha256[:8]}-{name}",
            kind="cue",
            start=start,
            end=end,
            channel=channel,
            text=text,
            new_start=start if cue.fixed_start else None,
            new_end=end if cue.fixed_end else None,
        )

    for number, cue in cues.items():
        yield record(number + 1, cue, script.blocks[number].text)
    words = SpanIndex(
        word for sentence in result.segments or () if sentence.channel == channel for word in sentence.words
    )
    gaps, music = Timeline(cues.values()).gaps(Span(0.0, result.duration)), Timeline(result.music or ())
    for number, gap in enumerate((gap for gap in gaps if words.centred_in(gap) or music.within(gap).at_least(1)), 1):
        yield record(f"gap{number}", Cue(gap.start, gap.end), "")
