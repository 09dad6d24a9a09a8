"""Naming the speakers of a finished result."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from asrun.core.audio import Audio, Floats
from asrun.core.spans import timelines_by
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript, Turn
from asrun.pipeline.assemble import speakers_of
from asrun.pipeline.workers import ThreadBudget
from asrun.speakers.diarizer import labelled
from asrun.speakers.embedder import SOLO, VOICE, Embedder
from asrun.speakers.naming import Roster
from asrun.text.people.introductions import with_introductions

ReadExcerpts = Callable[[Sequence[Span], int | None], list[Audio]]
"""The sound of some spans, in the programme of one channel."""

_EXCERPT_SECONDS = 3.0
_MOST_AT_FIRST, _MOST_EXCERPTS = 2, 8
_FIRST_ROUND, _SECOND_ROUND = 24, 18
"""The excerpts that all speakers share, though each gets at least one. These bound the time that naming takes."""
_RIVALS = 2
"""How many speakers are looked at again for one enrolled person."""
_LEAST_WITHOUT_MUSIC = 4.0
"""Seconds. A speaker with less is taken with the music."""
_CLIP_SECONDS = 8.0
_OWN_SHARE = 0.8


@dataclass(frozen=True)
class Sampled:
    """The stretches of a recording that stand for one speaker."""

    channel: int | None
    excerpts: tuple[Span, ...]
    """To embed."""
    clip: Span
    """To play."""

    @property
    def seconds(self) -> float:
        return sum(span.duration for span in self.excerpts)


def sampled_speakers(result: Transcript) -> dict[str, Sampled]:
    music, talk, found = Timeline(result.music or ()), _talk(result.turns or ()), {}
    for channel, speakers in _by_channel(result, talk).items():
        for speaker in speakers:
            if excerpts := _excerpts(talk[speaker], music):
                around = talk[speaker].within(excerpts[0].padded(max(_CLIP_SECONDS - excerpts[0].duration, 0) / 2))
                found[speaker] = Sampled(channel, tuple(excerpts), max(around, key=attrgetter("duration")))
    return found


def speaker_of(sampled: Sampled, label: str, result: Transcript) -> str | None:
    """Who now says the excerpts that were taken from `label`, who may since have been renamed, merged or split."""
    talk, excerpts = _talk(result.turns or ()), Timeline(sampled.excerpts)
    owners = [
        speaker
        for speaker in _by_channel(result, talk).get(sampled.channel, ())
        if (talk[speaker] & excerpts).duration >= _OWN_SHARE * excerpts.duration
    ]
    return label if label in owners else owners[0] if len(owners) == 1 else None


def voice_in(excerpts: Sequence[Audio], embedder: Embedder) -> tuple[Floats, float]:
    """The summed embedding of one speaker's excerpts, and the seconds in which they speak alone."""
    sums = np.sum([embedder.embed(excerpt).sum(axis=0) for excerpt in excerpts], axis=0)
    return sums[VOICE], float(sums[SOLO]) * embedder.calibration.frame_seconds


