"""A short name for a file's content, quick enough to take of a whole archive."""

import hashlib
import os
from pathlib import Path
from typing import BinaryIO

from asrun.core.errors import InputError

_PIECE = 2048
_FEW, _MANY = 24, 4096
_TELLING = 4


def fingerprint(path: Path) -> str:
    """A hash of the size and of pieces from all through the file; of many more where the first hold only silence."""
    try:
        with path.open("rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            pieces = _pieces(file, size, _FEW)
            if not _tell_much(pieces[1:-1]):
                pieces = _pieces(file, size, _MANY)
    except OSError as error:
        raise unreadable(path, error) from error
    return hashlib.sha256(b"".join([size.to_bytes(8), *pieces])).hexdigest()[:32]


def unreadable(path: Path | str, error: OSError) -> InputError:
    return InputError(f"cannot read {path}: {error.strerror or error}; check the name and its permissions")


def _pieces(file: BinaryIO, size: int, most: int) -> list[bytes]:
    """Evenly spread from the first byte to the last. They cover the whole of a small file."""
    count = min(most, size // _PIECE + 2)
    pieces = []
    for index in range(count):
        file.seek(max(size - _PIECE, 0) * index // (count - 1))
        pieces.append(file.read(_PIECE))
    return pieces


def _tell_much(pieces: list[bytes]) -> bool:
    """Silence and tone, coded or not, repeat themselves within a piece; other sound does not."""
    telling = sum(piece.find(piece[-16:]) == len(piece) - 16 and piece.count(piece[:16]) == 1 for piece in pieces)
    return telling >= min(_TELLING, len(pieces))
