import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrun.core.time import Span, Timeline
from asrun.segmentation.segmenter import FRAME_SECONDS, Segmentation
from asrun.segmentation.timelines import music_timeline, speech_timeline

steps = st.lists(st.tuples(st.floats(0, 1), st.floats(0.04, 2)), min_size=1, max_size=12)


def curve(*steps):
    """Frames for each (probability, seconds)."""
    return np.concatenate([np.full(round(seconds / FRAME_SECONDS), value, np.float32) for value, seconds in steps])


def bounds_of(frames):
    return Span(0, len(frames) * FRAME_SECONDS)


def edges(timeline):
    return [(round(span.start, 2), round(span.end, 2)) for span in timeline]


def speech_in(frames):
    return speech_timeline(frames, bounds_of(frames))


def test_doubtful_speech_counts_only_next_to_likely_speech():
    assert edges(speech_in(curve((0, 1), (0.3, 1), (0.7, 1), (0, 2), (0.5, 1)))) == [(0.94, 3.06)]


def test_short_pauses_are_bridged_and_long_ones_are_not():
    assert edges(speech_in(curve((1, 1), (0, 0.6), (1, 1), (0, 1), (1, 1)))) == [(0, 2.66), (3.54, 4.6)]


def test_music_runs_through_a_rest_and_a_blip_is_not_music():
    frames = curve((1, 2), (0, 0.8), (1, 2), (0, 3), (1, 0.4))
    assert edges(music_timeline(frames, bounds_of(frames))) == [(0, 4.8)]


@given(steps)
def test_more_probable_speech_is_never_lost(steps):
    frames = curve(*steps)
    assert not speech_in(frames) - speech_in(np.sqrt(frames))


def test_the_cut_falls_in_a_pause_rather_than_a_one_frame_dip():
    frames = curve((1, 1), (0, 0.04), (1, 0.96), (0.2, 0.4), (1, 1))
    assert 102 < Segmentation(Timeline(), Timeline(), frames, 100).quietest(Span(100, 103.4)) < 102.4


@given(steps, st.floats(-5, 30), st.floats(0, 10))
def test_any_span_gets_a_cut_inside_it_and_a_confidence(steps, start, seconds):
    found, span = Segmentation(Timeline(), Timeline(), curve(*steps)), Span(start, start + seconds)
    assert span.start <= found.quietest(span) <= span.end
    assert 0 <= found.confidence(span) <= 1 + 1e-6


def test_confidence_is_the_mean_probability():
    found = Segmentation(Timeline(), Timeline(), curve((1, 1), (0.5, 1)), 10)
    assert found.confidence(Span(10, 12)) == pytest.approx(0.75)
    assert found.confidence(Span(0, 5)) == found.confidence(Span(20, 25)) == 0
