"""The start and end of each cue. Times are frames of a grid, unless they are said to be milliseconds."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from asrun.formats.subtitles.breaks import CueText
from asrun.formats.subtitles.frames import FrameRules, Grid

# Milliseconds.
_CROWDED = 120
"""How long a cue lasts when the times that a person set for its neighbours leave it no room."""
_LONGEST_DELAY = 2000
"""The longest that a cue is delayed by the one before, where two people talk at once."""
_LONGEST_LEAD = 500
"""How early a brief cue may start, to last the style's minimum without delaying the next."""
_HOLD = 300
"""How long a cue stays after its last word, even when its reading time has passed."""


class Slot(NamedTuple):
    """When a cue's words are spoken, how long they take to read, and any times that a person set."""

    start: int
    end: int
    reading: int
    set_start: int | None
    set_end: int | None

    @classmethod
    def of(cls, text: CueText, grid: Grid) -> "Slot":
        start, end = (None if time is None else grid.nearest(time) for time in (text.set_start, text.set_end))
        return cls(grid.nearest(text.start), grid.nearest(text.end), grid.at_least(text.reading_time), start, end)


def schedule(slots: Sequence[Slot], rules: FrameRules, duration: int) -> list[tuple[int, int]]:
    """A start and an end for each cue, in order and never overlapping.

    Each lasts the style's minimum, unless times that a person set forbid it.
    """
    starts = _before_set_times(slots, _starts(slots, rules, duration), rules)
    times: list[tuple[int, int]] = []
    hold = rules.grid.nearest(_HOLD)
    for index, slot in enumerate(slots):
        start = starts[index]
        spoken = min(max(slot.end, start), start + rules.longest)
        latest = min(max(spoken + rules.linger, start + rules.shortest), start + rules.longest)
        read = min(max(spoken, start + slot.reading), latest)
        end = min(max(read, spoken + hold), latest) if slot.set_end is None else max(slot.set_end, start + 1)
        if index + 1 == len(slots):
            if slot.set_end is None:
                end = min(end, max(duration, spoken, start + rules.shortest))
        elif (following := starts[index + 1]) - end < max(rules.clear_gap, rules.gap):
            is_free = slots[index + 1].set_start is None
            if slot.set_end is None:
                end, following = _without_flicker(start, read, latest, following, rules, is_free)
            elif is_free and rules.may_start_early:
                following = min(following, end + rules.gap)
            end, starts[index + 1] = min(max(end, start + 1), following), following
        times.append((start, end))
    return times


def _starts(slots: Sequence[Slot], rules: FrameRules, duration: int) -> list[int]:
    """The start of each cue: with its speech, or else as soon as the one before has had its time."""
    lead, delay = rules.grid.nearest(_LONGEST_LEAD), rules.grid.nearest(_LONGEST_DELAY)
    room = rules.shortest + rules.gap
    wanted = [*(slot.start if slot.set_start is None else slot.set_start for slot in slots), duration + rules.gap]
    starts, earliest, silent_from = [], 0, 0
    for slot, (start, following) in zip(slots, pairwise(wanted), strict=True):
        if slot.set_start is None:
            early = following - room if slot.set_end is None else slot.set_end - rules.shortest
            start = max(min(start, max(early, start - lead, silent_from)), earliest)
        starts.append(start)
        if slot.set_end is None:
            earliest = max(start + room, min(slot.end, start + slot.reading, following + delay))
            silent_from = slot.end + rules.gap
        else:
            earliest = silent_from = slot.set_end + rules.gap
    return starts


def _before_set_times(slots: Sequence[Slot], starts: list[int], rules: FrameRules) -> list[int]:
    """The starts, brought forward where a cue would run into a time that a person set."""
    if not any(slot.set_start is not None or slot.set_end is not None for slot in slots):
        return starts
    crowded = rules.grid.at_least(_CROWDED) + rules.gap
    roomy, tight = (_latest_starts(slots, starts, room) for room in (rules.shortest + rules.gap, crowded))
    fitted, floor, earliest = [], 0, 0
    for slot, preferred, latest in zip(slots, roomy, tight, strict=True):
        start = max(min(max(preferred, floor), latest), earliest)
        fitted.append(start)
        earliest = start + (crowded if slot.set_start is None else 1)
        floor = max(slot.set_end + rules.gap if slot.set_end is not None else 0, earliest)
    return fitted


def _latest_starts(slots: Sequence[Slot], starts: Sequence[int], room: int) -> list[int]:
    latest = list(starts)
    for index in reversed(range(len(slots))):
        slot = slots[index]
        if slot.set_start is None:
            limits = [*latest[index + 1 : index + 2]] if slot.set_end is None else [slot.set_end]
            latest[index] = min([latest[index], *(limit - room for limit in limits)])
    return latest


def _without_flicker(
    start: int, read: int, latest: int, following: int, rules: FrameRules, is_free: bool
) -> tuple[int, int]:
    """A cue's end and the next one's start, with either a clear gap between them or the smallest one."""
    closed, cleared = following - rules.gap, following - rules.clear_gap
    if closed <= latest:
        return closed, following
    if cleared >= read:
        return cleared, following
    if rules.may_start_early and is_free:
        return latest, latest + rules.gap
    return closed if closed - start <= rules.longest else cleared, following
