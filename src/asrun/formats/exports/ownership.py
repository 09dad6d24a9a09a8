"""Telling the files that asrun wrote, and nobody changed, from all others."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from asrun.core.corrections import Export
from asrun.formats.validation import validated

_STL_DATES = slice(224, 236)
_TRAILER = re.compile(rb"<!-- asrun ([A-Za-z0-9+/=]+) -->\n")


def digest(content: bytes, format_name: str) -> str:
    """The SHA-256 of a file. An STL file's creation and revision dates are left out, since they change by the day."""
    if format_name == "stl":
        content = content[: _STL_DATES.start] + content[_STL_DATES.stop :]
    return hashlib.sha256(content).hexdigest()


def with_trailer(page: bytes, results: Sequence[str | None], exports: Sequence[Export]) -> bytes:
    """A page with a last comment that holds its digest, the paths of its results, and their record of exports.

    The page holds the result, so the result cannot hold the page's digest. And a page that stays open saves an
    outdated record, which this one then makes good.
    """
    trailer = {"sha256": digest(page, "html"), "results": results, "exports": [asdict(export) for export in exports]}
    return page + b"<!-- asrun " + base64.b64encode(json.dumps(trailer).encode()) + b" -->\n"


def read_trailer(page: bytes, path: Path, result: Path) -> tuple[bool, list[Export]]:
    """Whether the page at `path` is one of this result's, as asrun wrote it; and the record that it has for it."""
    start = page.rfind(b"<!-- asrun ")
    if not (found := _TRAILER.fullmatch(page, max(start, 0))):
        return False, []
    try:
        trailer: dict[str, Any] = json.loads(base64.b64decode(found[1]))
        is_own = [
            link is not None and (path.parent / link).resolve() == result.resolve() for link in trailer["results"]
        ]
        exports = validated(list[Export], trailer["exports"]) if is_own[0] else []
        return any(is_own) and trailer["sha256"] == digest(page[:start], "html"), exports
    except (LookupError, TypeError, ValueError):
        return False, []
