"""Checking the length in a WAV header, which a recorder that was cut off leaves wrong."""

import os
import struct
from typing import BinaryIO

_MOST_CHUNKS = 100
_PLACEHOLDER = 0x7FFF0000  # A program that writes to a pipe claims about 2 or 4 GB.


def surplus_seconds(file: BinaryIO) -> float:
    """Sound that a WAV file holds beyond what its header claims; negative if it holds less. 0 for any other file."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    header = file.read(12)
    if header[:4] != b"RIFF" or header[8:] != b"WAVE":
        return 0.0
    position, bytes_a_second = 12, 0
    for _ in range(_MOST_CHUNKS):
        name, length, body = _chunk(file, position)
        end = position + 8 + length
        if name == b"fmt ":
            bytes_a_second = int.from_bytes(body[8:12], "little")
        elif name == b"data" and bytes_a_second:
            if end > size:
                return 0.0 if length >= _PLACEHOLDER else (size - end) / bytes_a_second
            closed = size - end < 8 or any(_is_metadata(file, end + pad, size) for pad in (0, length % 2))
            return 0.0 if closed else (size - end) / bytes_a_second
        position = end + length % 2
    return 0.0


def _chunk(file: BinaryIO, position: int) -> tuple[bytes, int, bytes]:
    """Its name, its length and the start of its body."""
    file.seek(position)
    return struct.unpack("<4sI12s", file.read(20).ljust(20, b"\0"))


def _is_metadata(file: BinaryIO, position: int, size: int) -> bool:
    name, length, _ = _chunk(file, position)
    return name.startswith((b"ID3", b"TAG")) or (name.strip().isalnum() and position + 8 + length <= size)
