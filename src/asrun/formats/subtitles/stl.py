"""EBU STL (Tech 3264) for Teletext: a header of 1,024 bytes, then blocks of 128."""

import struct
from collections.abc import Iterator
from datetime import date
from fractions import Fraction

from asrun.core.errors import OptionError, OutputError
from asrun.formats.context import ExportContext
from asrun.formats.options import STL_FIELDS
from asrun.formats.subtitles.cues import Cue
from asrun.formats.subtitles.drafts import Medium
from asrun.formats.subtitles.equivalents import Speller, replacement_note
from asrun.formats.subtitles.start_timecode import start_of
from asrun.formats.subtitles.stl_text import LANGUAGE_CODES, Table, header_table, table_for
from asrun.formats.timecode import NTSC, Timecode
from asrun.formats.words import one_line

REPLACEMENT_NOTE = "STL lacks some characters"
"""The start of the note that lists replaced characters."""
_DISK_FORMATS = {Fraction(25): 25, NTSC: 30, Fraction(30): 30, Fraction(24): 24, Fraction(24000, 1001): 23}
_ROW_CELLS, _TEXT_CELLS, _LAST_ROW, _TEXT_BYTES, _MOST_CUES = 40, 37, 22, 112, 65535
_DOUBLE_HEIGHT, _START_BOX, _END_BOX, _NEW_ROW, _PADDING = b"\x0d", b"\x0b\x0b", b"\x0a\x0a", b"\x8a\x8a", b"\x8f"
_COLOUR_CODES = {"white": b"", "yellow": b"\x03", "cyan": b"\x06", "lime": b"\x02"}
_LAST_BLOCK, _CENTRED = 0xFF, 2


def to_stl(context: ExportContext) -> bytes:
    timecode, origin = _timecode(context)
    table = table_for(context.transcript.language, context.transcript.text)
    if table is None:
        raise OutputError(f"no STL file for {context.name}: STL has no code table for its script; use -f ttml")
    spell = Speller(table.characters)
    cues = context.cues_for(Medium("STL", spell, _TEXT_CELLS, _LAST_ROW // 2), timecode.rate)
    if len(cues) > _MOST_CUES:
        limit = f"it holds {_MOST_CUES} subtitles, not {len(cues)}"
        raise OutputError(f"no STL file for {context.name}: {limit}; use -f ttml")
    context.own_cues["stl"] = cues
    context.notes.extend(replacement_note(spell, f"{REPLACEMENT_NOTE} in its {table.name} table"))
    blocks = [block for number, cue in enumerate(cues, 1) for block in _blocks(number, cue, table, timecode, origin)]
    first = origin + (timecode.frame_at(cues[0].start) if cues else 0)
    labels = "".join(f"{part:02}" for frame in (origin, first) for part in timecode.label_of(frame))
    language = LANGUAGE_CODES.get(context.transcript.language or "", 0)
    rows = 11 if context.options.style == "bbc" else 23
    fields, today = _user_fields(context), date.today().strftime("%y%m%d")
    header = (
        f"850STL{_DISK_FORMATS[timecode.rate]}.011{table.code}{language:02X}"
        "{title}{episode}{translated-title}{translated-episode}{translator}{translator-contact}{reference}"
        f"{today}{today}{{revision}}{len(blocks):05}{len(cues):05}001{_ROW_CELLS}{rows}1{labels}11"
        "{country}{publisher}{editor}{editor-contact}"
    ).format_map(fields)
    return header_table().encode(header).ljust(1024) + b"".join(blocks)


def _timecode(context: ExportContext) -> tuple[Timecode, int]:
    """The file's timecode system, and the frame number at which the recording starts."""
    video_rate = context.rate
    rate = next(rate for rate in (video_rate, video_rate / 2, Fraction(25)) if rate in _DISK_FORMATS)
    if context.stated_rate is None:
        context.notes.append("the frame rate is unknown, so the STL file assumes 25; --fps sets it")
    elif rate != video_rate:
        context.notes.append(f"STL cannot count {float(video_rate):.4g} frames a second, and counts {float(rate):.4g}")
    timecode, origin = start_of(context, rate)
    if rate == NTSC:
        context.notes.append(f"the STL file has {'drop' if timecode.drop_frame else 'non-drop'}-frame timecode")
    return timecode, origin


def _user_fields(context: ExportContext) -> dict[str, str]:
    spell, given = Speller(header_table().characters), context.options.stl_header
    fields = {name: spell(one_line(value)) for name, value in {"title": context.name, **given}.items()}
    for name in given:
        if len(fields[name]) > STL_FIELDS[name]:
            raise OptionError(f"the STL header's {name} holds {STL_FIELDS[name]} characters; shorten {fields[name]!r}")
    context.notes.extend(replacement_note(spell, f"{REPLACEMENT_NOTE} in its header"))
    fields["revision"] = fields.get("revision", "0").zfill(2)
    return {name: fields.get(name, "")[:width].ljust(width) for name, width in STL_FIELDS.items()}


def _blocks(number: int, cue: Cue, table: Table, timecode: Timecode, origin: int) -> Iterator[bytes]:
    opening = _DOUBLE_HEIGHT + _COLOUR_CODES[cue.colour] + _START_BOX
    rows = (opening + table.encode(line) + _END_BOX[: _ROW_CELLS - len(opening) - len(line)] for line in cue.lines)
    text = _NEW_ROW.join(rows)
    time_in = timecode.label_of(origin + timecode.frame_at(cue.start))
    time_out = timecode.label_of(origin + timecode.frame_at(cue.end) - 1)  # The out time includes its frame.
    row = _LAST_ROW - 2 * (len(cue.lines) - 1)
    # A cue's last block always ends in padding, even if it holds nothing else.
    for extension, offset in enumerate(range(0, len(text) + 1, _TEXT_BYTES)):
        part = text[offset : offset + _TEXT_BYTES]
        marker = extension if len(part) == _TEXT_BYTES else _LAST_BLOCK
        fields = struct.pack("<BH13B", 0, number, marker, 0, *time_in, *time_out, row, _CENTRED, 0)
        yield fields + part.ljust(_TEXT_BYTES, _PADDING)
