"""Which files to write, and how."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from asrun.core.errors import InputError, OptionError
from asrun.formats.subtitles.styles import STYLES
from asrun.formats.timecode import parse_label, parse_rate
from asrun.formats.validation import validated

SUFFIXES = {
    "json": ".json",
    "txt": ".txt",
    "md": ".md",
    "docx": ".docx",
    "srt": ".srt",
    "html": ".html",
    "vtt": ".vtt",
    "ttml": ".ttml",
    "imsc": ".imsc.xml",
    "stl": ".stl",
    "scc": ".scc",
    "tsv": ".tsv",
    "rttm": ".rttm",
    "ctm": ".ctm",
    "textgrid": ".TextGrid",
    "audacity": ".audacity.txt",
    "podcast": ".podcast.json",
    "chapters": ".chapters.json",
    "log": ".log.csv",
    "cuesheet": ".cuesheet.csv",
}
DEFAULT_FORMATS = ("json", "txt", "srt", "html")
SUBTITLE_FORMATS = ("srt", "vtt", "ttml", "imsc", "stl", "scc")
WITH_LAYOUT = (*SUBTITLE_FORMATS, "html")
"""The formats that `LAYOUT` shapes."""
BINARY_FORMATS = ("stl", "docx")

STL_FIELDS = {
    "title": 32,
    "episode": 32,
    "translated-title": 32,
    "translated-episode": 32,
    "translator": 32,
    "translator-contact": 32,
    "reference": 16,
    "revision": 2,
    "country": 3,
    "publisher": 32,
    "editor": 32,
    "editor-contact": 32,
}
"""The fields of an EBU STL header that a user may set, and their widths."""

CUE_LAYOUT = ("style", "max_line_width", "max_line_count", "speaker_names", "fps")
"""The options that shape the cues of given words."""
LAYOUT = (*CUE_LAYOUT, "start_timecode", "stl_header", "verbatim")
"""The options that shape a file, and are recorded with it."""
VERBATIM_FORMATS = (*SUBTITLE_FORMATS, "txt", "md", "docx", "tsv", "ctm", "textgrid", "audacity", "podcast")
"""The formats that can hold the words as they were said."""


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    formats: tuple[str, ...] = ()
    """Keys of SUFFIXES. Empty means DEFAULT_FORMATS."""
    overwrite: bool = False
    name_speakers: bool = False
    """Call unnamed speakers as the programme does, in the result too."""
    style: str = "general"
    max_line_width: int | None = None
    max_line_count: int | None = None
    speaker_names: bool = False
    """Open a subtitle with the speaker's name whenever the speaker changes."""
    fps: str | None = None
    start_timecode: str | None = None
    stl_header: Mapping[str, str] = field(default_factory=dict)
    verbatim: bool = False
    """Write the words as they were said, in place of the clean read."""
    reset: tuple[str, ...] = ()
    """Names from LAYOUT whose recorded values are dropped. Any other that is left at its default keeps them."""

    def __post_init__(self) -> None:
        for name in self.formats:
            _check_choice("format", name, SUFFIXES)
        _check_choice("style", self.style, STYLES)
        if self.max_line_width is not None and not 4 <= self.max_line_width <= 1000:
            raise OptionError(f"a line cannot be {self.max_line_width} wide; give --max-line-width from 4 to 1000")
        if self.max_line_count is not None and not 1 <= self.max_line_count <= 6:
            raise OptionError(f"a cue cannot have {self.max_line_count} lines; give --max-line-count from 1 to 6")
        if self.fps is not None:
            parse_rate(self.fps)
        if self.start_timecode is not None:
            parse_label(self.start_timecode)
        for name, value in self.stl_header.items():
            _check_choice("STL header field", name, STL_FIELDS)
            if len(unicodedata.normalize("NFC", value)) > STL_FIELDS[name]:
                raise OptionError(f"the STL header's {name} holds {STL_FIELDS[name]} characters; shorten {value!r}")

    @property
    def wanted(self) -> tuple[str, ...]:
        """Each format once, the JSON first, since every other can be made from it."""
        return tuple(name for name in SUFFIXES if name in (self.formats or DEFAULT_FORMATS))

    def layout(self, recorded: Mapping[str, Any]) -> dict[str, Any]:
        """A file's recorded layout, changed by the options that differ from their defaults."""
        default = ExportOptions()
        kept = {name: value for name, value in recorded.items() if name in LAYOUT and name not in self.reset}
        given = {name: getattr(self, name) for name in LAYOUT if getattr(self, name) != getattr(default, name)}
        if self.stl_header:
            given["stl_header"] = {**kept.get("stl_header", {}), **self.stl_header}
        return kept | given

    def with_result(self, *, default: tuple[str, ...] = DEFAULT_FORMATS) -> "ExportOptions":
        """These options with the JSON among the formats, and with `default` if none were chosen."""
        return replace(self, formats=("json", *(self.formats or default)))


def validated_options(values: Mapping[str, Any]) -> ExportOptions:
    """The options for values whose types have not been checked."""
    from pydantic import ValidationError

    try:
        return validated(ExportOptions, values) if values else ExportOptions()
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "value_error":  # Raised by `__post_init__`.
            raise fault["ctx"]["error"] from None
        raise OptionError(f"{fault['loc'][0]} cannot be {fault['input']!r}; {fault['msg'].lower()}") from error


def recorded_options(layout: Mapping[str, Any], result: object = "the result") -> ExportOptions:
    """The options of a layout in a result's `exports`. A key that this version does not know is ignored."""
    try:
        return validated_options({name: value for name, value in layout.items() if name in LAYOUT})
    except OptionError as error:
        raise InputError(f"{result} has a wrong layout under exports: {error}; correct it there") from error


def _check_choice(kind: str, name: str, choices: Mapping[str, object]) -> None:
    if name not in choices:
        raise OptionError(f"there is no {kind} {name!r}; choose from {', '.join(choices)}")
