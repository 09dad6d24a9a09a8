"""A player page for every result that a search finds, even where only the JSON was written."""

import os
from pathlib import Path

from asrun.core.files import atomically
from asrun.formats.options import SUFFIXES
from asrun.search.index import index_folder, page_path


def page_of(result: Path, archive: Path) -> Path:
    """The page beside the result or, if that is missing or older, one generated in the index folder."""
    page = page_path(index_folder(archive), os.fsencode(result.relative_to(archive).as_posix()))
    result = result.resolve()
    beside, status = result.with_suffix(SUFFIXES["html"]), result.stat()
    if beside.is_file() and beside.stat().st_mtime >= status.st_mtime - 2:  # FAT keeps times to two seconds.
        return beside
    if not page.is_file() or page.stat().st_mtime <= max(status.st_mtime, status.st_ctime):
        from asrun.formats.page.assemble import assemble
        from asrun.formats.text_file import read_text

        with atomically(page, private=True) as scratch:
            scratch.write_bytes(assemble(read_text(result), result.stem, result_url=result.as_uri()))
    return page
