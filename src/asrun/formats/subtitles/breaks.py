"""Breaking a passage into cues and lines at the least total cost, as in Knuth and Plass's line breaking."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import ceil, inf

from asrun.core.transcript import Word
from asrun.formats.clock import milliseconds
from asrun.formats.subtitles.script import may_break, width
from asrun.formats.subtitles.sense import SENTENCE_END, break_cost, breaks_inside_names
from asrun.formats.subtitles.styles import Style
from asrun.formats.words import spread

# Costs, on the scale of sense.break_cost.
_CUE, _EXTRA_LINE, _UNEVEN_LINES, _TOO_FAST, _SECOND_OF_PAUSE = 7, 2, 8, 25, 12
_CUE_BREAK_WEIGHT = 1.5
_SENTENCE_INSIDE, _FRAGMENT_BESIDE_SENTENCE = 4, 12
_LONGEST_PAUSE, _OVER_LONGEST_PAUSE = 2000, 1000
_UNDER_MINIMUM, _ACROSS_SHOTS = 15, 12
_NEAR_SHOT = 300
"""The milliseconds within which a shot change counts as falling between two words."""

_Choice = tuple[float, tuple[int, ...]]


@dataclass(frozen=True)
class CueLimits:
    """A style, as it applies to one passage."""

    style: Style
    language: str | None
    east_asian: str | None
    width: float
    speed: float

    def reading_time(self, characters: float, words: int) -> float:
        """The milliseconds that so much text takes to read."""
        per_word = 0 if self.east_asian else self.style.time_per_word
        return max(1000 * characters / self.speed, per_word * words)

    def characters(self, lines: Sequence[str]) -> float:
        """A cue's length. A line break counts as the space that it replaces."""
        return width(("" if self.east_asian in ("ja", "zh") else " ").join(lines), self.east_asian)

    def is_too_wide(self, lines: Sequence[str]) -> bool:
        return any(width(line, self.east_asian) > self.width for line in lines)

    def time_to_read(self, lines: Sequence[str]) -> int:
        return round(self.reading_time(self.characters(lines), sum(len(line.split()) for line in lines)))

    def time_to_show(self, lines: Sequence[str]) -> int:
        return max(self.time_to_read(lines), self.style.shortest)


@dataclass(frozen=True)
class CueText:
    """The text of one cue, and the milliseconds in which it is spoken."""

    start: int
    end: int
    lines: tuple[str, ...]
    reading_time: int
    set_start: int | None = None
    """The time that a person set for the cue, if any."""
    set_end: int | None = None


def break_up(runs: Iterable[tuple[Iterable[Word], bool]], limits: CueLimits, shots: Sequence[int]) -> list[CueText]:
    """The cues of a passage, given as runs of words that are each wanted or not. `shots` are in milliseconds.

    The unwanted runs are context, so that laying out one cue by hand leaves the breaks around it as they were.
    """
    atoms: list[Word] = []
    wanted = []
    for words, is_wanted in runs:
        first = len(atoms)
        atoms += _atoms(words, limits)
        wanted += [(first, len(atoms))] * is_wanted
    if not wanted:
        return []
    passage = _Passage(atoms, limits, shots)
    return [block for first, stop in wanted for block in passage.blocks(first, stop)]


def rewrap(words: Iterable[Word], limits: CueLimits, most_lines: int) -> tuple[str, ...] | None:
    """The words as one cue of as few lines as will hold them, or None if `most_lines` will not."""
    passage = _Passage(_atoms(words, limits), limits, ())
    if passage.right[-1] > most_lines * (limits.width + 1):
        return None
    layouts = (passage.lay_out(0, len(passage.texts), lines)[1] for lines in range(1, most_lines + 1))
    return next((passage.lines(0, stops) for stops in layouts if stops), None)


def _atoms(words: Iterable[Word], limits: CueLimits) -> list[Word]:
    return [part for atom in _unbreakable(words) for part in _no_wider_than_a_line(atom, limits)]


def _unbreakable(words: Iterable[Word]) -> list[Word]:
    atoms: list[Word] = []
    for word in words:
        if atoms and not may_break(atoms[-1].word, word.word.lstrip(" "), spaced=word.word[0] == " "):
            atoms[-1] = Word(atoms[-1].start, max(atoms[-1].end, word.end), atoms[-1].word + word.word)
        else:
            atoms.append(word)
    return atoms


def _no_wider_than_a_line(atom: Word, limits: CueLimits) -> Iterator[Word]:
    """Cut an overlong word where its script allows, after a hyphen or slash, or else where the line is full."""
    if 2 * len(atom.word) <= limits.width or width(atom.word.lstrip(" "), limits.east_asian) <= limits.width:
        yield atom
        return
    pieces = [""]
    for character in atom.word:
        last = pieces[-1].lstrip(" ")
        allowed = last and character != " " and (last[-1] in "-/" or may_break(last, character, spaced=False))
        if allowed or width(last + character, limits.east_asian) > limits.width:
            pieces.append("")
        pieces[-1] += character
    yield from spread([piece for piece in pieces if piece.strip(" ")], atom)


def _spanning_cost(cost: float, pause: int) -> float:
    """The cost of one cue spanning a possible break, and its pause of `pause` milliseconds."""
    if pause <= 500:
        return _SENTENCE_INSIDE if cost == SENTENCE_END else 0
    return _OVER_LONGEST_PAUSE if pause > _LONGEST_PAUSE else _SENTENCE_INSIDE + _SECOND_OF_PAUSE * (pause - 500) / 1000


