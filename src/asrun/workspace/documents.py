"""The results that are open, and writing their edits out in the background."""

import json
import logging
import shutil
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from asrun.core.errors import AsrunError
from asrun.formats.exports.stamps import ResultChangedError
from asrun.workspace.catalogue import Catalogue
from asrun.workspace.database import Row
from asrun.workspace.document import WRITTEN, Document, EditConflictError
from asrun.workspace.folder import Folder, NotFoundError, id_of
from asrun.workspace.history import History

_log = logging.getLogger(__name__)

_QUIET_SECONDS, _LONGEST_WAIT, _RETRY_SECONDS = 1.0, 20.0, 30.0
_MOST_IN_MEMORY = 8
_ORPHAN_SECONDS = 30 * 24 * 3600
_MISSING_SINCE = "missing"
"""An empty file in a history, made when its result was first missed."""


class Documents:
    def __init__(self, folder: Folder, catalogue: Catalogue) -> None:
        self._folder, self._catalogue = folder, catalogue
        self._lock = threading.Lock()
        self._open: OrderedDict[Path, Document] = OrderedDict()
        self._due: dict[Document, tuple[float, float]] = {}
        """When each is to be written if nobody edits it again, and when at the latest."""
        self._took: dict[Path, float] = {}

    def __getitem__(self, result_id: str) -> Document:
        return self._document(self._catalogue.path_of(result_id))

    def _history_folder(self, path: Path) -> Path:
        return self._folder.state / "history" / id_of(self._folder.link_to(path))

    def write_soon(self, document: Document, seconds: float = _QUIET_SECONDS) -> None:
        """Write a result once it has not been edited for `seconds`, or for longer if it is slow to write."""
        with self._lock:
            if self._open.get(document.path) is not document:  # It went to the bin meanwhile.
                return
            now = time.monotonic()
            _, latest = self._due.get(document, (0, now + max(seconds, _LONGEST_WAIT)))
            self._due[document] = now + (seconds and max(seconds, self._took.get(document.path, 0))), latest

    def write_due(self, *, everything: bool = False) -> None:
        with self._lock:
            due = [one for one, times in self._due.items() if everything or min(times) <= time.monotonic()]
            for document in due:
                del self._due[document]
        for document in due:
            try:
                began = time.monotonic()
                document.write()
                self._catalogue.update(document.path)
                self._took[document.path] = time.monotonic() - began
            except (EditConflictError, ResultChangedError):  # The edits go on top of what another program wrote.
                self.write_soon(document, 0)
            except NotFoundError:  # It may come back, as when a share was disconnected.
                self.write_soon(document, _RETRY_SECONDS)
            except Exception as error:
                _log.error("Cannot write %s: %s", document.path, error, exc_info=not isinstance(error, AsrunError))
                document.notes = [f"Your edits are saved, but not yet in the files: {self._folder.without_root(error)}"]
                self.write_soon(document, _RETRY_SECONDS)

    def close(self, path: Path) -> None:
        """Forget a result that is leaving its place."""
        with self._lock:
            if document := self._open.pop(path, None):
                self._due.pop(document, None)

    def recover(self) -> None:
        """Queue the files that a killed server had not brought up to date."""
        for path, state, history in self._histories():
            with suppress(OSError, KeyError):
                if self._is_present(path) and (
                    state["version"] < History(history).version or state["has_stale_exports"]
                ):
                    self.write_soon(self._document(path), 0)

    def erase_orphans(self) -> None:
        """Delete the histories of results that are gone. One with edits is kept a while, in case its result returns."""
        for path, _, history in self._histories():
            with suppress(OSError):
                mark = history / _MISSING_SINCE
                if self._is_present(path):
                    mark.unlink(missing_ok=True)
                    continue
                if not mark.exists():
                    mark.touch()
                if time.time() - mark.stat().st_mtime > _ORPHAN_SECONDS or not History(history).has_edits:
                    self.close(path)
                    shutil.rmtree(history)

    def _histories(self) -> Iterator[tuple[Path, Row, Path]]:
        """For each history: its result, the content of its `WRITTEN` file, and its folder."""
        for file in list((self._folder.state / "history").glob(f"*/{WRITTEN}")):
            with suppress(OSError, ValueError, KeyError):
                state = json.loads(file.read_bytes())
                yield self._folder.root / state["link"], state, file.parent

    def _is_present(self, path: Path) -> bool:
        return path.is_file() and self._folder.holds(path)

    def _document(self, path: Path) -> Document:
        with self._lock:
            if path not in self._open:
                self._open[path] = Document(self._folder, path, self._history_folder(path))
            self._open.move_to_end(path)
            if len(self._open) > _MOST_IN_MEMORY:
                list(self._open.values())[-_MOST_IN_MEMORY - 1].release()
            return self._open[path]
