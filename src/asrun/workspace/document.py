"""One result while people edit it.

An edit is saved in the history at once, and in the files soon after: if another program rewrites the result meanwhile,
the edit is applied again. An undo or a restore cannot be applied again, so it goes into the result before it counts.
"""

import json
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from asrun.core.corrections import Correction, Export
from asrun.core.errors import OutputError
from asrun.core.files import atomically, is_read_only, stamp_of
from asrun.core.transcript import Transcript
from asrun.formats.edits import corrected
from asrun.formats.exports.stored_result import have_same_values
from asrun.formats.result import read_document, read_result, to_json
from asrun.formats.writing import refresh_exports
from asrun.workspace.conflicts import collide, differences
from asrun.workspace.folder import ConflictError, Folder, NotFoundError
from asrun.workspace.history import Entry, History, packed, standing

WRITTEN = "written.json"
"""Beside the log: the result's path, the version and stamp that its file last had, and whether the exports lag."""
_EXPORTS = TypeAdapter(tuple[Export, ...])


@dataclass(frozen=True)
class Author:
    who: str = ""
    client: str = ""


class EditConflictError(ConflictError):
    """An edit of something that changed after the editor last saw it."""

    def __init__(self, entry: Entry) -> None:
        cause = "another program" if entry.kind == "outside" else entry.who or "someone else"
        super().__init__(f"{cause} changed this in the meantime")


