"""Which of the script's words were said, and when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from operator import attrgetter

from rapidfuzz import fuzz

from asrun.alignment.matching import LONGEST_SLIP, matched_words
from asrun.alignment.script import Script, split_words
from asrun.alignment.spelling import LETTERS_IN_A_NUMERAL, Spelling, count_digits, key_of, spelling_of
from asrun.core.spans import extent
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Word
from asrun.formats.span_index import SpanIndex
from asrun.formats.words import spread
from asrun.text.sentences import ends_sentence

_PAUSE = 0.25
"""Seconds of silence that may part two sentences."""

_FASTEST = 0.03
"""Seconds to a letter."""
_FITTING = 0.7, 1.6
"""How much speech, as a share of what the reader's pace would need, may hold words that the recogniser lost."""
_USABLE, _MOST_USABLE = 0.6, 0.3
"""Speech is as good as wordless if words of this probability fill no more than this share of it."""
_SURE, _MOST_SURE, _LEAST_SIMILARITY = 0.9, 0.5, 50
"""It is garbled if sure words fill no more than this, and its letters are this like the script's, in percent."""


@dataclass(frozen=True)
class Timing:
    words: dict[int, Word]
    """By their indices in the script, in the order of the recording. A probability is the share of letters matched."""
    coverage: float
    """The share of the recognised letters that match the script's."""


def time_script(script: Script, words: Sequence[Word], speech: Timeline, language: str | None) -> Timing:
    """Time the script by the recognised `words` of one programme. `speech` is where someone talks."""
    said = [part for word in _with_fillers(words) for part in _parts(word)]
    written = spelling_of(script.words, [indices.start for indices in script.ranges], language)
    recognised = spelling_of([word.word for word in said], list(_breaks(said)), language)
    if not (written.letters and recognised.letters):
        return Timing({}, 0.0)
    found = matched_words(script, written, recognised, said)
    matching = sum(word.probability * len(written.keys[index]) for index, word in found.items())
    return Timing(_GapTimer(script, written, found, said, speech).filled(), matching / len(recognised.letters))


def _with_fillers(words: Sequence[Word]) -> list[Word]:
    """The clean read's words, and those that it left out, since a script may have them."""
    clean = Timeline(words)
    left_out = (said for word in words for said in word.said or () if not clean.covers(said.middle))
    return sorted([*words, *left_out], key=attrgetter("start"))


def _parts(word: Word) -> Iterator[Word]:
    """A recognised word cut as the script's are, which in Chinese is at each character."""
    return spread(split_words(word.word), word, word.probability)


def _breaks(words: Sequence[Word]) -> Iterator[int]:
    for index, (word, following) in enumerate(pairwise(words), 1):
        if following.start - word.end >= _PAUSE or ends_sentence(word.word):
            yield index


