"""Scenarist SCC: CEA-608 pop-on captions on channel 1. Two bytes are sent with each frame, at 29.97 a second."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from asrun.core.errors import OutputError
from asrun.formats.clock import clock
from asrun.formats.context import ExportContext
from asrun.formats.subtitles.cues import Cue
from asrun.formats.subtitles.drafts import Medium
from asrun.formats.subtitles.equivalents import Speller, replacement_note
from asrun.formats.subtitles.frames import Grid
from asrun.formats.subtitles.scc_text import CHARACTERS, Unit, control, encode
from asrun.formats.subtitles.start_timecode import start_of
from asrun.formats.subtitles.stl_text import table_for
from asrun.formats.timecode import NTSC, Timecode

_GRID = Grid(NTSC)
_COLUMNS = 32
_ROW_ADDRESSES = (0x1350, 0x1370, 0x1450, 0x1470)
"""The codes that move to the start of rows 12 to 15. Each step of 2 indents by four columns."""
_TAB = 0x1720
_RESUME_LOADING, _ERASE_HIDDEN, _ERASE_SHOWN, _SHOW = map(control, (0x1420, 0x142E, 0x142C, 0x142F))
_COLOUR_CODES = {"lime": 0x1122, "cyan": 0x1126, "yellow": 0x112A}
_NOTED_DELAY = 15

_Sent = tuple[int, Unit]
"""A unit, and the frame of its first word."""


def to_scc(context: ExportContext) -> str:
    transcript = context.transcript
    table = table_for(transcript.language, transcript.text)
    if table is None or table.name != "Latin":
        raise OutputError(f"no SCC file for {context.name}: SCC has only Latin letters; use -f imsc")
    if context.stated_rate not in (None, NTSC, 2 * NTSC):
        context.notes.append(f"SCC cannot count {float(context.rate):.4g} frames a second, and counts 29.97")
    spell = Speller(CHARACTERS)
    cues = context.cues_for(Medium("SCC", spell, _COLUMNS, len(_ROW_ADDRESSES)), NTSC)
    context.notes.extend(replacement_note(spell, "SCC lacks some characters"))
    loads = [list(_load(cue)) for cue in cues]
    times = _times(cues, loads)
    context.own_cues["scc"] = [
        replace(cue, start=_GRID.time_of(start), end=_GRID.time_of(end))
        for cue, (start, end) in zip(cues, times, strict=True)
    ]
    late = [cue for cue, (start, _) in zip(cues, times, strict=True) if start - _frames(cue)[0] > _NOTED_DELAY]
    if late:
        context.notes.append(
            f"SCC: {len(late)} of {len(cues)} captions start over half a second late, as each takes time to send;"
            f" the first is at {clock(late[0].start / 1000)}"
        )
    return "Scenarist_SCC V1.0\n\n" + "".join(_lines(sorted(_stream(loads, times)), *start_of(context, NTSC)))


def _frames(cue: Cue) -> tuple[int, int]:
    return _GRID.nearest(cue.start), _GRID.nearest(cue.end)


def _load(cue: Cue) -> Iterator[Unit]:
    """What builds a caption off screen, centred on the bottom rows."""
    yield from (_RESUME_LOADING, _ERASE_HIDDEN)
    colour = _COLOUR_CODES.get(cue.colour)
    for address, line in zip(_ROW_ADDRESSES[-len(cue.lines) :], cue.lines, strict=True):
        # A colour's code shows as a space.
        indent, tab = divmod(max((_COLUMNS - len(line)) // 2 - bool(colour), 0), 4)
        yield control(address + 2 * indent)
        yield from (control(code) for code in (tab and _TAB + tab, colour) if code)
        yield from encode(line)


def _times(cues: Sequence[Cue], loads: Sequence[list[Unit]]) -> list[tuple[int, int]]:
    """Each caption's frames. One that cannot be sent in time waits, and so does the end of the one that it follows."""
    times: list[tuple[int, int]] = []
    for index, (cue, load) in enumerate(zip(cues, loads, strict=True)):
        wanted, end = _frames(cue)
        last_start, last_end = times[-1] if times else (-len(_SHOW), 0)
        gap = wanted - _frames(cues[index - 1])[1] if index else 0
        is_joined = gap <= len(_ERASE_SHOWN)
        # The erasing may have to wait for a unit to end, which wastes up to that unit's length.
        sending = sum(map(len, load)) + (len(_ERASE_SHOWN) + max(map(len, load)) - 1) * (gap >= len(_ERASE_SHOWN))
        start = max(wanted, last_start + len(_SHOW) + sending, last_end + gap * is_joined)
        if times and is_joined:
            times[-1] = last_start, start - gap
        least = min(end - wanted, _GRID.at_least(cue.limits.style.shortest))
        times.append((start, max(end, start + max(least, len(_SHOW)))))
    return times


def _stream(loads: Sequence[list[Unit]], times: Sequence[tuple[int, int]]) -> Iterator[_Sent]:
    """Every unit with its frame. A caption is loaded as late as it can be, around the erasing of the last."""
    erased = None
    for load, (start, end) in zip(loads, times, strict=True):
        if erased is not None and erased + len(_ERASE_SHOWN) > start:
            erased = None  # This caption replaces it at once.
        frame = start
        for unit in reversed(load):
            frame -= len(unit)
            if erased is not None and erased - len(unit) < frame < erased + len(_ERASE_SHOWN):
                frame = erased - len(unit)
            yield frame, unit
        yield from ((at, unit) for at, unit in ((erased, _ERASE_SHOWN), (start, _SHOW)) if at is not None)
        erased = end
    if erased is not None:
        yield erased, _ERASE_SHOWN


def _lines(stream: Sequence[_Sent], timecode: Timecode, origin: int) -> Iterator[str]:
    """The file's lines. Showing and erasing get their own, since some readers go by a line's timecode alone."""
    for _, run in groupby(stream, lambda sent: sent[1] in (_SHOW, _ERASE_SHOWN) and sent[0] + 1):
        frames, units = zip(*run, strict=True)
        hour, minute, second, frame = timecode.label_of(origin + frames[0])
        words = " ".join(f"{word:04x}" for unit in units for word in unit)
        yield f"{hour:02}:{minute:02}:{second:02}{';' if timecode.drop_frame else ':'}{frame:02}\t{words}\n\n"
