import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrun.core.time import Span, Timeline

spans = st.tuples(st.integers(0, 40), st.integers(0, 8)).map(lambda pair: Span(pair[0], sum(pair)))
timelines = st.lists(spans, max_size=8).map(Timeline)


def seconds(spans):
    return {second for span in spans for second in range(span.start, span.end)}


@given(timelines, timelines)
def test_algebra_is_that_of_sets(one, other):
    assert seconds(one | other) == seconds(one) | seconds(other)
    assert seconds(one & other) == seconds(one) & seconds(other)
    assert seconds(one - other) == seconds(one) - seconds(other)


@given(st.lists(spans, max_size=8), spans)
def test_a_timeline_holds_what_it_was_given(given_spans, bounds):
    timeline = Timeline(given_spans)
    assert timeline.duration == len(seconds(given_spans))
    assert {second for second in range(50) if timeline.covers(second + 0.5)} == seconds(given_spans)
    assert seconds(timeline.gaps(bounds)) == seconds([bounds]) - seconds(given_spans)


@pytest.mark.parametrize(("bridging", "count"), [(0.9, 2), (1.0, 1)])
def test_bridging_joins_near_spans(bridging, count):
    assert len(Timeline([Span(2, 3), Span(0, 1)], bridging=bridging)) == count


@given(st.floats(0, 1e5), st.floats(0, 500), st.floats(0.25, 200))
def test_a_split_covers_the_span_in_the_fewest_parts(start, length, longest):
    span = Span(start, start + length)
    parts = span.split(longest)
    assert [span.start, *(part.end for part in parts)] == [*(part.start for part in parts), span.end]
    assert max(part.duration for part in parts) <= longest + 1e-6
    assert len(parts) == 1 or span.duration / (len(parts) - 1) > longest - 1e-6
