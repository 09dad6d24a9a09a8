"""Finding, among the words of a new transcription, the edges of what was corrected in an earlier one."""

from collections.abc import Callable, Container, Iterable, Sequence
from math import inf
from statistics import median

from asrun.core.time import Span, Timeline
from asrun.core.transcript import Word
from asrun.formats.tokens import diff

CONTEXT = 4.0
"""The seconds on each side of an edge whose words are aligned."""
LONGEST_SHIFT = 1.0
"""The seconds by which a word may have moved in a new transcription."""
TOLERANCE = 0.4
"""The seconds by which a word's time may differ from what its neighbours' shift predicts."""

WordsIn = Callable[[Span], Sequence[Word]]


def region_test(
    region: Timeline, own: Iterable[Word], old: WordsIn, new: WordsIn, retimed: Container[int] = ()
) -> Callable[[Word], bool]:
    """A test of whether a new word stands for what was said in a region, whose earlier words are `own`.

    `retimed` has the ids of the earlier words whose times come from a correction.
    """
    inside, at_edges = set(map(id, own)), dict[int, bool]()
    for edge in (time for span in region for time in (span.start, span.end)):
        window = Span(edge, edge).padded(CONTEXT)
        at_edges |= _near_edge(old(window), new(window), edge, region, inside, retimed)
    return lambda word: at_edges.get(id(word), region.covers(word.middle))


def _near_edge(
    old: Sequence[Word], new: Sequence[Word], edge: float, region: Timeline, inside: set[int], retimed: Container[int]
) -> dict[int, bool]:
    """For each new word near an edge of the region, by id, whether it belongs inside."""
    equal = (run for run in diff((word.word for word in old), (word.word for word in new)) if run.tag == "equal")
    pairs = [(old[a], new[b], len(run.old)) for run in equal for a, b in zip(run.old, run.new, strict=True)]
    # A corrected sentence has times of its own, so only the others show how the clock has shifted.
    moves = [word.middle - was.middle for was, word, _ in pairs if id(was) not in retimed]
    shift = median([move for move in moves if abs(move) <= LONGEST_SHIFT] or [0.0])
    # A lone word that moved unlike the others is only spelt the same.
    matches = {
        id(word): id(was)
        for was, word, size in pairs
        if abs(word.middle - was.middle - shift) <= (LONGEST_SHIFT if size > 1 else TOLERANCE)
    }
    unmatched = [word for word in old if id(word) not in inside and id(word) not in matches.values()]

    def is_inside(word: Word) -> bool:
        if id(word) in matches:
            return matches[id(word)] in inside
        time = word.middle - shift
        return _distance(time, region.within(Span(time, time).padded(TOLERANCE))) < _distance(time, unmatched)

    return {id(word): is_inside(word) for word in new if abs(word.middle - edge) <= LONGEST_SHIFT + TOLERANCE}


def _distance(time: float, spans: Iterable[Span]) -> float:
    return min((max(span.start - time, time - span.end, 0.0) for span in spans), default=inf)