class Document:
    def __init__(self, folder: Folder, path: Path, history: Path) -> None:
        self.path, self._folder, self.history = path, folder, History(history)
        self.notes: list[str] = []
        """Why the files, or some of them, could not be brought up to date."""
        self._log_lock = threading.Lock()
        """Guards the log. Saving an edit takes only this, and so never waits for the exports of a long recording."""
        self._files_lock = threading.RLock()
        """Guards the files. Whoever needs both locks takes this one first."""
        self._is_writing = False
        self._written, self._stamp, self._has_stale_exports = 0, "", False
        with suppress(OSError, ValueError, KeyError):
            state = json.loads((history / WRITTEN).read_bytes())
            self._written, self._stamp = min(state["version"], self.history.version), state["stamp"]
            self._has_stale_exports = state["has_stale_exports"]
        self._base: tuple[int, Transcript] | None = None
        self._latest: tuple[int, Transcript] | None = None
        self._recorded: tuple[str, tuple[Export, ...]] = "", ()

    def current(self) -> tuple[int, Transcript]:
        """The latest version's number, and the result with every edit in it."""
        with self._files_lock:
            self.notice_changes()
            version = self.history.version
            latest = self._latest
            if not latest or latest[0] != version:
                latest = self._latest = version, self._at(version)
            return version, replace(latest[1], exports=self.exports())

    def edit(self, records: Sequence[Correction], seen: int, author: Author) -> int:
        """Save an edit that was made on version `seen`, and return the new version. To send it twice does no harm."""
        self._check_writable()
        self.notice_changes()
        with self._log_lock:
            if all(edit.edit_id != records[0].id for edit in self.history.base_and_edits(self.history.version)[1]):
                self._check_untouched(records, seen, author)
                self.history.append(Entry(kind="edit", records=tuple(records), who=author.who, client=author.client))
            return self.history.version

    def undo(self, edit_id: str, author: Author) -> int:
        """Take an edit back, unless someone has built on it."""
        self._check_writable()
        with self._files_lock:
            self.notice_changes()
            with self._log_lock:
                base, edits = self.history.base_and_edits(self.history.version)
                if edit := next((edit for edit in edits if edit.edit_id == edit_id), None):
                    self._check_untouched(edit.records, edit.number, author)
                    self._replace_result(self._with_edits(base, [other for other in edits if other is not edit]))
                    self.history.append(Entry(kind="undo", records=edit.records, who=author.who, client=author.client))
                    self._note_written(self.history.version)
                elif any(edit.edit_id == edit_id for edit in standing(self.history.entries)):
                    raise EditConflictError(self.history.entries[base - 1])
                return self.history.version

    def restore(self, number: int, seen: int, author: Author) -> int:
        """Make an earlier version the latest. Those between stay in the history."""
        self._check_writable()
        with self._files_lock:
            version, latest = self.current()
            if not self.can_restore(number):
                raise NotFoundError("the history does not hold that version")
            earlier = replace(self._at(number), media=latest.media)
            entry = Entry(kind="restore", restores=number, who=author.who, records=tuple(differences(latest, earlier)))
            copy = packed(earlier)
            with self._log_lock:
                if not seen == version == self.history.version:
                    raise EditConflictError(self.history.entries[-1])
                self._replace_result(earlier)
                self._append_copy(entry, earlier, copy)
                self._note_written(self.history.version)
                return self.history.version

    def can_restore(self, number: int) -> bool:
        return (
            1 <= number <= self.history.version
            and self.history.copy_path(self.history.base_and_edits(number)[0]).exists()
        )

    def write(self) -> None:
        """Bring the result and its exports up to date. Those outside the workspace are left alone."""
        with self._files_lock:
            version, result = self.current()
            if self._written == version and not self._has_stale_exports:
                return
            self._check_writable()
            self._is_writing = True
            try:
                self._replace_result(result)
                self._note_written(version)
                report = refresh_exports(result, self.path, within=self._folder.root, stamp=self._stamp)
                self._has_stale_exports = False
                self._note_written(version)
            finally:
                self._is_writing = False
            stale = [
                f"{path} was changed by hand, so it lacks the corrections" for path in (*report.kept, *report.stale)
            ]
            self.notes = list(map(self._folder.without_root, (*stale, *report.errors)))

    def notice_changes(self) -> None:
        """Make what another program wrote the latest version, with any edits that had not reached the file."""
        if not self._has_changed() or self._is_writing:
            return
        with self._files_lock:
            if not self._has_changed():
                return
            stamp, found = self._stamp_now(), read_result(self.path)
            earlier = self._at(self._written) if self.can_restore(self._written) else None
            if earlier and have_same_values(earlier, found):  # Only its exports are new.
                self._note_written(self._written, stamp)
                return
            changes = tuple(differences(earlier, found)) if earlier else ()
            entry, copy = Entry(kind="outside" if earlier else "opened", records=changes), packed(found)
            with self._log_lock:
                unwritten, unedited = standing(self.history.entries[self._written :]), self.history.unedited_copy()
                self._append_copy(entry, found, copy)
                if unedited:  # A live result changes all day, and a copy each time would fill the disk.
                    unedited.unlink(missing_ok=True)
                written = self.history.version
                applied = {record.id for record in found.corrections}
                for edit in unwritten:
                    if edit.edit_id not in applied:
                        self.history.append(edit)
                self._note_written(written, stamp)

    def unedited(self) -> Transcript:
        """The result, perhaps without its latest edits. It does not wait for the files to be written."""
        self.notice_changes()
        return base[1] if (base := self._base) else self.current()[1]

    def exports(self) -> tuple[Export, ...]:
        """The record of exports as the file has it now. The history's copies have older ones."""
        if (stamp := self._stamp_now()) != self._recorded[0]:
            self._recorded = stamp, _EXPORTS.validate_python(read_document(self.path).get("exports", ()))
        return self._recorded[1]

    def locked(self) -> AbstractContextManager[bool]:
        """A context in which nothing writes the files."""
        return self._files_lock

    def release(self) -> None:
        """Free the memory that the transcripts take."""
        self._base = self._latest = None

    def _at(self, version: int) -> Transcript:
        return self._with_edits(*self.history.base_and_edits(version))

    def _with_edits(self, number: int, edits: Sequence[Entry]) -> Transcript:
        base = self._base
        if not base or base[0] != number:
            base = self._base = number, self.history.read_copy(number)
        return corrected(base[1], [record for edit in edits for record in edit.records]) if edits else base[1]

    def _replace_result(self, result: Transcript) -> None:
        """Write the result alone, since the writer of exports would keep a copy of one that loses a correction."""
        content = to_json(replace(result, exports=self.exports())).encode(errors="replace")
        with atomically(self.path) as scratch:
            scratch.write_bytes(content)
            if self._has_changed():
                raise EditConflictError(Entry(kind="outside"))
        self._has_stale_exports = True

    def _append_copy(self, entry: Entry, result: Transcript, copy: bytes) -> None:
        self.history.keep_copy(self.history.version + 1, copy)
        self.history.append(entry)
        self._base = self.history.version, result

    def _check_untouched(self, records: Sequence[Correction], seen: int, author: Author) -> None:
        for entry in reversed(self.history.entries[seen:]):
            is_own = entry.client and entry.client == author.client
            if not is_own and any(collide(mine, theirs) for mine in records for theirs in entry.records):
                raise EditConflictError(entry)

    def _check_writable(self) -> None:
        if is_read_only(self.path):
            raise OutputError(f"{self.path} is read-only; ask the administrator to make it writable")

    def _stamp_now(self) -> str:
        try:
            return stamp_of(self.path.stat())
        except OSError as error:
            raise NotFoundError("this recording is no longer in the workspace") from error

    def _has_changed(self) -> bool:
        return self._stamp_now() != self._stamp

    def _note_written(self, version: int, stamp: str | None = None) -> None:
        self._written, self._stamp = version, stamp or self._stamp_now()
        state = {"link": self._folder.link_to(self.path), "version": version, "stamp": self._stamp}
        state["has_stale_exports"] = self._has_stale_exports
        with atomically(self.history.folder / WRITTEN, private=True) as scratch:
            scratch.write_text(json.dumps(state), encoding="ascii")
