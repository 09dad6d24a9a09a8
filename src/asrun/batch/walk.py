"""The files under a batch's inputs, each with the folder that mirrors its own."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from asrun.core.errors import OptionError
from asrun.core.walk import walk_files
from asrun.formats.options import SUFFIXES
from asrun.pipeline.file_names import is_recording_by_name

Stamp = tuple[int, int]
"""A file's size, and when it last changed in nanoseconds."""


@dataclass(frozen=True, eq=False)
class FoundFile:
    source: Path
    place: str
    """Its results' folder inside the output folder, with forward slashes."""
    stamp: Stamp | None
    """None where it cannot be read."""
    named: bool = False
    """Given by the user, rather than met in a folder."""

    @property
    def is_recording(self) -> bool | None:
        """None if the content must tell."""
        return self.named or is_recording_by_name(self.source)


def stamp_of(path: str | Path) -> Stamp | None:
    try:
        status = os.stat(path)  # noqa: PTH116  A Path for each of an archive's files is slow to make.
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def walk(inputs: Sequence[Path], skipped: Sequence[Path] = ()) -> Iterator[FoundFile | OSError]:
    """Every file of the inputs. One folder is mirrored in the output folder itself, several each under its name.

    An error stands for a folder that could not be listed. The `skipped` folders are not entered.
    """
    roots = {root.resolve(): root for root in inputs if root.is_dir()}
    names = {real: Path(os.path.abspath(root)).name for real, root in roots.items()}  # noqa: PTH100
    for name, uses in Counter(name.casefold() for name in names.values()).items():
        if uses > 1:
            raise OptionError(f"two of the folders are called {name}; give the folder above them, or one at a time")
    for real, root in roots.items():
        yield from _inside(root, f"{names[real]}/" if len(roots) > 1 else "", [*roots, *skipped])
    yield from _named(inputs)


def find_results(inputs: Sequence[Path]) -> Iterator[FoundFile | OSError]:
    """The named files, and the JSON files in the folders but for exported ones.

    Each comes once, and under its own name rather than that of a link to it, such as latest.json.
    """
    folders = [root for root in inputs if root.is_dir()]
    results: dict[str, FoundFile] = {}
    for found in chain(_named(inputs), *(_inside(root, "", folders) for root in folders)):
        if isinstance(found, OSError):
            yield found
        elif found.named or _may_be_result(found.source.name):
            real = os.path.realpath(found.source)
            if real not in results or os.path.islink(results[real].source):  # noqa: PTH114
                results[real] = found
    yield from results.values()


def _may_be_result(name: str) -> bool:
    return name.endswith(SUFFIXES["json"]) and not name.endswith((SUFFIXES["podcast"], SUFFIXES["chapters"]))


def _inside(root: Path, prefix: str, skipped: Sequence[Path]) -> Iterator[FoundFile | OSError]:
    for found in walk_files(root, skipped):
        if isinstance(found, OSError):
            yield found
        else:
            place, entry = found
            yield FoundFile(Path(entry), prefix + place, stamp_of(entry.path))


def _named(inputs: Sequence[Path]) -> Iterator[FoundFile]:
    for source in dict.fromkeys(inputs):
        if not source.is_dir():
            yield FoundFile(source, "", stamp_of(source), named=True)