def match_voices(
    result: Transcript, read: ReadExcerpts, embedder: Embedder, roster: Roster, budget: ThreadBudget
) -> dict[str, str]:
    """The enrolled name of each speaker who has one. A first round of excerpts shows who deserves a second."""
    music, talk, names = Timeline(result.music or ()), _talk(result.turns or ()), dict[str, str]()

    def embedded(excerpts: Mapping[str, Sequence[Span]], channel: int | None) -> dict[str, Floats]:
        """For each speaker, the sum of the frames of their excerpts."""
        spans = [span for own in excerpts.values() for span in own]
        sound = dict(zip(spans, read(spans, channel), strict=True))
        sums = dict(budget.over(lambda span: embedder.embed(sound[span]).sum(axis=0), spans))
        return {speaker: np.sum([sums[span] for span in own], axis=0) for speaker, own in excerpts.items() if own}

    def columns(sums: Mapping[str, Floats]) -> tuple[Floats, Floats]:
        rows = np.array(list(sums.values()))
        return rows[:, VOICE], rows[:, SOLO] * embedder.calibration.frame_seconds

    for channel, speakers in _by_channel(result, talk).items() if roster.people else ():
        excerpts = {speaker: _excerpts(talk[speaker], music) for speaker in speakers}
        first = min(max(_FIRST_ROUND // len(speakers), 1), _MOST_AT_FIRST)
        if not (sums := embedded({speaker: own[:first] for speaker, own in excerpts.items()}, channel)):
            continue
        rows = _possible(roster.similarities(*columns(sums)), embedder.calibration.possible_person)
        last = first + max(_SECOND_ROUND // max(len(rows), 1), 1)
        possible = [speaker for row, speaker in enumerate(sums) if row in rows]
        for speaker, more in embedded({s: excerpts[s][first:last] for s in possible}, channel).items():
            sums[speaker] = sums[speaker] + more
        names |= {list(sums)[row]: name for row, name in roster.names(*columns(sums)).items()}
    return names


def names_in(result: Transcript) -> set[str]:
    """The speakers that have a person's name."""
    return {speaker.name for speaker in result.speakers or () if speaker.is_named}


def names_by_overlap(names: Collection[str], earlier: Sequence[Turn], turns: Sequence[Turn]) -> dict[str, str]:
    """Each of the earlier `names`, by the new speaker who has most of its time, if that is most of theirs too."""
    before, after, found = _talk(earlier), _talk(turns), {}
    for name in sorted(before.keys() & names):
        shared = {speaker: (before[name] & talk).duration for speaker, talk in after.items()}
        speaker = max(shared, key=shared.__getitem__, default=None)
        if speaker is not None and 2 * shared[speaker] > after[speaker].duration:
            found[speaker] = name
    return found


def renamed(result: Transcript, enrolled: Mapping[str, str], kept: Mapping[str, str]) -> Transcript:
    """The result with these speakers named, and the others numbered as a full run numbers them.

    A `kept` name was typed. It wins over an `enrolled` one, and its speaker still uses up a number.
    """
    earlier = result.turns or ()
    enrolled = {speaker: name for speaker, name in enrolled.items() if kept.get(speaker, name) == name}
    enrolled = {speaker: name for speaker, name in enrolled.items() if speaker in kept or name not in kept.values()}
    numbered = labelled(((turn, turn.speaker) for turn in earlier), enrolled)
    labels = {old.speaker: new.speaker for old, new in zip(earlier, numbered, strict=True)} | dict(kept)
    turns = tuple(replace(turn, speaker=labels[turn.speaker]) for turn in earlier)
    anchors = {labels.get(speaker.name) for speaker in result.speakers or () if speaker.anchor}
    speakers = speakers_of(turns, {*enrolled.values(), *kept.values()})
    result = replace(
        result,
        turns=turns,
        speakers=tuple(replace(speaker, anchor=speaker.name in anchors) for speaker in speakers),
        segments=result.segments
        and tuple(replace(s, speaker=s.speaker and labels.get(s.speaker, s.speaker)) for s in result.segments),
    )
    return with_introductions(result)


def _possible(similarities: Floats, least: float) -> set[int]:
    """The rows that are among the nearest to some enrolled person, and at least this similar."""
    nearest = np.argsort(-similarities, axis=0)[:_RIVALS]
    return set(nearest[np.take_along_axis(similarities, nearest, axis=0) >= least].tolist())


def _talk(turns: Sequence[Turn]) -> dict[str, Timeline]:
    return timelines_by((turn.speaker, turn) for turn in turns)


def _by_channel(result: Transcript, speakers: Collection[str]) -> dict[int | None, list[str]]:
    """Each speaker under the channel that has most of their sentences."""
    counts = Counter((segment.speaker, segment.channel) for segment in result.segments or ())
    channels, found = dict(pair for pair, _ in reversed(counts.most_common())), defaultdict(list)
    for speaker in speakers:
        found[channels.get(speaker)].append(speaker)
    return found


def _excerpts(talk: Timeline, music: Timeline) -> list[Span]:
    """A few stretches of one speaker, free of music if possible. Each long turn gives one before any gives two."""
    clean = (talk - music).at_least(1.0)
    ranked = []
    for stretch in sorted(clean if clean.duration >= _LEAST_WITHOUT_MUSIC else talk, key=attrgetter("duration"))[::-1]:
        # The middle of a turn is the least likely to hold someone else.
        parts = sorted(stretch.split(_EXCERPT_SECONDS), key=lambda part: abs(part.middle - stretch.middle))
        ranked += [((part.duration < _EXCERPT_SECONDS / 2, rank), part) for rank, part in enumerate(parts)]
    return [part for _, part in sorted(ranked, key=lambda pair: pair[0])[:_MOST_EXCERPTS]]
