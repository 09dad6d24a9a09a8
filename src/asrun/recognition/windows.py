"""Cutting speech into the windows that are recognised one by one, and joining their words again."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, starmap
from operator import attrgetter
from typing import Protocol

from asrun.core.time import Span, Timeline
from asrun.core.transcript import Word

FILLING_SECONDS = 9.0
"""Windows this short fill a group well, and most still end in a pause."""
LONGEST_PAUSE = 1.5
"""A window runs on through a pause up to this long."""
_MARGIN = 0.2
_SHORTEST_REST = 3.0
_IN_A_PAUSE = 0.5
"""A cut is in a pause if speech is less likely there than this."""
_OVERLAP = 1.0
"""Both windows reach this far past a cut that may split a word."""
_SAME_MOMENT = 0.4
_MARKS = ".,;:?!…。，？！"


class Pauses(Protocol):
    def confidence(self, span: Span) -> float: ...

    def quietest(self, span: Span) -> float: ...


def cut_windows(speech: Timeline, pauses: Pauses, seconds: float, bounds: Span, lookahead: float = 0.0) -> list[Span]:
    """Windows of at most about `seconds` that cover the speech, each from the end of a pause.

    Each goes on for `lookahead` seconds into the next, so that it can tell whether its last sentence has ended.
    Without that, two overlap only where there is no pause to cut in.
    """
    windows = []
    for run in Timeline(speech, bridging=LONGEST_PAUSE):
        start = run.start - _MARGIN
        for cut in cut_at_pauses(run, pauses, seconds):
            before, after = (speech.within(side).spans for side in (Span(start, cut), Span(cut, run.end)))
            is_pause = pauses.confidence(Span(cut, cut).padded(0.04)) < _IN_A_PAUSE
            overlap, following = 0 if is_pause or lookahead else _OVERLAP, max(after[0].start - _MARGIN, cut)
            if before:
                end = following + lookahead if lookahead else min(before[-1].end + _MARGIN, cut) + overlap
                windows.append(Span(start, min(end, run.end)))
            start = following - overlap
        windows.append(Span(start, run.end + _MARGIN))
    return [window.within(bounds) for window in windows]


@dataclass(frozen=True)
class WindowGroup:
    """Windows that are recognised as one, end to end."""

    windows: tuple[Span, ...]

    @property
    def duration(self) -> float:
        return sum(window.duration for window in self.windows)


def group_windows(windows: Iterable[Span], seconds: float, *, bridging: float = 0.0) -> list[WindowGroup]:
    """Windows in order, in groups of at most `seconds`. In a group, those at most `bridging` apart become one."""
    groups: list[WindowGroup] = []
    for window in windows:
        more = WindowGroup(Timeline([*groups[-1].windows, window], bridging=bridging).spans) if groups else None
        if more and more.duration <= seconds:
            groups[-1] = more
        else:
            groups.append(WindowGroup((window,)))
    return groups


def cut_at_pauses(run: Span, pauses: Pauses, seconds: float) -> Iterator[float]:
    """The moments that part `run` into pieces of at most `seconds`."""
    cut = run.start
    while run.end - cut > seconds:
        cut = pauses.quietest(Span(cut + seconds / 2, min(cut + seconds, run.end - _SHORTEST_REST)))
        yield cut


def pieces_of(stretches: Timeline, pauses: Pauses, seconds: float) -> Iterator[Span]:
    """The stretches, cut at pauses into pieces of at most `seconds`."""
    for span in stretches:
        yield from starmap(Span, pairwise([span.start, *cut_at_pauses(span, pauses, seconds), span.end]))


def join_windows(windows: Iterable[tuple[Span, Sequence[Word]]]) -> list[Word]:
    """The words of windows in order of time, each word once."""
    joined: list[Word] = []
    covered_until = float("-inf")
    for window, words in windows:
        if window.start < covered_until:
            words = _handed_over(joined, words, Span(window.start, covered_until))
        joined += words
        covered_until = window.end
    return in_order(joined)


def _handed_over(earlier: list[Word], later: Sequence[Word], shared: Span) -> Sequence[Word]:
    """Take from `earlier` the words of an overlap that `later` is better placed to know, and return later's part."""
    if handover := _agreed_word(earlier, later, shared):
        old, new = handover
        _pop_from(earlier, old.start)
        # The earlier window knows whether this word opens a sentence, and the later one whether it ends one.
        joint = old.word.rstrip(_MARKS) + new.word[len(new.word.rstrip(_MARKS)) :]
        return [replace(new, word=joint), *later[later.index(new) + 1 :]]
    if not earlier or not later:
        return later
    if any(word.padded(-_MARGIN).covers(shared.start) for word in earlier[-20:]):
        _pop_from(earlier, shared.middle)
        return [word for word in later if not earlier or word.middle > earlier[-1].end]
    first, replaced = later[0], _pop_from(earlier, max(later[0].start - _SAME_MOMENT, shared.start - 0.1))
    if earlier and earlier[-1].word[-1].isalnum() and first.word.lstrip()[:1].isupper():
        if not replaced:
            # A recogniser that takes the lookahead for the scrap of a new sentence leaves it out, stop and all.
            earlier[-1] = replace(earlier[-1], word=f"{earlier[-1].word}.")
        elif replaced[-1].word.islower() and first.word.istitle() and len(first.letters) > 1:
            first = replace(first, word=first.word.lower())
    return [first, *later[1:]]


def _pop_from(words: list[Word], moment: float) -> list[Word]:
    """Remove the words that start at or after a moment, and return them, the last first."""
    removed = []
    while words and words[-1].start >= moment:
        removed.append(words.pop())
    return removed


def in_order(words: Iterable[Word]) -> list[Word]:
    """Sorted, and each ending by the time that the next one starts."""
    ordered = sorted(words, key=lambda word: word.start)
    return [word.clipped(Span(0, after.start)) for word, after in pairwise(ordered)] + ordered[-1:]


def words_in(span: Span, words: Sequence[Word]) -> Sequence[Word]:
    """Of words in order, those whose middle lies in `span`."""
    first, last = (bisect_left(words, edge, key=attrgetter("middle")) for edge in (span.start, span.end))
    return words[first:last]


def _agreed_word(earlier: Sequence[Word], later: Sequence[Word], shared: Span) -> tuple[Word, Word] | None:
    """The word nearest the middle of an overlap that both windows have at the same moment."""
    pairs = [
        (old, new)
        for new in later
        if new.start < shared.end
        for old in earlier[-20:]
        if abs(old.start - new.start) < _SAME_MOMENT and old.letters == new.letters
    ]
    return min(pairs, key=lambda p: abs(p[1].middle - shared.middle) + 3 * abs(p[0].start - p[1].start), default=None)
