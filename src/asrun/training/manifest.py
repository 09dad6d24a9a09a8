"""The user's list of clips and their texts: JSON Lines, or a table with a header."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from asrun.core.errors import InputError
from asrun.formats.text_file import read_text
from asrun.recognition.trained.spelling import split_words

_AUDIO = ("audio", "audio_filepath", "path", "file_name", "filename", "file")
_TEXT = ("text", "sentence", "transcript", "transcription")
_SPEAKER = ("speaker", "client_id", "speaker_id")


@dataclass(frozen=True)
class Entry:
    line: int
    audio: Path
    words: tuple[str, ...]
    speaker: str


@dataclass(frozen=True)
class Fault:
    line: int
    problem: str


def read_manifest(path: Path) -> list[Entry | Fault]:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty; list each clip's audio and text in it")
    rows = _json_rows(text) if text.lstrip().startswith("{") else _table_rows(path, text)
    return [Fault(line, row) if isinstance(row, str) else _entry(line, row, path.parent) for line, row in rows]


def _json_rows(text: str) -> Iterator[tuple[int, Mapping[str, object] | str]]:
    """Each line's fields, or what is wrong with it."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, {name.lower(): value for name, value in json.loads(line, parse_int=str).items()}
            except (ValueError, AttributeError):
                yield number, 'it is not a JSON object; write {"audio": "clip.wav", "text": "what is said"}'


def _table_rows(path: Path, text: str) -> Iterator[tuple[int, Mapping[str, object] | str]]:
    delimiter = max("\t,;", key=text.lstrip().partition("\n")[0].count)
    # Common Voice leaves its quotation marks unpaired, so those in tab-separated files cannot be taken as quoting.
    tabs = delimiter == "\t"
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, quotechar=None if tabs else '"', strict=True)
    header: list[str] = []
    ended = 0
    try:
        for row in reader:
            line, ended, cells = ended + 1, reader.line_num, [cell.strip().strip('"') for cell in row]
            if not any(cells):
                continue
            if not header:
                header = _checked_header(path, [cell.lower() for cell in cells])
            elif any(cells[len(header) :]):
                yield line, f"it has more cells than the header; put quotation marks around a text with {delimiter!r}"
            else:
                yield line, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path}:{ended + 1}: this row cannot be read ({error}); check its quotation marks") from error


def _checked_header(path: Path, names: list[str]) -> list[str]:
    if set(names).isdisjoint(_AUDIO) or set(names).isdisjoint(_TEXT):
        raise InputError(f"{path} does not start with a header that names the columns; add one with audio and text")
    return names


def _entry(line: int, row: Mapping[str, object], folder: Path) -> Entry | Fault:
    audio, text, speaker = (
        next((str(row[name]) for name in names if row.get(name)), "") for names in (_AUDIO, _TEXT, _SPEAKER)
    )
    words = tuple(split_words(text))
    relative = audio.replace("\\", "/")
    try:
        found = [path for path in (folder / relative, folder / "clips" / relative) if path.is_file()]
    except OSError:
        found = []
    problems = [] if words else ["the text is empty; write what is said"]
    if not found:
        missing = f"there is no clip {audio}; give its path from the manifest's folder"
        problems.insert(0, missing if audio else "it names no clip; give a file as its audio")
    return Fault(line, ". Also, ".join(problems)) if problems else Entry(line, found[0], words, speaker)
