"""The transcript, name and options that each format is rendered from."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from asrun.core.errors import OptionError
from asrun.core.transcript import Transcript
from asrun.formats.options import CUE_LAYOUT, ExportOptions
from asrun.formats.subtitles.cues import Cue, make_cues, reading_speed_note
from asrun.formats.subtitles.drafts import Medium
from asrun.formats.timecode import parse_rate


class CueCache:
    """The cues that have been made, so that files of one layout share them. Making them is most of an export's work."""

    def __init__(self) -> None:
        self._made: list[tuple[object, list[Cue]]] = []

    def cues(self, transcript: Transcript, options: ExportOptions, rate: Fraction) -> list[Cue]:
        # A result has other paths for each folder, and records each file as it is written.
        content = replace(transcript, exports=(), media=replace(transcript.media, path=None))
        key = [getattr(options, name) for name in CUE_LAYOUT], content
        cues = next((cues for other, cues in self._made if other == key), None)
        if cues is None:
            self._made.append((key, cues := make_cues(transcript, options, rate)))
        return cues


@dataclass(frozen=True)
class ExportContext:
    """A transcript to export, with the subtitle cues that several formats share."""

    transcript: Transcript
    name: str
    """The files' stem, which some formats hold."""
    options: ExportOptions
    source: tuple[str, Transcript] | None = None
    """Where the result lies in another folder: the way to it from these files, and what it holds."""
    notes: list[str] = field(default_factory=list)
    """Messages for the user about the files."""
    cue_cache: CueCache = field(default_factory=CueCache, compare=False)

    @property
    def stated_rate(self) -> Fraction | None:
        """Frames a second, from the options or the video, unless neither gives a usable figure."""
        try:
            return parse_rate(self.options.fps or self.transcript.media.frame_rate or "")
        except OptionError:
            return None

    @property
    def rate(self) -> Fraction:
        return self.stated_rate or Fraction(25)

    @cached_property
    def cues(self) -> list[Cue]:
        cues = self.cue_cache.cues(self.transcript, self.options, self.rate)
        self.notes.extend(reading_speed_note(cues, self.options.style))
        return cues

    def cues_for(self, medium: Medium, rate: Fraction) -> list[Cue]:
        """The cues within the limits of STL or SCC, with a note on their speed if it is not that of the others."""
        cues = make_cues(self.transcript, self.options, rate, medium)
        notes = [note for note in reading_speed_note(cues, self.options.style) if note not in self.notes]
        self.notes.extend(f"{medium.name}: {note}" for note in notes)
        return cues

    @cached_property
    def own_cues(self) -> dict[str, list[Cue]]:
        """The cues that STL and SCC have been written with, by format. Each has its own limits and spelling."""
        return {}
