"""Which of Parakeet's languages a text is in, from its commonest words and its letters. The model does not say."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_MARKS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

LANGUAGES = tuple(_MARKS)

_ALPHABETS = [frozenset(marks["alphabet"]) for marks in _MARKS.values()]
_COMMON = [frozenset(marks["words"].split()) for marks in _MARKS.values()]
_ENDINGS = [tuple(marks["endings"].split()) for marks in _MARKS.values()]
_SWITCH_COST = 3.0


def evidence(text: str) -> NDArray[np.float64]:
    """For each of LANGUAGES: the words of `text` that look like its own, less those that it cannot spell."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    return np.array(
        [
            sum(max(word in common, word.endswith(endings) / 2) - (not alphabet.issuperset(word)) for word in words)
            for alphabet, common, endings in zip(_ALPHABETS, _COMMON, _ENDINGS, strict=True)
        ],
        float,
    )


def written_languages(sentences: Sequence[str]) -> list[str]:
    """The language of each sentence. One too short to tell takes that of its neighbours."""
    totals = [np.zeros(len(LANGUAGES))]
    for sentence in sentences:
        totals.append(np.maximum(totals[-1], totals[-1].max() - _SWITCH_COST) + evidence(sentence))
    languages, current = [], int(totals[-1].argmax())
    for total in reversed(totals[1:]):
        if total[current] < total.max() - _SWITCH_COST:
            current = int(total.argmax())
        languages.append(LANGUAGES[current])
    return languages[::-1]
