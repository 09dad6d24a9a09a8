"""The lexicon and word trigram of the training text."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from asrun.recognition.trained.spelling import letters_of

History = tuple[str, str]

EDGE = "."
"""Before and after each sentence. No word is only punctuation."""
START: History = (EDGE, EDGE)
UNKNOWN = "?"
_DISCOUNT = 0.85


def count_trigrams(sentences: Iterable[Sequence[str]]) -> dict[str, int]:
    padded = ([*START, *words, EDGE] for words in sentences)
    return dict(Counter(" ".join(words[at : at + 3]) for words in padded for at in range(len(words) - 2)))


class LanguageModel:
    """Interpolated Kneser-Ney (Chen and Goodman, 1998), over words as `letters_of` gives them."""

    def __init__(self, trigrams: Mapping[str, int]) -> None:
        written: Counter[str] = Counter()
        self._followers: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for trigram, count in trigrams.items():
            first, second, third = trigram.split()
            written[third] += count
            self._count((letters_of(first), letters_of(second)), letters_of(third), count)
        del written[EDGE]
        self._totals = {history: followers.total() for history, followers in self._followers.items()}
        self._forms = {letters_of(form): form for form, _ in reversed(written.most_common())}
        self._capitals = "".join(written).isupper()
        self.beginnings = {word[:end] for word in self._forms for end in range(1, len(word) + 1)}
        # Good and Turing: new words are about as common as those that were seen once.
        self._novelty = (sum(count == 1 for count in written.values()) + 1) / (written.total() + 2)
        self.new_letter = -math.log(len(set("".join(self._forms))) + 1)
        """The log probability of each letter of a word that is not in the lexicon."""

    def _count(self, history: tuple[str, ...], word: str, count: int) -> None:
        if history and word not in self._followers[history]:
            self._count(history[1:], word, 1)
        self._followers[history][word] += count

    def knows(self, word: str) -> bool:
        return word in self._forms

    def written(self, word: str) -> str:
        """As the training text most often had it."""
        return self._forms.get(word) or unicodedata.normalize("NFC", word.upper() if self._capitals else word)

    def probability(self, history: tuple[str, ...], word: str) -> float:
        """Of a known word, of `EDGE`, or of `UNKNOWN` for all other words together."""
        if not history:
            seen = self._followers[()][word] / self._totals[()]
            return self._novelty if word == UNKNOWN else (1 - self._novelty) * seen
        shorter = self.probability(history[1:], word)
        if history not in self._totals:
            return shorter
        followers = self._followers[history]
        return (max(followers[word] - _DISCOUNT, 0) + _DISCOUNT * len(followers) * shorter) / self._totals[history]

    def follow(self, history: History, word: str) -> tuple[float, History]:
        """The word's log probability and the history after it. A new sentence starts wherever that is likelier."""
        word = word if self.knows(word) else UNKNOWN
        going_on = self.probability(history, word)
        afresh = self.probability(history, EDGE) * self.probability(START, word)
        return math.log(max(going_on, afresh)), (history[1] if going_on >= afresh else EDGE, word)
