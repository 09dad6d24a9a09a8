"""The bin. What is deleted waits there, whole, until someone restores it or deletes it for good."""

import glob
import json
import os
import re
import shutil
import threading
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from asrun.core.files import COPIES_FOLDER, atomically, writing
from asrun.workspace.database import Row
from asrun.workspace.folder import ConflictError, Folder, NotFoundError, readable

_MANIFEST = "item.json"


class Bin:
    """An item is a folder that holds its files under numbers, and a manifest that says where each belongs."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._place, self._lock = folder, folder.state / "bin", threading.Lock()

    def put(self, paths: Sequence[Path], who: str) -> str:
        """Move files into the bin as one item, which is named after the first, and return its id."""
        copies = (copy for path in paths for copy in path.parent.glob(f"{COPIES_FOLDER}/*/{glob.escape(path.name)}"))
        present = [
            path for path in dict.fromkeys([*paths, *filter(self._folder.holds, copies)]) if os.path.lexists(path)
        ]
        item = self._place / uuid.uuid4().hex
        manifest = {"at": time.time(), "who": who, "links": [self._folder.link_to(path) for path in present]}
        with self._lock, writing(paths[0]):
            with atomically(item / _MANIFEST, private=True) as scratch:
                scratch.write_text(json.dumps(manifest), encoding="ascii")
            for number, path in enumerate(present):
                shutil.move(path, item / str(number))
        return item.name

    def items(self) -> list[Row]:
        """What is in the bin, the latest first."""
        items = []
        for file in self._place.glob(f"*/{_MANIFEST}"):
            with suppress(OSError, ValueError, LookupError):
                manifest = json.loads(file.read_bytes())
                first = Path(readable(manifest["links"][0]))
                size = sum(one.stat().st_size for one in file.parent.iterdir())
                folder = "/".join(first.parts[:-1])
                facts = {"at": manifest["at"], "who": manifest["who"], "bytes": size}
                items.append({"id": file.parent.name, "name": first.stem, "folder": folder, **facts})
        return sorted(items, key=lambda item: -item["at"])

    def restore(self, item_id: str) -> list[Path]:
        """Put an item's files back, unless another has taken the place of one, and return their paths."""
        with self._lock:
            item = self._item(item_id)
            links = json.loads((item / _MANIFEST).read_bytes())["links"]
            moves = {item / str(number): self._folder.root / link for number, link in enumerate(links)}
            moves = {stored: path for stored, path in moves.items() if os.path.lexists(stored)}
            for path in moves.values():
                if os.path.lexists(path) or not path.resolve().is_relative_to(self._folder.root):
                    raise ConflictError(f"{path} is in the way; delete or move that first")
            for stored, path in reversed(moves.items()):  # The result last, once all that it names is there.
                with writing(path):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(stored, path)
            shutil.rmtree(item)
            return list(moves.values())

    def erase(self, item_id: str) -> None:
        with self._lock, writing(self._place):
            shutil.rmtree(self._item(item_id))

    def _item(self, item_id: str) -> Path:
        if not (re.fullmatch("[0-9a-f]{32}", item_id) and (self._place / item_id / _MANIFEST).exists()):
            raise NotFoundError("that is no longer in the bin")
        return self._place / item_id
