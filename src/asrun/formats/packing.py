"""Values that a result stores as one opaque string, which a text editor's find and replace leaves alone."""

import base64
import json
import zlib
from typing import Any

_MOST_BYTES = 100 * 10**6


def packed(value: object) -> str:
    """A value as JSON, compressed and in Base64."""
    return base64.b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode())).decode()


def unpacked(text: Any) -> Any:
    """The value that was packed, or None if the text is missing or damaged."""
    try:
        return json.loads(zlib.decompressobj().decompress(base64.b64decode(text), _MOST_BYTES))
    except (TypeError, ValueError, zlib.error):
        return None
