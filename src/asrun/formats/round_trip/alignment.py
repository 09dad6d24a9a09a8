"""Pairing the tokens of an edited file with those that asrun would write now."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from asrun.formats.round_trip.history import Summary
from asrun.formats.round_trip.passages import Text
from asrun.formats.tokens import match_key

_SURE_RUN = 4
"""This many equal tokens in a row are no coincidence."""
_MOST_COMPARISONS = 10**6


class Change(NamedTuple):
    """One token that was replaced, or a run of one passage's tokens that was deleted or added."""

    old: range
    new: range


class Alignment:
    """The pairs of tokens, and the changes that lead from the `old` text to the `new` one."""

    def __init__(self, old: Text, new: Text, *, from_end: bool = False) -> None:
        """Where a run of tokens was replaced by one of another length, `from_end` pairs the last ones."""
        self.old, self.new, self._from_end = old, new, from_end
        self.old_of: dict[int, int] = {}
        """For each new token that stands for an old one, changed or not, that one."""
        self.equal = 0
        """How many tokens are the same but for case and punctuation."""
        self._keys = list(map(match_key, old.tokens)), list(map(match_key, new.tokens))
        anchors = same_passages(list(map(Summary.of, old.passages)), list(map(Summary.of, new.passages)))
        for before, after in gaps_between(anchors, len(old.passages), len(new.passages)):
            self._align(
                range(old.starts[before.start], old.starts[before.stop]),
                range(new.starts[after.start], new.starts[after.stop]),
            )
        for one, other in anchors:
            self._pair(old.range_of(one), new.range_of(other))
            self.equal += len(old.range_of(one))
        self.changes = list(self._changes())

    def _pair(self, old: Sequence[int], new: Sequence[int]) -> None:
        step = -1 if self._from_end else 1
        self.old_of.update(zip(new[::step], old[::step], strict=False))

    def _align(self, old: range, new: range) -> None:
        """Pair the tokens of two ranges. Long equal runs come first, since difflib takes quadratic time."""
        blocks = Levenshtein.opcodes(*self._keys_in(old, new)).as_matching_blocks()
        sure = [(old[a + n], new[b + n]) for a, b, size in blocks if size >= _SURE_RUN for n in range(size)]
        pairs = list(sure)
        for before, after in gaps_between(sure, old.stop, new.stop, (old.start, new.start)):
            if len(before) * len(after) <= _MOST_COMPARISONS:
                matches = SequenceMatcher(None, *self._keys_in(before, after), autojunk=False).get_matching_blocks()
                found = ((before[a + n], after[b + n], size) for a, b, size in matches for n in range(size))
                pairs += ((one, other) for one, other, size in found if size > 1 or self._shared_time(one, other))
        self.equal += len(pairs)
        self.old_of.update((other, one) for one, other in pairs)
        for before, after in gaps_between(sorted(pairs), old.stop, new.stop, (old.start, new.start)):
            self._pair_replaced(before, after)

    def _keys_in(self, old: range, new: range) -> tuple[list[str], list[str]]:
        return self._keys[0][old.start : old.stop], self._keys[1][new.start : new.stop]

    def _shared_time(self, old: int, new: int) -> float:
        return self.old.passage_at(old).overlap(self.new.passage_at(new))

    def _pair_replaced(self, old: range, new: range) -> None:
        """Pair new tokens with old ones of the same passage, so a deleted cue does not pass for its neighbour."""
        runs = [list(run) for _, run in groupby(old, self.old.owners.__getitem__)]
        for _, group in groupby(new, self.new.owners.__getitem__):
            typed = list(group)
            beside = (n for n in (typed[0] - 1, typed[-1] + 1) if n in self.new.range_of(self.new.owners[typed[0]]))
            homes = {self.old.owners[self.old_of[n]] for n in beside if n in self.old_of}
            scores = [(self.old.owners[run[0]] in homes, self._shared_time(run[0], typed[0])) for run in runs]
            if scores and any(best := max(scores)):
                self._pair(runs[scores.index(best)], typed)
                runs = runs[scores.index(best) + 1 :]

    def _changes(self) -> Iterator[Change]:
        old, new, pairs = self.old, self.new, sorted((one, other) for other, one in self.old_of.items())
        previous, is_after_change = (-1, -1), False
        for one, other in [*pairs, (len(old.tokens), len(new.tokens))]:
            first_old, first_new = previous[0] + 1, previous[1] + 1
            for run in _runs(range(first_old, one), old):
                yield Change(run, range(first_new, first_new))
            for run in _runs(range(first_new, other), new):
                yield Change(range(one, one), run)
            if one < len(old.tokens):
                was, now = old.tokens[one], new.tokens[other]
                is_after_change |= (one, other) != (first_old, first_new)
                # The space before a token goes or comes with a hyphen before it.
                if was.strip() != now.strip() or (is_after_change and was[0].isspace() != now[0].isspace()):
                    yield Change(range(one, one + 1), range(other, other + 1))
                is_after_change = was.strip() != now.strip()
            previous = one, other


def same_passages(old: Sequence[Summary], new: Sequence[Summary]) -> list[tuple[int, int]]:
    """The indices of passages with the same words: first of those that also start alike, then of others between."""
    pairs = _common(*([(summary.check, summary.start // 1000) for summary in summaries] for summaries in (old, new)))
    for before, after in list(gaps_between(pairs, len(old), len(new))):
        found = _common([old[n].check for n in before], [new[n].check for n in after])
        pairs += ((before[one], after[other]) for one, other in found)
    return sorted(pairs)


def gaps_between(
    pairs: Sequence[tuple[int, int]], old_stop: int, new_stop: int, first: tuple[int, int] = (0, 0)
) -> Iterator[tuple[range, range]]:
    """The ranges of both sides that lie between ordered pairs of indices."""
    for one, other in [*pairs, (old_stop, new_stop)]:
        if (one, other) != first:
            yield range(first[0], one), range(first[1], other)
        first = one + 1, other + 1


def _common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    return [(a + n, b + n) for a, b, size in Indel.opcodes(old, new).as_matching_blocks() for n in range(size)]


def _runs(tokens: range, text: Text) -> Iterator[range]:
    for _, group in groupby(tokens, text.owners.__getitem__):
        run = list(group)
        yield range(run[0], run[-1] + 1)
