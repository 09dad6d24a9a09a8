"""SMPTE timecode: frames counted at a video's rate, and labelled HH:MM:SS:FF."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from asrun.core.errors import OptionError
from asrun.formats.subtitles.frames import Grid

NTSC = Fraction(30000, 1001)
Label = tuple[int, int, int, int]
"""Hours, minutes, seconds and frames."""


def parse_rate(text: str) -> Fraction:
    """Frames a second from "25", "29.97" or "30000/1001", with or without "df" or "ndf" after it."""
    try:  # Fraction would work out every digit of 1e999999999.
        rate = Fraction(0 if "e" in text.lower() else re.sub("n?df$", "", text.lower()))
    except (ValueError, ZeroDivisionError):
        rate = Fraction(0)
    if not 1 <= rate <= 1000:
        raise OptionError(f"{text!r} is not a frame rate; give --fps one such as 25, 29.97 or 30000/1001")
    ntsc = Fraction(round(rate) * 1000, 1001)
    return ntsc if rate != round(rate) and abs(float(rate - ntsc)) < 0.005 else rate


def parse_label(text: str) -> Label:
    match = re.fullmatch(r"([01]?\d|2[0-3])[:;]([0-5]\d)[:;]([0-5]\d)[:;.](\d\d)", text)
    if not match:
        raise OptionError(f"{text!r} is not a timecode; give --start-timecode as HH:MM:SS:FF, such as 10:00:00:00")
    return int(match[1]), int(match[2]), int(match[3]), int(match[4])


@dataclass(frozen=True)
class Timecode:
    rate: Fraction
    drop_frame: bool = False
    """Skip the first labels of each minute but every tenth, so that labels keep up with the clock."""

    @cached_property
    def nominal(self) -> int:
        return round(self.rate)

    @cached_property
    def _dropped(self) -> int:
        return self.nominal // 15 if self.drop_frame else 0

    def frame_at(self, time: int) -> int:
        """The frame that starts nearest to a time in milliseconds."""
        return Grid(self.rate).nearest(time)

    def frame_of(self, label: Label) -> int:
        hour, minute, second, frame = label
        minutes = 60 * hour + minute
        return (60 * minutes + second) * self.nominal + frame - self._dropped * (minutes - minutes // 10)

    def label_of(self, frame: int) -> Label:
        """The label of a frame. Labels start again at midnight."""
        short_minute = 60 * self.nominal - self._dropped
        tens, rest = divmod(frame, 10 * short_minute + self._dropped)
        frame += self._dropped * (9 * tens + max(rest - self._dropped, 0) // short_minute)
        seconds, frames = divmod(frame, self.nominal)
        return seconds // 3600 % 24, seconds // 60 % 60, seconds % 60, frames
