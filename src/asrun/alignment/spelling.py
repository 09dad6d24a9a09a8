"""Words as one string of plain letters, so that two spellings of the same sound can be compared."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from math import ceil, floor

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from asrun.core.transcript import Utterance, Word
from asrun.text.clean import Style, published
from asrun.text.folding import folded

Indices = NDArray[np.intp]

LETTERS_IN_A_NUMERAL = 10
"""The most letters, as a rule, of the words for one digit."""
_SAME_SOUND = str.maketrans("cqzy", "kksi")
_LONGEST_SENTENCE = 500
"""In words. A script may have no punctuation, and the clean read's time grows as the square of a sentence's length."""
_LETTERS_TO_A_DIGIT = 3
"""A digit takes as long to say as several letters, and is as good evidence."""


@dataclass(frozen=True)
class Spelling:
    """A text's letters with no spaces, so that it makes no difference where either text parts its words."""

    keys: Sequence[str]
    """The letters of each word."""
    breaks: Sequence[int]
    """The words that open a sentence or follow a pause."""

    @cached_property
    def letters(self) -> bytes:
        return "".join(self.keys).encode()

    @cached_property
    def offsets(self) -> Indices:
        """Where each word starts among the letters, and then their number."""
        return np.array([0, *accumulate(map(len, self.keys))], np.intp)

    @cached_property
    def word_of(self) -> Indices:
        """For each letter, the index of its word."""
        return np.repeat(np.arange(len(self.keys)), np.diff(self.offsets))


def spelling_of(words: Sequence[str], breaks: Sequence[int], language: str | None) -> Spelling:
    """The words' letters, after the clean-up that a transcript gets, so that both texts write their numbers alike."""
    whole = pairwise(sorted({0, *breaks, len(words)}))
    edges = pairwise([*(at for first, stop in whole for at in range(first, stop, _LONGEST_SENTENCE)), len(words)])
    # Each word's index stands in for its time, which shows what the new words replace.
    sentences = [
        Utterance(first, stop, tuple(Word(at, at + 1, words[at].lower()) for at in range(first, stop)), None, language)
        for first, stop in edges
    ]
    keys: dict[int, str] = {}
    for word in (word for sentence in published(sentences, Style()) for word in sentence.words):
        key, replaced = key_of(word.word), range(floor(word.start), ceil(word.end))
        cuts = [ceil(len(key) * number / len(replaced)) for number in range(len(replaced) + 1)]
        for index, (first, stop) in zip(replaced, pairwise(cuts), strict=True):
            keys[index] = keys.get(index, "") + key[first:stop]
    # A filler or a repeat, which the clean-up leaves out, keeps its own letters.
    return Spelling([keys[index] if index in keys else key_of(word) for index, word in enumerate(words)], breaks)


def count_digits(words: Iterable[Word]) -> int:
    return sum(character.isdigit() for word in words for character in word.word)


@lru_cache(maxsize=2**16)
def key_of(word: str) -> str:
    """Romanised, so that Chinese is matched by its sound in either script, and Serbian in either alphabet."""
    plain = re.sub("[^a-z0-9]", "", anyascii(folded(word)).lower()).replace("ph", "f").translate(_SAME_SOUND)
    return re.sub(r"\d", lambda digit: digit[0] * _LETTERS_TO_A_DIGIT, re.sub(r"([a-z])\1+", r"\1", plain))
