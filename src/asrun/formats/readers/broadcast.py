"""The cues of EBU STL, TTML and SCC files, read by ttconv."""

import logging
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ttconv import model
from ttconv.imsc import reader as imsc_reader
from ttconv.scc import reader as scc_reader
from ttconv.stl.datafile import DataFile

from asrun.core.errors import InputError, OptionError
from asrun.formats.readers.block import Block
from asrun.formats.timecode import NTSC, Timecode, parse_label

logging.getLogger("ttconv").addHandler(logging.NullHandler())  # Its remarks are on styling, which is not read.

_HEADER_BYTES, _BLOCK_BYTES, _COMMENT_FLAG = 1024, 128, 15
_FILM = Fraction(24000, 1001)
_PARAMETER = "{http://www.w3.org/ns/ttml#parameter}"
_DRAFT_NAMESPACE = re.compile(r"http://www\.w3\.org/2006/(?:04|10)/ttaf1")
_LAST_CAPTION = 4
_PRE_ROLL = 120
"""Seconds by which a cue may come before the hour at which its programme starts."""


class _Cue(NamedTuple):
    text: str
    start: Fraction
    end: Fraction | None


def stl_cues(data: bytes, path: Path, start_timecode: str | None) -> list[Block]:
    """The subtitles, without comments, timed from the header's start of programme."""
    if len(data) < _HEADER_BYTES or len(data) % _BLOCK_BYTES > 1:  # Old programs end a file with one more byte.
        raise InputError(f"{path} is cut short, or is not EBU STL; export it again")
    with _reading(path, "EBU STL"):
        file = DataFile(data[:_HEADER_BYTES])
        timecode = Timecode(file.fps, drop_frame=file.fps == NTSC)
        if file.fps == _FILM:
            file.fps = Fraction(24)  # ttconv would drop frames, which timecode at this rate never does.
        for offset in range(_HEADER_BYTES, len(data) - _BLOCK_BYTES + 1, _BLOCK_BYTES):
            if not data[offset + _COMMENT_FLAG]:
                file.last_end_time = None  # Or it would shorten or drop a cue that overlaps the last.
                file.process_tti_block(data[offset : offset + _BLOCK_BYTES])
    scale, frame = file.fps / timecode.rate, 1 / timecode.rate
    cues = [
        # Tech 3264 has the dollar where ttconv has the currency sign. The out time includes its frame.
        _Cue(text.replace("¤", "$") if file.cct == b"00" else text, start * scale, (end or start) * scale + frame)
        for text, start, end in _paragraphs(file.get_document())
    ]
    stated = ":".join(re.findall(r"\d\d", file.gsi.TCP.decode("latin-1")))
    return _from_start(cues, timecode, _if_set(stated) or start_timecode)


def scc_cues(text: str, path: Path, start_timecode: str | None) -> list[Block]:
    """The captions of the first channel. Of roll-up captions, each line comes once."""
    text = re.sub(r"(?m)^[ \t]*(\d\d[:;]\d\d[:;]\d\d[:;.,]\d\d)[ \t]+", "\\1\t", text)
    with _reading(path, "SCC"):
        cues = list(_paragraphs(scc_reader.to_model(text)))
    is_drop_frame = re.search(r"(?m)^.{8}[;.,]\d\d\t", text) is not None
    return _from_start(cues, Timecode(NTSC, is_drop_frame), start_timecode)


def ttml_cues(text: str, path: Path, start_timecode: str | None) -> list[Block]:
    """The paragraphs of TTML in any profile: IMSC, EBU-TT, EBU-TT-D, DFXP or iTT."""
    try:
        root = ElementTree.fromstring(_DRAFT_NAMESPACE.sub("http://www.w3.org/ns/ttml", text.lstrip()))
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not well-formed XML: {error}; correct it there") from error
    with _reading(path, "TTML"):
        cues = list(_paragraphs(imsc_reader.to_model(ElementTree.ElementTree(root))))
        multiplier = Fraction(*map(int, root.get(f"{_PARAMETER}frameRateMultiplier", "1 1").split()))
        rate = int(root.get(f"{_PARAMETER}frameRate", "30")) * multiplier
    for cue in cues:
        if cue.end is None and not cue.start:
            raise InputError(f"{path}: the subtitle {cue.text.strip()[:40]!r} has no times that can be read; add them")
    if root.get(f"{_PARAMETER}timeBase") != "smpte":
        return _blocks(cues, Fraction(0))
    is_drop_frame = root.get(f"{_PARAMETER}dropMode", "nonDrop") != "nonDrop"
    stated = (root.findtext(".//{urn:ebu:tt:metadata}documentStartOfProgramme") or "").strip()
    return _from_start(cues, Timecode(rate, is_drop_frame), _if_set(stated) or start_timecode)


