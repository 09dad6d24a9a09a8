"""The one way in which a user's text file is read."""

import io
import json
import re
from pathlib import Path

from asrun.core.errors import InputError

_DOCUMENTS = {
    b"{\\rtf": "rich text (RTF)",
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word, Excel or other zipped document",
    b"\xd0\xcf\x11\xe0": "a Word or Excel document",
}
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)


def read_text(path: Path, most_megabytes: int | None = None) -> str:
    return decoded(read_bytes(path, most_megabytes), path)


def read_bytes(path: Path, most_megabytes: int | None = None) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_megabytes * 10**6 + 1 if most_megabytes else -1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}; check the name of the file") from error
    if most_megabytes and len(data) > most_megabytes * 10**6:
        raise InputError(f"{path} is over {most_megabytes} MB; give a shorter file")
    return data


def decoded(data: bytes, path: Path) -> str:
    """The text of UTF-8, or of UTF-16 with a byte-order mark. Every line ends in a line feed alone."""
    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise InputError(f"{path} is {kind}; save it as plain text in UTF-8")
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not Unicode text (byte {error.start}); save it as UTF-8") from error


def visible(text: str) -> str:
    """Text without the colour codes, control characters, soft hyphens and direction marks that pasting brings."""
    return _INVISIBLE.sub("", text)
