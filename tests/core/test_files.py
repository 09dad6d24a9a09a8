import errno

import pytest

from asrun.core.errors import OutputError
from asrun.core.files import atomically


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "news.json"
    path.write_bytes(b"old")
    with pytest.raises(OutputError, match="No space"), atomically(path) as scratch:
        scratch.write_bytes(b"ne")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"old")]
