from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from asrun.models.runtime import open_session
from asrun.recognition.trained.front_end import extract
from asrun.training import acks
from asrun.training.augment import augment
from asrun.training.corpus import Clip
from asrun.training.muon import Muon
from asrun.training.networks.paper import PaperNetwork
from asrun.training.networks.residual import ResidualNetwork
from tests.training.tiny import say


def step(network, optimiser):
    network.zero_grad()
    network(torch.randn(64, network.features))[:, 1].mean().backward()
    optimiser.step()


def trained_a_little(build):
    torch.manual_seed(0)
    network = build(7)
    optimiser = torch.optim.SGD(network.parameters(), 0.01, momentum=0.9)
    step(network, optimiser)
    return network, optimiser


@pytest.mark.parametrize("build", [ResidualNetwork, PaperNetwork, partial(PaperNetwork, recurrent=True)])
def test_the_exported_graph_computes_what_torch_does(build, tmp_path):
    network, optimiser = trained_a_little(build)
    for layer in acks.kernel_layers(network):
        acks.resize(layer[2], 3, optimiser)
    network.export(tmp_path / "network.onnx")
    session = open_session(tmp_path / "network.onnx")
    for length in (52, 400):
        frames = torch.randn(length, network.features).numpy()
        np.testing.assert_allclose(session.run(None, {"frames": frames})[0], network.run(frames), atol=1e-4)


def test_growing_a_kernel_changes_nothing_until_its_border_learns():
    network, optimiser = trained_a_little(PaperNetwork)
    kernel, frames = acks.kernel_layers(network)[1][0], torch.randn(40, 13).numpy()
    before, momentum = network.run(frames), optimiser.state[kernel.weight]["momentum_buffer"]
    acks.resize(kernel, 7, optimiser)
    np.testing.assert_allclose(network.run(frames), before, atol=1e-5)
    assert optimiser.state[kernel.weight]["momentum_buffer"].equal(torch.nn.functional.pad(momentum, (2, 2, 2, 2)))
    step(network, optimiser)
    assert kernel.weight.shape[2:] == (7, 7)
    assert kernel.weight[:, :, 0].any()


def test_shrinking_keeps_the_centre_of_the_weights_and_of_their_momentum():
    network, optimiser = trained_a_little(PaperNetwork)
    kernel = acks.kernel_layers(network)[0][2]
    weight, momentum = kernel.weight, optimiser.state[kernel.weight]["momentum_buffer"]
    acks.resize(kernel, 3, optimiser)
    assert kernel.weight.equal(weight[..., 2:5, 2:5])
    assert optimiser.state[kernel.weight]["momentum_buffer"].equal(momentum[..., 2:5, 2:5])
    assert set(optimiser.state) == set(network.parameters()) == set(optimiser.param_groups[0]["params"])


def test_near_kernels_shrink_and_far_ones_grow():
    assert acks.distance(torch.tensor([1.0, 3.0]), torch.tensor([2.0, 5.0])) == 1.5
    assert acks.next_sizes([9, 5, 3], [0.1, 2, 3.9], capped=True) == [7, 5, 5]
    assert acks.next_sizes([9, 5, 3], [0.1, 1, 4.9], capped=False) == [3, 3, 7]


@given(st.lists(st.tuples(st.sampled_from([3, 5, 7, 9]), st.floats(0, 100)), min_size=3, max_size=3), st.booleans())
def test_sizes_stay_odd_bounded_and_capped(kernels, capped):
    sizes, distances = zip(*kernels, strict=True)
    for old, new in zip(sizes, acks.next_sizes(sizes, distances, capped=capped), strict=True):
        assert new in (3, 5, 7, 9)
        assert not capped or abs(new - old) <= 2


def test_muon_moves_as_torchs_own_does():
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.ones(24, 8)) for _ in range(2))
    reference = torch.optim.Muon([theirs], 0.1, 0.1, momentum=0.9, adjust_lr_fn="match_rms_adamw")
    optimisers = Muon([ours], 0.1, 0.1), reference
    for gradient in torch.randn(3, 24, 8):
        ours.grad, theirs.grad = gradient.clone(), gradient.clone()
        for optimiser in optimisers:
            optimiser.step()
    torch.testing.assert_close(ours, theirs, atol=0.005, rtol=0)


@given(st.integers(0, 1000), st.integers(1, 9))
def test_augmenting_leaves_room_for_the_text_and_the_clip_as_it_was(seed, words):
    clip = Clip(extract("filterbank", say("do re")).frames, ("do",) * words)
    original = clip.frames.copy()
    changed = augment(clip, np.random.default_rng(seed)).frames
    assert len(changed) >= clip.fewest_frames
    assert changed.dtype == np.float32
    assert np.isfinite(changed).all()
    assert np.array_equal(clip.frames, original)
