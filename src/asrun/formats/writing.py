"""Writing a transcript's files, and keeping them up to date. None that a person changed is lost."""

import os
import posixpath
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from asrun.core.corrections import Export
from asrun.core.errors import AsrunError, OutputError
from asrun.core.files import atomically, is_read_only, keep_copy
from asrun.core.transcript import Transcript
from asrun.formats.context import CueCache, ExportContext
from asrun.formats.exports.ownership import digest, with_trailer
from asrun.formats.exports.paths import moved, output_path, relative_path
from asrun.formats.exports.record import ExportRecord, Target, content_of, link_in, target_of
from asrun.formats.exports.report import Report
from asrun.formats.exports.stamps import ResultChangedError, check_unchanged, result_stamp
from asrun.formats.exports.stored_result import have_same_values, loses_something, stored_result, supersedes
from asrun.formats.introduced import with_introduced_names
from asrun.formats.options import (
    LAYOUT,
    SUBTITLE_FORMATS,
    SUFFIXES,
    VERBATIM_FORMATS,
    WITH_LAYOUT,
    ExportOptions,
    recorded_options,
)
from asrun.formats.rendering import contexts_for, render_context
from asrun.formats.rendering import render as render  # The manual gives this import.
from asrun.formats.result import to_json
from asrun.formats.round_trip.history import Version, with_version
from asrun.formats.round_trip.passages import PARAGRAPH_FORMATS


def write_formats(
    transcript: Transcript,
    folder: Path,
    stem: str,
    options: ExportOptions,
    source: Path | None = None,
    *,
    default_layout: Mapping[str, Any] | None = None,
    stamp: str | None = None,
) -> Report:
    """Write the wanted formats into a folder, record them in the result, and update the files recorded before.

    A file that asrun did not write as it stands is replaced only with `overwrite`, and a copy of it is kept.
    The result is the `source` file that the transcript was read from, or else the JSON in `folder`, if that is wanted.
    The transcript's paths are relative to the result's folder. `default_layout` shapes files that are not recorded.
    `stamp` is the result's from before it was read. If it has another by the end, this raises and changes nothing.
    """
    result = source or output_path(folder, stem, "json")
    writer = _Writer(transcript, result, stem, options, default_layout, stamp, is_read=bool(source))
    place = writer.record.place_of(folder)
    return writer.write([(place, name) for name in options.wanted])


def refresh_exports(
    transcript: Transcript,
    result_path: Path,
    options: ExportOptions | None = None,
    *,
    default_layout: Mapping[str, Any] | None = None,
    within: Path | None = None,
    stamp: str | None = None,
) -> Report:
    """Rewrite a result, and bring each file that it records up to date in its own folder and layout.

    The layout and `overwrite` of any `options` apply to all those files. Those outside `within` are left alone.
    `stamp` is as for `write_formats`.
    """
    writer = _Writer(
        transcript, result_path, result_path.stem, options or ExportOptions(), default_layout, stamp, is_read=True
    )
    return writer.write(
        [target for target in writer.record.targets() if target[0] == "." or writer.record.has_file(target)], within
    )