class _GapTimer:
    """Times the words that have no recognised letters, where there is reason to think that they were said."""

    def __init__(
        self, script: Script, written: Spelling, found: dict[int, Word], said: Sequence[Word], speech: Timeline
    ) -> None:
        self._script, self._keys, self._found, self._speech = script, written.keys, found, speech
        self._said, self._words = SpanIndex(said), dict(found)
        self._pace = sum(word.duration for word in found.values()) / max(self._letters(list(found)), 1)

    def filled(self) -> dict[int, Word]:
        for left, right in pairwise([None, *self._found, None]):
            if left is None or right != left + 1:
                self._fill(left, right)
        for left, right in pairwise([None, *sorted(self._words, key=lambda index: self._words[index].start), None]):
            self._widen_numbers(left, right)
        return dict(sorted(self._words.items(), key=lambda item: (item[1].start, item[0])))

    def _fill(self, left: int | None, right: int | None) -> None:
        """Time what the script has between two words that follow each other in the recording."""
        gap = self._gap(left, right)
        tail, head = self._rest_of_phrase(left, 1), self._rest_of_phrase(right, -1)[::-1]
        if left is not None and right is not None and not any(i in self._words for i in range(left + 1, right)):
            between = [index for index in range(left + 1, right) if self._kind(index) == "speech"]
            if self._is_lost(between, gap):
                self._place(between, extent(self._speech.within(gap).spans))
                return
            if tail == head and tail:
                head, tail = ([], tail) if _ends_clause(self._script.words[tail[-1]]) else (head, [])
        if right is not None and head:
            self._attach(head, right, gap)
        if left is not None and tail:
            self._attach(tail, left, self._gap(left, head[0] if head and head[0] in self._words else right))

    def _attach(self, indices: Sequence[int], neighbour: int, gap: Span) -> None:
        """Put a few words beside their phrase's nearest timed one. More may spell a number that is there in digits."""
        letters, is_before = self._letters(indices), indices[0] < neighbour
        edge = Span(gap.end, gap.end) if is_before else Span(gap.start, gap.start)
        numbers = [word for word in self._said.touching(edge.padded(_PAUSE)) if count_digits([word])]
        if letters <= LONGEST_SLIP + LETTERS_IN_A_NUMERAL * count_digits(numbers):
            span = extent([edge, *numbers]) if numbers else edge.padded(self._pace * letters)
            self._place(indices, span.within(gap), neighbour)

    def _gap(self, left: int | None, right: int | None) -> Span:
        start = 0.0 if left is None else self._words[left].end
        end = (
            max([start, *(span.end for span in self._speech.spans[-1:])]) if right is None else self._words[right].start
        )
        return Span(min(start, end), end)

    def _rest_of_phrase(self, index: int | None, step: int) -> list[int]:
        """The untimed words that come straight after, or before, a word in its phrase."""
        if index is None:
            return []
        phrase = self._script.ranges[self._script.phrase_of[index]]
        others = range(index + step, phrase.stop if step > 0 else phrase.start - 1, step)
        return list(takewhile(lambda other: other not in self._words, others))

    def _is_lost(self, indices: Sequence[int], gap: Span) -> bool:
        """Whether a gap has as much speech as these words need, which the recogniser missed or garbled."""
        letters, seconds = self._letters(indices), self._speech.within(gap).duration
        if letters <= LONGEST_SLIP or not _FITTING[0] <= seconds / (self._pace * letters or 1) <= _FITTING[1]:
            return False
        said = self._said.centred_in(gap)
        usable, sure = (sum(w.duration for w in said if w.probability >= least) for least in (_USABLE, _SURE))
        spellings = "".join(self._keys[index] for index in indices), "".join(key_of(word.word) for word in said)
        is_garbled = sure <= _MOST_SURE * seconds and fuzz.ratio(*spellings) >= _LEAST_SIMILARITY
        return usable <= _MOST_USABLE * seconds or is_garbled

    def _place(self, indices: Sequence[int], span: Span, neighbour: int | None = None) -> None:
        """Share a span among words. If it is too short, they share the `neighbour`'s time as well."""
        if neighbour is not None and span.duration < _FASTEST * max(self._letters(indices), 1):
            indices, span = sorted([*indices, neighbour]), extent([span, self._words[neighbour]])
        for index, share in zip(indices, spread([f" {self._keys[index]}" for index in indices], span), strict=True):
            probability = self._found[index].probability if index in self._found else 0.0
            self._words[index] = Word(share.start, share.end, self._script.words[index], probability)

    def _widen_numbers(self, left: int | None, right: int | None) -> None:
        """A number in digits takes the words beside it that nothing else has, since it is longer in speech."""
        for index, step in ((left, 1), (right, -1)):
            if index is None or not (digits := count_digits([self._words[index]])):
                continue
            word = self._words[index]
            spare = self._said.centred_in(self._gap(left, right))[::step]
            for other in spare[: digits + 1 if word.probability < 1 else 0]:
                if max(other.start - word.end, word.start - other.end) >= _PAUSE:
                    break
                word = Word(min(word.start, other.start), max(word.end, other.end), word.word, word.probability)
            self._words[index] = word

    def _kind(self, index: int) -> str:
        return self._script.phrases[self._script.phrase_of[index]].kind

    def _letters(self, indices: Sequence[int]) -> int:
        return sum(len(self._keys[index]) for index in indices)


def _ends_clause(word: str) -> bool:
    return not word[-1].isalnum()
