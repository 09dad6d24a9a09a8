"""A result's record of the files that were made from it."""

import os
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from asrun.core.corrections import Export
from asrun.core.errors import AsrunError, InputError
from asrun.core.transcript import Transcript
from asrun.formats.exports.ownership import digest, read_trailer
from asrun.formats.exports.paths import relative_path
from asrun.formats.exports.stored_result import have_same_values
from asrun.formats.options import SUFFIXES, ExportOptions
from asrun.formats.rendering import render
from asrun.formats.result import parsed, read_document

Target = tuple[str, str]
"""A place, which is a folder's path from the result's folder, and a format."""


class ExportRecord:
    """A result's exports, by their links: their paths from its folder.

    A copy under another name does not own the original's.
    """

    def __init__(self, result: Path, stem: str, exports: Iterable[Export]) -> None:
        self._result, self._stem = result, stem
        self.entries: dict[str, Export] = {}
        self.add_missing(exports)

    def add_missing(self, exports: Iterable[Export]) -> None:
        self.entries = {export.path: export for export in exports if self._is_own(export)} | self.entries

    def in_order(self) -> tuple[Export, ...]:
        formats = list(SUFFIXES)
        return tuple(sorted(self.entries.values(), key=lambda one: (target_of(one)[0], formats.index(one.format))))

    def place_of(self, folder: Path) -> str:
        link = relative_path(folder / self._stem, self._result.parent) or (folder.resolve() / self._stem).as_posix()
        return posixpath.dirname(link) or "."

    def targets(self) -> list[Target]:
        return list(dict.fromkeys(map(target_of, self.entries.values())))

    def has_file(self, target: Target) -> bool:
        return any(os.path.lexists(self.path(export.path)) for export in self.exports_of(target))

    def _is_own(self, export: Export) -> bool:
        pattern = rf"{re.escape(self._stem)}(\.channel\d+)?{re.escape(SUFFIXES.get(export.format, '/'))}"
        return re.fullmatch(pattern, posixpath.basename(export.path)) is not None

    def path(self, link: str) -> Path:
        path = self._result.parent / link
        short = Path(os.path.normpath(path))
        return short if short.parent.resolve() == path.parent.resolve() else path

    def exports_of(self, target: Target) -> list[Export]:
        return [export for export in self.entries.values() if target_of(export) == target]

    def recover(self, *, is_read: bool) -> None:
        """Take from the pages what was exported after the result was last saved from one."""
        pages = [export.path for export in self.entries.values() if export.format == "html"]
        for path in map(self.path, dict.fromkeys([*pages, f"{self._stem}.html"] if is_read else pages)):
            for export in filter(self._is_own, read_trailer(content_of(path) or b"", path, self._result)[1]):
                known = self.entries.get(export.path)
                if known != export and self.is_intact(export) and not (known and self.is_intact(known)):
                    self.entries[export.path] = export

    def adopt_unrecorded(self, transcript: Transcript) -> None:
        """Record the files beside a result of 0.2.0, which lists none, so that they do not silently fall behind.

        One that is just what the stored result gives is taken as asrun's own.
        """
        links = {name: self._stem + suffix for name, suffix in SUFFIXES.items() if name != "json"}
        links = {name: link for name, link in links.items() if os.path.lexists(self.path(link))}
        try:
            stored = parsed(read_document(self._result), self._result) if links else None
        except InputError:
            return
        if stored is None or stored.made_with or (not transcript.corrections and have_same_values(transcript, stored)):
            return
        for name, link in links.items():
            export = Export(format=name, path=link)
            with suppress(AsrunError):
                export = replace(export, sha256=digest(render(stored, name, ExportOptions(), self._stem), name))
            if name != "html" or link not in self.entries:
                self.entries[link] = replace(self.entries.get(link, export), sha256=export.sha256)

    def is_replaceable(self, export: Export) -> bool:
        """Whether the file is as asrun wrote it, or as it was when its edits were taken."""
        return self.is_intact(export) or bool(
            export.imported and self.is_intact(replace(export, sha256=export.imported))
        )

    def is_intact(self, export: Export) -> bool:
        """Whether the file is as asrun wrote it."""
        path = self.path(export.path)
        if (content := content_of(path)) is None:
            return False
        if export.format == "html":
            return read_trailer(content, path, self._result)[0]
        return digest(content, export.format) == export.sha256


def target_of(export: Export) -> Target:
    return posixpath.dirname(export.path) or ".", export.format


def link_in(place: str, name: str) -> str:
    return name if place == "." else f"{place}/{name}"


def content_of(path: Path) -> bytes | None:
    with suppress(OSError, ValueError):
        return path.read_bytes() if path.is_file() else None
    return None