class _Writer:
    """One pass over a result's files. The result itself is written last, since it records the others."""

    def __init__(
        self,
        transcript: Transcript,
        result: Path,
        stem: str,
        options: ExportOptions,
        default_layout: Mapping[str, Any] | None,
        stamp: str | None,
        *,
        is_read: bool,
    ) -> None:
        self._stamp = result_stamp(result) if stamp is None else stamp
        transcript = with_introduced_names(transcript) if options.name_speakers else transcript
        self._transcript, self._result, self._stem, self._options = transcript, result, stem, options
        self._is_read, self._report = is_read, Report()
        self._default_layout = ExportOptions(**default_layout or {}).layout({})
        self._asked: list[Target] = []
        self._failed_folders: set[Path] = set()
        self._result_copies: set[str] = set()
        """The other folders that get the JSON too."""
        self._layouts: dict[Target, dict[str, Any]] = {}
        self._cue_cache = CueCache()
        self._replaced: dict[Path, tuple[bytes | None, bytes]] = {}
        """What each written file held before, and what it was given."""
        self.record = ExportRecord(result, stem, transcript.exports)
        self.record.recover(is_read=is_read)

    def write(self, asked: list[Target], within: Path | None = None) -> Report:
        self._asked = asked
        is_own_json = self._result.name == f"{self._stem}.json"
        has_result = self._is_read or (".", "json") in asked
        is_in_the_way = has_result and not self._is_read and not self._may_replace_result()
        if has_result:
            check_unchanged(self._result, self._stamp)
        if is_in_the_way:
            self.record.entries.clear()
        elif has_result and not any(export.sha256 for export in self.record.entries.values()):
            self.record.adopt_unrecorded(self._transcript)
        targets = list(dict.fromkeys([*asked, *filter(self.record.has_file, self.record.targets())]))
        if within:
            targets = [target for target in targets if self.record.path(target[0]).resolve().is_relative_to(within)]
        self._result_copies = {
            place for place, name in targets if name == "json" and not (place == "." and is_own_json)
        }
        self._layouts = {target: self._layout(target) for target in targets}
        pages = [target for target in targets if target[1] == "html"]
        for target in targets:
            if target[1] not in ("json", "html"):
                self._export(target)
        for place, name in pages:  # A page holds the record, and so its own entry.
            link = link_in(place, self._stem + SUFFIXES[name])
            if self._may_write(link, (place, name)):
                self.record.entries[link] = Export(format=name, path=link, layout=self._layouts[place, name])
        for target in (*((place, "json") for place in sorted(self._result_copies)), *pages):
            self._export(target)
        if is_in_the_way:
            self._report.kept.insert(0, self._result)
        elif has_result:
            try:
                self._write_result()
            except ResultChangedError:
                self._roll_back()
                raise
        self._report.notes[:] = dict.fromkeys(self._report.notes)
        return self._report

    def _may_write(self, link: str, target: Target) -> bool:
        """Whether a file is new, is as asrun left it, or was asked to be overwritten."""
        if not os.path.lexists(self.record.path(link)) or (self._options.overwrite and target in self._asked):
            return True
        known = self.record.entries.get(link)
        return known is not None and self.record.is_replaceable(known) and not is_read_only(self.record.path(link))

    def _layout(self, target: Target) -> dict[str, Any]:
        """The part of a target's layout that shapes its format."""
        layout = self._whole_layout(target)
        if target[1] in WITH_LAYOUT:
            return layout
        return {"verbatim": True} if target[1] in VERBATIM_FORMATS and layout.get("verbatim") else {}

    def _whole_layout(self, target: Target) -> dict[str, Any]:
        """A target's recorded layout or else the default one, changed by the options if it was asked for."""
        options = self._options if target in self._asked else ExportOptions()
        recorded = next((export.layout for export in self.record.exports_of(target)), None)
        if recorded is None or set(options.reset) == set(LAYOUT):
            return replace(options, reset=()).layout(self._default_layout)
        try:
            return options.layout(recorded)
        except TypeError:
            return recorded  # Reported when it is used.

    def _recorded(self) -> Transcript:
        return replace(self._transcript, exports=self.record.in_order())

    def _context(self, target: Target) -> ExportContext:
        """What a format is rendered from: the result as it is seen from the target's folder, and the layout."""
        place, options = target[0], recorded_options(self._layouts[target], self._result)
        recorded, folder = self._recorded(), self.record.path(place)
        link = None if place in self._result_copies else relative_path(self._result, folder)
        beside = [export for export in recorded.exports if target_of(export)[0] == place and export.format != "json"]
        exports = tuple(replace(export, path=posixpath.basename(export.path)) for export in beside)
        there = replace(moved(recorded, self._result.parent, folder), exports=exports)
        source = (link, recorded) if link else None
        return ExportContext(there, self._stem, options, source, self._report.notes, self._cue_cache)

    def _export(self, target: Target) -> None:
        """Render one format for one folder, and write its file, or that of each programme."""
        place, name = target
        try:
            parts = contexts_for(self._context(target), name)
            files = {link_in(place, one.name + SUFFIXES[name]): (one, render_context(one, name)) for one in parts}
        except AsrunError as error:
            self._report.errors.append(error)
            return
        for export in self.record.exports_of(target):
            if export.path not in files and os.path.lexists(self.record.path(export.path)):
                self._report.stale.append(self.record.path(export.path))
        for link, (part, content) in files.items():
            if name == "html":
                results = [
                    relative_path(self._result, self.record.path(place)),
                    *([f"{self._stem}.json"] * (place in self._result_copies)),
                ]
                content = with_trailer(content, results, self.record.in_order())
            self._write_export(link, content, target, part)

    def _write_export(self, link: str, content: bytes, target: Target, context: ExportContext) -> None:
        """Write one file unless it is current or someone changed it, and note the outcome in the record and report."""
        path, name, is_asked = self.record.path(link), target[1], target in self._asked
        fresh, known, existing = digest(content, name), self.record.entries.get(link), content_of(path)
        entry = Export(format=name, path=link, layout=self._layouts[target], sha256=None if name == "html" else fresh)
        is_current = existing is not None and digest(existing, name) == fresh
        if is_current and not (is_asked and self._options.overwrite):
            self._report.current.extend([path] * is_asked)
        elif not self._may_write(link, target):
            if is_asked:
                self._report.kept.append(path)
            elif not known or known.sha256 != fresh:
                self._report.stale.append(path)
            return
        elif self._replace(path, content, copy=not (is_current or self.record.is_intact(known or entry))):
            self._replaced[path] = existing, content
        else:
            return
        self.record.entries[link] = replace(entry, history=_history(known, entry, context))

    def _replace(self, path: Path, content: bytes, *, copy: bool) -> bool:
        """Write a file, after keeping a `copy` of what it replaces. False if that fails."""
        if path.parent in self._failed_folders:
            return False
        try:
            if copy and os.path.isfile(path):  # noqa: PTH113  Path.is_file raises for a name that is too long.
                self._report.copies.append(keep_copy(path))
            with atomically(path, like=self._result) as scratch:
                scratch.write_bytes(content)
                if path == self._result:  # Once more, as late as can be.
                    check_unchanged(path, self._stamp)
        except ResultChangedError:
            raise
        except OutputError as error:
            self._report.errors.append(error)
            if not os.path.lexists(path):  # What stops a new file stops the rest of its folder.
                self._failed_folders.add(path.parent)
            return False
        self._report.written.append(path)
        return True

    def _roll_back(self) -> None:
        """Put the written files back as they were. The result does not record them, so they would look edited."""
        for path, (before, written) in self._replaced.items():
            if content_of(path) != written:
                continue
            with suppress(OSError, OutputError):
                if before is None:
                    path.unlink()
                else:
                    with atomically(path) as scratch:
                        scratch.write_bytes(before)

    def _may_replace_result(self) -> bool:
        """Whether the result may be written over a file that it was not read from. It takes that file's exports."""
        if self._options.overwrite or not os.path.lexists(self._result):
            return True
        if (earlier := stored_result(self._result)) is None or not supersedes(self._transcript, earlier):
            return False
        self.record.add_missing(earlier.exports)
        return True

    def _write_result(self) -> None:
        content, report = to_json(self._recorded()).encode(errors="replace"), self._report
        check_unchanged(self._result, self._stamp)
        is_asked = (".", "json") in self._asked and not self._is_read
        if content == content_of(self._result) and not (is_asked and self._options.overwrite):
            report.current.extend([self._result] * is_asked)
            return
        errors = len(report.errors)
        self._failed_folders.clear()
        if is_read_only(self._result) and not (is_asked and self._options.overwrite):
            report.errors.append(OutputError(f"{self._result} is read-only; make it writable"))
        elif self._replace(self._result, content, copy=loses_something(self._transcript, self._result)):
            report.written.insert(0, report.written.pop())
            return
        if self._is_read and have_same_values(self._transcript, stored_result(self._result)):
            del report.errors[errors:]
            report.notes.append(f"{self._result} cannot be changed, so it does not record these files")
        elif errors and str(report.errors[0]).partition(":")[2] == str(report.errors[-1]).partition(":")[2]:
            del report.errors[errors:]  # The same cause again.


def _history(known: Export | None, entry: Export, context: ExportContext) -> str | None:
    """The history of a file whose edits can be taken back, with the version that was just rendered."""
    if entry.format not in (*SUBTITLE_FORMATS, *PARAGRAPH_FORMATS):
        return None
    if known and known.history and known.sha256 == entry.sha256:
        return known.history
    return with_version(known.history if known else None, Version.rendered(context, entry.format))
