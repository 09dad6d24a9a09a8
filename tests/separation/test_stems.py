from contextlib import ExitStack

import numpy as np
import pytest
from scipy import signal

from asrun.audio.recording import load_audio
from asrun.core.time import Span, Timeline
from asrun.separation.native import spool_native
from asrun.separation.options import RemovalOptions
from asrun.separation.remover import MusicRemover
from asrun.separation.stems import Splitter
from tests.separation.studio import low_voices, ratio, save, tune, voice

WIDE = np.stack([tune(1, 14, 48_000), tune(2, 14, 48_000)], axis=1)


def stems_of(path, speech, music, /, **options):
    plan = MusicRemover(RemovalOptions(**options), 1, low_voices).survey(load_audio(path), speech, music)
    with ExitStack() as spools:
        splitter = Splitter(plan, spool_native(path, None, spools))
        windows = list(map(splitter.stems, splitter.windows))
    return (np.concatenate([getattr(window, stem) for window in windows], axis=1).T for stem in ("speech", "music"))


@pytest.mark.parametrize(
    ("rate", "width", "removal", "decibels"),
    [(44_100, 1, "auto", 20), (48_000, 0, "auto", 20), (8_000, None, "auto", 15), (22_050, 1, "nmf", 1)],
)
def test_a_stereo_track_leaves_the_speech_at_any_rate_and_width(tmp_path, rate, width, removal, decibels):
    save(tmp_path / "library" / "wide.wav", WIDE, 48_000)
    bed = signal.resample_poly(WIDE, rate, 48_000)[rate:]
    middle = bed.mean(axis=1, keepdims=True)
    bed = middle if width is None else middle + width * (bed - middle)
    said = np.zeros_like(bed)
    said[3 * rate :] = signal.resample_poly(voice(0, 10), rate, 16_000)[:, None]
    path = save(tmp_path / "air.flac", said + bed, rate)

    speech, music = stems_of(path, Timeline([Span(3, 13)]), Timeline(), music=tmp_path / "library", removal=removal)
    np.testing.assert_allclose(speech + music, said + bed, atol=1e-4)
    assert not speech[rate // 2 : 2 * rate].any()
    assert ratio(said, speech) > decibels


def test_a_stereo_jingle_that_recurs_needs_no_library(tmp_path):
    bed = np.concatenate([WIDE[:288_000], np.zeros((48_123, 2)), WIDE[:288_000]])
    said = np.zeros_like(bed)
    said[-288_000:] = signal.resample_poly(voice(0, 6), 3, 1)[:, None]
    path = save(tmp_path / "air.flac", said + bed, 48_000)
    speech, _ = stems_of(path, Timeline([Span(7, 13)]), Timeline([Span(0, 6), Span(7, 13)]))
    assert ratio(said, speech) > 15
