"""What every format is drawn from."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from asrun.core.transcript import Transcript
from asrun.formats.options import ExportOptions
from asrun.formats.subtitles.cues import Cue, hurried_note, make_cues
from asrun.formats.timecode import parse_rate

ASSUMED_RATE = "25"


@dataclass(frozen=True)
class Draft:
    """A transcript on its way into files, with the work that several formats share."""

    transcript: Transcript
    name: str
    """The files' stem, which some formats hold."""
    options: ExportOptions
    notes: list[str] = field(default_factory=list)
    """What the user should hear about the files."""

    @property
    def stated_rate(self) -> str | None:
        return self.options.fps or self.transcript.media.frame_rate

    @property
    def rate(self) -> Fraction:
        return parse_rate(self.stated_rate or ASSUMED_RATE)

    @cached_property
    def cues(self) -> list[Cue]:
        cues = make_cues(self.transcript, self.options, self.rate)
        self.notes.extend(hurried_note(cues, self.options.style))
        return cues
