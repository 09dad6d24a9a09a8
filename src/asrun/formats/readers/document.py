"""Choosing the reader for a file, by what it holds."""

import re
from dataclasses import replace
from pathlib import Path

from asrun.core.errors import InputError
from asrun.formats.readers.block import Block, tidy, with_plain_spaces
from asrun.formats.readers.paragraphs import markdown_paragraphs, plain_paragraphs, with_labels_read
from asrun.formats.text_file import decoded, read_bytes

_MOST_MEGABYTES, _MOST_WORD_MEGABYTES = 10, 100
_KINDS = "plain text, Markdown, Word (.docx), SRT, WebVTT, EBU STL, TTML or SCC"
_TIMED_SUFFIXES = (".srt", ".vtt", ".stl", ".scc", ".ttml", ".dfxp", ".itt")
_OTHER_SUFFIXES = (".ass", ".ssa", ".sbv", ".sub", ".smi", ".json", ".csv", ".tsv", ".html", ".htm", ".fdx", ".xml")
_TTML_ROOT = re.compile(r"<(\w+:)?tt\s")
_CUE_TIMES = re.compile(r"^[ \t]*\d+:[\d:.,]+[ \t]*-->", re.MULTILINE)


def read_text_document(path: Path, start_timecode: str | None = None) -> list[Block]:
    """The paragraphs of a plain, Markdown or Word file, or the cues of a subtitle file in order of time.

    `start_timecode` is that of the recording's first frame, for a file in timecode that does not state its own.
    """
    blocks = [replace(block, text=text) for block in _blocks(path, start_timecode) if (text := tidy(block.text))]
    if blocks and blocks[0].end is None:
        blocks = with_labels_read(blocks)
    if not blocks:
        raise InputError(f"{path} holds no text; check that it is the right file, and that it was saved")
    if blocks[0].end is None:
        return blocks
    for block in blocks:
        if (block.end or 0) < (block.start or 0):
            raise InputError(f"{path}: the subtitle {block.text[:40]!r} ends before it starts; correct its times")
    return sorted(blocks, key=lambda block: block.start or 0)


def _blocks(path: Path, start_timecode: str | None) -> list[Block]:
    """A file's blocks, by the reader for its content. Each loads a library, so only that one is imported."""
    suffix = path.suffix.lower()
    data = read_bytes(path, _MOST_WORD_MEGABYTES if suffix == ".docx" else _MOST_MEGABYTES)
    if data.startswith(b"PK\x03\x04"):
        from asrun.formats.readers.word import word_paragraphs

        return word_paragraphs(data, path)
    if data[3:6] == b"STL" and data[8:9] == b".":
        from asrun.formats.readers.broadcast import stl_cues

        return stl_cues(data, path, start_timecode)
    text = decoded(data, path)
    if "\0" in text:
        raise InputError(f"{path} is not text; give {_KINDS}")
    text = with_plain_spaces(text)  # They would hide a heading's or a cue's markup.
    if text.lstrip().startswith("Scenarist_SCC"):
        from asrun.formats.readers.broadcast import scc_cues

        return scc_cues(text, path, start_timecode)
    if text.lstrip().startswith("<") and _TTML_ROOT.search(text):
        from asrun.formats.readers.broadcast import ttml_cues

        return ttml_cues(text, path, start_timecode)
    if text.lstrip().startswith("WEBVTT") or _CUE_TIMES.search(text):
        from asrun.formats.readers.web import web_cues

        return web_cues(text, path)
    if suffix in _TIMED_SUFFIXES and text.strip():
        raise InputError(f"{path} has no subtitles in the format that its name says; if it is plain text, name it .txt")
    if suffix in _OTHER_SUFFIXES:
        raise InputError(f"{path} is of a kind that asrun does not read; save it as {_KINDS}")
    return markdown_paragraphs(text) if suffix in (".md", ".markdown") else plain_paragraphs(text)
