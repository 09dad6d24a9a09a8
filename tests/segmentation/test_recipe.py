from types import SimpleNamespace

import numpy as np
import pytest
import torch

from asrun.core.audio import SAMPLE_RATE
from asrun.dsp.spectra import power_spectrogram
from asrun.models.runtime import open_session
from asrun.segmentation.features import mel_power
from recipes.common.bank import Bank
from recipes.common.effects import spectrum
from recipes.segmenter import scenes
from recipes.segmenter.export import export
from recipes.segmenter.network import Network
from recipes.segmenter.psola import psola
from recipes.segmenter.voicing import pitch_and_periodicity
from recipes.verifier import scenes as verifier_scenes
from recipes.verifier import train as verifier


def test_training_and_asrun_compute_the_same_spectra(bulletin_samples):
    samples = bulletin_samples[5 * SAMPLE_RATE : 7 * SAMPLE_RATE]
    trained_on = spectrum(torch.from_numpy(samples)[None])[0].abs().square().T
    np.testing.assert_allclose(trained_on, power_spectrogram(samples), rtol=1e-3, atol=1e-5)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_exported_graph_agrees_with_torch(bulletin_samples, tmp_path):
    torch.manual_seed(0)
    network, features = Network().eval(), mel_power(bulletin_samples[: 8 * SAMPLE_RATE])[None]
    export(network, tmp_path / "network.onnx")
    exported = open_session(tmp_path / "network.onnx").run(None, {"mel_power": features})[0]
    np.testing.assert_allclose(exported, network(torch.from_numpy(features)).sigmoid().detach(), atol=1e-5)


def test_scenes_are_mixed_with_a_label_for_each_frame():
    torch.manual_seed(0)
    bank = Bank([torch.randn(scenes.LENGTH)])
    kinds = ("speech", "music", "songs", "slow_singing", "quick_singing", "noise", "made_noise")
    material = SimpleNamespace(activity=torch.ones(1600), **dict.fromkeys(kinds, bank))
    mixed = scenes.mix(material, 2)
    assert (mixed.mel_power.shape, mixed.truth.shape) == ((2, 1600, 80), (2, 2, 400))
    sound, truth, _ = verifier_scenes.mix(material, 2, rally=False)
    assert (sound.shape, truth.shape) == ((2, scenes.LENGTH), (2, 200))
    assert mixed.mel_power.isfinite().all()
    assert sound.isfinite().all()


def test_respaced_periods_have_the_new_pitch():
    vowel = torch.exp(-(torch.arange(SAMPLE_RATE) % 128) / 20) * torch.cos(torch.arange(SAMPLE_RATE) % 128 * 0.25)
    hops = torch.ones(1, 100)
    sung = psola(vowel[None], hops.cumsum(1) / 2, 125 * hops, 200 * hops, hops.bool())
    assert pitch_and_periodicity(vowel[None])[0].median() == pytest.approx(125, rel=0.02)
    assert pitch_and_periodicity(sung)[0].median() == pytest.approx(200, rel=0.02)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_verifier_learns_and_its_exported_graph_agrees_with_torch(tmp_path):
    torch.manual_seed(0)
    truth = (torch.arange(40) // 10 % 2).float().expand(2, -1)
    layers = torch.randn(8, 2, 40, 1024) + truth[..., None]
    head = verifier.train([(layers.half(), truth, torch.ones_like(truth))] * 12, epochs=1)
    verifier.export(head, tmp_path / "head.onnx")
    (exported,) = open_session(tmp_path / "head.onnx").run(None, {"layers": layers[:, :1, :33].numpy()})
    np.testing.assert_allclose(exported, head(layers[:, :1, :33]).detach(), atol=0.02)
    assert ((exported > 0) == truth[:1, :33].numpy()).mean() > 0.9
