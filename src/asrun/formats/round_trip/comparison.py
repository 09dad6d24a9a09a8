"""Which differences between an edited file and the result were made in the file, and which in the result since.

The version that was sent out is known only by its checksums. The file's own changes are those that, once undone,
give those checksums back.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, pairwise

from asrun.core.corrections import Correction
from asrun.core.time import Span, Timeline
from asrun.formats.round_trip.alignment import Alignment, Change, gaps_between, same_passages
from asrun.formats.round_trip.history import Summary, Version, text_check

_HALF_FRAME = 21
"""Milliseconds. A program that counts frames moves a time by up to this much."""
_MOST_TRIED = 10
"""Every choice among this many changes is tried."""


class Comparison:
    """An edited file, the version that it may have come from, and the result as it is now."""

    def __init__(self, alignment: Alignment, base: Version, since: Sequence[Correction]) -> None:
        self.alignment, self.since, self._base = alignment, since, base.summaries
        self._file = alignment.new
        self.summaries = list(map(Summary.of, self._file.passages))
        self.changes: list[Change] = []
        """Those that were made in the file."""
        self.conflicts: set[int] = set()
        """The file's passages whose words were corrected in the result too, in another way."""
        self.undeleted: list[Span] = []
        """The passages that the file deletes, but whose words were corrected in the result."""
        self.retimed: set[int] = set()
        """The file's passages that have other times, or are new, split or joined."""
        self.rebroken: set[int] = set()
        self.origins: dict[int, Summary] = {}
        """For each token with a speaker's name before it, the passage that it was exported in."""
        self._corrected = Timeline(span for r in since if r.kind == "text" for span in (r.span, r.new_span))
        self._positions = [change.new.start for change in alignment.changes]
        anchors = same_passages(self._base, self.summaries)
        for old, new in anchors:
            self._compare_layout(range(old, old + 1), range(new, new + 1), [])
        for old_run, new_run in gaps_between(anchors, len(self._base), len(self.summaries)):
            self._compare(old_run, new_run, self._changes_in(new_run))

    def _changes_in(self, passages: range) -> list[Change]:
        first, stop = self._file.starts[passages.start], self._file.starts[passages.stop]
        near = self.alignment.changes[bisect_left(self._positions, first) : bisect_right(self._positions, stop)]
        return [change for change in near if change.new.stop <= stop]

    def _compare(self, old: range, new: range, changes: list[Change]) -> None:
        """Compare a run of exported passages with the run that stands in their place in the file."""
        own = next((chosen for chosen in _choices(changes) if self._gives_base(old, new, chosen)), None)
        if own is not None:
            self.changes += own
            self._compare_layout(old, new, own)
        elif parts := list(self._parts(old, new, changes)):
            for part in parts:
                self._compare(*part)
        else:  # Both sides changed the same words. A person's correction stays, and a new transcription gives way.
            refused = [change for change in changes if self._corrected.within(self._span_of(change))]
            self.changes += (change for change in changes if change not in refused)
            self.conflicts.update(new if refused else ())
            self.undeleted += () if new else map(self._span_of, refused)
            for number in () if refused else new:
                same = [self._base[n] for n in old if _has_times_of(self._base[n], self.summaries[number])]
                self.retimed.update([] if same else [number])
                self.origins.update(dict.fromkeys(self._file.range_of(number)[:1], same[0]) if same else {})

    def _span_of(self, change: Change) -> Span:
        if change.old:
            return self.alignment.old.passage_at(change.old.start).spoken
        return self._file.passage_at(change.new.start)

    def _gives_base(self, old: range, new: range, changes: Sequence[Change]) -> bool:
        first, stop = self._file.starts[new.start], self._file.starts[new.stop]
        edges = self._edges(old)
        if stop - first + sum(len(change.old) - len(change.new) for change in changes) != edges[-1]:
            return False
        tokens = self._file.tokens[first:stop]
        for was, now in reversed(changes):
            tokens[now.start - first : now.stop - first] = self.alignment.old.tokens[was.start : was.stop]
        return all(
            text_check(tokens[a:b]) == self._base[n].check for n, (a, b) in zip(old, pairwise(edges), strict=True)
        )

    def _edges(self, old: range) -> list[int]:
        return [0, *accumulate(sum(self._base[number].lines) for number in old)]

    def _parts(self, old: range, new: range, changes: list[Change]) -> Iterator[tuple[range, range, list[Change]]]:
        """The runs cut wherever a passage of each starts at the same time. Nothing if there is no such place."""
        starts = {self._base[number].start: number for number in old[1:]}
        cuts = [(starts.pop(self.summaries[n].start), n) for n in new[1:] if self.summaries[n].start in starts]
        if not cuts or cuts != sorted(cuts):
            return
        places = [(self._file.starts[n], self.summaries[n].start / 1000) for _, n in cuts]
        groups: list[list[Change]] = [[] for _ in range(len(cuts) + 1)]
        for change in changes:  # A deletion at a cut goes to the side on which its words were said.
            time = float("inf") if change.new else self._span_of(change).middle
            groups[bisect_right(places, (change.new.start, time))].append(change)
        bounds = pairwise([(old.start, new.start), *cuts, (old.stop, new.stop)])
        for (first, stop), own in zip(bounds, groups, strict=True):
            yield range(first[0], stop[0]), range(first[1], stop[1]), own

    def _compare_layout(self, old: range, new: range, changes: Sequence[Change]) -> None:
        """Find the passages whose edges, times or line breaks are not those of the export, given the changed words."""
        first, edges = self._file.starts[new.start], self._edges(old)
        places = _places_before(changes, range(first, self._file.starts[new.stop]))
        for number in new:
            summary, start = self.summaries[number], self._file.starts[number]
            breaks = [places[at - first] for at in accumulate(summary.lines, initial=start)]
            for label in self._file.passages[number].speakers:
                place, following = (
                    places[start + label - first],
                    places[min(start + label + 1 - first, len(places) - 1)],
                )
                if following.start > place[-1] or breaks[-1].start > breaks[0][-1]:
                    self.origins[start + label] = self._base[old[min(bisect_right(edges, place[-1]), len(old)) - 1]]
            near = range(bisect_left(edges, breaks[0].start), min(bisect_right(edges, breaks[0][-1]), len(old)))
            same = [n for n in near if edges[n + 1] in breaks[-1] and _has_times_of(self._base[old[n]], summary)]
            if not same:
                self.retimed.add(number)
                continue
            was = list(accumulate(self._base[old[same[0]]].lines, initial=edges[same[0]]))
            if any(not set(place).intersection(was) for place in breaks) or set(was).difference(*breaks):
                self.rebroken.add(number)


def _choices(changes: list[Change]) -> Iterator[Sequence[Change]]:
    """The sets of changes that may be the file's own, the likeliest first."""
    yield changes
    yield []
    for size in range(len(changes) - 1, 0, -1) if len(changes) <= _MOST_TRIED else ():
        yield from combinations(changes, size)


def _places_before(changes: Sequence[Change], tokens: range) -> list[range]:
    """For each edge of the tokens, where it lay before the changes. One at a deletion may have lain anywhere in it."""
    added = {token for change in changes if not change.old for token in change.new}
    deleted = dict.fromkeys(range(tokens.start, tokens.stop + 1), 0)
    for change in changes:
        deleted[change.new.start] += 0 if change.new else len(change.old)
    places, reached = [], 0
    for token, count in deleted.items():
        places.append(range(reached, reached + count + 1))
        reached += count + (token not in added)
    return places


def _has_times_of(one: Summary, other: Summary) -> bool:
    return max(abs(one.start - other.start), abs(one.start + one.length - other.start - other.length)) <= _HALF_FRAME
