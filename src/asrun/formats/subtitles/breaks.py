"""Where a passage breaks into cues and lines: the cheapest way for the whole of it, as Knuth and Plass set type."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import inf

from asrun.core.transcript import Word
from asrun.formats.clock import milliseconds
from asrun.formats.subtitles.script import may_break, width
from asrun.formats.subtitles.sense import break_cost
from asrun.formats.subtitles.styles import Style
from asrun.formats.words import spread

# Costs, on the scale of sense.break_cost.
_CUE, _EXTRA_LINE, _UNEVEN_LINES, _HURRIED, _SECOND_OF_PAUSE = 7, 2, 8, 25, 12
_CUE_BREAK_WEIGHT = 1.5
_LONGEST_PAUSE = 2000
"""Milliseconds of silence that one cue may span."""


@dataclass(frozen=True)
class Limits:
    """A style, as it applies to one passage."""

    style: Style
    language: str | None
    east_asian: str | None
    width: float
    speed: float

    def reading_time(self, characters: float, words: int) -> float:
        """Milliseconds for which a cue should stay."""
        per_word = 0 if self.east_asian else self.style.time_per_word
        return max(self.style.shortest, 1000 * characters / self.speed, per_word * words)


@dataclass(frozen=True)
class Block:
    """The text of one cue, and the milliseconds in which it is spoken."""

    start: int
    end: int
    lines: tuple[str, ...]
    reading_time: int


def break_up(words: Iterable[Word], limits: Limits) -> list[Block]:
    atoms = [part for atom in _unbreakable(words) for part in _no_wider_than_a_line(atom, limits)]
    return _Passage(atoms, limits).blocks()


def _unbreakable(words: Iterable[Word]) -> list[Word]:
    atoms: list[Word] = []
    for word in words:
        if atoms and not may_break(atoms[-1].word, word.word.lstrip(" "), spaced=word.word[0] == " "):
            atoms[-1] = Word(atoms[-1].start, max(atoms[-1].end, word.end), atoms[-1].word + word.word)
        else:
            atoms.append(word)
    return atoms


def _no_wider_than_a_line(atom: Word, limits: Limits) -> Iterator[Word]:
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


class _Passage:
    """Atoms are numbered; `first` to `stop` is a half-open range of them, and a break has the number after it."""

    def __init__(self, atoms: list[Word], limits: Limits) -> None:
        self.limits = limits
        self.texts = [atom.word for atom in atoms]
        self.starts = list(accumulate((milliseconds(atom.start) for atom in atoms), max))
        ends = (max(milliseconds(atom.end), start) for atom, start in zip(atoms, self.starts, strict=True))
        self.ends = list(accumulate(ends, max))
        self.right = list(accumulate((width(text, limits.east_asian) for text in self.texts), initial=0.0))
        space = width(" ", limits.east_asian)
        self.left = [edge + space * (text[0] == " ") for edge, text in zip(self.right, self.texts, strict=False)]
        self.pauses = [0, *(max(start - end, 0) for end, start in zip(self.ends, self.starts[1:], strict=False))]
        bare = [text.lstrip(" ") for text in self.texts]
        senses = (break_cost(before, after, limits.language) for before, after in pairwise(bare))
        heard = (sense * (1 - min(pause, 600) / 1000) for sense, pause in zip(senses, self.pauses[1:], strict=False))
        self.costs = [0.0, *heard, 0.0]
        self.layouts: dict[tuple[int, int, int], tuple[float, tuple[int, ...]]] = {}

    def blocks(self) -> list[Block]:
        count = len(self.texts)
        best: list[tuple[float, tuple[int, ...]]] = [(0.0, ())] * (count + 1)
        for first in reversed(range(count)):
            best[first] = self._best_from(first, best)
        blocks, first = [], 0
        while first < count:
            edges = (first, *best[first][1])
            lines = tuple("".join(self.texts[a:b]).strip(" ") for a, b in pairwise(edges))
            stop = edges[-1]
            time = self.limits.reading_time(self.right[stop] - self.left[first], stop - first)
            blocks.append(Block(self.starts[first], self.ends[stop - 1], lines, round(time)))
            first = stop
        return blocks

    def _best_from(self, first: int, best: list[tuple[float, tuple[int, ...]]]) -> tuple[float, tuple[int, ...]]:
        """The cost of everything from `first` on, and where each line of the cue that starts there stops."""
        limits, style, start, count = self.limits, self.limits.style, self.starts[first], len(self.texts)
        candidates, silence = [], 0.0
        for stop in range(first + 1, count + 1):
            if stop > first + 1:
                pause = self.pauses[stop - 1]
                too_wide = self.right[stop] - self.left[first] > style.lines * (limits.width + 1)
                if too_wide or pause > _LONGEST_PAUSE or self.ends[stop - 1] - start > style.longest:
                    break
                if pause > 500:
                    silence += _SECOND_OF_PAUSE * (pause - 500) / 1000
            candidates.append((_CUE + silence + _CUE_BREAK_WEIGHT * self.costs[stop] + best[stop][0], stop))
        winner: tuple[float, tuple[int, ...]] = (inf, ())
        for cost, stop in sorted(candidates):
            if cost >= winner[0]:
                break  # Lines and haste only add to it.
            shown = self.ends[stop - 1] - start + min(self.pauses[stop] if stop < count else 300, style.linger)
            needed = limits.reading_time(self.right[stop] - self.left[first], stop - first)
            layout, stops = self._lay_out(first, stop, style.lines)
            winner = min(winner, (cost + layout + _HURRIED * max(1 - shown / needed, 0), stops))
        return winner

    def _lay_out(self, first: int, stop: int, lines: int) -> tuple[float, tuple[int, ...]]:
        """The cost of the best layout in at most so many lines, and where each stops."""
        left, limit = self.left[first], self.limits.width
        total = self.right[stop] - left
        if total <= limit:
            return 0.0, (stop,)
        if lines == 1:
            return inf, ()
        if (first, stop, lines) not in self.layouts:
            winner: tuple[float, tuple[int, ...]] = (inf, ())
            even = total / -(-total // limit)
            for middle in range(first + 1, stop):
                if (top := self.right[middle] - left) > limit:
                    break
                if self.right[stop] - self.left[middle] < (lines - 1) * (limit + 1):
                    rest, stops = self._lay_out(middle, stop, lines - 1)
                    cost = rest + _EXTRA_LINE + self.costs[middle] + _UNEVEN_LINES * abs(top - even) / limit
                    winner = min(winner, (cost, (middle, *stops)))
            self.layouts[first, stop, lines] = winner
        return self.layouts[first, stop, lines]
