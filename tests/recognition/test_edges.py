import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrun.core.time import Span, Timeline
from asrun.core.transcript import Word
from asrun.recognition.edges import fitted
from asrun.segmentation.segmenter import FRAME_SECONDS, Segmentation

WHOLE = Span(0, 4)


def sound(probabilities):
    return Segmentation(Timeline(), Timeline(), np.array(probabilities, np.float32))


def spoken(*spans):
    moments = (np.arange(100) + 0.5) * FRAME_SECONDS
    return sound([any(start <= moment < end for start, end in spans) for moment in moments])


@pytest.mark.parametrize("guess", [-0.16, 0, 0.16])
def test_edges_go_where_the_sound_has_them_whatever_the_recogniser_guessed(guess):
    words = [
        Word(0.24 + guess, 0.8 + min(guess, 0), " Good"),
        Word(0.8, 1.2 + guess, " evening."),
        Word(1.84, 2.5, " This"),
    ]
    edges = [(word.start, word.end) for word in fitted(words, spoken((0.4, 1.2), (2.0, 2.6)), WHOLE)]
    np.testing.assert_allclose(edges, [(0.4, 0.8), (0.8, 1.2), (2.0, 2.6)], atol=0.02)


def test_a_word_does_not_spread_over_speech_that_got_no_words():
    (word,) = fitted([Word(1.0, 1.3, " Yes")], spoken((0, 4)), WHOLE)
    assert (word.start, word.end) == pytest.approx((1.0, 1.7))


@given(st.lists(st.floats(0, 4), max_size=12), st.lists(st.floats(0, 1), min_size=100, max_size=100))
def test_words_stay_in_order_and_inside_the_recording(moments, probabilities):
    moments.sort()
    words = [Word(start, end, " a") for start, end in zip(moments[::2], moments[1::2], strict=False)]
    found = fitted(words, sound(probabilities), WHOLE)
    edges = [0, *(edge for word in found for edge in (word.start, word.end)), 4]
    assert edges == sorted(edges)
    assert all(new.duration >= 0.29 * old.duration - 1e-9 for old, new in zip(words, found, strict=True))
