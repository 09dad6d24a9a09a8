import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import non_negative_factorization

from asrun.core.audio import Audio
from asrun.separation.masking import mask_music, train
from asrun.separation.nmf import OVERSHOOT, divergence, factorise, random_start
from tests.separation.studio import ratio, tune, voice


def data_like(seed, frames=40, bins=30, zeros=0.0):
    rng = np.random.default_rng(seed)
    return (rng.gamma(0.5, size=(frames, bins)) * (rng.random((frames, bins)) >= zeros)).astype(np.float32)


@given(
    seed=st.integers(0, 1000),
    shape=st.tuples(st.integers(1, 30), st.integers(1, 30)),
    zeros=st.sampled_from([0, 0.5, 1]),
    scale=st.sampled_from([1e-4, 1, 1e3]),
    fixed=st.integers(0, 6),
    overshoot=st.sampled_from([0, OVERSHOOT, 1]),
)
def test_the_cost_never_rises(seed, shape, zeros, scale, fixed, overshoot):
    data = data_like(seed, *shape, zeros) * np.float32(scale)
    activations, bases = start = random_start(data, 6)
    for _ in range(15):
        before = divergence(data, activations @ bases)
        activations, bases = factorise(data, activations, bases, 1, fixed=fixed, overshoot=overshoot)
        assert divergence(data, activations @ bases) <= before + 1e-6 * data.sum() + 1e-15
    assert activations.dtype == bases.dtype == np.float32
    np.testing.assert_array_equal(bases[:fixed], start[1][:fixed])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_plain_updates_are_scikit_learns_and_the_longer_steps_get_further():
    data = data_like(0)
    start = random_start(data, 5)
    theirs = non_negative_factorization(
        data, *map(np.copy, start), 5, init="custom", solver="mu", beta_loss="kullback-leibler", max_iter=20, tol=0
    )
    plain, longer = factorise(data, *start, 20, overshoot=0), factorise(data, *start, 20)
    np.testing.assert_allclose(plain[0], theirs[0], rtol=1e-3, atol=1e-5)
    np.testing.assert_allclose(plain[1], theirs[1], rtol=1e-3, atol=1e-5)
    assert divergence(data, longer[0] @ longer[1]) < divergence(data, plain[0] @ plain[1])


@pytest.mark.parametrize("trained_speech", [True, False])
def test_a_mask_from_dictionaries_takes_music_away(trained_speech):
    speech, music = voice(0, 4), tune(1, 4)
    speech_bases = train([Audio(voice(1, 15))], 40) if trained_speech else None
    removed = mask_music(Audio(speech + music), train([Audio(music)], 30), speech_bases)
    assert ratio(speech, speech + music - removed.samples) > 4