def _if_set(start_of_programme: str) -> str | None:
    """The timecode that a file states, unless it is blank or zero, as programs leave it by default."""
    with suppress(OptionError):
        return start_of_programme if any(parse_label(start_of_programme)) else None
    return None


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    """Turn what ttconv raises for a damaged file into an InputError. It has no errors of its own."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError, struct.error) as error:
        raise InputError(f"{path} is damaged, or is not {kind}; export it again, or as SRT") from error


def _from_start(cues: list[_Cue], timecode: Timecode, start_timecode: str | None) -> list[Block]:
    """Cues timed from the programme's start: the one given, or else the whole hour at which the cues begin."""
    starts = sorted(cue.start for cue in cues)
    if start_timecode:
        origin = timecode.frame_of(parse_label(start_timecode)) / timecode.rate
        if starts and starts[-1] >= origin:
            return _blocks(cues, origin)
    # A first cue that is hours before the rest is "subtitle zero", which names the programme.
    first = starts[len(starts) > 1 and starts[0] < 1 and starts[1] > 3600 - _PRE_ROLL] if starts else 0
    hour = timecode.frame_of((1, 0, 0, 0)) / timecode.rate
    origin = (first + _PRE_ROLL) // hour * hour
    return _blocks(cues, origin if starts and starts[-1] >= origin else first // hour * hour)


def _blocks(cues: list[_Cue], origin: Fraction) -> list[Block]:
    blocks = []
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        # A caption that is never cleared lasts until the next, or for a few seconds.
        uncleared = max(following.start, cue.start) if following else cue.start + _LAST_CAPTION
        end = uncleared if cue.end is None else cue.end
        if end > origin:
            blocks.append(
                Block(cue.text, round(float(max(cue.start, origin) - origin), 3), round(float(end - origin), 3))
            )
    return blocks


def _paragraphs(document: Any) -> Iterator[_Cue]:
    body = document.get_body()
    for paragraph, start, end in _timed(body, Fraction(0), None, model.P) if body else ():
        pieces = list(_timed(paragraph, start - (paragraph.get_begin() or 0), end, (model.Text, model.Br)))
        shown = [
            (first, last) for piece, first, last in pieces if isinstance(piece, model.Text) and piece.get_text().strip()
        ]
        if not shown:
            continue
        text = "".join(map(_text_of, (piece for piece, *_ in pieces)))
        if (region := paragraph.get_region()) is not None and region.get_id().startswith("rollup"):
            text = text.strip().rpartition("\n")[2]
        ends = [last for _, last in shown]
        yield _Cue(
            text, min(first for first, _ in shown), None if None in ends else max(filter(None, ends), default=start)
        )


def _text_of(piece: Any) -> str:
    if isinstance(piece, model.Br):
        return "\n"
    text: str = piece.get_text()
    return text if piece.parent().get_space() is model.WhiteSpaceHandling.PRESERVE else text.replace("\n", " ")


def _timed(
    element: Any, start: Fraction, end: Fraction | None, wanted: Any
) -> Iterator[tuple[Any, Fraction, Fraction | None]]:
    """Each element of the wanted kinds, with its absolute times. TTML times an element from its parent's start."""
    if not isinstance(element, model.Text | model.Br):
        if element.get_end() is not None:
            end = start + element.get_end() if end is None else min(start + element.get_end(), end)
        start += element.get_begin() or 0
    if isinstance(element, wanted):
        yield element, start, end
    elif not isinstance(element, model.Rt | model.Rp | model.Rtc):
        for child in element:
            yield from _timed(child, start, end, wanted)
