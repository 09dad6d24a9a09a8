import math
from itertools import combinations, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from asrun.training.alignment import collapse, flat_start, force_align
from asrun.training.msloss import has_settled, longest_common_subsequence, msloss
from asrun.training.objectives import ctc, expected_msloss

texts = st.text("ABC", max_size=7)


def subsequences(text):
    return {picked for length in range(len(text) + 1) for picked in combinations(text, length)}


def every_path(scores):
    steps, units = scores.shape
    return [(np.array(path), scores[range(steps), path].sum()) for path in product(range(units), repeat=steps)]


def test_the_papers_example():
    assert "".join(longest_common_subsequence("ABCTHUJKLM", "BTAHBKATEL")) == "BTHKL"
    assert msloss("ABCTHUJKLM", "BTAHBKATEL") == math.hypot(5 - 10, 10)


@given(texts, texts)
def test_the_subsequence_is_common_and_longest(truth, prediction):
    shared = subsequences(truth) & subsequences(prediction)
    found = tuple(longest_common_subsequence(truth, prediction))
    assert found in shared
    assert len(found) == max(map(len, shared))


@given(texts, texts)
def test_only_a_perfect_prediction_scores_zero(truth, prediction):
    assert msloss(truth, truth) == 0
    assert (msloss(truth, prediction) == 0) == (truth == prediction)


def test_settling_is_a_change_of_one_per_cent_either_way():
    assert [has_settled(200, now) for now in (197, 198, 202, 203)] == [False, True, True, False]
    assert has_settled(0, 0)


def test_sampling_gives_the_exact_expectation_and_its_gradient():
    torch.manual_seed(0)
    logits, truth = torch.randn(4, 3, requires_grad=True), [1, 2]
    paths = every_path(logits.log_softmax(1))
    exact = sum(score.exp() * msloss(truth, collapse(path)) for path, score in paths) / len(truth)
    sampled = expected_msloss([logits.log_softmax(1)] * 300, [truth] * 300)
    assert sampled.item() == pytest.approx(exact.item(), abs=0.02)
    torch.testing.assert_close(*(torch.autograd.grad(loss, logits) for loss in (sampled, exact)), atol=0.01, rtol=0)


@pytest.mark.parametrize("units", [[1], [1, 1], [2, 1, 2], [1, 2, 2, 1]])
def test_alignment_and_ctc_agree_with_trying_every_path(units):
    scores = torch.randn(5, 3, generator=torch.Generator().manual_seed(len(units))).log_softmax(1)
    spelt = [(path, float(score)) for path, score in every_path(scores.numpy()) if collapse(path) == units]
    assert force_align(scores.numpy(), units).tolist() == max(spelt, key=lambda pair: pair[1])[0].tolist()
    likelihood = np.logaddexp.reduce([score for _, score in spelt])
    assert ctc([scores], [units]).item() == pytest.approx(-likelihood / len(units), abs=1e-5)


def test_a_flat_start_shares_the_steps_equally():
    assert flat_start([3, 1], 10).tolist() == [0, 0, 3, 3, 3, 1, 1, 1, 0, 0]
    assert flat_start([3, 1], 2).tolist() == [3, 1]
