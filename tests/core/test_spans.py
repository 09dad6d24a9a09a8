from asrun.core.spans import extent, spans_by, timelines_by
from asrun.core.time import Span

TALK = [("B", Span(4, 9)), ("A", Span(2, 3)), ("B", Span(5, 6)), ("A", Span(0, 1.9))]


def test_extent_reaches_the_latest_end():
    assert extent([span for _, span in TALK]) == Span(0, 9)


def test_groups_keep_the_order_given():
    assert list(spans_by(TALK).items()) == [("B", [Span(4, 9), Span(5, 6)]), ("A", [Span(2, 3), Span(0, 1.9)])]


def test_timelines_join_only_the_spans_of_one_label():
    assert timelines_by(TALK)["A"].spans == (Span(0, 1.9), Span(2, 3))
    assert [line.spans for line in timelines_by(TALK, bridging=1).values()] == [(Span(4, 9),), (Span(0, 3),)]
