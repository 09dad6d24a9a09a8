import shutil

import numpy as np
import pytest
import soundfile

from asrun.audio.fingerprint import fingerprint
from asrun.core.errors import InputError
from tests.audio.making import RATE, Sound, hear, silence, speech, write


def test_a_copy_keeps_it_and_the_result_records_it(tmp_path):
    path = write(tmp_path / "a.wav", Sound(speech(3)))
    assert fingerprint(shutil.copy(path, tmp_path / "b.bin")) == fingerprint(path) == hear(path)[0].media.fingerprint


@pytest.mark.parametrize("suffix", [".wav", ".mp2"])
def test_logs_that_are_silent_but_for_a_moment_differ(suffix, tmp_path):
    paths = []
    for anchor in (True, False):
        log = np.hstack([silence(101), speech(0.5, anchor=anchor), silence(200)])
        paths.append(tmp_path / f"{anchor}{suffix}")
        if suffix == ".wav":
            soundfile.write(paths[-1], log, RATE)
        else:
            write(paths[-1], Sound(log, "mp2", RATE))
    assert paths[0].stat().st_size == paths[1].stat().st_size
    assert fingerprint(paths[0]) != fingerprint(paths[1])


@pytest.mark.parametrize("size", [1, 2047, 2049, 40_000])
def test_every_byte_of_a_small_file_counts(size, tmp_path):
    data, prints = np.random.default_rng(0).bytes(size), set()
    places = range(0, size, 499)
    for at in places:
        (tmp_path / "a").write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        prints.add(fingerprint(tmp_path / "a"))
    assert len(prints) == len(places)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.wav"):
        fingerprint(tmp_path / "gone.wav")
