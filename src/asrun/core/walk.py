"""Listing the files under a folder."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

_SYSTEM_FOLDERS = frozenset(
    {"#recycle", "#snapshot", "$RECYCLE.BIN", "@eaDir", "System Volume Information", "lost+found"}
)


def is_skipped(name: str) -> bool:
    """Whether a file or folder of this name is hidden or the system's own, and so is never listed."""
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def walk_files(root: Path, skipped: Collection[Path] = ()) -> Iterator[tuple[str, os.DirEntry[str]] | OSError]:
    """Each file under `root`, in order of name, with its folder relative to `root`: "" or "2026/03/".

    Hidden files, recycle bins, pipes, devices and the `skipped` folders are left out. Links are followed, each folder
    once, and a broken link counts as a file. An error stands for a folder that could not be listed.
    """
    real = root.resolve()
    roots = {real, *(folder.resolve() for folder in skipped)}
    return _files(os.fspath(root), "", roots, set(roots))


def _files(
    folder: str, place: str, roots: set[Path], entered: set[Path]
) -> Iterator[tuple[str, os.DirEntry[str]] | OSError]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield error
        return
    for entry in entries:
        if is_skipped(entry.name):
            continue
        # DirEntry's own tests raise for a link that loops or leads somewhere forbidden.
        if (entry.is_symlink() and not os.path.exists(entry)) or entry.is_file():  # noqa: PTH110
            yield place, entry
        elif entry.is_dir() and (real := Path(entry).resolve()) not in entered:
            # A link into the tree, such as "latest", only repeats a folder that is met by its own name.
            if entry.is_symlink() and any(real.is_relative_to(root) or root.is_relative_to(real) for root in roots):
                continue
            entered.add(real)
            yield from _files(entry.path, f"{place}{entry.name}/", roots, entered)
