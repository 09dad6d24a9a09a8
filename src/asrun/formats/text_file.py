"""The one way in which a user's text file is read."""

import io
import json
from pathlib import Path

from asrun.core.errors import InputError


def read_text(path: Path) -> str:
    """UTF-8 with or without a byte-order mark, or UTF-16 with one; every line ends in a line feed alone."""
    try:
        data = path.read_bytes()
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}; check the name of the file") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not Unicode text (byte {error.start}); save it as UTF-8") from error
