"""Building the cues that every subtitle format writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from asrun.core.transcript import Transcript
from asrun.formats.clock import clock, milliseconds
from asrun.formats.options import ExportOptions
from asrun.formats.subtitles.breaks import CueLimits
from asrun.formats.subtitles.direction import Direction
from asrun.formats.subtitles.drafts import Drafter, Medium
from asrun.formats.subtitles.frames import MILLISECONDS, FrameRules, Grid
from asrun.formats.subtitles.shot_timing import fit_to_shots
from asrun.formats.subtitles.styles import STYLES
from asrun.formats.subtitles.timing import Slot, schedule

_TIMES_LISTED = 8


@dataclass(frozen=True)
class Cue:
    """One subtitle, ready to be written in any format."""

    start: int
    """Milliseconds."""
    end: int
    lines: tuple[str, ...]
    speaker: str | None
    language: str | None
    direction: Direction | None
    """The base text direction, or None where no player could mistake it."""
    colour: str
    missing_time: int
    """Milliseconds by which the cue falls short of the time that its style gives for reading it."""
    limits: CueLimits
    spoken_start: int
    """When its words are spoken."""
    spoken_end: int
    record: str | None = None
    """The id of the correction that laid it out, if one did."""


def make_cues(
    transcript: Transcript, options: ExportOptions, rate: Fraction, medium: Medium | None = None
) -> list[Cue]:
    """The transcript's cues: in order, never overlapping, and with every word that no cue record replaces."""
    rules = frame_rules(transcript, options, rate, medium)
    grid, cuts = rules.grid, cuts_of(transcript, rules)
    drafts = sorted(
        Drafter(transcript, options, medium, list(map(grid.time_of, cuts))).drafts(),
        key=lambda draft: draft.text.start if draft.text.set_start is None else draft.text.set_start,
    )
    slots, duration = [Slot.of(draft.text, grid) for draft in drafts], grid.at_most(milliseconds(transcript.duration))
    frames = fit_to_shots(slots, schedule(slots, rules, duration), cuts, rules, duration)
    times = ((grid.time_of(start), grid.time_of(end)) for start, end in frames)
    return [
        Cue(
            start,
            end,
            text.lines,
            passage.speaker,
            passage.language,
            direction,
            colour,
            max(text.reading_time - end + start, 0),
            limits,
            text.start,
            text.end,
            record,
        )
        for (text, passage, direction, colour, limits, record), (start, end) in zip(drafts, times, strict=True)
    ]


def frame_rules(
    transcript: Transcript, options: ExportOptions, rate: Fraction, medium: Medium | None = None
) -> FrameRules:
    """The style's timing: in frames if it follows a picture of known rate, and otherwise in milliseconds."""
    style = STYLES[options.style]
    if style.shot_margin and (options.fps or transcript.media.frame_rate):
        return FrameRules.of(style, rate, Grid(rate))
    if medium:  # It rounds each time to a frame, which must not take a cue under the minimum.
        style = replace(style, shortest=ceil(1000 * Grid(rate).at_least(style.shortest) / rate))
    return FrameRules.of(style, rate, MILLISECONDS)


def cuts_of(transcript: Transcript, rules: FrameRules) -> list[int]:
    """The first frame of each shot, or none if the style ignores them."""
    shots = transcript.shots if rules.shot_margin else None
    return sorted({rules.grid.nearest(milliseconds(shot)) for shot in shots or ()})


def reading_speed_note(cues: Sequence[Cue], style: str) -> Iterator[str]:
    """A note that lists the cues which could not be given their reading time, if there are any."""
    times = [clock(cue.start / 1000) for cue in cues if cue.missing_time]
    if times:
        more = f" and {len(times) - _TIMES_LISTED} more (-f vtt marks each)" if len(times) > _TIMES_LISTED else ""
        yield (
            f"{len(times)} of {len(cues)} subtitles pass faster than the {style} style allows, as no word is dropped:"
            f" at {', '.join(times[:_TIMES_LISTED])}{more}"
        )
