"""Functions of several spans: their extent, and their groups by a label such as the speaker."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from asrun.core.time import Span, Timed, Timeline

_Label = TypeVar("_Label")


def extent(spans: Sequence[Span]) -> Span:
    """The span from the earliest start to the latest end."""
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def spans_by(labelled: Iterable[tuple[_Label, Timed]]) -> dict[_Label, list[Timed]]:
    """The spans under each label, in the order given."""
    groups = defaultdict(list)
    for label, span in labelled:
        groups[label].append(span)
    return dict(groups)


def timelines_by(labelled: Iterable[tuple[_Label, Span]], *, bridging: float = 0.0) -> dict[_Label, Timeline]:
    """The timeline of the spans under each label."""
    return {label: Timeline(spans, bridging=bridging) for label, spans in spans_by(labelled).items()}
