"""The JSON files of an archive, and stamps that tell when they change."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from asrun.core.files import stamp_of
from asrun.core.walk import walk_files


class Listed(NamedTuple):
    link: str
    """Its path from the archive, with forward slashes."""
    stamp: str
    is_outside: bool
    """Whether a link on the way to it leads out of the archive."""


def json_files(archive: Path, on_error: Callable[[OSError], None] = lambda _: None) -> Iterator[Listed]:
    """Each JSON file at any depth. `on_error` is told of each folder that cannot be listed."""
    root = archive.resolve()

    @cache
    def leads_out(link: str) -> bool:
        return not Path(os.path.realpath(root / link)).is_relative_to(root)

    for found in walk_files(archive):
        if isinstance(found, OSError):
            on_error(found)
        elif is_json(found[1].name):
            folder, entry = found
            with suppress(OSError):  # A broken link, or a file that was deleted just now.
                link = folder + entry.name
                yield Listed(link, stamp_of(entry.stat()), leads_out(link if entry.is_symlink() else folder))


def is_json(name: str) -> bool:
    return name.lower().endswith(".json")