class _Passage:
    """The search for a passage's breaks. Ranges of atoms are half-open, and a break has the next atom's index."""

    def __init__(self, atoms: list[Word], limits: CueLimits, shots: Sequence[int]) -> None:
        self.limits = limits
        self.texts = [atom.word for atom in atoms]
        self.starts = list(accumulate((milliseconds(atom.start) for atom in atoms), max))
        ends = (max(milliseconds(atom.end), start) for atom, start in zip(atoms, self.starts, strict=True))
        self.ends = list(accumulate(ends, max))
        self.right = list(accumulate((width(text, limits.east_asian) for text in self.texts), initial=0.0))
        space = width(" ", limits.east_asian)
        self.left = [edge + space * (text[0] == " ") for edge, text in zip(self.right, self.texts, strict=False)]
        self.pauses = [0, *(max(start - end, 0) for end, start in zip(self.ends, self.starts[1:], strict=False)), 300]
        bare = [text.lstrip(" ") for text in self.texts]
        linguistic = (break_cost(before, after, limits.language) for before, after in pairwise(bare))
        with_pauses = (
            cost * (1 - min(pause, 600) / 1000) for cost, pause in zip(linguistic, self.pauses[1:], strict=False)
        )
        self.costs = [0.0, *with_pauses, 0.0]
        for index, cost in breaks_inside_names(bare, limits.language):
            self.costs[index] += cost
        spanning = list(map(_spanning_cost, self.costs, self.pauses))
        for index in self._breaks_at(shots):
            spanning[index] += _ACROSS_SHOTS
        # Running totals, so that the cost of a cue's inside is one subtraction.
        self.sentences = list(accumulate(cost == SENTENCE_END for cost in self.costs))
        self.spanning = list(accumulate(spanning))
        self.closing = [0.0, *(a + _CUE_BREAK_WEIGHT * b for a, b in zip(self.spanning, self.costs[1:], strict=False))]
        self.layouts: dict[tuple[int, int, int], _Choice] = {}

    def _breaks_at(self, shots: Sequence[int]) -> set[int]:
        """For each shot change, the cheapest of the breaks that lie near it."""
        found = set()
        during = shots[bisect_left(shots, self.starts[0]) : bisect_right(shots, self.ends[-1])] if self.texts else ()
        for shot in during:
            first = max(bisect_left(self.starts, shot - _NEAR_SHOT), 1)
            near = range(first, min(bisect_right(self.ends, shot + _NEAR_SHOT) + 1, len(self.texts)))
            if near:
                found.add(min((self.costs[index], abs(self.starts[index] - shot), index) for index in near)[2])
        return found

    def lines(self, first: int, stops: Sequence[int]) -> tuple[str, ...]:
        return tuple("".join(self.texts[a:b]).strip(" ") for a, b in pairwise((first, *stops)))

    def blocks(self, begin: int, end: int) -> list[CueText]:
        best: dict[int, _Choice] = {end: (0.0, ())}
        for first in reversed(range(begin, end)):
            best[first] = self._best_from(first, end, best)
        blocks, first = [], begin
        while first < end:
            lines, stop = self.lines(first, best[first][1]), best[first][1][-1]
            blocks.append(CueText(self.starts[first], self.ends[stop - 1], lines, self.limits.time_to_show(lines)))
            first = stop
        return blocks

    def _best_from(self, first: int, end: int, best: dict[int, _Choice]) -> _Choice:
        """The cost of everything from `first` to `end`, and where each line of the cue that starts there stops."""
        limits, style, start, left = self.limits, self.limits.style, self.starts[first], self.left[first]
        by_width = bisect_right(self.right, left + style.lines * (limits.width + 1), first) - 1
        by_time = bisect_right(self.ends, start + style.longest, first)
        stops = range(first + 1, max(min(by_width, by_time, end), first + 1) + 1)
        winner: _Choice = (inf, ())
        for cost, stop in sorted([(self.closing[stop] + best[stop][0], stop) for stop in stops]):
            cost += _CUE - self.spanning[first]
            if cost >= winner[0]:
                break  # What follows only adds to it.
            layout, line_stops = self.lay_out(first, stop, style.lines)
            if self.sentences[stop - 1] > self.sentences[first] and (self.costs[first] or self.costs[stop]):
                cost += _FRAGMENT_BESIDE_SENTENCE
            if cost + layout < winner[0]:
                shown = self.ends[stop - 1] - start + min(self.pauses[stop], style.linger)
                needed = max(limits.reading_time(self.right[stop] - left, stop - first), style.shortest)
                cost += _TOO_FAST * max(1 - shown / needed, 0) + _UNDER_MINIMUM * (shown < style.shortest)
                winner = min(winner, (cost + layout, line_stops))
        return winner

    def lay_out(self, first: int, stop: int, lines: int) -> _Choice:
        """The cost of the best layout in at most so many lines, and where each stops."""
        left, right, limit = self.left[first], self.right[stop], self.limits.width
        if right - left <= limit:
            return 0.0, (stop,)
        if lines == 1:
            return inf, ()
        if (first, stop, lines) not in self.layouts:
            winner: tuple[int, ...] = ()
            least, even = inf, left + (right - left) / ceil((right - left) / limit)
            earliest = bisect_left(self.left, right - (lines - 1) * (limit + 1) + 1, first + 1, stop)
            for middle in range(earliest, bisect_right(self.right, left + limit, first + 1, stop)):
                cost = _EXTRA_LINE + self.costs[middle] + _UNEVEN_LINES * abs(self.right[middle] - even) / limit
                if cost < least:
                    rest, stops = self.lay_out(middle, stop, lines - 1)
                    if cost + rest < least:
                        least, winner = cost + rest, (middle, *stops)
            self.layouts[first, stop, lines] = least, winner
        return self.layouts[first, stop, lines]
